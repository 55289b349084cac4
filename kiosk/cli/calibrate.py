"""`phasetrack calibrate`: aligns the projector with the camera, and saves the result."""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

from calibration.model import Calibration
from calibration.pose import INCH_MM, Figures
from calibration.procedure import Result
from calibration.target import write_target
from kiosk.display.align import align_with
from kiosk.display.corners import align_by_hand
from kiosk.display.window import Window
from kiosk.errors import KioskError
from kiosk.runtime.devices import camera_for, require
from kiosk.store.calibration import calibration_file
from kiosk.store.home import data_home
from kiosk.store.settings import load_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="C", help="as for `run` (default: the one in the settings)")
    parser.add_argument("--json", action="store_true", help="print the result as one line of JSON")
    parser.add_argument("--corners", action="store_true", help="align by dragging four corners instead")
    parser.add_argument("--height", type=float, metavar="MM", help="from the table to the camera's lens")
    parser.add_argument("--fov", type=float, metavar="DEG", help="the camera's horizontal field of view")
    parser.add_argument("--square", type=float, default=INCH_MM, metavar="MM", help="the map's squares (default: 25.4)")
    parser.add_argument("--target", type=Path, metavar="PDF", help="only write a sheet to print, for a gridless table")


def run(args: argparse.Namespace) -> int:
    if args.target:
        if args.target.suffix.lower() != ".pdf":
            raise KioskError(f"{args.target}: the target is a PDF, so give a name that ends in .pdf")
        write_target(args.target)
        print(json.dumps({"target": str(args.target)}) if args.json else f"Wrote {args.target}. Print it at 100%.")
        return 0
    if args.camera in ("none", "sim"):
        raise KioskError(f"calibrating needs a camera that sees the projection, not `{args.camera}`")
    calibration, warnings = _align(args, Figures(args.height, args.fov, args.square))
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print(json.dumps(_as_json(calibration, warnings)) if args.json else _as_text(calibration))
    return 0


def _align(args: argparse.Namespace, figures: Figures) -> Result:
    settings, previous = load_settings(), calibration_file(data_home()).load()
    with camera_for(args.camera, settings) as camera:
        require(camera)
        with Window(fullscreen=True) as window:
            if not args.corners:
                return align_with(window, camera, figures, settings.display.language)
            calibration = align_by_hand(window, camera, previous, settings.display.language)
    if figures.height_mm and (scale := figures.px_per_mm(calibration.camera_size)):
        calibration = calibration.with_figures(scale, figures.height_mm)
    calibration_file(data_home()).save(calibration)
    return Result(calibration, ())


def _as_json(calibration: Calibration, warnings: tuple[str, ...]) -> dict[str, object]:
    across, down = (np.linspace(0, length - 1, 5) for length in calibration.projector_size)
    projected = np.dstack(np.meshgrid(across, down)).reshape(-1, 2)
    figures = {
        "error_px": calibration.error_px,
        "error_mm": calibration.error_mm,
        "px_per_mm": calibration.px_per_mm(),
        "camera_height_mm": calibration.table.camera_height_mm if calibration.table else None,
        "white": calibration.light.white,
        "delay_s": calibration.light.delay_s,
    }
    return {
        "points": np.hstack([projected, calibration.observe(projected)]).round(2).tolist(),
        **{name: value and round(value, 3) for name, value in figures.items()},
        "warnings": warnings,
    }


def _as_text(calibration: Calibration) -> str:
    lines = ["Aligned by hand, and saved."]
    if calibration.error_px is not None:
        in_mm = "" if calibration.error_mm is None else f" ({calibration.error_mm:.2f} mm)"
        light = calibration.light
        lines = [
            f"Aligned to within {calibration.error_px:.2f} projector pixels{in_mm} on average, and saved.",
            f"White level {light.white} of 255. The camera sees the projection {1000 * light.delay_s:.0f} ms late.",
        ]
    if calibration.table:
        source = "the grid" if calibration.table.source == "grid" else "your figures"
        lines.append(
            f"From {source}: {calibration.px_per_mm():.2f} pixels a millimetre, so a die is about "
            f"{calibration.die_px():.0f} pixels wide, with the camera {calibration.table.camera_height_mm:.0f} mm up."
        )
    return "\n".join(lines)
