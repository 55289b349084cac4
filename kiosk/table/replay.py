"""Plays a recording as if it were the camera."""

import json
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from pydantic import BaseModel, PositiveInt, TypeAdapter

from calibration.model import Calibration
from hardware.camera import Camera, Frame
from hardware.errors import HardwareError
from hardware.health import Health, Status
from kiosk.errors import Refusal
from kiosk.store.versioned import Json
from kiosk.table.projection import Projection
from kiosk.table.recording import LOG, label_file, parts_of
from vision.reading import Array

LONGEST_PAUSE_S = 5.0
"""Between two frames. A kiosk that was restarted leaves a longer gap, which is cut short."""
FULL_WITHIN_S = 0.7
"""Not every frame is recorded in full. The next one that is stands in, if it comes this soon."""


class _Picture(BaseModel):
    file: str


class _Preview(_Picture):
    size: tuple[PositiveInt, PositiveInt]


class _Projection(_Picture):
    lanes: list[tuple[int, int, int, int]]
    calibration: Json


class _State(BaseModel):
    by_gm: bool
    lift: str
    fight: list[Json]
    notes: str


_LINES: dict[str, type[BaseModel]] = {"preview": _Preview, "full": _Picture, "projection": _Projection, "state": _State}


def is_recording(source: str) -> bool:
    return label_file(Path(source).expanduser()).path.is_file()


@dataclass(frozen=True)
class Event:
    kind: str
    at: float
    """In seconds from the first frame."""
    fields: Json
    part: Path

    def picture(self) -> Array | None:
        try:
            data = np.fromfile(self.part / Path(self.fields["file"]).name, np.uint8)
        except OSError:
            return None
        return cv2.imdecode(data, cv2.IMREAD_COLOR) if data.size else None


def read_events(folder: Path) -> list[Event]:
    label_file(folder).read()
    events: list[Event] = []
    last_frame, elapsed = None, 0.0
    for part in parts_of(folder):
        try:
            # A power cut may leave the last line unfinished.
            lines = [json.loads(line) for line in (part / LOG).read_bytes().split(b"\n")[:-1]]
            for line in lines:
                at = float(line["at"])
                _LINES[line["kind"]].model_validate(line)
                if line["kind"] == "preview":
                    if last_frame is None:
                        events = [replace(each, at=each.at - at) for each in events]
                    pause = 0.0 if last_frame is None else at - last_frame
                    last_frame, elapsed = at, elapsed + (pause if 0 <= pause < LONGEST_PAUSE_S else LONGEST_PAUSE_S)
                since = at if last_frame is None else min(at - last_frame, LONGEST_PAUSE_S)
                events.append(Event(line["kind"], elapsed + since, line, part))
        except FileNotFoundError:
            continue
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise Refusal("file.damaged", str(part / LOG)) from error
    if last_frame is None:
        raise Refusal("record.empty", str(folder))
    return events


class Replay(Camera):
    """Gives every recorded frame in turn and none before its time, and then stays on the last."""

    def __init__(self, folder: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self.on_projection: Callable[[Projection], None] = lambda projection: None
        self.on_note: Callable[[Event], object] = lambda event: None
        """Both are called just before the frame that followed, on the thread that asks for it."""
        self._name, self._clock = folder.resolve().name, clock
        self._events = deque(read_events(folder))
        self._fulls = [event for event in self._events if event.kind == "full"]
        self._opened_at = clock()
        self._began: float | None = None
        self._frame: Frame | None = None
        self._full: tuple[Event, Array | None] | None = None

    @property
    def is_over(self) -> bool:
        return not self._events

    def now(self) -> float:
        """The clock for the kiosk that watches. It waits for the frames, which a slow computer plays late."""
        if self.is_over:
            return self._clock()
        return self._frame.taken_at if self._frame else self._opened_at

    def preview(self, after: float = 0.0, timeout: float = 0.0) -> Frame | None:
        began = self._began = self._began or self._clock()
        due = next((began + event.at for event in self._events if event.kind == "preview"), None)
        time.sleep(min(timeout, max(0.0, (due or 0) - self._clock())))
        if due is not None and due > self._clock():
            return None
        while self._events:
            event = self._events.popleft()
            if event.kind == "preview" and (image := event.picture()) is not None:
                width, height = event.fields["size"]
                self._frame = Frame(image, began + event.at, (width, height))
                return self._frame
            if event.kind == "projection" and (picture := event.picture()) is not None:
                calibration = TypeAdapter(Calibration).validate_python(event.fields["calibration"])
                lanes = tuple(map(tuple, event.fields["lanes"]))
                self.on_projection(Projection(picture, lanes, calibration, began + event.at))
            elif event.kind == "state":
                self.on_note(event)
        if self._frame is None or self._clock() <= after:
            return None
        self._frame = Frame(self._frame.image, self._clock(), self._frame.full_size)
        return self._frame

    def capture(self, after: float = 0.0, timeout: float = 5.0) -> Frame:
        frame = self._frame
        if frame is None or self._began is None:
            raise HardwareError("the recording has not begun")
        at = frame.taken_at - self._began - 1e-3
        coming = next((event for event in self._fulls if at <= event.at < at + FULL_WITHIN_S), None)
        event = coming or next((event for event in reversed(self._fulls) if event.at < at), None)
        if event and (self._full is None or self._full[0] is not event):
            self._full = event, event.picture()
        image = self._full[1] if event and self._full else None
        return Frame(
            cv2.resize(frame.image, frame.full_size) if image is None else image, frame.taken_at, frame.full_size
        )

    def health(self) -> Health:
        return Health(Status.OK, f"{self._name}/ (recording)")
