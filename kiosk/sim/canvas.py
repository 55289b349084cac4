"""The table as light falls on it, redrawn only where a piece or the projection has changed."""

from functools import lru_cache

import cv2
import numpy as np

from kiosk.sim.printed import printed_map
from kiosk.sim.room import room_light
from kiosk.sim.world import HALF_HEIGHT, HALF_WIDTH, Drawing, Piece, Place, Prop, World
from vision.reading import Array, Kind
from vision.render.glyphs import Typeface
from vision.render.maps import battle_map
from vision.render.pieces import die_sprite, mini_sprite
from vision.render.props import draw_oddment, draw_token
from vision.render.sprite import Sprite

PX_PER_MM = 3
CAMERA_HEIGHT_MM = 800.0
MARGIN_MM = 8
"""The canvas is wider than the camera's view by this much all round, for the camera to be bumped into."""
PROJECTOR_SIZE = (1280, 720)
PROJECTED_CORNERS = ((-309.0, -171.0), (310.0, -173.0), (312.0, 172.0), (-311.0, 173.0))
GAIN = 1 / 240
"""A little too much, so that white things clip."""
MISALIGNED_MM, LEAK = 0.5, 0.04
"""With imperfect optics: how far the projection lands from where it was calibrated, and how its colours mix."""
BLANK_MAT = (222, 226, 228)
GLARE_MM, GLARE_LEVEL = 16, 130
_PIECE_REACH_MM = 32
_TILE = 16

Window = tuple[slice, slice]
_Drawn = tuple[Kind | Prop | Drawing, int, int, int, bool, Place]


def to_canvas(at: Place) -> tuple[float, float]:
    return (at[0] + HALF_WIDTH + MARGIN_MM) * PX_PER_MM, (at[1] + HALF_HEIGHT + MARGIN_MM) * PX_PER_MM


@lru_cache(maxsize=128)
def _sprite(
    kind: Kind | Prop | Drawing, value: int, look: int, pose: int, cocked: bool, lean: tuple[float, float]
) -> Sprite:
    if callable(kind):
        return kind(PX_PER_MM)
    if kind == "mini":
        return mini_sprite(look, PX_PER_MM, lean)
    if kind == "token":
        return draw_token(np.random.default_rng(look), 11 * PX_PER_MM, Typeface())
    if kind == "terrain":
        return draw_oddment(np.random.default_rng(look), 12 * PX_PER_MM)
    return die_sprite(kind, value, look, pose, PX_PER_MM, lean, cocked)


def _as_drawn(piece: Piece) -> _Drawn:
    return piece.kind or piece.drawing or piece.prop, piece.value, piece.look, piece.pose, piece.cocked, piece.at


class Canvas:
    """`lit` and `light` are at full resolution, and their `small` twins at one pixel a millimetre."""

    def __init__(self, world: World, seed: int) -> None:
        self._world = world
        width, height = (round(2 * (half + MARGIN_MM)) for half in (HALF_WIDTH, HALF_HEIGHT))
        draw_map = printed_map if "printed" in world.hardships else battle_map
        self._map = draw_map(seed, width * PX_PER_MM, height * PX_PER_MM, PX_PER_MM)
        if world.blank_mat:
            self._map[:] = BLANK_MAT
        self._scene, self.lit, self.light = self._map.copy(), np.empty_like(self._map), np.empty_like(self._map)
        self.small_lit, self.small_light = (np.empty((height, width, 3), np.uint8) for _ in range(2))
        self._drawn: set[_Drawn] = set()
        self._glare: Place | None = None
        room, imperfect = room_light(world), "optics" in world.hardships
        linear = room + (1 - room) * (np.arange(256) / 255) ** (2.6 if imperfect else 2.2)
        self._levels = np.rint(255 * linear ** (1 / 2.2)).astype(np.uint8)
        columns, rows = PROJECTOR_SIZE
        corners = np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)], np.float32) - 0.5
        landing = np.array(list(map(to_canvas, PROJECTED_CORNERS)), np.float32) + imperfect * MISALIGNED_MM * PX_PER_MM
        self._throw = cv2.getPerspectiveTransform(corners, landing)
        self._colours = LEAK + (1 - 3 * LEAK) * np.eye(3) if imperfect else None
        self._picture = np.zeros((rows, columns, 3), np.uint8)
        self.changes = self.relights = 0
        self._relight((slice(0, height * PX_PER_MM), slice(0, width * PX_PER_MM)))

    def project(self, picture: Array) -> None:
        rows, columns = self._picture.shape[:2]
        differs = cv2.compare(picture.reshape(rows, -1), self._picture.reshape(rows, -1), cv2.CMP_NE)
        tiles = differs.view(np.uint64).reshape(rows // _TILE, _TILE, columns // _TILE, -1).max(axis=1).max(axis=2) > 0
        self._picture = picture
        for x, y, w, h, _ in cv2.connectedComponentsWithStats(tiles.view(np.uint8))[2][1:] * _TILE:
            corners = np.array([[(x, y), (x + w, y), (x + w, y + h), (x, y + h)]], np.float32)
            thrown = cv2.perspectiveTransform(corners, self._throw)[0]
            self._relight(self._window(*(thrown.min(axis=0) - 4), *(thrown.max(axis=0) + 4)))

    def swap_map(self, seed: int) -> None:
        """Slides a printed map in under the pieces."""
        rows, columns = self._map.shape[:2]
        self._map = printed_map(seed, columns, rows, PX_PER_MM)
        self._redraw((slice(0, rows), slice(0, columns)))

    def update(self) -> None:
        wanted = {_as_drawn(piece) for piece in self._world.pieces}
        changed, self._drawn = wanted ^ self._drawn, wanted
        for at in {drawn[-1] for drawn in changed}:
            self._redraw(self._round(at, _PIECE_REACH_MM))
        if self._world.glare != self._glare:
            spots, self._glare = (self._glare, self._world.glare), self._world.glare
            for spot in filter(None, spots):
                self._expose(self._round(spot, 3 * GLARE_MM))

    def _round(self, at: Place, reach_mm: float) -> Window:
        (x, y), reach = to_canvas(at), reach_mm * PX_PER_MM
        return self._window(x - reach, y - reach, x + reach, y + reach)

    def _window(self, left: float, top: float, right: float, bottom: float) -> Window:
        """In whole millimetres, so that it shrinks exactly, and never empty."""

        def span(start: float, end: float, limit: int) -> slice:
            first = min(max(int(start // PX_PER_MM), 0) * PX_PER_MM, limit - PX_PER_MM)
            return slice(first, max(min((int(end // PX_PER_MM) + 1) * PX_PER_MM, limit), first + PX_PER_MM))

        return span(top, bottom, self._map.shape[0]), span(left, right, self._map.shape[1])

    def _redraw(self, window: Window) -> None:
        patch, reach = self._map[window].copy(), _PIECE_REACH_MM * PX_PER_MM
        # Minis are tall, and lean over the dice beside them.
        for kind, value, look, pose, cocked, at in sorted(
            self._drawn, key=lambda drawn: (drawn[0] == "mini" or callable(drawn[0]), drawn[-1])
        ):
            x, y = to_canvas(at)
            x, y = round(x) - window[1].start, round(y) - window[0].start
            if -reach < x < patch.shape[1] + reach and -reach < y < patch.shape[0] + reach:
                lean = (round(at[0] / CAMERA_HEIGHT_MM * 20) / 20, round(at[1] / CAMERA_HEIGHT_MM * 20) / 20)
                _sprite(kind, value, look, pose, cocked, lean).paste(patch, x, y)
        self._scene[window] = patch
        self._expose(window)

    def _relight(self, window: Window) -> None:
        rows, columns = window
        throw = np.array([[1, 0, -columns.start], [0, 1, -rows.start], [0, 0, 1]]) @ self._throw
        thrown = cv2.warpPerspective(self._picture, throw, (columns.stop - columns.start, rows.stop - rows.start))
        light = cv2.LUT(thrown, self._levels)
        self.light[window] = light if self._colours is None else cv2.transform(light, self._colours)
        self.relights += 1
        _shrink_into(self.small_light, self.light, window)
        self._expose(window)

    def _expose(self, window: Window) -> None:
        lit = cv2.multiply(self._scene[window], self.light[window], scale=GAIN)
        if self._glare:
            self._add_glare(lit, window, self._glare)
        self.lit[window] = lit
        _shrink_into(self.small_lit, self.lit, window)
        self.changes += 1

    def _add_glare(self, lit: Array, window: Window, spot: Place) -> None:
        around = self._round(spot, 3 * GLARE_MM)
        rows, columns = (slice(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(around, window, strict=True))
        if rows.start < rows.stop and columns.start < columns.stop:
            (x, y), (ys, xs) = to_canvas(spot), np.ogrid[rows, columns]
            strength = np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / (2 * (GLARE_MM * PX_PER_MM) ** 2))
            mirrored = (self.light[rows, columns] / np.float32(255)) ** 3 * (GLARE_LEVEL * strength[..., None])
            part = lit[rows.start - window[0].start :, columns.start - window[1].start :][: len(ys), : xs.shape[1]]
            part[:] = cv2.add(part, mirrored.astype(np.uint8))


def _shrink_into(small: Array, full: Array, window: Window) -> None:
    part = small[tuple(slice(span.start // PX_PER_MM, span.stop // PX_PER_MM) for span in window)]
    part[:] = cv2.resize(full[window], part.shape[1::-1], interpolation=cv2.INTER_AREA)
