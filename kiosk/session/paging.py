"""A menu in pages of nine, one option for each digit."""

from dataclasses import dataclass, replace

from kiosk.model.view import Question
from kiosk.session.steps import MENU, Action, Menu
from kiosk.text import Text

DIGITS = 9
PAGE = DIGITS - 1
"""The options on each page of a longer menu, whose last digit turns the page."""
MORE = Action(Text("menu.more"))
_CLOSE = Action(Text("menu.close"))


@dataclass(frozen=True)
class Page:
    """The part of a menu that is on show."""

    menu: Menu
    first: int = 0
    cursor: int = 0

    @property
    def options(self) -> tuple[Action, ...]:
        every = self.menu.options
        if len(every) > DIGITS:
            return (*every[self.first : self.first + PAGE], MORE)
        closes = self.menu.id != MENU or any(each.enabled and each.then is None for each in every)
        return every if closes or len(every) == DIGITS else (*every, _CLOSE)

    @property
    def highlighted(self) -> int:
        return self.moved(0).cursor

    def moved(self, by: int) -> "Page":
        """The highlight rests only on what is available."""
        enabled = [place for place, each in enumerate(self.options) if each.enabled] or [0]
        now = next((index for index, place in enumerate(enabled) if place >= self.cursor), 0)
        return replace(self, cursor=enabled[(now + by) % len(enabled)])

    def turned(self) -> "Page":
        first = self.first + PAGE
        return Page(self.menu, first if first < len(self.menu.options) else 0)

    def option(self, digit: int) -> Action | None:
        """9 turns a short last page too, so that it always does."""
        options = self.options
        if digit == DIGITS and options[-1] is MORE:
            return MORE
        return options[digit - 1] if 1 <= digit <= len(options) else None

    def question(self) -> Question:
        menu, options = self.menu, self.options
        texts = (
            each.text if each.on is None else Text("menu.on" if each.on else "menu.off", (each.text,))
            for each in options
        )
        disabled = frozenset(place for place, each in enumerate(options) if not each.enabled)
        pages = (self.first // PAGE + 1, -(-len(menu.options) // PAGE))
        title = Text("menu.page", (menu.text, *pages)) if self.first else menu.text
        return Question(menu.id, title, tuple(texts), self.highlighted, menu.mark, disabled=disabled)


def same_menu(one: Menu, other: Menu) -> bool:
    """Whether one is the other rebuilt, as after a switch is turned. The values in its title may have changed."""
    worded = one.text.key not in ("plain", "pair", "joined")
    return one.id == other.id and (one.text == other.text or (worded and one.text.key == other.text.key))
