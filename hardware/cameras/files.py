"""A photo, a folder of photos or a video, played as if a camera saw it."""

import logging
import re
import time
from collections.abc import Callable
from pathlib import Path

import cv2

from hardware.camera import Image, shrink
from hardware.cameras.driver import Driver, Picture
from hardware.errors import HardwareError
from hardware.health import Status

PHOTO_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff"})
VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mjpg", ".mjpeg", ".h264", ".3gp"})
FRAME_SECONDS = 1 / 15
PHOTO_SECONDS = 8.0

LoadImage = Callable[[Path], Image]
"""Raises HardwareError for a file that is not a usable picture."""

log = logging.getLogger(__name__)


class _StillDriver(Driver):
    can_freeze = False

    def _show(self, image: Image) -> None:
        self._image, self._small = image, shrink(image)

    def _again(self) -> Picture:
        time.sleep(FRAME_SECONDS)
        return Picture.of(self._image, self._small)

    def close(self) -> None:
        pass


class PhotoDriver(_StillDriver):
    """Shows the file as it is now: saving another picture over it moves the dice."""

    def __init__(self, path: Path, load: LoadImage) -> None:
        self.name, self._path, self._load = path.name, path, load
        self._stamp = (0, 0, 0)
        self._refresh()

    def read(self, full: bool) -> Picture:
        picture = self._again()
        return Picture.of(self._image, self._small) if self._refresh() else picture

    def _refresh(self) -> bool:
        try:
            status = self._path.stat()
        except OSError as error:
            raise HardwareError(f"{self._path}: {error.strerror}") from error
        before, self._stamp = self._stamp, (status.st_ino, status.st_mtime_ns, status.st_size)
        if self._stamp != before:
            self._show(self._load(self._path))
        return self._stamp != before


class FolderDriver(_StillDriver):
    """Shows each photo in turn, then stays on the last until another is added."""

    def __init__(self, folder: Path, load: LoadImage, seconds: float = PHOTO_SECONDS) -> None:
        self.name, self._folder, self._load, self._seconds = f"{folder.resolve().name}/", folder, load, seconds
        self._seen: set[Path] = set()
        self._due = 0.0
        if not self._advance():
            raise HardwareError(f"{folder}: this folder holds no photo that can be read")

    def read(self, full: bool) -> Picture:
        if time.monotonic() >= self._due and not self._advance():
            self._due = time.monotonic() + min(1.0, self._seconds)
        return self._again()

    def _advance(self) -> bool:
        try:
            photos = {path for path in self._folder.iterdir() if path.suffix.lower() in PHOTO_SUFFIXES}
        except OSError as error:
            raise HardwareError(f"{self._folder}: {error.strerror}") from error
        for path in sorted((path for path in photos - self._seen if not path.name.startswith(".")), key=_natural):
            self._seen.add(path)
            try:
                self._show(self._load(path))
            except HardwareError as error:
                log.warning("skipped %s", error)
            else:
                self._due = time.monotonic() + self._seconds
                return True
        return False


def _natural(path: Path) -> list[str]:
    """So that 2.jpg comes before 10.jpg."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name.casefold())]


class VideoDriver(_StillDriver):
    """Plays at the video's own speed, then stays on its last frame."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        got, image = self._capture.read()
        if not got:
            self._capture.release()
            raise HardwareError(f"{path}: not a video that can be read", Status.GARBLED)
        self._show(image)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._rate = rate if 0.1 <= rate <= 1000 else 30.0
        self._began, self._played = time.monotonic(), 1

    def read(self, full: bool) -> Picture:
        picture = self._again()
        behind = int((time.monotonic() - self._began) * self._rate) + 1 - self._played
        newest = None
        for _ in range(min(behind, 8) if self._capture.isOpened() else 0):  # a slow machine plays it slowly
            got, image = self._capture.read()
            if not got:
                self._capture.release()
                break
            newest, self._played = image, self._played + 1
        if newest is None:
            return picture
        self._show(newest)
        return Picture.of(self._image, self._small)

    def close(self) -> None:
        self._capture.release()
