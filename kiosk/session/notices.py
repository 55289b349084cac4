"""Short messages that go away by themselves."""

from kiosk.model.view import Notice

SHOWN_S = 6.0
MOST = 3


class Notices:
    def __init__(self) -> None:
        self._until: dict[Notice, float] = {}

    def post(self, notice: Notice, now: float, seconds: float = SHOWN_S) -> None:
        self._until.pop(notice, None)
        self._until = dict([*self._until.items(), (notice, now + seconds)][-MOST:])

    def current(self, now: float) -> tuple[Notice, ...]:
        """The newest first."""
        self._until = {notice: until for notice, until in self._until.items() if until > now}
        return tuple(reversed(self._until))
