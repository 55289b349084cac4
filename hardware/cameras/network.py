"""Phones and network cameras: MJPEG over HTTP, and RTSP."""

import base64
import http.client
import math
import os
import time
from urllib.parse import quote, unquote, urlsplit

import cv2

from hardware.cameras.driver import READ_TIMEOUT, Driver, Picture
from hardware.cameras.jpeg import JpegCutter
from hardware.errors import HardwareError
from hardware.health import Status

OPEN_TIMEOUT = 3.0
MOST_LAG = 2.0
"""Seconds that an RTSP stream may fall behind before it is reopened to catch up."""


def public_name(url: str) -> str:
    """Scheme, host and port. Passwords and tokens hide in every other part of a camera's address."""
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    except ValueError:
        pass
    raise HardwareError("the camera's address should look like http://192.168.1.20:8080/video")


class MjpegDriver(Driver):
    """Reads the socket itself: OpenCV would decode every frame, and queue those that nobody has asked for yet."""

    def __init__(self, url: str, timeout: float = READ_TIMEOUT) -> None:
        self.name = public_name(url)
        self._timeout = timeout
        self._cutter = JpegCutter()
        parts = urlsplit(url)
        connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        target = quote(parts.path or "/", safe="/%:@=,;+") + (f"?{parts.query}" if parts.query else "")
        headers = {}
        if parts.username:
            login = unquote(f"{parts.username}:{parts.password or ''}")
            headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
        try:
            self._link = connect(parts.netloc.rpartition("@")[2], timeout=timeout)
            try:
                self._link.request("GET", target, headers=headers)
                self._response = self._link.getresponse()
            except BaseException:
                self._link.close()
                raise
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise _explain(error) from error
        if problem := _refusal(self._response):
            self.close()
            raise HardwareError(problem)

    def read(self, full: bool) -> Picture | None:
        give_up = time.monotonic() + self._timeout
        while time.monotonic() < give_up:
            try:
                data = self._response.read1(1 << 20)
            except (OSError, ValueError, http.client.HTTPException) as error:
                raise _explain(error) from error
            if not data:
                raise HardwareError("it closed the stream")
            if picture := self._cutter.feed(data):
                return picture
        return None

    def close(self) -> None:
        self._response.close()
        self._link.close()


def _refusal(response: http.client.HTTPResponse) -> str:
    kind = response.headers.get_content_type()
    if response.status in (401, 403):
        return "it wants a login: write the address as http://NAME:PASSWORD@HOST:PORT/video"
    if response.status != 200:
        return f"it answers with HTTP status {response.status}: check the address"
    if kind == "text/html" or (kind == "image/jpeg" and response.length is not None):
        return "this address is a page or one photo, not an MJPEG stream: the stream's usually ends in /video"
    return ""


def _explain(error: Exception) -> HardwareError:
    if isinstance(error, TimeoutError):
        return HardwareError("it does not answer: keep the phone awake and on this network", Status.STALLED)
    if isinstance(error, OSError):
        return HardwareError(f"cannot reach it ({error.strerror or 'no reply'}): is its camera app running?")
    return HardwareError("what it sends is not an MJPEG stream", Status.GARBLED)


class RtspDriver(Driver):
    def __init__(self, url: str) -> None:
        self.name = public_name(url)
        # Over UDP, lost packets smear the picture with no error.
        os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", "rtsp_transport;tcp")
        # Timeouts set after opening are ignored. Each decoding thread would hold one frame back.
        options = {
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: int(OPEN_TIMEOUT * 1000),
            cv2.CAP_PROP_READ_TIMEOUT_MSEC: int(READ_TIMEOUT * 1000),
            cv2.CAP_PROP_N_THREADS: 1,
        }
        self._capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, [number for pair in options.items() for number in pair])
        if not self._capture.isOpened():
            raise HardwareError("cannot open the stream: check the address, and that its camera app is running")
        self._position = 0.0
        self._least_delay = math.inf

    def read(self, full: bool) -> Picture | None:
        began = time.monotonic()
        got, image = self._capture.read()
        if not got:
            stalled = time.monotonic() - began > READ_TIMEOUT / 2
            raise HardwareError("the stream has stopped", Status.STALLED if stalled else Status.ABSENT)
        picture = Picture.of(image)
        picture.taken_at -= self._lag(picture.taken_at)
        return picture

    def close(self) -> None:
        self._capture.release()

    def _lag(self, now: float) -> float:
        """How much later than the promptest frame this one came, by the stream's own clock."""
        before, self._position = self._position, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        if self._position <= before:
            return 0.0
        drift = (self._position - before) / 1000  # the two clocks may differ by this much
        self._least_delay = min(self._least_delay + drift, now - self._position)
        lag = now - self._position - self._least_delay
        if lag > MOST_LAG:
            raise HardwareError("the stream falls behind: lower its frame rate, or use MJPEG", Status.STALLED)
        return lag
