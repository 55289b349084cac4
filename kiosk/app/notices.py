"""Short messages that go away by themselves."""

from kiosk.app.view import Notice, Text
from kiosk.rules.errors import RuleError
from kiosk.store.fights import Store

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


def text_of(error: Exception) -> Text:
    if isinstance(error, RuleError):
        return Text("both", (error.text("en"), error.text("ru")))
    if isinstance(error, OSError):
        return Text("plain", (f"{error.filename}: {error.strerror}" if error.filename else str(error),))
    return Text("plain", (str(error),))


def store_notice(store: Store) -> Notice | None:
    if store.notice is None:
        return None
    return Notice(Text("both", (store.notice.text("en"), store.notice.text("ru"))), "warning")
