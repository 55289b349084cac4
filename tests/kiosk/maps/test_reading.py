"""Files, as map makers' tools and GMs leave them."""

import base64
import io
import json
import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from kiosk.errors import Refusal
from kiosk.maps import images
from kiosk.maps.grid import from_grid
from kiosk.maps.reading import read_map
from kiosk.maps.scale import from_name
from tests.kiosk.maps.samples import CRYPT, crypt, encoded, gridded, ground, treasure_pixels, vtt, write

PICTURE = crypt(12)


def read(folder, content, name="crypt 32x18"):
    return read_map(write(folder, "file", content), name)


def saved(kind, mode="RGB", picture=PICTURE, **options):
    file = io.BytesIO()
    Image.fromarray(picture[..., ::-1]).convert(mode).save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "kind, mode, options",
    [
        ("JPEG", "RGB", {}),
        ("JPEG", "RGB", {"progressive": True}),
        ("JPEG", "CMYK", {}),
        ("PNG", "RGBA", {}),
        ("PNG", "P", {}),
        ("WEBP", "RGB", {}),
        ("WEBP", "RGBA", {"lossless": True}),
    ],
)
def test_each_kind_of_picture_gives_the_same_map(tmp_path, kind, mode, options):
    found = read(tmp_path, saved(kind, mode, **options))
    assert found.image.shape == PICTURE.shape and found.scale.squares == CRYPT
    assert treasure_pixels(found.image) == pytest.approx(treasure_pixels(PICTURE), rel=0.25)


def test_grey_deep_and_transparent_pictures(tmp_path):
    assert np.abs(read(tmp_path, encoded(PICTURE.astype(np.uint16) * 257)).image - PICTURE.astype(int)).mean() < 3
    assert read(tmp_path, saved("PNG", "LA")).image.shape == PICTURE.shape
    assert read(tmp_path, encoded(np.zeros((40, 40, 4), np.uint8))).image.min() == 255


def test_a_photo_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    found = read(tmp_path, saved("JPEG", picture=np.rot90(PICTURE), exif=exif))
    assert found.image.shape == PICTURE.shape and treasure_pixels(found.image[:, 300:]) > 300


def test_a_large_picture_is_shrunk_but_keeps_its_scale(tmp_path, monkeypatch):
    monkeypatch.setattr(images, "KEPT_MEGAPIXELS", PICTURE[..., 0].size / 4e6)
    found = read(tmp_path, encoded(PICTURE), "crypt 12ppi")
    assert found.image.shape[:2] == (108, 192) and found.scale.squares == CRYPT


@pytest.mark.parametrize(
    "name, squares",
    [
        *((name, (22, 30)) for name in ("crypt 22x30", "Crypt_[22X30]_night", "crypt 30x22", "склеп 22х30")),
        *((name, (22, 30)) for name in ("crypt 22 × 30", "G_Crypt-22x30x70", "01 crypt 1540x2100 (22 by 30)")),
        *((name, (22, 30)) for name in ("crypt 70ppi", "crypt_70 DPI", "crypt 22Wx30H", "crypt.v2.22x30")),
        *((name, None) for name in ("crypt", "crypt 1540x2100", "crypt 20x20", "crypt 0x0", "crypt 220x300")),
    ],
)
def test_the_scale_in_a_name(name, squares):
    scale = from_name(name, (1540, 2100))
    assert (scale and scale.squares) == squares


@pytest.mark.parametrize("period, first, level", [(50, (0, 0), 0), (37.4, (11, 25), 0), (70, (35, 10), 255)])
def test_the_scale_of_a_drawn_grid(period, first, level):
    scale = from_grid(gridded(ground((900, 700)), period, first, level))
    assert scale.squares == pytest.approx((900 / period, 700 / period), abs=0.05)
    assert scale.offset == pytest.approx(np.array(first) / period, abs=0.04)


def test_faint_floor_tiles_and_heavy_fifth_lines_are_not_the_grid():
    tiled = gridded(ground((1000, 800)), 20, strength=0.01)
    assert from_grid(gridded(gridded(tiled, 40), 200, strength=0.8)).squares == (25, 20)


def test_the_file_outranks_the_name_and_the_name_the_grid(tmp_path):
    picture = encoded(crypt())
    assert read(tmp_path, vtt(), "crypt 16x9").scale.squares == CRYPT
    assert read(tmp_path, picture, "crypt 16x9").scale.squares == (16, 9)
    found = read(tmp_path, picture, "crypt 10x10").scale
    assert (found.source, found.squares) == ("grid", CRYPT)


@pytest.mark.parametrize("picture", [ground((600, 400)), np.zeros((40, 40, 3), np.uint8), ground((3000, 40))])
def test_a_picture_with_no_grid_is_only_guessed_at(tmp_path, picture):
    assert read(tmp_path, encoded(picture), "field").scale.source == "guess"


def test_universal_vtt_as_other_tools_write_it(tmp_path):
    usual = vtt(12)
    wanted = read(tmp_path, usual, "")
    others = [
        vtt(12, origin=(7, -3)),
        vtt(12, ending=".webp"),
        usual | {"image": f"data:image/png;base64,{usual['image']}", "lights": None},
        usual | {"image": base64.encodebytes(encoded(PICTURE)).decode()},
        usual | {"resolution": {"pixels_per_grid": "12"}},
        *(json.dumps(usual, indent=2).encode(encoding) for encoding in ("utf-8-sig", "utf-16")),
    ]
    for other in others:
        found = read(tmp_path, other, "")
        assert (found.scale, found.walls) == (wanted.scale, wanted.walls)
    assert wanted.scale.source == "file" and wanted.walls[-1] == [(24 / 32, 8 / 18), (24 / 32, 10 / 18)]


def png_that_claims(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    whole = encoded(PICTURE)
    return whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]


def holed(data):
    return data[: len(data) // 2] + data[len(data) // 2 + 500 :]


BAD = {
    "empty": (b"", "The file is empty"),
    "pdf": (b"%PDF-1.7", "not a JPEG, PNG, WebP or Universal VTT"),
    "tiff": (encoded(PICTURE, ".tiff"), "not a JPEG"),
    **{f"cut {end}": (encoded(PICTURE, end)[:4000], "damaged or cut short") for end in (".jpg", ".png", ".webp")},
    **{f"holed {end}": (holed(encoded(PICTURE, end)), "damaged or cut short") for end in (".jpg", ".png", ".webp")},
    "huge": (png_that_claims(20_000, 20_000), "20000 × 20000 pixels: a map may have 120 megapixels"),
    "tiny": (encoded(PICTURE[:4]), "each side must be from 32"),
    "cut vtt": (json.dumps(vtt(4)).encode()[:-50], "Universal VTT file is damaged"),
    "nested": (b'{"a":' + b"[" * 200_000, "Universal VTT file is damaged"),
    "endless": (b'{"a":[' + b"0," * 500_000, "too many walls and lights"),
    "no picture": (vtt(4, image=""), "holds no JPEG"),
    "other json": ({"name": "goblin"}, "holds no JPEG"),
    "bad wall": (vtt(4, line_of_sight=[[{"x": float("nan"), "y": 1}]]), "`line_of_sight.0.0.x`"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, case):
    with pytest.raises(Refusal) as refusal:
        read(tmp_path, BAD[case][0])
    assert BAD[case][1] in str(refusal.value)


SMALL = [
    *(encoded(cv2.resize(PICTURE, (64, 36)), end) for end in (".jpg", ".png", ".webp")),
    json.dumps(vtt(2)).encode(),
]


@settings(max_examples=60)
@given(st.sampled_from(SMALL), st.integers(0, 1500), st.binary(min_size=1, max_size=4))
def test_any_damage_is_read_or_refused(tmp_path_factory, data, at, other):
    try:
        found = read(tmp_path_factory.getbasetemp(), data[:at] + other + data[at + len(other) :])
    except Refusal:
        return
    assert found.image.shape[2] == 3 and min(found.scale.squares) >= 1


@pytest.mark.slow
def test_real_universal_vtt_files(shared):
    found = {path.stem: read_map(path, "") for path in (shared / "maps").glob("*vtt")}
    assert {name: each.scale.squares for name, each in found.items()} == {
        "campsite_by_road": (10, 10),
        "safe-room": (10, 10),
        "simple-beach": (48, 27),
    }
    assert found["safe-room"].walls
