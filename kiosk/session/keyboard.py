"""What a key means just now: the selection, what is typed, and the open menu or question.

All of that shows on the map, so it is only ever given the situation as the players know it.
"""

from dataclasses import replace

from kiosk.errors import Refusal
from kiosk.model import intents
from kiosk.model.view import Mark, Question
from kiosk.rules.commands import Act, Knock
from kiosk.rules.state import Fight
from kiosk.rules.systems import system_of
from kiosk.rules.track import Entry
from kiosk.session import advancing
from kiosk.session.dice.situation import Situation, id_of
from kiosk.session.paging import MORE, Page, same_menu
from kiosk.session.steps import MAX_TEXT, MENU, Ask, AskNumber, AskText, Menu, Play, Step
from kiosk.session.typed_rolls import checked_roll, latecomer
from kiosk.text import Text

MAX_TYPED = 3


class Keyboard:
    def __init__(self) -> None:
        self.typed = ""
        self.opened: Menu | Ask | None = None
        self.chosen: int | None = None
        self.shows_reminders = False
        """The GM counts hit points and uses from the keys, so what follows from them is asked on the map."""
        self.put_aside: dict[str, Fight] = {}
        """The reminders that Escape has taken off the map, each until the fight is no longer this one."""
        self.places: dict[int | None, dict[str, Text]] = {}
        """For the open fight's id: who has had a place in the lists of combatants, in order."""
        self._corrected: int | None = None
        self._page: Page | None = None
        self._above: list[Page] = []
        self._picked_from: list[Page] = []

    def open(self, step: Menu | Ask | None) -> None:
        """What an option opens lies under that option's menu. A menu that is rebuilt keeps its page and highlight."""
        above, self._picked_from = self._picked_from if step else [], []
        self.opened, self.typed, self._page = step, "", None
        if isinstance(step, Menu):
            for depth, page in enumerate(above):
                if same_menu(page.menu, step):
                    above, self._page = above[:depth], replace(page, menu=step)
                    break
        self._above = above

    def go_up(self) -> None:
        """Returns to the menu from which this was opened, or closes it."""
        above = self._above
        self.open(above[-1].menu if above else None)
        if above:
            *self._above, self._page = above

    def clear(self) -> None:
        self.open(None)
        self.unselect()

    def unselect(self) -> None:
        self.chosen = self._corrected = None

    @property
    def question(self) -> Menu | None:
        """What is open, if the phone is asked it too."""
        return self.opened if isinstance(self.opened, Menu) and self.opened.id != MENU else None

    @property
    def asking(self) -> bool:
        return isinstance(self.opened, Ask)

    def meaning(self, key: intents.Intent) -> intents.Intent:
        """A character means its key's usual intent, unless a name is being typed."""
        if isinstance(key, intents.Character) and key.otherwise and not isinstance(self.opened, AskText):
            return key.otherwise
        return key

    def selected(self, situation: Situation) -> Mark | None:
        asked = self.opened or self._asked(situation)
        doubtful = _value_in_doubt(situation)
        wanted = (asked.mark if asked else None, self.chosen, id_of(doubtful), self._corrected)
        return next((mark for id in wanted if id is not None and (mark := situation.find(id))), None)

    def menu(self, situation: Situation) -> Question | None:
        page = self._shown(situation)
        return page.question() if page else None

    def press(self, key: intents.Intent, situation: Situation) -> Step | None:
        page, mark, self._picked_from = self._shown(situation), self.selected(situation), []
        if isinstance(self.opened, AskText) and (text := _as_text(key)) is not None:
            self.typed = (self.typed + text).lstrip()[:MAX_TEXT]
            return None
        match key:
            case intents.Cancel():
                if page and not self.opened:
                    fight = situation.scene.fight
                    self.put_aside = {id: at for id, at in self.put_aside.items() if at is fight}
                    self.put_aside[page.menu.id] = fight
                self.clear()
            case intents.Next() if page:
                return self._pick(page, page.highlighted + 1)
            case intents.Digit(digit) if page:
                return self._pick(page, digit)
            case intents.Move(by) if page:
                self._page = page.moved(by)
            case _ if situation.scene.fight.finished and not self.opened:
                return intents.NextFight() if key == intents.Next() else None
            case intents.Next():
                return self._enter(situation, mark)
            case intents.Digit(digit):
                return self._type(situation, mark, digit)
            case intents.Move(by) if isinstance(self.opened, AskNumber):  # a clicker counts up to its number
                start = self.opened.default if by in (1, -1) else None
                self.typed = str(int(self.typed) + by if self.typed.strip("-") else start or by)
            case intents.Move(by):
                self._move(situation, mark, by)
            case intents.Minus() if self.typed or self.asking or not (page or situation.scene.traits.single_digit):
                self.typed = self.typed[1:] if self.typed.startswith("-") else f"-{self.typed}"
            case intents.Minus():
                return self._about(intents.Ignore(id_of(mark)))
            case intents.Plus() if not self.asking:
                return self._plus(situation, mark)
        return None

    def _asked(self, situation: Situation) -> Menu | None:
        """The menu or question that the digits answer."""
        if self.opened:
            return self.opened if isinstance(self.opened, Menu) and not self.opened.secret else None
        if self.typed or (situation.proposal and (situation.find(self.chosen) or _value_in_doubt(situation))):
            return None
        return _first_question(situation)

    def _shown(self, situation: Situation) -> Page | None:
        menu, page = self._asked(situation), self._page
        if menu is None:
            return None
        return replace(page, menu=menu) if page and page.menu.id == menu.id else Page(menu, cursor=menu.highlighted)

    def _pick(self, page: Page, digit: int) -> Step | None:
        option = page.option(digit)
        if option is MORE:
            self._page = page.turned()
        elif option and option.enabled:
            above = [*self._above, page] if self.opened else []
            self.open(None)
            self._picked_from = above
            return option.take()
        return None

    def _enter(self, situation: Situation, mark: Mark | None) -> Step | None:
        typed, wanted, self.typed = self.typed.strip(), self.opened, ""
        if isinstance(wanted, Ask):
            return self._answer(wanted, typed)
        if typed == "-":
            return self._about(intents.Ignore(id_of(mark)))
        if typed:
            return self._number(situation, mark, int(typed))
        if situation.proposal:
            return _first_question(situation) or advancing.points_wanted(situation) or intents.Confirm()
        return intents.Advance(mark.owner if mark and mark.role == "acting" else None)

    def _answer(self, wanted: Ask, typed: str) -> Step | None:
        """An answer that is refused leaves the question open."""
        if isinstance(wanted, AskText):
            step = wanted.answer(typed)
        else:
            number = int(typed) if typed.strip("-") else wanted.default
            step = None if number is None else wanted.answer(number)
        above = self._above
        self.open(None)
        self._picked_from = above
        return step

    def _type(self, situation: Situation, mark: Mark | None, digit: int) -> Step | None:
        traits = situation.scene.traits
        cost = traits.declares and situation.proposal is None and not (mark is None and latecomer(situation))
        if self.opened is None and traits.single_digit and not cost:
            return self._number(situation, mark, digit or 10)
        most = len(str(self.opened.values[-1])) if isinstance(self.opened, AskNumber) else MAX_TYPED
        if len(self.typed.strip("-")) < most:
            self.typed += str(digit)
        return None

    def _number(self, situation: Situation, mark: Mark | None, number: int) -> Step:
        scene, proposal = situation.scene, situation.proposal
        if mark is None and (late := latecomer(situation)):
            return intents.AddDie(value=number, owner=late.id)
        if scene.traits.declares and (acting := system_of(scene.fight).active(scene.fight)):
            if number < 0:
                raise Refusal("refused.value", 0, 10**MAX_TYPED - 1)
            actor = actor_of(situation, mark) or acting[0]  # a hidden monster is in no list that the keys have
            return advancing.take_turn(scene.fight, (Act(id=actor.id, cost=number),))
        if mark is None and proposal:
            owner = next((due.id for due in proposal.missing), None)
            return checked_roll(situation, intents.AddDie(value=number, owner=owner), owner, number)
        step = self._about(intents.Correct(id_of(mark), number))
        self._corrected = mark.id if mark and mark.colour else None  # so that a slip can be typed over
        return checked_roll(situation, step, mark.owner, number, mark) if mark else step

    def _plus(self, situation: Situation, mark: Mark | None) -> Step:
        if situation.proposal is None and mark and mark.owner:
            return Play((Knock(id=mark.owner),))
        if situation.proposal is None and mark:
            return self._about(intents.Assign(mark.id, None))
        missing = situation.proposal.missing if situation.proposal else ()
        return self._about(intents.AddDie(owner=next((due.id for due in missing), None)))

    def _about(self, intent: intents.Intent) -> Step:
        """The selection has served, and moves on to the next doubtful die."""
        self.clear()
        return intent

    def _move(self, situation: Situation, mark: Mark | None, by: int) -> None:
        marks = list(situation.marks)
        if situation.proposal:  # left to right, which does not change as doubts are settled
            marks.sort(key=lambda each: (each.role != "proposed", each.box is None, each.box or (), abs(each.id)))
        if marks:
            index = marks.index(mark) + by if mark in marks else by - (by > 0)
            self.open(None)
            self.chosen = marks[index % len(marks)].id


def actor_of(situation: Situation, selected: Mark | None) -> Entry | None:
    """Whom the keys act for: the selected counter's combatant if it may act, or else the first who may."""
    acting = situation.scene.track.acting
    chosen = (entry for entry in acting if selected and entry.shares == selected.owner)
    return next(chosen, acting[0] if acting else None)


def _as_text(key: intents.Intent) -> str | None:
    """What a key adds to a name. None for those that still end or drop it."""
    match key:
        case intents.Character(text):
            return text
        case intents.Digit(digit):
            return str(digit)
        case intents.Minus() | intents.Plus():
            return "-" if key == intents.Minus() else "+"
        case intents.Move():
            return ""
    return None


def _value_in_doubt(situation: Situation) -> Mark | None:
    """A counter that was just added by hand comes first: the next digit is meant for it."""
    added = [mark for mark in situation.marks if mark.doubt and mark.corrected and mark.value is None]
    doubtful = (mark for mark in situation.marks if mark.doubt and not mark.corrected)
    return added[-1] if added else next((mark for mark in doubtful if mark.doubt != Text("doubt.owner")), None)


def _first_question(situation: Situation) -> Menu | None:
    return next((each for each in situation.questions if not each.secret), None)
