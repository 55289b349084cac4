"""Cuts JPEG pictures out of a byte stream by their own markers, whatever framing lies between them."""

from hardware.cameras.driver import JpegPicture

MOST_BYTES = 32 * 1024 * 1024
MOST_PIXELS = 64_000_000

_START, _END = b"\xff\xd8\xff", b"\xff\xd9"
_FRAME_HEADERS, _SCAN, _FILL = (0xC0, 0xC1, 0xC2), 0xDA, 0xFF


class JpegCutter:
    def __init__(self) -> None:
        self._buffer = bytearray()
        self._searched = 0

    def feed(self, data: bytes) -> JpegPicture | None:
        """The newest picture that these bytes complete."""
        self._buffer += data
        newest = None
        while self._skip_to_start():
            try:
                header = _read_header(self._buffer)
            except ValueError:
                self._drop(2)
                continue
            if header is None:
                break
            size, scan = header  # the header is stepped over, since a thumbnail in it has markers of its own
            begin = max(scan, self._searched - 2)
            end, restart = self._buffer.find(_END, begin), self._buffer.find(_START, begin)
            if restart >= 0 and not 0 <= end < restart:
                self._drop(restart)  # this picture was cut short
            elif end >= 0:
                newest = JpegPicture(bytes(self._buffer[: end + 2]), size)
                self._drop(end + 2)
            else:
                self._searched = len(self._buffer)
                break
        if len(self._buffer) > MOST_BYTES:
            self._drop(len(self._buffer))
        return newest

    def _skip_to_start(self) -> bool:
        start = self._buffer.find(_START)
        if start:
            self._drop(start if start > 0 else max(0, len(self._buffer) - 2))
        return start >= 0

    def _drop(self, count: int) -> None:
        del self._buffer[:count]
        self._searched = 0


def _read_header(data: bytearray) -> tuple[tuple[int, int], int] | None:
    """The picture's size and where its pixels start; None if more bytes are needed; ValueError for rubbish."""
    at, width, height = 2, 0, 0
    while at + 9 <= len(data):
        marker = data[at + 1]
        if data[at] != _FILL or marker < 0xC0 or 0xD0 <= marker <= 0xD9:
            raise ValueError("not a header segment")
        if marker in _FRAME_HEADERS:
            height, width = int.from_bytes(data[at + 5 : at + 7]), int.from_bytes(data[at + 7 : at + 9])
        at += 1 if marker == _FILL else 2 + int.from_bytes(data[at + 2 : at + 4])
        if marker == _SCAN:
            if not 0 < width * height <= MOST_PIXELS:
                raise ValueError("no size, or an absurd one")
            return (width, height), at
    return None
