"""Why a command is refused."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kiosk.errors import KioskError
from kiosk.text import Text

if TYPE_CHECKING:
    from kiosk.rules.state import Combatant

_MOST_NAMES = 5


class RuleError(KioskError):
    """A refused command. `reason` is its key in the catalogues, after `rule.`, and `about` fills that phrase's name.

    If `overridable`, the same command goes through with `override` set.
    If `secret`, it concerns a hidden combatant, and players must not see it.
    """

    def __init__(self, reason: str, *about: "Combatant", overridable: bool = False, **details: object) -> None:
        self.reason = reason
        self.overridable = overridable
        self.secret = any(each.hidden for each in about)
        if about:
            details.setdefault("name", listed([each.shown_name for each in about]))
        super().__init__(Text(f"rule.{reason}", named=tuple(details.items())))


def insist(holds: bool, override: bool, reason: str, *about: "Combatant", **details: object) -> None:
    """Refuse, unless the rule holds or the GM overrides it."""
    if not holds and not override:
        raise RuleError(reason, *about, overridable=True, **details)


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMES]) + (", ..." if len(names) > _MOST_NAMES else "")
