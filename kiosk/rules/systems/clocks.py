"""The three clocks of action points: how a combatant's counter maps to time."""

from abc import ABC, abstractmethod
from fractions import Fraction

from kiosk.rules.commands import Clock
from kiosk.rules.state import Declared, Fight, Tick, tick_text
from kiosk.rules.track import ScaleLabel


class TickClock(ABC):
    has_rounds = True
    last_tick: int | None = None

    @abstractmethod
    def tick(self, counter: int, total: int) -> Tick: ...

    @abstractmethod
    def position(self, fight: Fight, tick: Tick) -> float:
        """Where a tick lies along the barrel: 0 at its start, 1 at its end."""

    @abstractmethod
    def marks(self, fight: Fight) -> tuple[ScaleLabel, ...]: ...

    def rank(self, tick: Tick) -> Tick:
        return tick

    def first_counter(self, total: int, span: int) -> int:
        return total

    def after(self, counter: int, cost: int) -> int:
        return counter - cost

    def shortfall(self, action: Declared) -> int:
        """The points that it takes from later rounds."""
        return max(-action.end, 0)


class Countdown(TickClock):
    last_tick = 0

    def tick(self, counter: int, total: int) -> Tick:
        return counter

    def rank(self, tick: Tick) -> Tick:
        return -tick

    def position(self, fight: Fight, tick: Tick) -> float:
        return float(1 - tick / max(fight.span, 1))

    def marks(self, fight: Fight) -> tuple[ScaleLabel, ...]:
        ticks = range(0, fight.span + 1, _mark_step(fight.span))
        return tuple(ScaleLabel(self.position(fight, tick), str(tick)) for tick in reversed(ticks))


class Scaled(TickClock):
    def tick(self, counter: int, total: int) -> Tick:
        return Fraction(total - counter, total)

    def position(self, fight: Fight, tick: Tick) -> float:
        return float(tick)

    def marks(self, fight: Fight) -> tuple[ScaleLabel, ...]:
        return tuple(ScaleLabel(tenth / 10, tick_text(Fraction(tenth, 10))) for tenth in range(11))


class Continuous(TickClock):
    """A counter is its owner's next tick. The barrel is a window that keeps the present in its middle."""

    has_rounds = False

    def tick(self, counter: int, total: int) -> Tick:
        return counter

    def first_counter(self, total: int, span: int) -> int:
        """Below 0 for a hidden monster that is faster than all who are in view."""
        return span - total

    def shortfall(self, action: Declared) -> int:
        return 0

    def after(self, counter: int, cost: int) -> int:
        return counter + cost

    def position(self, fight: Fight, tick: Tick) -> float:
        window = self._window(fight)
        return float((tick - window.start) / (len(window) - 1))

    def marks(self, fight: Fight) -> tuple[ScaleLabel, ...]:
        window = self._window(fight)
        step = _mark_step(len(window))
        return tuple(ScaleLabel(self.position(fight, tick), str(tick)) for tick in window if tick % step == 0)

    @staticmethod
    def _window(fight: Fight) -> range:
        half = max(fight.span, 5)
        start = max(fight.reached - half, min(int(fight.now or 0), 0))
        return range(start, start + 2 * half + 1)


def _mark_step(ticks: int) -> int:
    return next((step for step in (1, 2, 5, 10, 20, 50) if ticks <= 25 * step), 100)


CLOCKS: dict[Clock, TickClock] = {"countdown": Countdown(), "scaled": Scaled(), "continuous": Continuous()}
