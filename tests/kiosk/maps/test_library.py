import errno

import pytest

from kiosk.errors import Refusal
from kiosk.maps import library as module
from kiosk.maps.library import Library
from kiosk.maps.reading import MOST_BYTES
from kiosk.store.versioned import reports
from tests.kiosk.maps.samples import crypt, encoded, vtt, write


@pytest.fixture
def library(home):
    return Library(home)


@pytest.fixture
def file(tmp_path):
    return write(tmp_path, content=vtt(4))


def test_the_same_file_is_kept_once_and_another_of_its_name_gets_a_number(library, file, tmp_path):
    first = library.add(file)
    assert library.add(file) == first == library.find("CRYPT")
    library.add(write(tmp_path, "Crypt.png", encoded(crypt(4))))
    assert [each.title for each in library.entries()] == ["crypt", "Crypt (2)"]
    library.delete(first)
    with pytest.raises(Refusal, match="no map “crypt”"):
        library.find("crypt")


@pytest.mark.parametrize(
    "name, title",
    [("../../up.png", "up"), ("a\n<b>.uvtt", "a <b>"), ("  .png", "map"), ("x" * 300, "x" * 80), ("v1.5", "v1.5")],
)
def test_any_name_makes_a_title(library, file, home, name, title):
    entry = library.add(file, name)
    assert entry.command().map == title
    assert [each.name for each in (home / "maps").iterdir()] == [entry.id]


def test_the_limits(library, file, monkeypatch, tmp_path):
    with (tmp_path / "vast.png").open("wb") as vast:
        vast.truncate(MOST_BYTES + 1)
    with pytest.raises(Refusal, match="120 MB"):
        library.add(tmp_path / "vast.png")
    monkeypatch.setattr(module, "MOST_MAPS", 1)
    library.add(file)
    with pytest.raises(Refusal, match="delete one first"):
        library.add(file, "other")


def test_a_damaged_entry_spares_the_rest_and_is_mended_by_adding_it_again(library, file, home):
    damaged, sound = library.add(file), library.add(file, "other")
    (home / "maps" / damaged.id / "map.json").write_text("{")
    assert library.entries() == [sound] and reports
    whole = library.path(sound.id, "picture").read_bytes()
    library.path(sound.id, "picture").write_bytes(whole[:300])
    assert [library.add(file), library.add(file, "other")] == [damaged, sound]
    assert library.path(sound.id, "picture").read_bytes() == whole


def test_a_full_disk_leaves_no_half_of_a_map(library, file, home, monkeypatch):
    def full(path, data):
        path.parent.mkdir(parents=True)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(module, "write_atomically", full)
    with pytest.raises(OSError, match="No space"):
        library.add(file)
    assert list((home / "maps").iterdir()) == []
