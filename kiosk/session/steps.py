"""What an intent leads to: another intent, a question, a change, or a refusal."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from kiosk.model.intents import Intent
from kiosk.model.view import Mark
from kiosk.rules.commands import Command
from kiosk.session.dice.notes import Edits
from kiosk.text import Text


@dataclass(frozen=True)
class Action:
    text: Text
    then: "Step | Callable[[], Step | None] | None" = None

    def take(self) -> "Step | None":
        return self.then() if callable(self.then) else self.then


@dataclass(frozen=True)
class Menu:
    """A question or a menu."""

    id: str
    text: Text
    options: tuple[Action, ...]
    mark: int | None = None
    secret: bool = False


@dataclass(frozen=True)
class AskNumber:
    text: Text
    then: "Callable[[int], Step | None]"
    default: int | None = None
    mark: int | None = None


@dataclass(frozen=True)
class Play:
    """One gesture's commands, and the marks that stand for combatants once they have gone through."""

    commands: tuple[Command, ...]
    marks: Mapping[str, Mark] = field(default_factory=dict)


@dataclass(frozen=True)
class Edit:
    edits: Edits
    then: "Step | None" = None


Step = Intent | Menu | AskNumber | Play | Edit
MENU = "menu"
"""The id of every page that only the keyboard sees."""
