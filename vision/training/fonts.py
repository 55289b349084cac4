"""The fonts that have ordinary digits, and the small pictures of symbol fonts."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.errors import VisionError
from vision.reading import Array
from vision.render.glyphs import Typeface, inked, numeral, stroke_width, symbol
from vision.render.styles import Symbols

_SYMBOLS = {
    "Symbola*.ttf": [
        *(*range(0x2600, 0x2680), *range(0x2690, 0x26C0), *range(0x2720, 0x2768), *range(0x1F400, 0x1F440)),
        *(*range(0x1F330, 0x1F3B0), *range(0x1F525, 0x1F531), *range(0x1F5DD, 0x1F5E2), *range(0x1F6E0, 0x1F6E3)),
    ],
    "FontAwesome.otf": [code for code in range(0xF000, 0xF2E0) if code % 16 != 15],
}
"""Stars, beasts, weapons and logos. Unicode's pictures of dice are left out."""
_SKULLS = "\u2620\U0001f480\U0001f571"
_EMOJI = [*range(0x2600, 0x2680), *range(0x2690, 0x27C0), *range(0x1F300, 0x1F600), *range(0x1F680, 0x1F6FD)]
_EMOJI += [*range(0x1F930, 0x1FA00), *range(0x1FA70, 0x1FAE0)]
_EMOJI_DIE, _EMOJI_SIZE = 0x1F3B2, 109
CUT_OUT_PX = 96
_MOST_PER_FAMILY = 8


def _digits(path: str | None) -> Array:
    drawn = [inked(numeral(digit, Typeface(path), marked=False), 1.5) for digit in "023456789"]
    rows = np.array([cv2.resize(ink, (24, 32), interpolation=cv2.INTER_AREA).ravel() for ink in drawn], float)
    rows -= rows.mean(0)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9))


def usable_fonts(folder: Path) -> list[str]:
    """Symbol fonts are weeded out by comparing their digits with those of Pillow's own font."""
    rng, ordinary = np.random.default_rng(0), _digits(None)
    families: dict[str, list[str]] = {}
    paths = sorted(str(path) for path in folder.rglob("*.[ot]tf"))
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
        raise VisionError(f"no fonts under {folder}: install those that docs/reader.md lists")
    return fonts


def usable_symbols(folder: Path) -> Symbols:
    emblems: dict[bytes, Array] = {}
    skulls = []
    for name, codes in _SYMBOLS.items():
        if path := next(folder.rglob(name), None):
            font = ImageFont.truetype(path, 96)
            fields = [
                symbol(font, chr(code))
                for code in codes
                if chr(code) not in _SKULLS and font.getmask(chr(code)).getbbox()
            ]
            emblems |= {field.tobytes(): field for field in fields}  # every missing character looks the same
            skulls += [symbol(font, skull) for skull in _SKULLS if name.startswith("Symbola")]
    return Symbols([field for field in emblems.values() if 0.05 < inked(field).mean() / 255 < 0.3], skulls)


def emoji(folder: Path) -> list[Array]:
    """BGRA pictures of huts, ships, trees, beasts and people, for map art and painted pieces."""
    if not (path := next(folder.rglob("NotoColorEmoji.ttf"), None)):
        return []
    font, pictures = ImageFont.truetype(path, _EMOJI_SIZE), []
    for code in _EMOJI:
        page = Image.new("RGBA", (160, 160))
        ImageDraw.Draw(page).text((0, 0), chr(code), font=font, embedded_color=True)
        if code != _EMOJI_DIE and (box := page.getbbox()):
            picture = page.crop(box)
            picture.thumbnail((CUT_OUT_PX, CUT_OUT_PX))
            pictures.append(cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGBA2BGRA))
    return [picture for picture in pictures if min(picture.shape[:2]) > CUT_OUT_PX / 4 and picture[..., 3].mean() > 70]
