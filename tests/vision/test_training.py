from pathlib import Path

import numpy as np
import pytest

from vision import networks
from vision.training import shards


@pytest.mark.slow
def test_rendered_shards_train_networks_that_opencv_runs(tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="needs the `train` extra")
    from vision.training.train import JOBS, train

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
