"""The calibration file: versioned JSON, replaced atomically."""

import json
import os
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from calibration.errors import CalibrationError, NewerCalibration
from calibration.model import Calibration

VERSION = 1
FILE_NAME = "calibration.json"
MAX_BYTES = 64_000


def load(folder: Path) -> Calibration | None:
    """The stored calibration, or None if there is none."""
    path = folder / FILE_NAME
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES)
    except FileNotFoundError:
        return None
    try:
        stored = json.loads(data)
        if stored["version"] > VERSION:
            raise NewerCalibration(f"{path} comes from a newer phasetrack: upgrade, or move that file away")
        calibration = TypeAdapter(Calibration).validate_python(stored)
        _check(calibration)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise CalibrationError(f"{path} is damaged: run `phasetrack calibrate` again") from error
    return calibration


def save(calibration: Calibration, folder: Path) -> Path:
    """Replaces the stored calibration, and keeps the one before beside it."""
    path, draft = folder / FILE_NAME, folder / f"{FILE_NAME}.draft"
    try:
        load(folder)
    except NewerCalibration:
        raise
    except CalibrationError:
        pass  # a damaged file is what this one repairs
    folder.mkdir(parents=True, exist_ok=True)
    stored = {"version": VERSION} | TypeAdapter(Calibration).dump_python(calibration, mode="json")
    with draft.open("w", encoding="utf-8") as file:
        json.dump(stored, file, indent=1)
        file.flush()
        os.fsync(file.fileno())
    if path.exists():
        path.with_suffix(".previous.json").write_bytes(path.read_bytes())
    draft.replace(path)
    return path


def _check(calibration: Calibration) -> None:
    table, light = calibration.table, calibration.light
    for homography in [calibration.homography] + ([table.homography] if table else []):
        matrix = np.array(homography)
        if matrix.shape != (3, 3) or not np.isfinite(matrix).all() or np.linalg.det(matrix) == 0:
            raise ValueError("not a homography")
    if not (
        min(*calibration.camera_size, *calibration.projector_size) > 0
        and np.isfinite([calibration.lens.k1, calibration.lens.k2]).all()
        and 0 < light.white <= 255
        and 0 <= light.delay_s < 60
        and (table is None or table.camera_height_mm > 0)
    ):
        raise ValueError("a figure is out of range")
