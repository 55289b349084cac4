from dataclasses import replace

import cv2
import numpy as np
import pytest

from vision import geometry
from vision.reading import KINDS, values_of
from vision.render.glyphs import Typeface, inked, numeral
from vision.render.markings import marks
from vision.render.pieces import die_sprite
from vision.render.solids import solid
from vision.render.styles import random_style


@pytest.mark.parametrize("kind", KINDS)
def test_a_solid_has_one_flat_face_for_each_value(kind):
    shape = solid(kind)
    assert len(shape.faces) == len(values_of(kind))
    heights = np.einsum("fvx,fx->fv", shape.vertices[shape.faces], shape.normals)
    assert np.allclose(heights, shape.inradius)


def test_the_same_seeds_draw_the_same_die():
    first, again, rerolled = (die_sprite("d8", 3, 1, pose, 3.0).colour for pose in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, rerolled)


def test_a_bold_and_tight_11_keeps_its_two_strokes():
    ink = inked(numeral("11", Typeface(bare_one=True, gap=1)), bolder=1.5) > 127
    assert cv2.connectedComponents(ink.astype(np.uint8))[0] - 1 == 2


@pytest.mark.parametrize("seed", range(10))
def test_the_pips_of_a_square_two_lie_along_an_edge_and_apart(seed):
    rng, cube = np.random.default_rng(seed), solid("d6")
    style = replace(random_style(rng, "d6"), pips=True, square_two=True)
    one, other = (mark for mark in marks(rng, style, cube, 2) if mark.face == 0)
    assert (one.centre - other.centre) @ cube.rights[0] == pytest.approx(0)
    assert np.linalg.norm(one.centre - other.centre) > np.linalg.norm(one.up)


@pytest.mark.parametrize("at", [(-500, 20), (0, 0), (49, 49), (20, 900)])
def test_a_sprite_may_hang_over_the_edge(at):
    image = np.full((50, 50, 3), 200, np.uint8)
    die_sprite("d6", 1, 1, 1, 2.0).paste(image, *at)
    assert (image != 200).any() == (0 <= min(at) <= max(at) < 50)


def test_turning_a_face_only_shifts_its_polar_view():
    image = np.random.default_rng(0).integers(0, 256, (41, 41, 3), np.uint8)
    views = [geometry.polar_view(np.rot90(image, n).copy(), np.full(2, 20.0), np.eye(2) * 15) for n in (0, 1)]
    assert np.abs(np.roll(views[0], -geometry.ANGLES // 4, 0).astype(int) - views[1]).mean() < 2
