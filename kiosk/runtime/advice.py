"""Passes on the display's advice about a surface that the track cannot be read on, once for each advice."""

from collections.abc import Callable

from kiosk.display.layout import Advice
from kiosk.model.intents import SetSetting
from kiosk.session.steps import Action, Menu
from kiosk.text import Text


class LaneAdviser:
    def __init__(self, warn: Callable[[Text], None]) -> None:
        self._warn = warn
        self._heard: set[Advice] = set()
        self._asked: tuple[Advice | None, tuple[Menu, ...]] = (None, ())

    def questions(self, advice: Advice | None) -> tuple[Menu, ...]:
        """The offer to move the lane, while it stands. Advice with nothing to offer is a warning."""
        if advice is None or advice in self._heard:
            return ()
        if advice.edge is None:
            self._heard.add(advice)
            self._warn(advice.text)
            return ()
        if self._asked[0] != advice:
            move = Action(Text("display.advice.move"), SetSetting("display", "lane", advice.edge))
            decline = Action(Text("bump.later"), lambda: self._heard.add(advice))
            self._asked = (advice, (Menu("lane", advice.text, (move, decline)),))
        return self._asked[1]
