"""The calibration file."""

from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from calibration.model import Calibration
from kiosk.store.versioned import Json, VersionedFile

FILE_NAME = "calibration.json"


def calibration_file(folder: Path) -> VersionedFile[Calibration]:
    return VersionedFile(folder / FILE_NAME, _parse, _dump, max_bytes=64_000)


def _dump(calibration: Calibration) -> Json:
    return dict(TypeAdapter(Calibration).dump_python(calibration, mode="json"))


def _parse(stored: Json) -> Calibration:
    calibration = TypeAdapter(Calibration).validate_python(stored)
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
    return calibration
