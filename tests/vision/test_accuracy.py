"""The reader on photos that it was never trained on. The floors sit just under the figures in docs/reader.md."""

import pytest


def test_real_photos(check, shared):
    floors = "--found 0.997 --right 0.99 --sure 0.965 --sure-wrong 0.0035 --phantoms 0.02"
    assert "counters: found" in check("reading.py", shared / "photos/dev", *floors.split())


def test_real_photos_of_tokens_and_boards(check, shared):
    assert "no counter" in check("reading.py", shared / "photos/clutter", "--phantoms", "0.025")


def test_path_traced_tables(check, shared):
    floors = "--found 1 --right 1 --sure 0.98 --sure-wrong 0 --phantoms 0"
    assert "counters: found" in check("reading.py", shared / "tables", *floors.split())


@pytest.mark.slow
def test_ornate_dice_after_teaching(check, shared):
    assert "lessons: right" in check("teaching.py", shared / "photos/dev")
