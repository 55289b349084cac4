"""`python -m vision.training`: trains the networks on renders, and replaces those in vision/weights."""

import argparse
import os
import sys
from pathlib import Path

import cv2
import numpy as np
import torch

from vision.errors import VisionError
from vision.networks import WEIGHTS
from vision.reading import Array
from vision.training.calibration import calibrate
from vision.training.export import export, typical_inputs
from vision.training.jobs import JOBS, shards_for
from vision.training.nets import Checker
from vision.training.restoring import restore
from vision.training.shards import render_shards, rendering
from vision.training.studio import Studio
from vision.training.supplies import load_supplies
from vision.training.train import train


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m vision.training", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("training-data"), help="checkpoints, which are gone on from")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--photos", type=Path, help="labelled real photos")
    parser.add_argument("--resnet", type=Path, help="ResNet-18's weights as safetensors, for a new checker")
    parser.add_argument("--networks", nargs="+", choices=JOBS, default=list(JOBS), help="the rest stay as they are")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=max((os.cpu_count() or 1) - 1, 1), help="processes that render")
    parser.add_argument("--minutes", type=float, default=10, help="how long to train; with 0, only export")
    parser.add_argument("--pace", type=float, default=1, help="scales the learning rates; 0.06 suits a CPU")
    return parser.parse_args()


def _start_checker(resnet: Path | None, checkpoint: Path) -> None:
    if not (resnet and resnet.is_file()):
        sys.exit("the checker is built on ResNet-18: name its model.safetensors with --resnet (see docs/reader.md)")
    checker = Checker()
    checker.start_from(resnet)
    torch.save(checker.state_dict(), checkpoint)


def _start(name: str, checkpoint: Path, samples: Array, resnet: Path | None) -> None:
    """From the shipped network; where that has been deleted, from nothing."""
    if (WEIGHTS / f"{name}.onnx").exists():
        restore(JOBS[name].net(), WEIGHTS / f"{name}.onnx", samples, checkpoint)
    elif name == "checker":
        _start_checker(resnet, checkpoint)


def main() -> None:
    args = _arguments()
    args.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    torch.manual_seed(args.seed)
    checkpoints = {name: args.work / f"{name}.pt" for name in args.networks}
    if not args.minutes and (missing := [name for name, path in checkpoints.items() if not path.exists()]):
        sys.exit(f"{args.work} holds no checkpoint of the {missing[0]}: train first")
    try:
        supplies = load_supplies(args.fonts, args.photos)
        studio = Studio(np.random.default_rng([args.seed, 10**6]), supplies)
    except VisionError as error:
        sys.exit(str(error))
    sorts = shards_for(checkpoints)
    shards = render_shards(studio, sorts)
    if args.minutes:
        with rendering(args.seed, supplies, sorts, args.jobs) as renderers:
            for name, checkpoint in checkpoints.items():
                if not checkpoint.exists():
                    _start(name, checkpoint, typical_inputs(name, shards), args.resnet)
            train(list(checkpoints), renderers, args.work, args.seed, args.minutes * 60, args.pace)
    for name, checkpoint in checkpoints.items():
        export(name, checkpoint, typical_inputs(name, shards), WEIGHTS / f"{name}.onnx")
    calibrate(studio)


if __name__ == "__main__":
    main()
