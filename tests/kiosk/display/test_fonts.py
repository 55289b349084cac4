import shutil
import unicodedata

import cv2
import numpy as np
import pygame
import pytest
from PIL import features

from kiosk.display import fonts
from kiosk.display.sprites import condensed, text

WHITE = (255, 255, 255)


def shape(words, **more):
    return pygame.surfarray.array_alpha(text(words, 60, WHITE, **more)).T


def needs_font_for(words):
    if not shutil.which("fc-match") or not all(fonts._system_font(frozenset(letter)) for letter in words):
        pytest.skip("no system font has these letters: install fonts-noto-core and fonts-noto-cjk")
    if not features.check("raqm"):
        pytest.skip("Pillow cannot lay out right-to-left text: install libfribidi0")


def place_of(letter, line):
    """How far along the line the letter is, from 0 to 1."""
    alone = shape(letter)
    x, y, w, h = cv2.boundingRect(alone)
    likeness = cv2.matchTemplate(line, alone[y : y + h, x : x + w], cv2.TM_CCOEFF_NORMED)
    assert likeness.max() > 0.9
    return likeness.max(0).argmax() / line.shape[1]


@pytest.mark.parametrize("pair", ["李王", "さく", "김민", "דש", "مع", "ễị"])
def test_letters_of_other_scripts_are_not_boxes(pair):
    needs_font_for(pair)
    one, other = (shape(letter) for letter in pair)
    assert one.any() and not np.array_equal(one, other)


def test_hebrew_runs_from_the_right_and_a_sentence_round_it_from_the_left():
    needs_font_for("שלום")
    assert place_of("ש", shape("שלום")) > 0.6 and place_of("ם", shape("שלום")) < 0.2
    assert place_of("ש", shape("שלום acts. Enter ends the turn")) < 0.2
    assert place_of("ש", shape("שלום שם" * 9, widest=300)) > 0.1


def test_arabic_letters_join():
    needs_font_for("محمد")
    assert cv2.connectedComponents((shape("محمد") > 100).astype(np.uint8))[0] == 2


def test_scripts_that_share_no_font_stand_in_one_line():
    needs_font_for("李ש")
    line = shape("李 ש")
    assert place_of("李", line) < place_of("ש", line)


def test_separate_accents_draw_as_composed_ones():
    assert np.array_equal(shape(unicodedata.normalize("NFD", "Nguyễn Zoë")), shape("Nguyễn Zoë"))


def test_with_no_fontconfig_a_name_still_draws(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(fonts, "_found", [])
    assert shape("Orc ᚠᚢ").shape[1] > shape("Orc").shape[1]


@pytest.mark.parametrize("words", ["", " ", "\0\n\u202e", "\u200d", "🐉" * 400, "\ud800", "e" + "\u0301" * 200])
def test_any_name_fits_its_room(words):
    assert condensed(words, 40, WHITE, 120).width <= 120


def test_a_name_that_is_cut_short_keeps_its_number():
    third, fourth = (text(f"Hobgoblin skirmisher {number}", 40, (255, 255, 255), 200) for number in (3, 4))
    assert third.width <= 200 and pygame.image.tobytes(third, "RGBA") != pygame.image.tobytes(fourth, "RGBA")
