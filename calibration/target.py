"""A sheet to print for a table with no grid of its own."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

DPI = 200
SQUARES = (7, 10)
"""Fits both A4 and Letter."""
PAGE = (round(8.27 * DPI), 11 * DPI)


def draw_target() -> Image.Image:
    page = Image.new("L", PAGE, 255)
    pen = ImageDraw.Draw(page)
    left, top = ((length - squares * DPI) // 2 for length, squares in zip(PAGE, SQUARES, strict=True))
    right, bottom = PAGE[0] - left, PAGE[1] - top
    for x in range(left, right + 1, DPI):
        pen.line([(x, top), (x, bottom)], 0, 9)
    for y in range(top, bottom + 1, DPI):
        pen.line([(left, y), (right, y)], 0, 9)
    caption = "phasetrack: print at 100%, so that a square is 1 inch (25.4 mm). Lay it flat below the camera."
    pen.text((left, bottom + 12), caption, 0, ImageFont.load_default(26))
    return page


def write_target(path: Path) -> None:
    draw_target().save(path, "PDF", resolution=DPI)
