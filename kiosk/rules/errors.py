"""Why a command is refused."""

from kiosk.errors import KioskError
from kiosk.text import Text


class RuleError(KioskError):
    """A refused command. If `overridable`, the same command goes through with `override` set."""

    def __init__(self, reason: str, *, overridable: bool = False, **details: object) -> None:
        self.reason = reason
        self.overridable = overridable
        super().__init__(Text(f"rule.{reason}", named=tuple(details.items())))


def insist(holds: bool, override: bool, reason: str, **details: object) -> None:
    """Refuse, unless the rule holds or the GM overrides it."""
    if not holds and not override:
        raise RuleError(reason, overridable=True, **details)
