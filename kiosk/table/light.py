"""The light on the table, fitted afresh to every frame so that it can be divided out.

The camera sees a cell's colour times the square root of the light on it, which is `room + projector * thrown`. Both
strengths are fitted for each colour, which takes in exposure and white balance. The room's light may also slope across
the picture, differ from row to row, as it does when a lamp flickers, and lie in soft shadows.
"""

import cv2
import numpy as np

from kiosk.table.cells import Window, edges
from kiosk.table.projection import Throw
from kiosk.table.relit import Relit
from vision.reading import Array

USUAL_ROOM_SHARE = 0.3
NOISE_LEVELS = 6
_ROW_STEP, _COLUMN_STEP = 4, 5
_OUTLIER_FROM = (0.3, 0.12, 0.08)
"""For each pass of the fit: the relative error in the light from which a cell is taken for a hand or a piece."""
_CLIPPING = np.clip(2 * (np.arange(256) - 225), 0, 255).astype(np.uint8)
_ACROSS = 6
"""The cells between two that lie on either side of a projected edge."""


def room_share(frame: Array, throw: Throw) -> Array:
    """For each colour, the room's part of the light under projected white, from the steps at projected edges."""
    shares = np.full(3, USUAL_ROOM_SHARE, np.float32)
    tried = np.geomspace(0.01, 0.95, 24)[:, None]
    power, seen = throw.light / np.float32(255), 2 * np.log(frame + np.float32(1))
    rough = edges(throw.light) / np.float32(255)
    for colour in range(3):
        layers = np.dstack([power[..., colour], seen[..., colour], rough[..., colour], throw.lanes])
        one = np.concatenate([layers[_ACROSS:].reshape(-1, 4), layers[:, _ACROSS:].reshape(-1, 4)])
        other = np.concatenate([layers[:-_ACROSS].reshape(-1, 4), layers[:, :-_ACROSS].reshape(-1, 4)])
        step = one[:, 0] - other[:, 0]
        # Inside a lane the projection may be shaped to cancel the map's own pattern.
        merit = (np.abs(step) - one[:, 2] - other[:, 2]) * (1 - one[:, 3] * other[:, 3])
        best = np.flatnonzero(merit > max(0.08, 0.4 * float(merit.max(initial=0))))
        if len(best) < 30:
            continue
        best = best[:: 1 + len(best) // 1500]
        one, other, sign = one[best], other[best], np.sign(step[best])
        expected = np.log((tried + (1 - tried) * one[:, 0]) / (tried + (1 - tried) * other[:, 0]))
        surplus = np.median(sign * (one[:, 1] - other[:, 1] - expected), axis=1)
        shares[colour] = np.interp(0, surplus, tried[:, 0])
    return shares


class Light:
    """Its strengths are relative to white in the first frame."""

    def __init__(self, frame: Array, throw: Throw) -> None:
        self._throw = throw
        self.room = room_share(frame, throw)
        self.projector = 1 - self.room
        self._slope = 0.0
        self._rows = np.zeros(frame.shape[0], np.float32)
        self._shade = np.ones((1, 1), np.float32)
        self._across = np.linspace(-1, 1, frame.shape[1], dtype=np.float32)
        self.on_cells: Array = np.ones(frame.shape, np.float32)
        self._margins: tuple[Array, Array, Array, Array] | None = None

    def on(self, window: Window) -> Array:
        """What the light makes, on average, of a colour of 1 in these cells."""
        return np.asarray(self.on_cells[window].mean(axis=(0, 1)))

    def under(self, thrown: Array) -> Array:
        """The same for cells on which the projector throws this, flicker apart."""
        return np.asarray(np.sqrt(self.room + self.projector * thrown / 255))

    def fit(self, frame: Array, known: Relit, usable: Array) -> None:
        """`known` is what most of the usable cells show. The others are outvoted."""
        samples = np.s_[_ROW_STEP // 2 :: _ROW_STEP, _COLUMN_STEP // 2 :: _COLUMN_STEP]
        seen, colours, thrown, error = (
            np.moveaxis(each[samples], 2, 0).astype(np.float32, order="C")
            for each in (frame, known.colours, self._throw.light, known.error)
        )
        trust = np.minimum(seen / 50, 1) ** 2 * (seen < 250) * usable[samples] / (1 + (error / 40) ** 2)
        if trust.sum() < 0.02 * trust.size:
            return
        light, across = ((seen + 1) / (colours + 1)) ** 2, self._across[samples[1]]
        thrown /= 255
        room, projector = self.room[:, None, None], self.projector[:, None, None]
        slope, rows = self._slope, np.zeros((seen.shape[1], 1), np.float32)
        exposure = np.median((light / (room * (1 + slope * across) + projector * thrown))[1][usable[samples]])
        room, projector = room * exposure, projector * exposure
        for outlier in _OUTLIER_FROM:
            of_room = room * np.maximum(1 + slope * across + rows, 0.1)
            total = of_room + projector * thrown
            off, part = np.log(light / total), of_room / total
            weights = trust / (1 + (off * off).mean(axis=0) / outlier**2) ** 2
            more_room, more_projector = _two_factors(off, part, 1 - part, weights)
            room, projector = room * np.exp(more_room), projector * np.exp(more_projector)
            off -= more_room * part + more_projector * (1 - part)
            pull, firmness = (weights * part * off).sum(axis=0), (weights * part * part).sum(axis=0)
            steeper = float((pull * across).sum() / ((firmness * across**2).sum() + 1))
            slope, pull = min(max(slope + steeper, -0.8), 0.8), pull - firmness * steeper * across
            rows += (_smoothed(pull.sum(axis=1)) / (_smoothed(firmness.sum(axis=1)) + 0.3))[:, None]
            middle = rows.mean()
            room, rows = room * (1 + middle), np.clip(rows - middle, -0.6, 0.6)
        self.room, self.projector = (np.clip(each.ravel(), 2e-3, 20).astype(np.float32) for each in (room, projector))
        self._slope = slope
        of_room = room * np.maximum(1 + slope * across + rows, 0.1)
        self._shade = _soft_shadows(light, of_room, projector * thrown, trust)
        self._rows = np.interp(np.arange(len(frame)), np.arange(len(frame))[samples[0]], rows[:, 0]).astype(np.float32)

    def divide(self, frame: Array) -> Relit:
        thrown, error, noise = self._margins_now()
        room = np.maximum((1 + self._rows)[:, None] + self._slope * self._across, np.float32(0.1))
        room *= cv2.resize(self._shade, frame.shape[1::-1])
        projector = cv2.transform(thrown.astype(np.float32), np.diag(self.projector / 255))
        self.on_cells = cv2.sqrt(cv2.add(projector, cv2.merge([room * strength for strength in self.room])))
        colours = cv2.divide(frame, self.on_cells, dtype=cv2.CV_8U)
        return Relit(colours, thrown, error, noise, cv2.LUT(frame, _CLIPPING))

    def _margins_now(self) -> tuple[Array, Array, Array]:
        """They are worked out again when the projection changes, or the light does by much."""
        thrown, strengths = self._throw.light, np.concatenate([self.room, self.projector])
        known = self._margins
        if known is None or known[0] is not thrown or np.abs(np.log(strengths / known[3])).max() > 0.4:
            levels = self.under(np.arange(256)[:, None])
            bright = cv2.LUT(thrown, np.rint(255 * levels / levels[-1]).astype(np.uint8)[:, None])
            noise = cv2.LUT(thrown, np.clip(NOISE_LEVELS / levels, NOISE_LEVELS, 60).astype(np.uint8)[:, None])
            # The projector's curve is not known exactly, its colours leak into each other, and its edges fall a
            # little off where they should.
            blue, green, red = cv2.split(bright)
            least, most = cv2.min(cv2.min(blue, green), red), cv2.max(cv2.max(blue, green), red)
            flat = cv2.addWeighted(most, 0.15, least, -0.35, 0.2 * 255)
            error = cv2.add(cv2.merge([flat] * 3), cv2.divide(edges(bright), bright, scale=0.4 * 255))
            known = self._margins = thrown, error, noise, strengths
        return known[:3]


def _soft_shadows(light: Array, room: Array, projector: Array, trust: Array) -> Array:
    """The share of the room's light that reaches each sample. A shadow dims all colours alike, and only so far."""
    total = (room + projector).sum(axis=0)
    part, dimmed = room.sum(axis=0) / total, (light.sum(axis=0) - total) / room.sum(axis=0)
    off = np.log(light / (room * np.maximum(1 + dimmed, 0.1) + projector))
    weights = (
        trust.min(axis=0) * part**2 * (dimmed > -0.75) * (dimmed < 0.3) / (1 + (off * off).mean(axis=0) / 0.006) ** 2
    )
    pull, firmness = (cv2.GaussianBlur(each.astype(np.float32), (0, 0), 1.4) for each in (weights * dimmed, weights))
    return np.asarray(1 + pull / (firmness + 0.004))


def _two_factors(target: Array, first: Array, second: Array, weights: Array) -> tuple[Array, Array]:
    """For each colour, the weighted least squares of `target` on two factors, held back where the cells say little."""

    def total(product: Array) -> Array:
        return np.asarray(product.sum(axis=(1, 2), keepdims=True))

    one, other = weights * first, weights * second
    a, b, c = total(one * first) + 1, total(one * second), total(other * second) + 1
    u, v, determinant = total(one * target), total(other * target), a * c - b * b
    return np.clip((c * u - b * v) / determinant, -1, 1), np.clip((a * v - b * u) / determinant, -1, 1)


def _smoothed(rows: Array) -> Array:
    return np.convolve(rows, np.array([0.25, 0.5, 0.25], np.float32), "full")[1:-1]
