"""The ladder of dice, the size dice, and damage expressions."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from kiosk.rules.errors import RuleError

Size = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]
LadderDie = Literal["d4", "d6", "d8", "d10"]
Due = Literal["d4", "d6", "d8", "d10", "d20", "any"]

LADDER: tuple[LadderDie, ...] = ("d4", "d6", "d8", "d10")
SIZE_DIE: dict[Size, LadderDie] = {
    "tiny": "d4",
    "small": "d4",
    "medium": "d6",
    "large": "d8",
    "huge": "d10",
    "gargantuan": "d10",
}
MAX_DICE, MAX_SIDES, MAX_DAMAGE_LENGTH = 999, 100, 200

_SPELLING = str.maketrans({"к": "d", "д": "d", **dict.fromkeys("−–—‒‑", "-")})
_DIE = r"([0-9]*) ?d ?([0-9]+)"
_TERM = re.compile(rf"(?:{_DIE}|([0-9]+))(?: ?\[[^\]]*\]|(?: [^\W\d]+,?)*)")  # a damage type may follow
_AVERAGE = re.compile(r"[0-9]+ ?\((.*)\)[^\d]*")  # a stat block's "7 (1d8 + 3) slashing"


def sides(die: str) -> int:
    """An unnamed recovery die may be any on the ladder."""
    return 10 if die == "any" else int(die[1:])


def shifted(base_sides: int, steps: int = 0) -> LadderDie:
    """Cap the base at d10, add all the steps, then clamp once."""
    rung = next((rung for rung, die in enumerate(LADDER) if sides(die) >= base_sides), len(LADDER) - 1)
    return LADDER[min(max(rung + steps, 0), len(LADDER) - 1)]


@dataclass(frozen=True, slots=True)
class Damage:
    """The first term of an expression (`sides` is 0 for a flat number), and the rest as `+3+2d6`."""

    count: int
    sides: int
    rest: str = ""

    @property
    def first_term(self) -> str:
        return f"{self.count}d{self.sides}" if self.sides else str(self.count)

    @property
    def base(self) -> int:
        """Sides of the base damage die."""
        return 12 if (self.count, self.sides) == (2, 6) else self.sides

    def restrained(self, die: str) -> str:
        """What to roll instead. It counts as `die`, even where it reads 2d6."""
        if sides(die) >= self.base:
            return str(self)
        return f"{1 if self.base != self.sides else self.count}{die}{self.rest}"

    def __str__(self) -> str:
        return self.first_term + self.rest


@lru_cache(maxsize=1024)
def parse_damage(text: str) -> Damage:
    """Reads `1d8+3`, `1к8 – 1`, `d6`, `5` and `7 (1d8 + 3) slashing`."""
    shown = repr(text[:40])
    plain = " ".join(text.lower().translate(_SPELLING).split())
    if len(text) > MAX_DAMAGE_LENGTH:
        raise RuleError("bad_damage", text=shown)
    if average := _AVERAGE.fullmatch(plain):
        plain = average[1].strip()
    pieces = re.split(r" ?([+-]) ?", re.sub(r"\+ ?-", "-", plain))
    first, *others = (_term(piece, shown) for piece in pieces[::2])
    rest = "".join(sign + term.first_term for sign, term in zip(pieces[1::2], others, strict=True))
    return Damage(first.count, first.sides, rest)


def _term(text: str, shown: str) -> Damage:
    found = _TERM.fullmatch(text)
    if not found or (found[2] and not (int(found[2]) and int(found[1] or 1))):
        raise RuleError("bad_damage", text=shown)
    term = Damage(int(found[3]), 0) if found[3] else Damage(int(found[1] or 1), int(found[2]))
    if term.count > MAX_DICE or term.sides > MAX_SIDES:
        raise RuleError("huge_damage", text=shown, count=MAX_DICE, sides=MAX_SIDES)
    return term
