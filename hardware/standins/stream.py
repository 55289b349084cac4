"""A phone's MJPEG stream, on loopback."""

import random
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2

from hardware.camera import Image
from hardware.standins.faults import Fault


class Stream:
    """Sends the picture last shown, over and over. Set `fault` to break it."""

    def __init__(self, image: Image, frames_a_second: float = 20) -> None:
        self.fault = Fault.NONE
        self.connections = 0
        self._interval, self._sent = 1 / frames_a_second, 0
        self._closed, self._last = False, b""
        self._changed = threading.Condition()
        self.show(image)
        stream = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                with suppress(OSError):
                    stream._serve(self)

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/video"
        threading.Thread(target=self._server.serve_forever, args=(0.1,), name="stand-in", daemon=True).start()

    def show(self, image: Image) -> None:
        jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()
        with self._changed:
            self._jpeg = jpeg
            self._changed.notify_all()

    def close(self) -> None:
        self._closed = True
        self._server.shutdown()
        self._server.server_close()

    def _serve(self, client: BaseHTTPRequestHandler) -> None:
        self.connections += 1
        threading.current_thread().name = "stand-in"
        head = b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n"
        while not self._closed and self.fault is not Fault.UNPLUGGED:
            with self._changed:
                body = None if self.fault is Fault.STALLED else self._next_body()
                shown = self._jpeg
            if body:
                part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(body)
                client.wfile.write(head + part + body + b"\r\n")
                head = b""
            with self._changed:
                if self._jpeg is shown:
                    self._changed.wait(self._interval)

    def _next_body(self) -> bytes:
        if self.fault is Fault.FROZEN and self._last:
            return self._last
        self._sent += 1
        if self.fault is Fault.GARBAGE:
            return self._jpeg[: self._sent % 3 * 100] + random.Random(self._sent).randbytes(2000).replace(b"\xd9", b"")
        # A comment segment makes each frame differ, as sensor noise would, without encoding it again.
        self._last = self._jpeg[:2] + b"\xff\xfe\x00\x0a" + self._sent.to_bytes(8) + self._jpeg[2:]
        return self._last
