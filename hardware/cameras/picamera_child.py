"""Runs Picamera2 for the kiosk, under the system Python, which alone has libcamera. Imports nothing of ours.

Standard input is a socket. Each request is a JSON line; each answer is a JSON line, then the raw arrays that it lists.
"""

import json
import signal
import socket
import sys
from importlib import import_module
from typing import Any

FRAME_TIMEOUT = 1.8
HANG_SECONDS = 30
"""The alarm kills a process that hangs after the kiosk has gone, so that the camera is free again."""
METADATA = ("ExposureTime", "AnalogueGain", "ColourGains", "LensPosition", "AfState", "SensorTimestamp")


def answer(link: socket.socket, header: dict[str, Any], *arrays: Any) -> None:
    link.sendall(json.dumps(header | {"shapes": [array.shape for array in arrays]}, default=str).encode() + b"\n")
    for array in arrays:
        link.sendall(array.data.cast("B"))


def start(camera: Any, preview_width: int) -> dict[str, Any]:
    width, height = camera.sensor_resolution
    divisor = -(-width // preview_width)
    camera.configure(
        camera.create_still_configuration(
            main={"size": (width, height), "format": "RGB888"},  # which is B, G, R in memory
            lores={"size": (width // divisor // 2 * 2, height // divisor // 2 * 2), "format": "YUV420"},
            buffer_count=3,
        )
    )
    camera.start()
    streams = camera.camera_configuration()
    return {
        "model": camera.camera_properties.get("Model", "unknown"),
        "size": streams["main"]["size"],
        "preview_size": streams["lores"]["size"],
        "controls": {name: limits[:2] for name, limits in camera.camera_controls.items()},
    }


def send_frame(link: socket.socket, camera: Any, order: dict[str, Any]) -> None:
    if order["controls"]:
        camera.set_controls({k: tuple(v) if isinstance(v, list) else v for k, v in order["controls"].items()})
    # Flushing costs at least every second frame. Only a full picture is worth that: a stale one would be sent again.
    request = camera.capture_request(wait=FRAME_TIMEOUT, flush=order["full"])
    try:
        arrays = [request.make_array(stream) for stream in (("lores", "main") if order["full"] else ("lores",))]
        metadata = request.get_metadata()
    finally:
        request.release()
    answer(link, {"metadata": {name: metadata[name] for name in METADATA if name in metadata}}, *arrays)


def serve(link: socket.socket, preview_width: int) -> None:
    library = import_module("picamera2")
    if not any("/usb" not in info["Id"] for info in library.Picamera2.global_camera_info()):
        raise IndexError("no camera")  # libcamera lists webcams too, after the Pi's own
    camera = library.Picamera2()
    try:
        answer(link, start(camera, preview_width))
        for line in link.makefile("rb"):
            signal.alarm(HANG_SECONDS)
            send_frame(link, camera, json.loads(line))
    except Exception as error:
        report(link, error)  # before tidying up, which hangs when the cable is loose
    finally:
        camera.cancel_all_and_flush()
        camera.close()


def report(link: socket.socket, error: Exception) -> None:
    """Picamera2 words every failure to open alike, and chains the real cause to it."""
    cause: BaseException = error
    while cause.__cause__:
        cause = cause.__cause__
    answer(link, {"error": type(cause).__name__, "errno": getattr(cause, "errno", None), "message": str(cause)[:200]})


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the kiosk, which then closes the socket
    signal.alarm(HANG_SECONDS)
    link = socket.socket(fileno=0)
    try:
        serve(link, int(sys.argv[1]))
    except Exception as error:
        report(link, error)


if __name__ == "__main__":
    main()
