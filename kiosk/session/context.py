"""What a handler or a menu can reach."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from kiosk.errors import Refusal
from kiosk.model.intents import Point
from kiosk.model.view import Health, Mark, Notice, Sign
from kiosk.rules.offers import RollDue
from kiosk.rules.track import Entry
from kiosk.session.dice.scene import Scene
from kiosk.session.dice.situation import Situation
from kiosk.session.dice.teaching import Teacher
from kiosk.session.keyboard import Keyboard
from kiosk.session.notices import SHOWN_S, Notices
from kiosk.session.open_fight import OpenFight
from kiosk.session.players import Shown, for_players
from kiosk.session.shown_map import ShownMap
from kiosk.session.steps import Menu, Step
from kiosk.store.settings import SettingsFile
from kiosk.text import Text, plain
from vision.lessons import Lessons

T = TypeVar("T")


@dataclass(frozen=True)
class RigStatus:
    """What the runtime reports of the devices."""

    health: tuple[Health, ...] = ()
    corners: tuple[Point, ...] = ()
    questions: tuple[Menu, ...] = ()
    pairing_url: str | None = None
    phone_access: bool = False
    pairing_sign: Sign | None = None


@dataclass
class Panels:
    """What the GM has called up on the map."""

    help: bool = False
    qr: bool = False
    sign: Sign | None = None
    after_sign: Step | None = None
    """What Next does once it has taken the sign down."""
    crib: bool = False
    blackout: bool = False
    calm_since: float | None = None
    """When the GM last finished or paused a fight, on the kiosk's clock."""


@dataclass
class Context:
    home: Path
    settings: SettingsFile
    open_fight: OpenFight
    situation: Situation
    lessons: Lessons
    teacher: Teacher
    clock: Callable[[], float]
    shown_map: ShownMap
    chance: random.Random = field(default_factory=random.Random)
    keyboard: Keyboard = field(default_factory=Keyboard)
    notices: Notices = field(default_factory=Notices)
    panels: Panels = field(default_factory=Panels)
    rig: RigStatus = field(default_factory=RigStatus)
    from_keys: bool = False
    """Whether the gesture in hand was made at the kiosk, where its answer shows on the map."""
    shown: Shown | None = None
    """What the players were last shown."""
    services: dict[type, Any] = field(default_factory=dict)
    """What higher layers lend to their own handlers, by class."""

    @property
    def on_map(self) -> "Context":
        """The same, knowing only what the players may: the keyboard's menus and prompts show on the map."""
        return replace(self, situation=for_players(self.situation))

    @property
    def scene(self) -> Scene:
        return self.situation.scene

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.scene.track.entries

    @property
    def dues(self) -> list[RollDue]:
        return list(self.scene.dues.values())

    @property
    def selected(self) -> Mark | None:
        return self.keyboard.selected(for_players(self.situation))

    @property
    def questions(self) -> tuple[Menu, ...]:
        opened, standing = self.keyboard.question, self.situation.questions
        return (opened, *(each for each in standing if each.id != opened.id)) if opened else standing

    def name_of(self, who: Entry) -> Text:
        """A counter with no name goes by its die."""
        labels = (mark.label for mark in self.situation.marks if mark.owner == who.id and who.anonymous)
        return next(labels, plain(who.name))

    def service(self, kind: type[T]) -> T:
        if kind not in self.services:
            raise Refusal("refused.not_here")
        found: T = self.services[kind]
        return found

    def tell(self, text: Text, warning: bool = False, seconds: float = SHOWN_S, secret: bool = False) -> None:
        self.notices.post(Notice(text, "warning" if warning else "info", secret), self.clock(), seconds)
