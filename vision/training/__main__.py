"""`python -m vision.training`: renders the data, trains the four networks and replaces those in vision/weights."""

import argparse
import math
import multiprocessing
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import cv2

from vision.errors import VisionError
from vision.networks import WEIGHTS
from vision.training.backdrops import Photo, load_photos
from vision.training.calibration import calibrate
from vision.training.fonts import usable_fonts
from vision.training.shards import render_shard
from vision.training.train import train

_SHARDS, _CALIBRATION_PICTURES = 180, 5000
_SAMPLES = {"locator": 9_000_000, "face": 12_000_000, "finder": 4_000_000, "triangle": 4_000_000}
_LOADING = {"locator": 7, "face": 3, "finder": 3, "triangle": 2}
"""Each network's share of the processes that prepare batches."""


@cache
def _photos(folder: Path | None) -> list[list[Photo]]:
    return load_photos(folder)


def _render(work: Path, seed: int, number: int, fonts: list[str], photos: Path | None) -> None:
    render_shard(work, seed, number, fonts, _photos(photos))


def _one_thread() -> None:
    cv2.setNumThreads(1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m vision.training", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("training-data"), help="data and checkpoints; reused")
    parser.add_argument("--photos", type=Path, help="labelled real photos, for backdrops and for the finder")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=1.0, help="scales the data and the training")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="processes, of one thread each")
    parser.add_argument("--minutes", type=float, default=math.inf, help="train no network for longer than this")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    try:
        fonts = usable_fonts()
    except VisionError as error:
        sys.exit(str(error))
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    shards = range(max(round(_SHARDS * args.effort), 1))
    with ProcessPoolExecutor(args.jobs, multiprocessing.get_context("spawn"), _one_thread) as pool:
        for shard in [pool.submit(_render, args.work, args.seed, number, fonts, args.photos) for number in shards]:
            shard.result()
        spare = max(args.jobs - 1, 0) / sum(_LOADING.values()) if args.jobs > len(_SAMPLES) else 0
        runs = [
            (name, args.work, int(samples * args.effort), args.seed, round(spare * _LOADING[name]), args.minutes * 60)
            for name, samples in _SAMPLES.items()
        ]
        for run in [pool.submit(train, *arguments) for arguments in runs]:
            run.result()
    for name in _SAMPLES:
        shutil.copy(args.work / f"{name}.onnx", WEIGHTS)
    calibrate(args.seed, _CALIBRATION_PICTURES, fonts, _photos(args.photos))


if __name__ == "__main__":
    main()
