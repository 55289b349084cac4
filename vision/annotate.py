"""Draws readings over the photo that they came from."""

from collections.abc import Sequence

import cv2

from vision.reading import Array, Reading

_SURE, _DOUBTFUL, _TEXT = (90, 220, 90), (0, 180, 255), (0, 0, 0)


def caption(reading: Reading) -> str:
    return f"{reading.kind}: {reading.value or ''}{'' if reading.sure else '?'}"


def annotated(image: Array, readings: Sequence[Reading]) -> Array:
    image = image.copy()
    for reading in readings:
        x, y, width, height = map(round, reading.box)
        colour, scale = _SURE if reading.sure else _DOUBTFUL, max(reading.box.size / 130, 0.4)
        thickness, text = max(round(scale * 2), 1), caption(reading)
        (text_width, text_height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, thickness)
        tall = text_height + 2 * below
        top = y - tall if y > tall else y + height
        cv2.rectangle(image, (x, y, width, height), colour, thickness)
        cv2.rectangle(image, (x, top, text_width + 2 * below, tall), colour, -1)
        baseline = x + below, top + text_height + below
        cv2.putText(image, text, baseline, cv2.FONT_HERSHEY_SIMPLEX, scale, _TEXT, thickness, cv2.LINE_AA)
    return image
