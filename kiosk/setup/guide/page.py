"""Draws one step of the guide. The page is white, since it is also the light that the camera works by."""

import textwrap
import time
from collections.abc import Sequence

import pygame
from pygame import Rect, Surface

from hardware.camera import Image
from kiosk.display import sprites, theme
from kiosk.display.footer import key_cap
from kiosk.display.window import fit_into, scaled
from kiosk.model.intents import Lift
from kiosk.setup.guide.camera_checks import BLINK_SECONDS, Verdict
from kiosk.text import next_language, word

HEIGHT = 720
"""Lengths below are for a screen this high."""
MARK, MARGIN = 114, 22
LIFTS: tuple[Lift, ...] = ("ends-turn", "starts-turn", "off")
"""The recommended one first."""


def draw_page(screen: Surface, step: str, language: str, verdict: Verdict | None, preview: Image | None) -> None:
    unit = min(screen.height, screen.width * 9 / 16) / HEIGHT
    screen.fill(theme.WHITE)
    room = screen.width - 2 * (MARK + 2 * MARGIN) * unit
    lines = [
        sprites.squeezed(line, 28 * unit, theme.QUIET, room - 40 * unit)
        for line in word(f"guide.{step}", language).split("\n")
    ]
    title = sprites.text(word(f"guide.{step}.title", language), 44 * unit, theme.WHITE)
    top = Rect((screen.width - room) / 2, MARGIN * unit, room, 150 * unit)
    _panel(screen, top, [title, *lines], unit)

    status = _status(verdict, language, room - 40 * unit, unit) if verdict else []
    tall = sum(line.height + 6 * unit for line in status) + 62 * unit
    bottom = Rect(top.left, screen.height - MARGIN * unit - tall, room, tall)
    _panel(screen, bottom, [*status, _keys(step, language, unit)], unit)

    between = Rect(top.left, top.bottom, room, bottom.top - top.bottom).inflate(0, -28 * unit)
    if step == "aim":
        _marks(screen, unit)
        if preview is not None and verdict and verdict.marks:
            _sketch(screen, verdict.marks, fit_into((preview.shape[1], preview.shape[0]), between), unit)
        elif preview is not None:
            _framed(screen, preview, between, unit)
    elif step == "focus":
        _focus(screen, verdict, unit)


def draw_lifts(screen: Surface, language: str, chosen: Lift) -> None:
    """The last page's choice of what lifting a counter does."""
    unit = min(screen.height, screen.width * 9 / 16) / HEIGHT
    lines = [sprites.text(word("guide.lift", language), 34 * unit, theme.WHITE)]
    for number, lift in enumerate(LIFTS, 1):
        name = word(f"lift.{lift}", language)
        name = word("guide.lift.recommended", language, name) if number == 1 else name
        colour = theme.ACTING if lift == chosen else theme.QUIET
        tick = sprites.icon("tick", 28 * unit, colour if lift == chosen else theme.NIGHT)
        lines.append(sprites.row([tick, key_cap(str(number), unit), sprites.text(name, 32 * unit, colour)], 12 * unit))
    width = max(line.width for line in lines)
    lines = [sprites.row([line, Surface((width - line.width, 0))], 0) for line in lines]  # flush left
    _panel(screen, Rect(0, 0, width + 80 * unit, 250 * unit).move_to(center=screen.get_rect().center), lines, unit)


def _panel(screen: Surface, area: Rect, lines: Sequence[Surface], unit: float) -> None:
    pygame.draw.rect(screen, theme.NIGHT, area, border_radius=round(16 * unit))
    y = area.centery - sum(line.height + 6 * unit for line in lines) / 2 + 3 * unit
    for line in lines:
        screen.blit(line, line.get_rect(midtop=(area.centerx, y)))
        y += line.height + 6 * unit


def _status(verdict: Verdict, language: str, room: float, unit: float) -> list[Surface]:
    colour = theme.ACTING if verdict.good else theme.AMBER
    words = sprites.squeezed(word(verdict.key, language, verdict.number), 30 * unit, theme.WHITE, room - 40 * unit)
    headline = sprites.row([sprites.icon("tick" if verdict.good else "warning", 26 * unit, colour), words], 10 * unit)
    detail = textwrap.wrap(verdict.detail, 72, max_lines=3)
    return [headline, *(sprites.squeezed(line, 23 * unit, theme.WHITE, room) for line in detail)]


def _keys(step: str, language: str, unit: float) -> Surface:
    keys = [("Enter", word("guide.key.next", language))]
    if step != "aim":
        keys.append(("–", word("guide.key.back", language)))
    if step == "focus":
        keys.append(("+", word("guide.key.refocus", language)))
    if step == "done":
        keys.append(("*", word("guide.key.choose", language)))
    else:
        keys += [("*", word("language", next_language(language))), ("0", word("guide.key.skip", language))]
    hints = [
        sprites.row([key_cap(key, unit), sprites.text(does, 21 * unit, theme.QUIET)], 7 * unit) for key, does in keys
    ]
    return sprites.row(hints, 22 * unit)


def _marks(screen: Surface, unit: float) -> None:
    side, inside = round(MARK * unit), screen.get_rect().inflate(-2 * MARGIN * unit, -2 * MARGIN * unit)
    dark = time.monotonic() % BLINK_SECONDS < BLINK_SECONDS / 2
    for corner in ("topleft", "topright", "bottomright", "bottomleft"):
        mark = Rect(0, 0, side, side).move_to(**{corner: getattr(inside, corner)})
        pygame.draw.rect(screen, theme.NIGHT, mark, 0 if dark else round(4 * unit))


def _sketch(screen: Surface, marks: Sequence[tuple[float, float]], view: Rect, unit: float) -> None:
    """The camera's view with the marks in it. Its real picture would be lost in the map's print."""
    pygame.draw.rect(screen, theme.NIGHT, view, round(8 * unit))
    for x, y in marks:
        spot = Rect(0, 0, 44 * unit, 44 * unit).move_to(center=(view.x + x * view.w, view.y + y * view.h))
        pygame.draw.rect(screen, theme.NIGHT, spot)


def _framed(screen: Surface, image: Image, area: Rect, unit: float) -> None:
    place = fit_into((image.shape[1], image.shape[0]), area)
    pygame.draw.rect(screen, theme.NIGHT, place.inflate(8 * unit, 8 * unit))
    screen.blit(scaled(image, place.size), place)


def _focus(screen: Surface, verdict: Verdict | None, unit: float) -> None:
    """The close-up lies to one side, or the camera would be focusing on its own picture."""
    centre = screen.get_rect().center
    pygame.draw.circle(screen, theme.DEEP, centre, 150 * unit, round(5 * unit))
    if verdict is None or verdict.closeup is None or verdict.sharpness is None:
        return
    closeup = Rect(0, 0, 330 * unit, 330 * unit).move_to(center=(centre[0] - 400 * unit, centre[1] + 18 * unit))
    _framed(screen, verdict.closeup, closeup, unit)
    bar = Rect(0, 0, 330 * unit, 44 * unit).move_to(center=(centre[0] + 400 * unit, centre[1]))
    pygame.draw.rect(screen, theme.NIGHT, bar.inflate(8 * unit, 8 * unit))
    pygame.draw.rect(screen, theme.ACTING if verdict.good else theme.AMBER, bar.move_to(w=bar.w * verdict.sharpness))
