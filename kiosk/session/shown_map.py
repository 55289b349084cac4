"""The map that is up: its library entry, its place on the table, and its frame, which another thread paints."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from calibration.geometry import transform
from kiosk.errors import KioskError
from kiosk.maps.library import Entry, Library
from kiosk.maps.outlines import template_outline
from kiosk.maps.painting import Painter
from kiosk.maps.placement import Screen, Tabletop, tabletop
from kiosk.maps.ruler import Measurement, corners_of, measurement_file
from kiosk.model.maps import Asking, MapFrame, MapView
from kiosk.rules.fog import Point
from kiosk.rules.maps import MapState
from kiosk.text import Text

_Job = tuple[Path | None, MapState, Tabletop]


class ShownMap:
    """For the session's thread."""

    def __init__(self, home: Path, warn: Callable[[Text], None]) -> None:
        self.library = Library(home)
        self.screen: Screen | None = None
        self.put_off: set[object] = set()
        """What the GM was asked for, and left until later."""
        self.asked: tuple[object, Asking] | None = None
        self.cursor: tuple[object, tuple[Point, ...]] | None = None
        """This and `asked` begin with the keyboard's step that they belong to, and end when that closes."""
        self._warn = warn
        self._ruler = measurement_file(home)
        self._measurement = self._ruler.load()
        self._found: tuple[str, Entry | None] = ("", None)
        self._painter, self._thread = Painter(), ThreadPoolExecutor(1, "map")
        self._job: _Job | None = None
        self._painting: Future[MapFrame | None] | None = None
        self._frame: MapFrame | None = None

    @property
    def tabletop(self) -> Tabletop | None:
        return tabletop(self.screen, self._measurement) if self.screen else None

    @property
    def busy(self) -> bool:
        return self._painting is not None

    @property
    def has_news(self) -> bool:
        return self._painting is not None and self._painting.done()

    def measure(self, millimetres: float) -> None:
        self._measurement = Measurement(millimetres, corners_of(self.screen.calibration if self.screen else None))
        self._ruler.save(self._measurement)

    def look_again(self) -> None:
        """For when the library has changed."""
        self._found = ("", None)

    def entry(self, state: MapState) -> Entry | None:
        if self._found[0] != state.map:
            self._found = (state.map, None)
            try:
                self._found = (state.map, self.library.find(state.map) if state.map else None)
            except KioskError as error:
                self._warn(error.text)
        return self._found[1]

    def filled(self, state: MapState) -> MapState:
        """A fight file may leave the scale to the library."""
        entry = self.entry(state)
        if entry and state.squares is None:
            return replace(state, squares=entry.scale.squares, offset=entry.scale.offset)
        return state

    def view(self, state: MapState, opened: object) -> MapView:
        """`opened` is what the keyboard has open."""
        state, table = self.filled(state), self.tabletop
        self._take_frame()
        entry = self.entry(state)
        job = (self.library.path(entry.id, "picture") if entry else None, state, table) if table else None
        if job and job != self._job and not self.busy:
            self._job = job
            if self._frame or state != MapState():
                self._painting = self._thread.submit(self._paint, *job)
        cursor: tuple[Point, ...] = ()
        if table and self.cursor and self.cursor[0] is opened:
            cursor = tuple(map(tuple, transform(table.from_squares(state), np.array(self.cursor[1])).tolist()))
        asking = self.asked[1] if self.asked and self.asked[0] is opened else None
        return MapView(self._frame, cursor, asking, state, entry, table)

    def _take_frame(self) -> None:
        if self._painting is None or not self._painting.done():
            return
        painted, self._painting = self._painting, None
        try:
            self._frame = painted.result()
        except (KioskError, OSError):
            title = self._job[1].map if self._job else ""
            self._found = (title, None)
            self._warn(Text("map.lost", (title,)))

    def _paint(self, path: Path | None, state: MapState, table: Tabletop) -> MapFrame | None:
        if state == MapState():
            self._painter.forget()
            return None
        middles = np.array([template_outline(each).mean(axis=0) for each in state.templates]).reshape(-1, 2)
        places = transform(table.from_squares(state), middles).tolist()
        labels = tuple(((x, y), each.feet) for (x, y), each in zip(places, state.templates, strict=True))
        return MapFrame(self._painter.paint(path, state, table), labels)
