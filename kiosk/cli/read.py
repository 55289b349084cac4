"""`phasetrack read`: the dice in photos."""

import argparse
import json
import math
import sys
from collections.abc import Callable
from pathlib import Path

import cv2
from tqdm import tqdm

from kiosk.errors import KioskError
from kiosk.runtime.memory import keep_freed_frames
from kiosk.store.home import data_home
from kiosk.store.lessons import open_lessons
from vision.annotate import annotated, caption
from vision.errors import VisionError
from vision.images import load_image
from vision.reader import Reader
from vision.reading import Array, Reading, Viewpoint


def _between(low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not between {low} and {high}")
        return float(text)

    return number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", metavar="IMAGE")
    parser.add_argument("--json", action="store_true", help="print a JSON line for each image")
    parser.add_argument("--die-px", type=_between(16, 5000), metavar="N", help="a die's rough width in pixels")
    parser.add_argument(
        "--fov", type=_between(1, 150), metavar="DEG", help="horizontal field of a camera that points straight down"
    )
    parser.add_argument("--annotate", type=Path, metavar="DIR", help="save each photo there, with what was read")


def _viewpoint(image: Array, fov: float | None) -> Viewpoint | None:
    height, width = image.shape[:2]
    return None if fov is None else Viewpoint(width / 2, height / 2, width / 2 / math.tan(math.radians(fov / 2)))


def _as_json(reading: Reading) -> dict[str, object]:
    return {
        "box": [round(number) for number in reading.box],
        "kind": reading.kind,
        "value": reading.value,
        "phase": reading.phase,
        "confidence": round(reading.confidence, 3),
        "sure": reading.sure,
    }


def _line(name: str, readings: list[Reading], as_json: bool) -> str:
    if as_json:
        return json.dumps({"image": name, "dice": [_as_json(reading) for reading in readings]})
    return f"{name}: {', '.join(map(caption, readings)) or 'no dice'}"


def _save_annotated(folder: Path, name: str, picture: Array, taken: set[Path]) -> None:
    """Never over one of the photos being read, nor over another photo's result."""
    folder.mkdir(parents=True, exist_ok=True)
    stem, number = Path(name).stem, 1
    while (path := (folder / f"{stem}-read{f'-{number}' * (number > 1)}.jpg").resolve()) in taken:
        number += 1
    taken.add(path)
    path.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())


def run(args: argparse.Namespace) -> int:
    keep_freed_frames()
    reader, problems = Reader(open_lessons(data_home()), patient=True), []
    taken = {Path(name).resolve() for name in args.images}
    for name in tqdm(args.images, unit="photo", leave=False, disable=None, delay=1):
        try:
            image = load_image(name)
        except VisionError as error:  # one bad file should not cost the rest of a long batch
            problems.append(str(error))
            if args.json and len(args.images) > 1:
                tqdm.write(json.dumps({"image": name, "dice": [], "error": str(error)}))
            continue
        readings = reader.read(image, args.die_px, _viewpoint(image, args.fov))
        tqdm.write(_line(name, readings, args.json))
        sys.stdout.flush()
        if args.annotate:
            _save_annotated(args.annotate, name, annotated(image, readings), taken)
        del image  # so that the next one takes its memory
    if problems:
        raise KioskError(problems[0] + (f" (and {len(problems) - 1} more could not be read)" if problems[1:] else ""))
    return 0
