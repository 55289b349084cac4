"""What a key means just now: the selection, what is typed, and the open menu or question.

All of that shows on the map, so it is only ever given the situation as the players know it.
"""

from kiosk.errors import Refusal
from kiosk.model import intents
from kiosk.model.view import Mark, Question
from kiosk.rules.commands import Act, Knock
from kiosk.rules.track import Entry
from kiosk.session import advancing
from kiosk.session.dice.situation import Situation, id_of
from kiosk.session.steps import MAX_TEXT, MENU, Action, Ask, AskNumber, AskText, Menu, Play, Step
from kiosk.text import Text

OPTIONS_SHOWN = 9
MAX_TYPED = 3
_CLOSE, _MORE = Action(Text("menu.close")), Action(Text("menu.more"))


class Keyboard:
    def __init__(self) -> None:
        self.typed = ""
        self.opened: Menu | Ask | None = None
        self.chosen: int | None = None
        self._corrected: int | None = None
        self._cursor: tuple[str | None, int, int] = (None, 0, 0)

    def open(self, step: Menu | Ask | None) -> None:
        self.opened, self.typed, self._cursor = step, "", (None, 0, 0)

    def clear(self) -> None:
        self.open(None)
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
        asked = self.opened or self.page(situation)
        doubtful = _value_in_doubt(situation)
        wanted = (asked.mark if asked else None, self.chosen, id_of(doubtful), self._corrected)
        return next((mark for id in wanted if (mark := situation.find(id))), None)

    def page(self, situation: Situation) -> Menu | None:
        """The page that the digits answer."""
        if self.opened:
            return self.opened if isinstance(self.opened, Menu) else None
        if self.typed or (situation.proposal and (situation.find(self.chosen) or _value_in_doubt(situation))):
            return None
        return _first_question(situation)

    def menu(self, situation: Situation) -> Question | None:
        page = self.page(situation)
        if page is None:
            return None
        options = self._options(page)
        texts = (
            each.text if each.on is None else Text("menu.on" if each.on else "menu.off", (each.text,))
            for each in options
        )
        disabled = frozenset(place for place, each in enumerate(options) if not each.enabled)
        return Question(page.id, page.text, tuple(texts), self._highlighted(page), page.mark, disabled=disabled)

    def press(self, key: intents.Intent, situation: Situation) -> Step | None:
        page, mark = self.page(situation), self.selected(situation)
        if isinstance(self.opened, AskText) and (text := _as_text(key)) is not None:
            self.typed = (self.typed + text).lstrip()[:MAX_TEXT]
            return None
        match key:
            case intents.Next():
                return self._enter(situation, page, mark)
            case intents.Cancel():
                self.clear()
            case intents.Digit(digit) if page:
                return self._pick(page, digit - 1) if 1 <= digit <= len(self._options(page)) else None
            case intents.Digit(digit):
                return self._type(situation, mark, digit)
            case intents.Move(by) if page:
                self._cursor = (page.id, self._place(page)[0], self._highlighted(page, by))
            case intents.Move(by) if isinstance(self.opened, AskNumber):  # a clicker counts up to its number
                self.typed = str(int(self.typed) + by if self.typed.strip("-") else self.opened.default or by)
            case intents.Move(by):
                self._move(situation, mark, by)
            case intents.Minus() if self.typed or self.asking or not (page or situation.scene.traits.single_digit):
                self.typed = self.typed[1:] if self.typed.startswith("-") else f"-{self.typed}"
            case intents.Minus():
                return self._about(intents.Ignore(id_of(mark)))
            case intents.Plus():
                return self._plus(situation, mark)
        return None

    def _enter(self, situation: Situation, page: Menu | None, mark: Mark | None) -> Step | None:
        if page:
            return self._pick(page, self._highlighted(page))
        typed, wanted, self.typed = self.typed.strip(), self.opened, ""
        if isinstance(wanted, AskText):
            self.open(None)
            return wanted.answer(typed)
        if isinstance(wanted, AskNumber):
            number = int(typed) if typed.strip("-") else wanted.default
            self.open(None)
            return None if number is None else wanted.answer(number)
        if typed == "-":
            return self._about(intents.Ignore(id_of(mark)))
        if typed:
            return self._number(situation, mark, int(typed))
        if situation.proposal:
            return _first_question(situation) or advancing.points_wanted(situation) or intents.Confirm()
        return advancing.end_turn(situation.scene.fight, mark.owner if mark and mark.role == "acting" else None)

    def _type(self, situation: Situation, mark: Mark | None, digit: int) -> Step | None:
        traits = situation.scene.traits
        if self.opened is None and traits.single_digit and not (traits.costs and situation.proposal is None):
            return self._number(situation, mark, digit or 10)
        most = len(str(self.opened.values[-1])) if isinstance(self.opened, AskNumber) else MAX_TYPED
        if len(self.typed.strip("-")) < most:
            self.typed += str(digit)
        return None

    def _number(self, situation: Situation, mark: Mark | None, number: int) -> Step:
        scene, proposal = situation.scene, situation.proposal
        if proposal is None and scene.traits.costs and (actor := actor_of(situation, mark)):
            if number < 0:
                raise Refusal("refused.value", 0, 10**MAX_TYPED - 1)
            return advancing.take_turn(scene.fight, (Act(id=actor.id, cost=number),))
        if mark is None and proposal:
            owner = next((due.id for due in proposal.missing), None)
            return intents.AddDie(value=number, owner=owner)
        step = self._about(intents.Correct(id_of(mark), number))
        self._corrected = mark.id if mark and mark.colour else None  # so that a slip can be typed over
        return step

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

    def _place(self, page: Menu) -> tuple[int, int]:
        """The first option on show, and the highlighted one among those."""
        id, first, highlighted = self._cursor
        return (first, highlighted) if id == page.id else (0, 0)

    def _highlighted(self, page: Menu, by: int = 0) -> int:
        """The highlight rests only on what is available."""
        enabled = [place for place, each in enumerate(self._options(page)) if each.enabled]
        now = next((index for index, place in enumerate(enabled) if place >= self._place(page)[1]), 0)
        return enabled[(now + by) % len(enabled)]

    def _options(self, page: Menu) -> tuple[Action, ...]:
        options, first = (*page.options, _CLOSE) if page.id == MENU else page.options, self._place(page)[0]
        return options if len(options) <= OPTIONS_SHOWN else (*options[first : first + OPTIONS_SHOWN - 1], _MORE)

    def _pick(self, page: Menu, index: int) -> Step | None:
        option = self._options(page)[index]
        if option is _MORE:
            first = self._place(page)[0] + OPTIONS_SHOWN - 1
            self._cursor = (page.id, first if first < len(page.options) + (page.id == MENU) else 0, 0)
        elif option.enabled:
            self.open(None)
            return option.take()
        return None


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
    doubtful = (mark for mark in situation.marks if mark.doubt)
    return next((mark for mark in doubtful if mark.doubt != Text("doubt.owner")), None)


def _first_question(situation: Situation) -> Menu | None:
    return next(iter(situation.questions), None)
