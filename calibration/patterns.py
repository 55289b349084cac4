"""Gray codes name the cells of a chequerboard, and its corners give points to a fraction of a pixel.

Every pattern is half lit, so a camera that sets its own exposure holds steady throughout.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from calibration.geometry import rescaling, transform
from calibration.rig import shrunk
from calibration.spaces import Array, Size

COLUMN_BITS, ROW_BITS = 5, 4
COLUMNS, ROWS = 1 << COLUMN_BITS, 1 << ROW_BITS
LEAST_CONTRAST = 8


def patterns(size: Size, white: int) -> Iterator[Array]:
    """The chequerboard, its inverse, then the Gray code of the columns and of the rows, highest bit first."""
    column, row = (np.arange(pixels) * cells // pixels for pixels, cells in zip(size, (COLUMNS, ROWS), strict=True))
    across, down = column.astype(np.uint8)[None, :], row.astype(np.uint8)[:, None]
    layers = [(across + down) & 1, (across + down + 1) & 1]
    for index, bits in ((across, COLUMN_BITS), (down, ROW_BITS)):
        layers += [(index ^ index >> 1) >> bit & 1 for bit in reversed(range(bits))]
    for layer in layers:
        yield np.broadcast_to(layer * np.uint8(white), size[::-1]).copy()


def correspondences(shots: Sequence[Array], size: Size) -> tuple[Array, Array]:
    """The corners found in grey shots of `patterns`: where they are in the shots, and in the projector's picture."""
    small = [shrunk(shot, 1200) for shot in shots]
    to_shot = rescaling(small[0].shape[::-1], shots[0].shape[::-1])
    cells = transform(to_shot, _cell_centres(small).reshape(-1, 2)).reshape(ROWS, COLUMNS, 2)
    around = np.stack([cells[:-1, :-1], cells[:-1, 1:], cells[1:, 1:], cells[1:, :-1]])
    guesses = around.mean(0)
    found = np.isfinite(guesses).all(-1)
    if not found.any():
        return np.empty((0, 2)), np.empty((0, 2))
    side = float(np.median(np.linalg.norm(around - np.roll(around, 1, 0), axis=-1).min(0)[found]))
    seen = _refine(shots[0], shots[1], guesses[found], side)
    rows, columns = np.nonzero(found)
    edges = np.ceil(np.stack([columns + 1, rows + 1], 1) * size / (COLUMNS, ROWS))
    return seen, edges - 0.5


def _cell_centres(shots: Sequence[Array]) -> Array:
    """The median place of each cell's pixels; NaN for a cell that is hidden or out of view."""
    board, inverse = (shot.astype(np.int16) for shot in shots[:2])
    ys, xs = np.nonzero(np.abs(board - inverse) >= LEAST_CONTRAST)
    middle = (board + inverse)[ys, xs] // 2
    bits = [shot[ys, xs] > middle for shot in shots[2:]]
    column, row = _from_gray(bits[:COLUMN_BITS]), _from_gray(bits[COLUMN_BITS:])
    agrees = (board > inverse)[ys, xs] == ((column + row) % 2 == 1)  # the chequerboard is a parity check
    cell, xs, ys = (row * COLUMNS + column)[agrees], xs[agrees], ys[agrees]
    counts = np.bincount(cell, minlength=ROWS * COLUMNS)
    centres = np.full((ROWS * COLUMNS, 2), np.nan)
    if len(cell):
        whole = counts >= max(9, 0.3 * np.median(counts[counts > 0]))
        middles = (np.cumsum(counts) - counts + counts // 2)[whole]
        for axis, place in enumerate((xs, ys)):
            centres[whole, axis] = np.sort(cell << 16 | place)[middles] & 0xFFFF
    return centres


def _from_gray(bits: Sequence[Array]) -> Array:
    number = np.zeros(len(bits[0]), np.int64)
    for bit in bits:
        number = number << 1 | (number & 1) ^ bit
    return number


def _refine(board: Array, inverse: Array, guesses: Array, side: float) -> Array:
    lit, unlit = (cv2.GaussianBlur(shot.astype(np.float32), (0, 0), 0.7) for shot in (board, inverse))
    contrast = (lit - unlit) / (lit + unlit + 4)  # whatever is printed on the map cancels out
    contrast = cv2.GaussianBlur(contrast, (0, 0), max(0.7, side / 25))
    reach = max(2, round(0.35 * side))
    height, width = board.shape
    corners = np.clip(guesses, 1, (width - 2, height - 2)).astype(np.float32).reshape(-1, 1, 2)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 0.01)
    return cv2.cornerSubPix(contrast, corners, (reach, reach), (-1, -1), stop).reshape(-1, 2).astype(float)
