import time
from pathlib import Path
from unittest import mock

import cv2
import numpy as np
import pytest

from vision import geometry, networks
from vision.render.styles import random_style
from vision.training import shards
from vision.training.close_ups import close_up
from vision.training.labels import NO_DIE
from vision.training.rolls import any_roll, any_style
from vision.training.studio import Studio
from vision.training.supplies import Supplies


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="needs the `train` extra")


@pytest.fixture(scope="module")
def supplies():
    font = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None) or pytest.skip("needs the DejaVu fonts")
    with mock.patch.multiple(shards, _CLOSE_UPS=30, _DECOYS=30, _D4S=30, _TABLES=30):
        yield Supplies([str(font)])


@pytest.fixture(scope="module")
def rendered(supplies):
    return shards.render_shards(Studio(np.random.default_rng(0), supplies), shards.SHARDS)


@pytest.mark.slow
def test_renders_train_networks_that_the_reader_runs(torch, tmp_path, monkeypatch, supplies, rendered):
    from vision.training import export, train
    from vision.training.jobs import JOBS

    monkeypatch.setattr(train, "_STOCK_ON_A_CPU", 120)
    with shards.rendering(0, supplies, shards.SHARDS, 1) as renderers:
        train.train(list(JOBS), renderers, tmp_path, seed=0, seconds=1, pace=1)
    monkeypatch.setattr(networks, "WEIGHTS", tmp_path)
    for name in JOBS:
        inputs = export.typical_inputs(name, rendered)
        export.export(name, tmp_path / f"{name}.pt", inputs, tmp_path / f"{name}.onnx")
        outputs = networks.Network(name)(inputs[:3])
        assert all(len(output) == 3 and np.isfinite(output).all() for output in outputs)


def test_rendering_starts_after_opencv_has_used_its_threads(supplies):
    cv2.resize(np.zeros((2000, 2000, 3), np.uint8), (3000, 3000))
    threads, give_up = cv2.getNumThreads(), time.monotonic() + 90
    with shards.rendering(0, supplies, ["d4s"], 1) as renderers:
        while not (shard := next(renderers.finished("d4s"), None)):
            assert time.monotonic() < give_up, "the rendering process hangs"
            time.sleep(0.1)
    assert [len(part) for part in shard] == [30, 30]
    assert cv2.getNumThreads() == threads


def test_training_can_go_on_from_each_shipped_network(torch, tmp_path, rendered):
    from vision.training.export import typical_inputs
    from vision.training.jobs import JOBS
    from vision.training.restoring import restore

    torch.manual_seed(0)
    for name, job in JOBS.items():
        inputs, net = typical_inputs(name, rendered)[:16], job.net()
        restore(job.net(), networks.WEIGHTS / f"{name}.onnx", inputs, tmp_path / "start.pt")
        net.load_state_dict(torch.load(tmp_path / "start.pt"))
        with torch.no_grad():
            restored = net.eval()(torch.from_numpy(inputs))
        for ours, shipped in zip(restored, networks.Network(name)(inputs), strict=True):
            assert np.abs(ours.numpy() - shipped).mean() < 0.1 * shipped.std(), name


def test_training_tells_the_lean_as_reading_does(torch, monkeypatch, rendered):
    from vision.training import examples
    from vision.training.stock import Stock

    pictures, labels = rendered["close-ups"]
    stock = Stock(*shards.SHARDS["close-ups"], len(pictures), "cpu")
    stock.add(pictures, labels)
    _, pictures, label = stock.draw(stock.no_odds() + 1, 8)
    turns, known = torch.arange(8.0), torch.arange(8) % 2 == 0
    monkeypatch.setattr(examples, "_told_lean", lambda _: (turns, known, label["lean"], ~known))
    axes = np.float32([geometry.locator_axes(50, turn, mirrored=turn > 3) for turn in range(8)])
    monkeypatch.setattr(examples, "_aimed", lambda *_: (pictures, label["top"], torch.from_numpy(axes)))
    views, _ = examples.locator_examples(pictures, label)
    read = list(map(geometry.lean_code, label["lean"].numpy(), known.tolist(), axes))
    assert views[:, 3:, 0, 0].numpy() == pytest.approx(np.array(read), abs=1e-4)


def test_decoys_lean_as_dice_do(rendered):
    _, labels = rendered["close-ups"]
    slopes, decoys = np.hypot(*labels["lean"].T), labels["kind"] == NO_DIE
    assert slopes[decoys].mean() == pytest.approx(slopes[~decoys].mean(), abs=0.2)


@pytest.mark.parametrize("name", ["locator", "face"])
def test_a_wide_network_learns_most_from_what_the_quick_one_leaves_unclear(torch, rendered, name):
    from vision.training.jobs import JOBS

    _, labels = rendered["close-ups"]
    quick, wide, settled = JOBS[name].odds(labels), JOBS[f"wide-{name}"].odds(labels), labels["settled"]
    assert 0.2 < settled.mean() < 0.8
    assert wide[~settled] == pytest.approx(quick[~settled])
    assert 0 < wide[settled].sum() < quick[settled].sum() / 2


@pytest.mark.parametrize(("field", "value"), [("kind", NO_DIE), ("real", True)])
def test_a_decoy_or_a_photo_gets_the_top_face_that_the_locator_sees(supplies, field, value):
    studio = Studio(np.random.default_rng(0), supplies)
    dice = [close_up(studio, random_style(studio.rng, "d8", plain=True), width=70) for _ in range(9)]
    unknown = [(image, label.copy()) for image, label in dice]
    for _, label in unknown:
        label[field], label["top"] = value, 0
    shards._label_by_first_glance(unknown)
    errors = [np.hypot(*seen["top"] - true["top"]) for (_, seen), (_, true) in zip(unknown, dice, strict=True)]
    assert np.median(errors) < 4


def test_a_photo_teaches_that_a_face_is_a_dies_but_not_its_value(torch, rendered):
    from vision.training import examples, losses
    from vision.training.nets import FaceReader
    from vision.training.stock import Stock

    torch.manual_seed(0)
    pictures, labels = rendered["close-ups"]
    stock, net = Stock(*shards.SHARDS["close-ups"], len(pictures), "cpu"), FaceReader()
    stock.add(pictures, labels)
    _, pictures, label = stock.draw(torch.from_numpy(labels["kind"] > 0).double(), 8)
    views, wanted = examples.face_examples(pictures, label | {"real": torch.ones(8), "upright": torch.zeros(8)})
    terms = losses.face_loss(net(views), wanted)
    assert wanted["die"].all()
    assert terms["die"] > 0
    assert terms["face"] == terms["turn"] == 0


def test_d6s_packed_together_lie_parallel_whatever_they_show(supplies):
    rng = np.random.default_rng(0)
    roll = any_roll(rng, any_style(rng, supplies, "d6"))
    first, *others = (roll._replace(value=value).drawn() for value in range(1, 7))
    for other in others:
        turn = np.linalg.inv(first.face) @ other.face
        assert turn == pytest.approx(np.rint(turn), abs=0.02)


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
