import base64
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardware.cameras.jpeg import JpegCutter
from hardware.cameras.network import MjpegDriver, public_name
from hardware.errors import HardwareError


def jpeg(level, size=(48, 32), progressive=False):
    image = np.full((size[1], size[0], 3), level, np.uint8)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_PROGRESSIVE, int(progressive)])[1].tobytes()


def with_thumbnail(data):
    segment = b"Exif\0\0" + jpeg(0, (8, 8))
    return data[:2] + b"\xff\xe1" + (len(segment) + 2).to_bytes(2) + segment + data[2:]


@settings(max_examples=60)
@given(step=st.integers(1, 600), between=st.binary(max_size=40).filter(lambda junk: b"\xff" not in junk))
def test_pictures_are_cut_whole_however_the_bytes_arrive(step, between):
    cut_short = jpeg(9)[:-10]
    data = between.join([b"", jpeg(50), cut_short, with_thumbnail(jpeg(100)), jpeg(150, progressive=True), b""])
    cutter = JpegCutter()
    pictures = [picture for at in range(0, len(data), step) if (picture := cutter.feed(data[at : at + step]))]
    assert [(p.size, round(p.full().mean())) for p in pictures] == [((48, 32), level) for level in (50, 100, 150)]


def test_a_backlog_gives_only_its_newest_picture():
    assert round(JpegCutter().feed(jpeg(10) + jpeg(20) + jpeg(30)).full().mean()) == 30


@given(st.lists(st.sampled_from([b"\xff\xd8\xff", b"\xff\xd9", b"\xff\xda", b"\xc0", b"\0"]) | st.binary(max_size=9)))
def test_rubbish_never_raises(pieces):
    picture = JpegCutter().feed(b"".join(pieces))
    assert picture is None or picture.small() is None


def test_an_absurd_size_is_not_decoded():
    data = bytearray(jpeg(50))
    at = data.index(b"\xff\xc0")
    data[at + 5 : at + 9] = b"\xf0\x00\xf0\x00"
    assert JpegCutter().feed(bytes(data)) is None


@pytest.fixture
def phone():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            allowed = self.headers["Authorization"] == "Basic " + base64.b64encode(b"gm:p@ss").decode()
            kind = {"/": "text/html", "/video": "multipart/x-mixed-replace"}.get(self.path)
            self.send_response(404 if kind is None else 200 if allowed else 401)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(b"--x\r\n\r\n" + jpeg(77))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_login_is_sent_and_never_shown(phone):
    driver = MjpegDriver(f"http://gm:p%40ss@{phone}/video", timeout=30)
    assert round(driver.read(full=True).full().mean()) == 77
    assert driver.name == f"http://{phone}"
    driver.close()


@pytest.mark.parametrize(
    ("url", "advice"),
    [("http://{}/video", "wants a login"), ("http://gm:p%40ss@{}", "ends in /video"), ("http://{}/видео", "404")],
)
def test_a_wrong_address_says_why(phone, url, advice):
    with pytest.raises(HardwareError, match=advice):
        MjpegDriver(url.format(phone), timeout=30)


def test_a_refused_connection_says_what_to_check():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(HardwareError, match="is its camera app running"):
            MjpegDriver(f"http://127.0.0.1:{deaf.getsockname()[1]}/video")


@pytest.mark.parametrize("url", ["http://", "http://phone:port/video", "rtsp://[/"])
def test_an_impossible_address_is_refused(url):
    with pytest.raises(HardwareError, match="should look like"):
        public_name(url)


@pytest.mark.slow
def test_an_rtsp_stream_that_falls_behind_is_reopened(rig, until, monkeypatch, caplog):
    monkeypatch.setattr("hardware.cameras.network.MOST_LAG", 0.4)
    built = rig("rtsp")
    built.camera.capture(timeout=30)
    built.end.clock_speed = 0.2
    until(lambda: "falls behind" in caplog.text)
    built.end.clock_speed = 1
    assert built.camera.capture(timeout=30)
