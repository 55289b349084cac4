"""Joins the projected map to the screen, and puts up the one that the command line names."""

from functools import lru_cache
from pathlib import Path

from pygame import Rect, Surface

from calibration.model import Calibration
from calibration.spaces import Size
from kiosk.display.canvas import Canvas, Edge
from kiosk.display.layout import THINNEST
from kiosk.display.screen import Display
from kiosk.errors import KioskError
from kiosk.maps.library import Entry, Library
from kiosk.maps.placement import Screen
from kiosk.session.actions import maps
from kiosk.session.session import Session
from kiosk.session.steps import Menu
from kiosk.text import Text

_FAR_LEFT: dict[Edge, int] = {"bottom": 0, "left": 1, "top": 2, "right": 3}
"""Which corner of the screen that is, clockwise from its top left, for whoever sits at an edge."""


def follow_screen(session: Session, display: Display | None, calibration: Calibration | None) -> tuple[Menu, ...]:
    """Call it at every tick. It gives the map's questions for the GM."""
    shown, layout = session.context.shown_map, session.context.settings.current.display
    screen = screen_of(display.window.size, layout.lane, layout.mirror, calibration) if display else None
    if screen != shown.screen or shown.has_news:
        shown.screen = screen
        session.refresh()
    return maps.questions(session.context)


@lru_cache(maxsize=4)
def screen_of(size: Size, lane: Edge, mirrored: bool, calibration: Calibration | None) -> Screen:
    """The lane counts at its thinnest: it may grow in mid-fight, and the map must stay under the minis."""
    canvas = Canvas(Surface(size, depth=8), lane if calibration else "bottom")
    bounds, depth = canvas.bounds, round(THINNEST * canvas.unit)
    area = canvas.on_screen(Rect(0, depth * mirrored, bounds.w, bounds.h - depth * (1 + mirrored)))
    corners, first = (area.topleft, area.topright, area.bottomright, area.bottomleft), _FAR_LEFT[canvas.edge]
    return Screen(size, corners[first:] + corners[:first], calibration and calibration.resized(projector_size=size))


def add_map(home: Path, path: Path) -> Entry:
    """Adds the file to the library. An error names it."""
    try:
        return Library(home).add(path)
    except KioskError as error:
        raise KioskError(Text("pair", (str(path), error.text))) from error


def put_up(session: Session, entry: Entry) -> None:
    """If that map is up already it keeps its fog, so that a restart gives nothing away."""
    if session.open_fight.fight.map.map != entry.title:
        session.press(maps.PutUpMap(entry.title))
