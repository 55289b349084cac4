"""The one writer: takes intents and sightings of the table in turn, and publishes a view after each."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from calibration.errors import CalibrationError
from hardware.errors import HardwareError
from kiosk.errors import KioskError, text_of
from kiosk.model import intents
from kiosk.rules.errors import RuleError
from kiosk.session import actions, advancing, reminders
from kiosk.session.context import Context, RigStatus
from kiosk.session.dice import lifts
from kiosk.session.dice.situation import assess
from kiosk.session.dice.teaching import Teacher
from kiosk.session.inbox import Inbox, Outcome, Request
from kiosk.session.open_fight import OpenFight
from kiosk.session.registry import HANDLERS
from kiosk.session.shown_map import ShownMap
from kiosk.session.steps import Action, AskNumber, Menu, Play, Step, menu
from kiosk.session.view import view_of
from kiosk.store import versioned
from kiosk.store.fights import Store
from kiosk.store.settings import SettingsFile
from kiosk.store.zones import Zones
from kiosk.table.watcher import Table
from kiosk.text import Text
from vision.errors import VisionError
from vision.lessons import Lessons

REFRESH_S = 0.5
"""Some things change with time alone: a notice goes, and a hidden die turns amber."""
REACTION_S = 0.6
"""A key this soon after a lift moved the track was meant for the same turn, and would skip the next."""
RETRY_SAVING_S = 10.0
DAMAGE_SHOWN_S = 60.0
_EXPECTED = (KioskError, VisionError, CalibrationError, HardwareError, OSError)
_CHANGE_NOTHING = (intents.Key, intents.Next, Menu, AskNumber)
_log = logging.getLogger(__name__)


class Session:
    """For one thread. Others go through `inbox`. The store must have an open fight."""

    def __init__(
        self,
        store: Store,
        home: Path,
        settings: SettingsFile,
        lessons: Lessons,
        zones: Zones,
        clock: Callable[[], float] = time.monotonic,
        simulated: bool = False,
    ) -> None:
        actions.register_all()
        self.store, self.lessons, self.clock, self._simulated = store, lessons, clock, simulated
        self.teacher = Teacher(lessons)
        self.open_fight = fight = OpenFight(store, zones, self.teacher, clock)
        shown_map = ShownMap(home, lambda text: self.tell(text, warning=True, seconds=DAMAGE_SHOWN_S))
        self.context = Context(home, settings, fight, assess(fight.scene()), lessons, self.teacher, clock, shown_map)
        self.tell = self.context.tell
        self._proposal, self._refreshed_at, self._retry_at, self._lifted_at = 0, clock(), 0.0, -math.inf
        self._proposed: tuple[tuple[int, int, str], ...] = ()
        self._shown = (fight.revision, fight.turn)
        self._gestures = 0
        self._failed: set[str] = set()
        if store.notice:
            self.tell(store.notice.text, warning=True, seconds=DAMAGE_SHOWN_S)
        self.inbox = Inbox(view_of(self.context, fight.revision, self._proposal, simulated))
        self.refresh()

    def pump(self, wait: float = 0.0) -> None:
        """Handles what is queued, waiting up to `wait` seconds for something to be."""
        for item in self.inbox.take(wait):
            with self.guarding("a queued job"):
                if not isinstance(item, Request):
                    item()
                elif item.outcome.set_running_or_notify_cancel():
                    item.outcome.set_result(self._answer(item))
        if self.clock() - self._refreshed_at >= REFRESH_S:
            if self.store.unsaved and self.clock() >= self._retry_at:
                self._retry_at = self.clock() + RETRY_SAVING_S
                self.store.retry()
            self.refresh()

    def press(self, intent: intents.Intent) -> Outcome:
        """A key at the kiosk itself, where a refusal can only be told on the map."""
        intent = self.context.keyboard.meaning(intent)
        if intent == intents.Next() and self.clock() - self._lifted_at < REACTION_S:
            self.tell(Text("refused.lifted"))
            self.refresh()
            return Outcome("stale", self.inbox.view.revision, Text("refused.lifted"))
        return self._handle(intent, on_map=True)

    def see(self, table: Table) -> None:
        self.open_fight.see(table)
        self.refresh()

    def report(self, rig: RigStatus) -> None:
        if rig != self.context.rig:
            self.context.rig = rig
            self.refresh()

    @contextmanager
    def guarding(self, what: str) -> Iterator[None]:
        """The error boundary: a bug inside is logged and shown, and the evening goes on."""
        try:
            yield
        except _EXPECTED as error:
            self.tell(text_of(error), warning=True, secret=isinstance(error, RuleError) and error.secret)
        except Exception as error:
            if (failure := f"{what}: {error!r}") not in self._failed:  # a bug in every frame must not fill the log
                self._failed = {*list(self._failed)[:20], failure}
                _log.exception("%s failed", what)
            self.tell(Text("refused.failed"), warning=True)

    def refresh(self) -> None:
        fight, context, view, self._refreshed_at = self.open_fight, self.context, None, self.clock()
        while versioned.reports:
            self.tell(versioned.reports.popleft(), warning=True, seconds=DAMAGE_SHOWN_S)
        with self.guarding("following the dice"):
            if entry := fight.take_back_lift():
                self.tell(Text("notice.turn_back"), secret=entry.hidden)
            self._follow()
            lift = context.settings.current.play.lift
            while fight.fight.open and (done := lifts.ended_by_lifting(context.scene, lift)):
                fight.play(advancing.end_turn(fight.fight, done.combatant), done)
                self._lifted_at = self.clock()
                self._follow()
        with self.guarding("building the view"):
            view = view_of(context, fight.revision + self._gestures, self._proposal, self._simulated)
        with self.guarding("publishing the view"):
            self.inbox.publish(view or replace(self.inbox.view, notices=context.notices.current(self.clock())))

    def _answer(self, request: Request) -> Outcome:
        view = self.inbox.view
        if request.revision not in (None, view.revision) or request.proposal not in (None, view.proposal):
            return Outcome("stale", view.revision, Text("refused.stale"))
        return self._handle(request.intent, on_map=False, request=request.id)

    def _handle(self, intent: intents.Intent, on_map: bool, request: str | None = None) -> Outcome:
        reason: Text | None = Text("refused.failed")
        overridable, self.context.from_keys = False, on_map
        with self.guarding(type(intent).__name__):
            step: Step | None = intent
            try:
                with self.store.gesture(request):
                    while step is not None:
                        step = self._take(step)
                reason = None
            except _EXPECTED as error:
                reason, overridable = text_of(error), isinstance(error, RuleError) and error.overridable
                if on_map and isinstance(error, RuleError) and overridable and isinstance(step, Play):
                    self._offer_override(step, Text("override.ask") if error.secret else reason)
                elif on_map:
                    raise
        self.refresh()
        return Outcome("refused" if reason else "done", self.inbox.view.revision, reason, overridable)

    def _take(self, step: Step) -> Step | None:
        """Does one step, and gives the one that follows from it."""
        changes = self.open_fight.changes
        following = HANDLERS[type(step)](self.context, step)
        self._gestures += following is None and not isinstance(step, _CHANGE_NOTHING)
        if following is not None and changes != self.open_fight.changes:
            self._follow()
        return following

    def _offer_override(self, refused: Play, reason: Text) -> None:
        commands = tuple(each.model_copy(update={"override": True}) for each in refused.commands)
        insist = Action(Text("override.yes"), replace(refused, commands=commands))
        self.context.keyboard.open(menu(reason, Action(Text("override.no")), insist))

    def _follow(self) -> None:
        """Brings the situation up to date, and closes what the keyboard had open on an older one."""
        fight, context, keyboard = self.open_fight, self.context, self.context.keyboard
        situation = None
        with self.guarding("reading the table"):
            situation = assess(fight.follow())
        situation = situation or assess(replace(fight.scene(), table=Table()))  # the fight goes on by hand
        asked = situation.questions + reminders.questions(context) + context.rig.questions
        context.situation = replace(situation, questions=asked)
        counters = situation.proposal.counters if situation.proposal else ()
        proposed = tuple(sorted((mark.id, mark.value or 0, mark.owner or "") for mark in counters))
        if proposed != self._proposed:
            self._proposal, self._proposed = self._proposal + 1, proposed
            if keyboard.question:  # it was asked of other dice
                keyboard.open(None)
        if self._shown[1] != fight.turn:
            keyboard.clear()
        elif self._shown[0] != fight.revision:
            keyboard.open(None)
        self._shown = (fight.revision, fight.turn)
