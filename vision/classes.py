"""What the networks' outputs stand for."""

from typing import NamedTuple

from vision.reading import KINDS, Kind, values_of


class Face(NamedTuple):
    kind: Kind
    value: int
    pips: bool = False


SHAPES: tuple[Kind, ...] = ("d4", "d6", "d8", "d10", "d12", "d20")
"""A tens die has a d10's shape: only its numerals tell them apart."""
NOT_A_DIE, ORNATE, UNSOUND, OUTLINE = range(len(SHAPES), len(SHAPES) + 4)
"""Places in the locator's facts, after the shapes. Unsound is cocked, covered or glaring."""
FACES = (
    *(Face(kind, value) for kind in KINDS[1:] for value in values_of(kind)),
    *(Face("d6", value, pips=True) for value in values_of("d6")),
)
NO_FACE = len(FACES)


def shape_of(kind: Kind) -> int:
    return SHAPES.index("d10" if kind == "d100" else kind)


ANSWERS = tuple((kind, value) for kind in KINDS for value in values_of(kind))
"""All that a die can be read as, pips or numerals alike. A d4's come first."""
