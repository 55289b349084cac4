"""Maps drawn in code."""

import base64
import json

import cv2
import numpy as np

CRYPT = (32, 18)
ROOMS = {"hall": (11, 5, 10, 8), "vault": (24, 6, 6, 6), "chapel": (2, 3, 6, 12), "east": (21, 8, 3, 2)}
ROOMS |= {"west": (8, 8, 3, 2), "stair": (15, 13, 2, 5), "well": (14, 1, 4, 4)}
"""Left, top, width and height, in squares."""
TREASURE, TREASURE_AT = (0, 0, 255), (27, 9)


def ground(size, seed=0):
    """Blotchy, with no grid."""
    rng = np.random.default_rng(seed)
    layers = (rng.normal(0, 12, (size[1] // step + 2, size[0] // step + 2)).astype("f") for step in (5, 23, 90))
    shade = sum(cv2.resize(layer, size, interpolation=cv2.INTER_CUBIC) for layer in layers)
    return cv2.merge([cv2.convertScaleAbs(shade, beta=level) for level in (135, 160, 175)])


def gridded(image, period, first=(0, 0), level=0, strength=0.35):
    lines = np.zeros(image.shape[:2], np.uint8)
    for x in np.arange(first[0], image.shape[1], period):
        lines[:, round(x) : round(x) + 1] = 1
    for y in np.arange(first[1], image.shape[0], period):
        lines[round(y) : round(y) + 1] = 1
    image = image.copy()
    image[lines > 0] = image[lines > 0] * (1 - strength) + level * strength
    return image


def crypt(pixels=24):
    """Rooms in dark rock. The only pure red is the treasure in the vault."""
    floor = gridded(ground((CRYPT[0] * pixels, CRYPT[1] * pixels)), pixels)
    image = floor // 4
    for x, y, width, height in (np.array(room) * pixels for room in ROOMS.values()):
        image[y : y + height, x : x + width] = floor[y : y + height, x : x + width]
        cv2.rectangle(image, (x, y), (x + width, y + height), (45, 50, 55), pixels // 5)
    for (x, y), (dx, dy) in (
        ((11, 9), (1, 6)),
        ((21, 9), (1, 6)),
        ((8, 9), (1, 6)),
        ((24, 9), (1, 6)),
        ((16, 5), (6, 1)),
    ):
        at, half = np.array((x, y)) * pixels, np.array((dx, dy)) * pixels // 8
        cv2.rectangle(image, at - half, at + half, (50, 105, 160), -1)
    for x, y, radius, colour in ((16, 3, 1.2, (190, 140, 60)), (*TREASURE_AT, 1, TREASURE)):
        cv2.circle(image, (x * pixels, y * pixels), round(radius * pixels), colour, -1, cv2.LINE_AA)
    for at in ((x * pixels, y * pixels) for x in (13, 16, 19) for y in (7, 11)):
        cv2.circle(image, at, pixels // 3, (70, 75, 80), -1, cv2.LINE_AA)
    return image


def encoded(image, ending=".png"):
    return cv2.imencode(ending, image)[1].tobytes()


def vtt(pixels=24, origin=(0, 0), ending=".png", **changes):
    """The crypt as Universal VTT. The vault's west wall has a gap, which a door fills."""

    def points(*places):
        return [{"x": x + origin[0], "y": y + origin[1]} for x, y in places]

    closed = (room for name, room in ROOMS.items() if name not in ("vault", "east"))
    walls = [points((x, y), (x + w, y), (x + w, y + h), (x, y + h), (x, y)) for x, y, w, h in closed]
    walls += [points((21, 8), (24, 8), (24, 6), (30, 6), (30, 12), (24, 12), (24, 10), (21, 10))]
    resolution = {"map_origin": points((0, 0))[0], "map_size": {"x": CRYPT[0], "y": CRYPT[1]}}
    return {
        "format": 0.3,
        "resolution": resolution | {"pixels_per_grid": pixels},
        "line_of_sight": walls,
        "portals": [{"position": points((24, 9))[0], "bounds": points((24, 8), (24, 10)), "closed": False}],
        "image": base64.b64encode(encoded(crypt(pixels), ending)).decode(),
    } | changes


def write(folder, name="crypt.dd2vtt", content=None):
    content = vtt() if content is None else content
    (folder / name).write_bytes(json.dumps(content).encode() if isinstance(content, dict) else content)
    return folder / name


def treasure_pixels(picture):
    blue, green, red = (picture[..., channel].astype(int) for channel in range(3))
    return int(((red > 2.5 * blue) & (red > 2.5 * green) & (red > 120)).sum())
