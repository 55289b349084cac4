"""Rendered training data on disk, in numbered shards that each follow from the seed."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vision.reading import Array
from vision.training.backdrops import Photo
from vision.training.scenes import Studio

_CLOSE_UPS, _REAL_CLOSE_UPS, _DECOYS, _TABLES = 2000, 80, 700, 900


def _save(stem: Path, samples: list[tuple[Array, Array]]) -> None:
    np.save(f"{stem}.pixels.npy", np.concatenate([image.ravel() for image, _ in samples]))
    draft = Path(f"{stem}.draft.npz")
    np.savez(draft, sides=[len(image) for image, _ in samples], labels=np.stack([label for _, label in samples]))
    draft.replace(f"{stem}.labels.npz")  # last, so that a running training never sees half a shard


def render_shard(folder: Path, seed: int, number: int, fonts: Sequence[str], photos: list[list[Photo]]) -> None:
    if (folder / f"tables-{number:03}.labels.npz").exists():
        return
    studio = Studio(np.random.default_rng([seed, number]), fonts, photos)
    close_ups = [studio.close_up() for _ in range(_CLOSE_UPS)] + [studio.decoy() for _ in range(_DECOYS)]
    if any(source[0].dice for source in photos):
        close_ups += [studio.real_close_up() for _ in range(_REAL_CLOSE_UPS)]
    _save(folder / f"close-ups-{number:03}", close_ups)
    _save(folder / f"tables-{number:03}", [studio.table() for _ in range(_TABLES)])


def load_shards(folder: Path, pattern: str) -> tuple[list[Array], Array]:
    """Pictures, mapped rather than read, and their labels."""
    images, labels = [], []
    for path in sorted(folder.glob(f"{pattern}.labels.npz")):
        pixels = np.asarray(np.load(str(path).replace("labels.npz", "pixels.npy"), mmap_mode="r"))
        with np.load(path) as index:
            sides = index["sides"]
            labels.append(index["labels"])
        pieces = np.split(pixels, np.cumsum(3 * sides**2)[:-1])
        images += [piece.reshape(side, side, 3) for piece, side in zip(pieces, sides.tolist(), strict=True)]
    return images, np.concatenate(labels)
