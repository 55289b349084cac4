"""Finds the square grid printed on a map, at any angle, among whatever else is drawn there."""

import cv2
import numpy as np

from calibration.geometry import Lens, rescaling, transform
from calibration.rig import shrunk
from calibration.spaces import Array, Size

CELL = 32
"""Pixels to a square in the rectified picture."""
FEWEST_SQUARES = 30
SQUARES_ACROSS = (8, 80)
"""The fewest and the most squares that can span the camera's picture."""


def find_grid(grey: Array, lens: Lens, camera_size: Size) -> Array | None:
    """The homography from squares of the grid to straightened camera pixels, or None if there is no grid."""
    lines = _lines(_straightened(shrunk(grey, 1200), lens))
    height, width = lines.shape
    for share in (0.45, 0.22):  # a small patch suits a tilted camera, or a printed sheet
        lattice = _lattice(lines, share)
        if lattice is None:
            continue
        start = np.vstack([np.column_stack([*lattice, (width / 2, height / 2)]), (0, 0, 1)])
        for dark_or_light in (1 + lines, 1 - lines):
            if (grid := _grow(dark_or_light, start)) is not None:
                return np.asarray(rescaling((width, height), camera_size) @ grid)
    return None


def _straightened(grey: Array, lens: Lens) -> Array:
    size = (grey.shape[1], grey.shape[0])
    coarse = (64, 36)
    nodes = np.dstack(np.meshgrid(*map(np.arange, coarse))).reshape(-1, 2)
    nodes = transform(rescaling(coarse, size), nodes)
    shift = cv2.resize((lens.bend(nodes, size) - nodes).reshape(36, 64, 2).astype(np.float32), size)
    xs, ys = np.meshgrid(*(np.arange(length, dtype=np.float32) for length in size))
    return cv2.remap(grey, xs + shift[..., 0], ys + shift[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _lines(grey: Array) -> Array:
    """Thin lines, dark ones positive and light ones negative, all made about equally strong."""
    ground = cv2.medianBlur(grey, 9).astype(np.float32)
    thin = (ground - grey) / (ground + 20)
    limit = float(np.clip(np.quantile(np.abs(thin[::3, ::3]), 0.95), 0.01, 0.5))
    return np.asarray(cv2.GaussianBlur(np.clip(thin, -limit, limit), (0, 0), 1.0))


def _lattice(lines: Array, share: float) -> tuple[Array, Array] | None:
    """A square's two sides near the picture's middle, from the peaks of the autocorrelation."""
    height, width = lines.shape
    half = int(min(share * width, height) / 2)
    patch = lines[height // 2 - half : height // 2 + half, width // 2 - half : width // 2 + half]
    side = cv2.getOptimalDFTSize(3 * half)
    power = np.abs(np.fft.rfft2(patch - patch.mean(), (side, side))) ** 2
    likeness = cv2.GaussianBlur(np.fft.fftshift(np.fft.irfft2(power, (side, side))).astype(np.float32), (0, 0), 1.5)
    xx, yy, xy = (cv2.Sobel(likeness, cv2.CV_32F, *order) for order in ((2, 0), (0, 2), (1, 1)))
    peaked = -(xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)  # the lesser curvature: high at a peak, low on a ridge
    ys, xs = np.nonzero((peaked == cv2.dilate(peaked, np.ones((9, 9), np.uint8))) & (peaked > 0))
    steps, strength = np.column_stack([xs, ys]).astype(float) - side // 2, peaked[ys, xs]
    lengths = np.linalg.norm(steps, axis=1)
    possible = (lengths >= width / SQUARES_ACROSS[1]) & (lengths <= min(half, width / SQUARES_ACROSS[0]))
    if not possible.any():
        return None
    strong = np.flatnonzero(possible & (strength > 0.4 * strength[possible].max()))
    for index in strong[np.argsort(lengths[strong])][:8]:
        across = steps[index]
        misses = np.linalg.norm(steps[strong] - (-across[1], across[0]), axis=1)
        if misses.min() < 0.25 * lengths[index]:
            return across, steps[strong[misses.argmin()]]
    return None


def _grow(lines: Array, grid: Array) -> Array | None:
    """Refits the grid to ever more squares, outwards from the middle. Gives the widest fit that most agree on."""
    found = None
    for reach in (2, 3, 5, 8, 13, 22, SQUARES_ACROSS[1] // 2):
        squares, offsets = _crossings(lines, grid, reach)
        if len(squares) < 6:
            break
        seen = transform(grid, squares + offsets)
        tolerance = 0.04 * float(np.linalg.norm(grid[:2, 0] - grid[:2, 2] * grid[2, 0]))
        if reach <= 3:  # too few squares to show perspective
            affine, inliers = cv2.estimateAffine2D(squares, seen, ransacReprojThreshold=tolerance)
            fitted = None if affine is None else np.vstack([affine, (0, 0, 1)])
        else:
            fitted, inliers = cv2.findHomography(squares, seen, cv2.RANSAC, tolerance)
        if fitted is None:
            break
        grid = fitted
        if inliers.sum() >= max(FEWEST_SQUARES, 0.6 * len(squares)):
            found = grid
    return found


def _crossings(lines: Array, grid: Array, reach: int) -> tuple[Array, Array]:
    """The squares in which two lines clearly cross, and how far the crossing is from each one's middle."""
    count = 2 * reach + 1
    origin = -reach - 0.5 + 0.5 / CELL
    to_grid = np.array([[1 / CELL, 0, origin], [0, 1 / CELL, origin], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpPerspective(lines, grid @ to_grid, (count * CELL, count * CELL), flags=flags)
    cells = flat.reshape(count, CELL, count, CELL).swapaxes(1, 2).reshape(-1, CELL, CELL)
    squares = np.dstack(np.meshgrid(*[np.arange(-reach, reach + 1.0)] * 2)).reshape(-1, 2)
    in_view = cells[:, :: CELL - 1, :: CELL - 1].min((1, 2)) > 0
    if not in_view.any():
        return squares[:0], squares[:0]
    cells, squares = cells[in_view], squares[in_view]
    offsets, clear = np.zeros_like(squares), np.ones(len(squares), bool)
    for axis in (0, 1):
        profile = np.median(cells, axis=1 + axis)  # only a line that runs through the whole square survives
        usual = int(profile.sum(0).argmax()) if reach == 2 else CELL // 2
        window = np.take(profile, usual + np.arange(-6, 7), axis=1, mode="wrap")
        best = window[:, 1:-1].argmax(1) + 1
        left, peak, right = (window[np.arange(len(window)), best + step] for step in (-1, 0, 1))
        fraction = np.clip((right - left) / np.maximum(2 * (2 * peak - left - right), 1e-9), -0.5, 0.5)
        offsets[:, axis] = (usual + best - 6 + fraction + 0.5) / CELL - 0.5
        low, middle = np.quantile(profile, (0.15, 0.5), axis=1)
        clear &= (peak - middle > 2.5 * (middle - low) + 1e-3) & (peak >= np.maximum(left, right))
    return squares[clear], offsets[clear]
