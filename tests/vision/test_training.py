from pathlib import Path

import numpy as np
import pytest

from vision import geometry, networks
from vision.training import shards


@pytest.mark.slow
def test_rendered_shards_train_networks_that_opencv_runs(tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="needs the `train` extra")
    from vision.training.jobs import JOBS
    from vision.training.train import train

    font = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None) or pytest.skip("needs the DejaVu fonts")
    for name in ("_CLOSE_UPS", "_DECOYS", "_TABLES"):
        monkeypatch.setattr(shards, name, 20)
    shards.render_shard(tmp_path, 0, 0, [str(font)], [])
    monkeypatch.setattr(networks, "WEIGHTS", tmp_path)
    sizes = {"finder": (64, 80, 3), "locator": (64, 64, 5), "face": (48, 20, 3), "triangle": (40, 40, 3)}
    for name, job in JOBS.items():
        train(name, tmp_path, 2 * job.batch, seed=0)
        outputs = networks.Network(name, *job.outputs)(np.ones((3, *sizes[name]), np.float32))
        assert all(len(output) == 3 and np.isfinite(output).all() for output in outputs)


def test_training_prepares_views_as_reading_does():
    torch = pytest.importorskip("torch", reason="needs the `train` extra")
    from vision.training.jobs import as_input

    views = np.random.default_rng(0).integers(0, (90, 160, 256), (4, 16, 16, 3), np.uint8)
    codes = np.array([geometry.lean_code(slope) for slope in (None, 0, 0.2, 0.7)])
    for name, wanted, read in (
        ("finder", {}, geometry.for_finder(views)),
        ("face", {}, geometry.normalised(list(views))),
        ("locator", {"lean": torch.from_numpy(codes)}, geometry.with_lean(geometry.normalised(list(views)), codes)),
    ):
        trained = as_input(name, torch.from_numpy(views), wanted).permute(0, 2, 3, 1).numpy()
        assert trained == pytest.approx(read, abs=1e-4)
