"""What an intent leads to: another intent, a question, a change, or a refusal."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from kiosk.app.intents import Intent
from kiosk.app.notes import Edits
from kiosk.app.view import Mark, Text
from kiosk.errors import KioskError
from kiosk.rules.commands import Command


@dataclass(frozen=True)
class Option:
    text: Text
    then: "Step | Callable[[], Step | None] | None" = None

    def take(self) -> "Step | None":
        return self.then() if callable(self.then) else self.then


@dataclass(frozen=True)
class Page:
    """A question or a menu."""

    id: str
    text: Text
    options: tuple[Option, ...]
    mark: int | None = None
    secret: bool = False


@dataclass(frozen=True)
class NumberWanted:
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


Step = Intent | Page | NumberWanted | Play | Edit
MENU = "menu"
"""The id of every page that only the keyboard sees."""


class Refusal(KioskError):
    def __init__(self, key: str, *args: str | int | Text) -> None:
        super().__init__(key)
        self.text = Text(key, args)


def plain(words: str) -> Text:
    return Text("plain", (words,))
