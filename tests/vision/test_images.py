import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from vision.errors import VisionError
from vision.images import MOST_BYTES, load_image


@pytest.fixture
def picture():
    """Red on the left, blue on the right."""
    picture = Image.new("RGB", (64, 32), "blue")
    picture.paste("red", (0, 0, 32, 32))
    return picture


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_exif_rotation_is_applied_under_a_cyrillic_path(tmp_path, picture, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture.save(path := tmp_path / f"кубики.{suffix}", exif=exif)
    image = load_image(path)
    assert image.shape == (64, 32, 3)
    assert image[5, 16].argmax() == 2 and image[-5, 16].argmax() == 0


@pytest.mark.parametrize("mode", ["L", "LA", "RGBA", "P", "1", "CMYK"])
def test_every_colour_mode_gives_three_channels(tmp_path, picture, mode):
    picture.convert(mode).save(path := tmp_path / ("a.jpg" if mode == "CMYK" else "a.png"))
    image = load_image(path)
    assert (image.shape, image.dtype) == ((32, 64, 3), np.uint8)
    assert image[:, :30].mean() != image[:, 34:].mean() or image[16, 5].argmax() == 2


def test_sixteen_bit_grey_keeps_its_levels(tmp_path):
    Image.fromarray(np.full((8, 8), 100 * 256, np.uint16)).save(path := tmp_path / "deep.png")
    assert (load_image(path) == 100).all()


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_a_cut_off_file_is_refused(tmp_path, suffix):
    Image.effect_noise((300, 300), 60).save(path := tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(VisionError, match="cut short"):
        load_image(path)


@pytest.mark.parametrize("side", [11_000, 100_000])
def test_an_absurd_size_is_refused_from_the_header(tmp_path, picture, side):
    picture.save(path := tmp_path / "bomb.png")
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(VisionError, match="megapixels"):
        load_image(path)


def test_other_files_are_refused_by_name(tmp_path):
    (tmp_path / "notes.jpg").write_text("roll for initiative")
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    for name, cause in {
        "notes.jpg": "not a picture",
        "huge.jpg": "200 MB",
        "gone.jpg": "no such",
        "": "folder",
    }.items():
        with pytest.raises(VisionError, match=cause):
            load_image(tmp_path / name)


def test_a_heic_is_read_upright_and_refused_when_cut_off(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("samples") / "turned.heic", tmp_path / "IMG_0001.HEIC"))
    image = load_image(path)
    assert image.shape == (256, 128, 3)
    assert image[5, 64].argmax() == 2 and image[-5, 64].argmax() == 0
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(VisionError, match="cut short"):
        load_image(path)
