"""Every kind of camera behind its real driver, with a far end that the test controls."""

import socket
import struct
import threading
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware.cameras import usb
from hardware.cameras.choose import open_camera
from hardware.cameras.network import MjpegDriver, RtspDriver
from hardware.cameras.picamera import PiCamera
from hardware.cameras.supervisor import SupervisedCamera
from hardware.standins.faults import Fault
from hardware.standins.pi import Pi
from hardware.standins.stream import Stream
from tests.hardware.fakes import FakeCamera

REAL_CAPTURE = cv2.VideoCapture


def _scene(level=128, size=(800, 448)):
    """Blue on the left, red on the right, and a grey band along the bottom."""
    width, height = size
    image = np.zeros((height, width, 3), np.uint8)
    image[:, : width // 2], image[:, width // 2 :] = (220, 30, 30), (30, 30, 220)
    image[height * 3 // 4 :] = level
    return image


@pytest.fixture
def scene():
    return _scene


class Webcams:
    """Stands in for cv2.VideoCapture on V4L2 devices, and for udev's links to them."""

    def __init__(self, folder):
        self.by_id = folder / "by-id"
        self.by_id.mkdir()
        self.devices, self._folder = [], folder

    def add(self, name, image, compressed=True):
        device = WebcamDevice(self._folder, self.by_id / f"usb-{name}-video-index0", image, compressed)
        self.devices.append(device)
        return device

    def open(self, path, backend):
        assert backend == cv2.CAP_V4L2
        return WebcamHandle(next((d for d in self.devices if d.node and d.node.samefile(path)), None))

    def __call__(self, path, backend):
        try:
            return self.open(path, backend)
        except FileNotFoundError:
            return WebcamHandle(None)


class WebcamDevice:
    def __init__(self, folder, link, image, compressed):
        self._folder, self._link, self.image, self.compressed = folder, link, image, compressed
        self.node, self.plugs, self.frames = None, 0, 0
        self.controls = {cv2.CAP_PROP_AUTO_EXPOSURE: 3, cv2.CAP_PROP_EXPOSURE: 80, cv2.CAP_PROP_FOCUS: 35}
        self.fault = Fault.NONE

    def show(self, image):
        self.image = image

    @property
    def fault(self):
        return self._fault

    @fault.setter
    def fault(self, fault):
        self._fault = fault
        if fault is Fault.UNPLUGGED and self.node:
            node, self.node = self.node, None
            node.unlink()
            self._link.unlink()
        elif fault is not Fault.UNPLUGGED and not self.node:
            self.plugs += 1  # it comes back under another number, with its controls reset
            self.controls[cv2.CAP_PROP_AUTO_EXPOSURE], self.controls[cv2.CAP_PROP_EXPOSURE] = 3, 80
            node = self._folder / f"{self._link.name}-{self.plugs}"
            node.touch()
            self._link.symlink_to(node)
            self.node = node


class WebcamHandle:
    """Each call goes first to a real, unopened capture, which refuses the arguments that OpenCV refuses."""

    RIGHT_EXPOSURE = 340

    def __init__(self, device):
        self._device, self._plug, self._real = device, device and device.plugs, REAL_CAPTURE()
        self._own = {cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"YUYV"), cv2.CAP_PROP_CONVERT_RGB: 1}

    def isOpened(self):
        return self._device is not None

    def set(self, name, value):
        self._real.set(name, value)
        if name == cv2.CAP_PROP_FOURCC and not self._device.compressed:
            return False
        if name == cv2.CAP_PROP_EXPOSURE and self._device.controls[cv2.CAP_PROP_AUTO_EXPOSURE] != 1:
            return False
        (self._own if name in self._own else self._device.controls)[name] = value
        return True

    def get(self, name):
        self._real.get(name)
        height, width = self._device.image.shape[:2]
        size = {cv2.CAP_PROP_FRAME_WIDTH: width, cv2.CAP_PROP_FRAME_HEIGHT: height}
        return float((self._device.controls | self._own | size)[name])

    def read(self):
        device = self._device
        time.sleep(1.2 if device.fault is Fault.STALLED else 0.02)
        if device.fault in (Fault.STALLED, Fault.UNPLUGGED) or device.plugs != self._plug:
            return False, None
        if device.fault is Fault.GARBAGE:
            return True, np.arange(5000, dtype=np.uint16).view(np.uint8)[None]
        device.frames += device.fault is not Fault.FROZEN
        manual = device.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == 1
        gain = (device.controls[cv2.CAP_PROP_EXPOSURE] / self.RIGHT_EXPOSURE) ** (1 / 2.2) if manual else 1
        image = cv2.convertScaleAbs(device.image, alpha=gain)
        image[:8, :8] = device.frames * 16 % 250
        return True, image if self._own[cv2.CAP_PROP_CONVERT_RGB] else cv2.imencode(".jpg", image)[1].reshape(1, -1)

    def release(self):
        self._device = None


@pytest.fixture
def webcams(tmp_path, monkeypatch):
    webcams = Webcams(tmp_path)
    monkeypatch.setattr(cv2, "VideoCapture", webcams)
    monkeypatch.setattr(usb, "BY_ID", webcams.by_id)
    monkeypatch.setattr(usb, "ON_LINUX", True)
    return webcams


class RtspServer:
    """RTSP on loopback, with JPEG frames in RTP (RFC 2435) interleaved on the same connection."""

    SDP = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=-\r\nt=0 0\r\nm=video 0 RTP/AVP 26\r\na=framerate:15\r\na=control:v\r\n"

    def __init__(self, image):
        self.image, self.fault, self.clock_speed, self._frames, self._closed = image, Fault.NONE, 1.0, 0, False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"rtsp://127.0.0.1:{self._listener.getsockname()[1]}/live"
        threading.Thread(target=self._accept, daemon=True).start()

    def show(self, image):
        self.image = image

    def close(self):
        self._closed = True
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, link):
        with link, link.makefile("r", encoding="ascii") as lines, suppress(OSError):
            while self.fault is not Fault.UNPLUGGED and (request := lines.readline()):
                headers = dict(line.strip().split(": ", 1) for line in iter(lambda: lines.readline().strip(), ""))
                body = self.SDP if request.startswith("DESCRIBE") else ""
                link.sendall(
                    f"RTSP/1.0 200 OK\r\nCSeq: {headers['CSeq']}\r\nSession: 1\r\nContent-Length: {len(body)}\r\n"
                    f"Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n{body}".encode()
                )
                if request.startswith("PLAY"):
                    return self._play(link)
        return None

    def _play(self, link):
        clock = sequence = 0
        last = time.monotonic()
        while not self._closed and self.fault is not Fault.UNPLUGGED:
            time.sleep(1 / 15)
            clock, last = clock + (time.monotonic() - last) * self.clock_speed, time.monotonic()
            for payload, final in [] if self.fault is Fault.STALLED else self._payloads():
                sequence += 1
                packet = struct.pack(">BBHII", 0x80, 26 | final << 7, sequence, int(clock * 90_000), 1) + payload
                link.sendall(struct.pack(">cBH", b"$", 0, len(packet)) + packet)

    def _payloads(self):
        self._frames += self.fault is not Fault.FROZEN
        if self.fault is Fault.GARBAGE:
            return [(np.random.default_rng(self._frames).bytes(500), True)]
        image = self.image.copy()
        image[:16, :16] = self._frames * 16 % 250
        jpeg = cv2.imencode(".jpg", image)[1].tobytes()
        first = jpeg.index(b"\xff\xdb")
        tables = jpeg[first + 5 : first + 69] + jpeg[first + 74 : first + 138]
        scan = jpeg[jpeg.index(b"\xff\xda") + 14 : -2]
        head = bytes([1, 255, image.shape[1] // 8, image.shape[0] // 8])
        return [
            (
                at.to_bytes(4) + head + (b"" if at else (128).to_bytes(4) + tables) + scan[at : at + 1400],
                at + 1400 >= len(scan),
            )
            for at in range(0, len(scan), 1400)
        ]


@pytest.fixture
def rig(request, tmp_path):
    """`rig(kind)` gives a camera that sees `scene()`, and its far end where it has one."""

    def far_end(kind):
        if kind == "usb":
            device = request.getfixturevalue("webcams").add("Acme_Cam", _scene())
            return device, usb.Webcam(str(device._link), 4096)
        if kind == "usb-uncompressed":
            device = request.getfixturevalue("webcams").add("Old_Cam", _scene(), compressed=False)
            return device, usb.Webcam(str(device._link), 4096)
        if kind == "mjpeg":
            stream = stack.enter_context(closing(Stream(_scene())))
            return stream, partial(MjpegDriver, stream.url, timeout=0.7)
        if kind == "rtsp":
            server = stack.enter_context(closing(RtspServer(_scene())))
            return server, partial(RtspDriver, server.url)
        pi = Pi(tmp_path, _scene(), model={"picamera": "imx708_wide", "picamera-hq": "imx477"}[kind])
        return pi, PiCamera(pi.python)

    def file_source(kind):
        photo = tmp_path / "стол.png"
        cv2.imencode(".png", _scene())[1].tofile(photo)
        if kind != "video":
            return photo if kind == "photo" else tmp_path
        with_frames = cv2.VideoWriter(str(tmp_path / "table.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (800, 448))
        for _ in range(3):
            with_frames.write(_scene())
        with_frames.release()
        return tmp_path / "table.avi"

    def build(kind, fault=Fault.NONE, patience=None, controls=None):
        if kind == "fake":
            camera = end = FakeCamera(_scene())
        elif kind in ("photo", "folder", "video"):
            camera, end = open_camera(str(file_source(kind)), lambda p: cv2.imdecode(np.fromfile(p, np.uint8), 1)), None
        else:
            end, connect = far_end(kind)
            end.fault = fault
            camera = SupervisedCamera(kind, connect, controls, patience)
        return SimpleNamespace(camera=stack.enter_context(camera), end=end)

    with ExitStack() as stack:
        yield build
