"""The one writer: takes intents and sightings of the table in turn, and publishes a view after each."""

import logging
import math
import random
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from calibration.errors import CalibrationError
from kiosk.errors import KioskError, Refusal, text_of
from kiosk.model import intents
from kiosk.model.view import Health, Notice, Question, Stage, View
from kiosk.rules.commands import Veil
from kiosk.rules.errors import RuleError
from kiosk.session import advancing
from kiosk.session.dice import editing, turns
from kiosk.session.dice.situation import assess, id_of
from kiosk.session.dice.teaching import Teacher
from kiosk.session.inbox import Inbox, Outcome, Request
from kiosk.session.keyboard import Keyboard
from kiosk.session.menus import Menus
from kiosk.session.notices import SHOWN_S, Notices
from kiosk.session.open_fight import OpenFight, parse_all
from kiosk.session.prompts import prompt
from kiosk.session.steps import MENU, Action, AskNumber, Edit, Menu, Play, Step
from kiosk.store.fights import Store
from kiosk.store.zones import Zones
from kiosk.table.watcher import Table
from kiosk.text import Text
from vision.errors import VisionError
from vision.lessons import Lessons
from vision.reading import Array

REFRESH_S = 0.5
"""Some things change with time alone: a notice goes, and a hidden die turns amber."""
REACTION_S = 0.6
"""A key this soon after a lift moved the track was meant for the same turn, and would skip the next."""
RETRY_SAVING_S = 10.0
_KEYS = (intents.Next, intents.Digit, intents.Move, intents.Minus, intents.Plus)
_STAGES: dict[str, Stage] = {"rolling": "counters", "playing": "play", "over": "round-end"}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Surroundings:
    """What the view shows of everything but the fight and the dice. Whoever runs the session keeps it up to date."""

    health: tuple[Health, ...] = ()
    corners: tuple[intents.Point, ...] = ()
    questions: tuple[Menu, ...] = ()
    lift: intents.Lift = "off"
    language: str = "en"
    show_help: bool = False
    qr: str | None = None
    phone_access: bool = False
    simulated: bool = False


class Session:
    """For one thread. Others go through `inbox`. The store must have an open fight."""

    def __init__(
        self, store: Store, home: Path, lessons: Lessons, zones: Zones, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.store, self.lessons, self.clock = store, lessons, clock
        self.surroundings = Surroundings()
        self.outside: Callable[[intents.Intent], None] = lambda intent: None
        """Takes the intents that are about the rig, and not about the fight."""
        self.chance = random.Random()
        self.teacher = Teacher(lessons)
        self.open_fight = OpenFight(store, home, zones, self.teacher, clock)
        self._keyboard, self._notices = Keyboard(), Notices()
        self._proposal, self._retry_at, self._lifted_at = 0, 0.0, -math.inf
        self._proposed: tuple[tuple[int, int, str], ...] = ()
        self._shown = (self.open_fight.revision, self.open_fight.turn)
        if store.notice:
            self._notices.post(Notice(store.notice.text, "warning"), clock(), seconds=60)
        self._assess()
        self.inbox = Inbox(self._view())
        self.inbox.closeup = self._closeup

    def pump(self, wait: float = 0.0) -> None:
        """Handles what is queued, waiting up to `wait` seconds for something to be."""
        for item in self.inbox.take(wait):
            if not isinstance(item, Request):
                item()
            elif item.outcome.set_running_or_notify_cancel():
                item.outcome.set_result(self._answer(item))
        if self.clock() - self._situation.scene.now >= REFRESH_S:
            if self.store.unsaved and self.clock() >= self._retry_at:
                self._retry_at = self.clock() + RETRY_SAVING_S
                self.store.retry()
            self.refresh()

    def press(self, intent: intents.Intent) -> Outcome:
        """A key at the kiosk itself, where a refusal can only be told on the map."""
        if intent == intents.Next() and self.clock() - self._lifted_at < REACTION_S:
            self.tell(Text("refused.lifted"))
            self.refresh()
            return Outcome("stale", self.open_fight.revision, Text("refused.lifted"))
        return self._handle(intent, aloud=True)

    def see(self, table: Table) -> None:
        self.open_fight.table = table
        self.refresh()

    def surround(self, surroundings: Surroundings) -> None:
        if surroundings != self.surroundings:
            self.surroundings = surroundings
            self.refresh()

    def tell(self, text: Text, warning: bool = False, seconds: float = SHOWN_S) -> None:
        hidden = [entry.name for entry in self.open_fight.track.entries if entry.hidden]
        secret = any(name in str(arg) for name in hidden for arg in text.args)
        self._notices.post(Notice(text, "warning" if warning else "info", secret), self.clock(), seconds)

    def refresh(self) -> None:
        self._assess()
        while self.open_fight.fight.open and (
            done := turns.ended_by_lifting(self._situation.scene, self.surroundings.lift)
        ):
            try:
                self.open_fight.play(advancing.end_turn(self.open_fight.fight, done))
                self._lifted_at = self.clock()
            except RuleError as error:
                self.tell(text_of(error), warning=True)
            self._assess()
        self.inbox.publish(self._view())

    def _answer(self, request: Request) -> Outcome:
        view = self.inbox.view
        if request.revision not in (None, view.revision) or request.proposal not in (None, view.proposal):
            return Outcome("stale", view.revision, Text("refused.stale"))
        return self._handle(request.intent, aloud=False)

    def _handle(self, intent: intents.Intent, aloud: bool) -> Outcome:
        step: Step | None = intent
        reason, overridable = None, False
        try:
            while step is not None:
                step = self._take(step)
        except Refusal as refusal:
            reason = refusal.text
        except (KioskError, VisionError, CalibrationError, OSError) as error:
            reason, overridable = text_of(error), isinstance(error, RuleError) and error.overridable
        except Exception:  # the evening goes on, whatever one key ran into
            _log.exception("%s failed", type(intent).__name__)
            reason = Text("refused.failed")
        if reason and aloud and overridable and isinstance(step, Play):
            insisted = replace(
                step, commands=tuple(each.model_copy(update={"override": True}) for each in step.commands)
            )
            options = (Action(Text("override.no")), Action(Text("override.yes"), insisted))
            self._keyboard.open(Menu(MENU, reason, options))
        elif reason and aloud:
            self.tell(reason, warning=True)
        self.refresh()
        return Outcome("refused" if reason else "done", self.open_fight.revision, reason, overridable)

    def _take(self, step: Step) -> Step | None:
        """Does one step, and gives the one that follows from it."""
        keyboard, situation = self._keyboard, self._situation
        match step:
            case Menu() | AskNumber():
                keyboard.open(step)
            case Play():
                self.open_fight.play(step)
            case Edit(edits, then):
                self.open_fight.edit(edits)
                self._assess()
                return then
            case intents.Next() | intents.Cancel() if self.surroundings.qr or self.surroundings.show_help:
                return intents.Toggle("qr" if self.surroundings.qr else "help")
            case intents.Cancel():
                keyboard.clear()
            case intents.Undo() if keyboard.typed:
                keyboard.typed = keyboard.typed[:-1]
            case intents.Undo() | intents.Back() if keyboard.opened:
                keyboard.open(None)
            case intents.OpenMenu() if isinstance(keyboard.opened, Menu):
                keyboard.open(None)
            case intents.OpenMenu(page):
                menus = Menus(situation, keyboard.selected(situation), self.store.fights, self.open_fight.has_party)
                return {"main": menus.main, "owner": menus.owner, "action": menus.action}[page]()
            case intents.Answer(id, index):
                return self._answer_question(id, index)
            case _ if isinstance(step, _KEYS):
                return keyboard.press(step, situation)
            case intents.Select(mark):
                keyboard.clear()
                keyboard.chosen = mark
            case intents.Confirm():
                return advancing.confirm(situation, self.chance)
            case intents.Teach(mark, kind, value):
                taught = situation.mark(mark or id_of(keyboard.selected(situation)))
                self.teacher.teach(self.open_fight.table.die(taught.id), kind, value)
                self.tell(Text("notice.taught", (kind, value)))
            case intents.Forget(lesson):
                self.lessons.forget(lesson)
            case _:
                return editing.step_for(step, situation, id_of(keyboard.selected(situation))) or self._about_fight(step)
        return None

    def _about_fight(self, intent: intents.Intent) -> Step | None:
        match intent:
            case intents.Undo():
                self.open_fight.undo()
            case intents.Redo():
                self.open_fight.redo()
            case intents.Back():
                self.open_fight.back()
            case intents.Do(lines, override):
                return Play(parse_all([{**line, "override": True} if override else line for line in lines]))
            case intents.Toggle("track"):
                return Play((Veil(on=not self.open_fight.fight.veiled),))
            case intents.NewFight():
                self.open_fight.start(intent)
            case intents.PauseFight():
                return intents.NewFight(self.open_fight.fight.rules, party=False)
            case intents.ResumeFight(fight):
                self.open_fight.resume(fight)
            case intents.SetZones(zones):
                if self.open_fight.table.size is None:
                    raise Refusal("refused.no_camera")
                self.open_fight.zones.replace(zones, self.open_fight.table.size)
            case intents.SaveParty(members):
                self.open_fight.save_party(members)
            case _:
                self.outside(intent)
        return None

    def _answer_question(self, id: str, index: int) -> Step | None:
        page = next((page for page in self._questions() if page.id == id), None)
        if page is None or not 0 <= index < len(page.options):
            raise Refusal("refused.answered")
        if page is self._keyboard.opened:
            self._keyboard.open(None)
        return page.options[index].take()

    def _questions(self) -> tuple[Menu, ...]:
        opened, standing = self._keyboard.opened, self._situation.questions
        if isinstance(opened, Menu) and opened.id != MENU:
            return (opened, *(page for page in standing if page.id != opened.id))
        return standing

    def _assess(self) -> None:
        situation = assess(self.open_fight.scene())
        self._situation = replace(situation, questions=situation.questions + self.surroundings.questions)
        counters = situation.proposal.counters if situation.proposal else ()
        proposed = tuple(sorted((mark.id, mark.value or 0, mark.owner or "") for mark in counters))
        opened = self._keyboard.opened
        if proposed != self._proposed:
            self._proposal, self._proposed = self._proposal + 1, proposed
            if isinstance(opened, Menu) and opened.id != MENU:  # it was asked of other dice
                self._keyboard.open(None)
        if self._shown[1] != self.open_fight.turn:
            self._keyboard.clear()
        elif self._shown[0] != self.open_fight.revision:
            self._keyboard.open(None)
        self._shown = (self.open_fight.revision, self.open_fight.turn)

    def _closeup(self, mark: int) -> Array | None:
        die = self.open_fight.table.die(mark)
        return die.closeup if die else None

    def _view(self) -> View:
        situation, keyboard, open_fight, around = self._situation, self._keyboard, self.open_fight, self.surroundings
        selected = keyboard.selected(situation)
        camera_works = any(each.device == "camera" and each.state in ("ok", "starting") for each in around.health)
        unsaved = (Notice(Text("notice.unsaved"), "warning"),) if self.store.unsaved else ()
        return View(
            revision=open_fight.revision,
            stage=_STAGES[open_fight.track.stage],
            rules=open_fight.fight.rules,
            track=open_fight.track,
            players_track=open_fight.players_track,
            prompt=prompt(situation, keyboard, camera_works),
            marks=situation.marks,
            proposal=self._proposal,
            count=situation.proposal.count_text if situation.proposal else None,
            selected=selected.id if selected else None,
            typed=keyboard.typed,
            questions=tuple(
                Question(page.id, page.text, tuple(option.text for option in page.options), 0, page.mark, page.secret)
                for page in self._questions()
            ),
            menu=keyboard.menu(situation),
            notices=unsaved + self._notices.current(self.clock()),
            health=(*around.health, Health("disk", "failing" if self.store.unsaved else "ok")),
            mental=situation.scene.round.edits.mental,
            zones=situation.scene.zones,
            camera_size=open_fight.table.size,
            corners=around.corners,
            turn_started=open_fight.turn_started if open_fight.track.acting else None,
            can_undo=open_fight.can_undo,
            can_redo=open_fight.can_redo,
            lift=around.lift,
            language=around.language,
            track_hidden=open_fight.fight.veiled,
            show_help=around.show_help,
            qr=around.qr,
            phone_access=around.phone_access,
            simulated=around.simulated,
        )
