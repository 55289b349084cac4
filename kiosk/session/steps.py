"""What an intent leads to: another intent, a menu, a request for a number or a name, or a change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from kiosk.errors import Refusal
from kiosk.model.intents import Intent
from kiosk.model.view import Mark
from kiosk.rules.commands import Command
from kiosk.session.dice.notes import Edits
from kiosk.text import Text, say

MAX_TEXT = 80


@dataclass(frozen=True)
class Action:
    """One thing that the GM may pick, from the keys or the phone."""

    text: Text
    then: "Step | Callable[[], Step | None] | None" = None
    on: bool | None = None
    """The state of a switch."""
    enabled: bool = True
    """One that is not available just now keeps its place, so that no digit moves."""
    keys_only: bool = False
    """The phone has a control of its own for it."""
    id: str = ""
    """Needed only where two actions of one menu can have the same text."""

    @property
    def name(self) -> str:
        """How the phone picks it. A switch that has since been turned has another name, so a stale tap is refused."""
        return f"{self.id or say(self.text, 'en')}{'' if self.on is None else f'={self.on}'}"

    def take(self) -> "Step | None":
        return self.then() if callable(self.then) else self.then


@dataclass(frozen=True)
class Menu:
    """A list of actions. With an id of its own it is a question, which map and phone both show."""

    id: str
    text: Text
    options: tuple[Action, ...]
    mark: int | None = None
    secret: bool = False
    highlighted: int = 0
    """The option that Enter takes at first."""


@dataclass(frozen=True)
class Submenu:
    """A menu that is built when it is opened. Building it changes nothing."""

    build: Callable[[], Menu]


@dataclass(frozen=True)
class AskNumber:
    text: Text
    then: "Callable[[int], Step | None]"
    default: int | None = None
    mark: int | None = None
    values: range = range(-999, 1000)

    def answer(self, number: int) -> "Step | None":
        if number not in self.values:
            raise Refusal("refused.value", self.values[0], self.values[-1])
        return self.then(number)


@dataclass(frozen=True)
class AskText:
    """Asks for one line of text. With nothing typed, `default` stands in; with no default either, nothing is done."""

    text: Text
    then: "Callable[[str], Step | None]"
    default: str = ""
    mark: int | None = None

    def answer(self, typed: str) -> "Step | None":
        text = typed.strip() or self.default
        if len(text) > MAX_TEXT or not text.isprintable():
            raise Refusal("refused.text", MAX_TEXT)
        return self.then(text) if text else None


@dataclass(frozen=True)
class Play:
    """One gesture's commands, and the marks that stand for combatants once they have gone through."""

    commands: tuple[Command, ...]
    marks: Mapping[str, Mark] = field(default_factory=dict)


@dataclass(frozen=True)
class Edit:
    """A change to what the GM has said about the dice."""

    edits: Edits
    then: "Step | None" = None


Ask = AskNumber | AskText
Step = Intent | Menu | Submenu | Ask | Play | Edit
MENU = "menu"
"""The id of every menu that is not a question."""


def menu(title: Text, *options: Action, mark: int | None = None) -> Menu:
    return Menu(MENU, title, options, mark)


def play(*commands: Command) -> Play:
    return Play(commands)
