from pathlib import Path

import numpy as np
import pytest

from vision import geometry, networks
from vision.training import shards
from vision.training.supplies import Supplies


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="needs the `train` extra")


@pytest.mark.slow
def test_renders_train_networks_that_the_reader_runs(torch, tmp_path, monkeypatch):
    from vision.training import export, train
    from vision.training.jobs import JOBS
    from vision.training.scenes import Studio

    font = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None) or pytest.skip("needs the DejaVu fonts")
    for name in ("_CLOSE_UPS", "_DECOYS", "_TABLES"):
        monkeypatch.setattr(shards, name, 30)
    monkeypatch.setattr(train, "_STOCK_ON_A_CPU", 120)
    supplies = Supplies([str(font)])
    with shards.rendering(0, supplies, 1) as renderers:
        train.train(renderers, tmp_path, seed=0, seconds=1)
    rendered = shards.render_shards(Studio(np.random.default_rng(0), supplies))
    monkeypatch.setattr(networks, "WEIGHTS", tmp_path)
    for name in JOBS:
        inputs = export.typical_inputs(name, rendered)
        export.export(name, tmp_path / f"{name}.pt", inputs, tmp_path / f"{name}.onnx")
        outputs = networks.Network(name)(inputs[:3])
        assert all(len(output) == 3 and np.isfinite(output).all() for output in outputs)


@pytest.mark.parametrize("size", [40, 90])
def test_training_cuts_views_as_reading_does(torch, size):
    from vision.training import examples

    image = np.random.default_rng(0).integers(0, (90, 160, 256), (120, 120, 3), np.uint8)
    centre, axes = np.array([58.3, 61.6]), geometry.locator_axes(size, 0.7, mirrored=True)
    triangle = centre + geometry.compass(3) * size / 2

    def batch(array):
        return torch.from_numpy(np.float32(array[None]))

    pictures = batch(image.transpose(2, 0, 1))
    for trained, read in (
        (
            examples.square_views(pictures, batch(centre), batch(axes), 64),
            geometry.square_view(image, centre, axes, 64),
        ),
        (examples.polar_views(pictures, batch(centre), batch(axes)), geometry.polar_view(image, centre, axes)),
        (examples.triangle_views(pictures, batch(triangle)), geometry.triangle_view(image, triangle)),
    ):
        difference = examples.normalised(trained).numpy() - geometry.normalised([read])
        assert np.abs(difference).mean() < 0.03
    levels = examples.finder_levels(pictures).numpy()
    assert levels == pytest.approx(geometry.for_finder(image), abs=1e-4)
