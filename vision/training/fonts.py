"""The machine's fonts that have ordinary digits."""

from pathlib import Path

import cv2
import numpy as np

from vision.errors import VisionError
from vision.reading import Array
from vision.render.glyphs import Typeface, inked, numeral, stroke_width

_FOLDER = Path("/usr/share/fonts")
_MOST_PER_FAMILY = 8


def _digits(path: str | None) -> Array:
    drawn = [inked(numeral(digit, Typeface(path), marked=False), 1.5) for digit in "023456789"]
    rows = np.array([cv2.resize(ink, (24, 32), interpolation=cv2.INTER_AREA).ravel() for ink in drawn], float)
    rows -= rows.mean(0)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9))


def usable_fonts() -> list[str]:
    """Symbol fonts are weeded out by comparing their digits with those of Pillow's own font."""
    rng, ordinary = np.random.default_rng(0), _digits(None)
    families: dict[str, list[str]] = {}
    paths = sorted(str(path) for path in _FOLDER.rglob("*.[ot]tf"))
    for path in map(str, rng.permutation(paths)):
        name = Path(path).stem.lower()
        family = families.setdefault(str(Path(path).parent) + name[:9], [])
        slanted = "ital" in name or "obli" in name or name.endswith("i")
        if len(family) >= _MOST_PER_FAMILY or (slanted and rng.random() < 0.85):
            continue
        try:
            alike = (_digits(path) @ ordinary.T).argmax(1) == np.arange(len(ordinary))
        except OSError:
            continue
        if alike.sum() >= 7 and 1.5 < stroke_width(path) < 8:
            family.append(path)
    fonts = sorted(path for family in families.values() for path in family)
    if not fonts:
        raise VisionError(f"no fonts under {_FOLDER}: install those that docs/reader.md lists")
    return fonts
