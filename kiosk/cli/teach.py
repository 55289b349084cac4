"""`phasetrack teach`: lessons about this table's dice."""

import argparse
import json
import math
from datetime import datetime

from kiosk.errors import KioskError
from kiosk.store.home import data_home
from kiosk.store.lessons import open_lessons
from vision.images import load_image
from vision.lessons import Lesson, Lessons
from vision.reading import KINDS, Box, Kind, values_of


def _box(text: str) -> Box:
    try:
        numbers = [float(part) for part in text.replace(";", ",").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != 4 or not all(map(math.isfinite, numbers)):
        raise argparse.ArgumentTypeError(f"`{text}` is not four numbers, X,Y,W,H")
    return Box(*numbers)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("image", nargs="?", metavar="IMAGE", help="a photo; without one, you are guided at the camera")
    source.add_argument("--camera", metavar="C", help="as for `run`")
    source.add_argument("--list", action="store_true", help="list the lessons")
    source.add_argument("--forget", nargs="+", metavar="ID", help="forget these lessons, or `all`")
    parser.add_argument("--box", type=_box, metavar="X,Y,W,H", help="the die's place in the photo, in pixels")
    parser.add_argument("--kind", type=str.lower, choices=KINDS)
    parser.add_argument("--value", type=int, help="the face that is up; 0 is a d10's 10")
    parser.add_argument("--ignore", action="store_true", help="the thing in the photo's box is not a die")
    parser.add_argument("--json", action="store_true", help="list the lessons as JSON lines")


def _line(lesson: Lesson, as_json: bool) -> str:
    when = datetime.fromtimestamp(lesson.taught_at).isoformat(" ", "minutes")
    if as_json:
        return json.dumps(
            {"id": lesson.id, "kind": lesson.kind, "value": lesson.value, "source": lesson.source, "taught": when}
        )
    what = f"{lesson.kind:>4} showing {lesson.value:<3}" if lesson.kind else "not a die"
    return f"{lesson.id}  {what:<16}  {when}  {lesson.source}"


def _face(kind: Kind, value: int) -> int:
    return values_of(kind)[-1] if value == 0 and kind in ("d10", "d100") else value


def _forget(lessons: Lessons, names: list[str]) -> int:
    known = [lesson.id for lesson in lessons.all()]
    chosen = known if names == ["all"] else list(dict.fromkeys(name.lower() for name in names))
    if unknown := [name for name in chosen if name not in known]:
        raise KioskError(f"there is no lesson {unknown[0]}, so nothing was forgotten: `teach --list` shows them")
    for name in chosen:
        lessons.forget(name)
    return len(chosen)


def run(args: argparse.Namespace) -> int:
    lessons = open_lessons(data_home())
    if args.list:
        lines = [_line(lesson, args.json) for lesson in lessons.all()]
        if lines or not args.json:
            print("\n".join(lines) or "No dice have been taught.")
    elif args.forget:
        count = _forget(lessons, args.forget)
        print(json.dumps({"forgotten": count}) if args.json else f"Lessons forgotten: {count}.")
    elif args.ignore:
        if not (args.image and args.box) or args.kind or args.value is not None:
            raise KioskError("--ignore needs a photo and --box, and takes no --kind or --value")
        print(_line(lessons.ignore(load_image(args.image), args.box), args.json))
    elif args.image:
        if missing := [f"--{name}" for name in ("box", "kind", "value") if getattr(args, name) is None]:
            raise KioskError(f"teaching from a photo needs {' and '.join(missing)}")
        print(_line(lessons.add(load_image(args.image), args.box, args.kind, _face(args.kind, args.value)), args.json))
    elif args.json or args.box:
        raise KioskError("--json and --box need a photo; teaching at the camera is a conversation")
    else:
        from kiosk.setup.teaching import teach_at_camera  # the cameras take longer to import than a lesson to save

        teach_at_camera(args.camera, lessons, args.kind, None if args.value is None else _face(args.kind, args.value))
    return 0
