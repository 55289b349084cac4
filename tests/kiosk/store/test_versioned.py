import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from kiosk.store.versioned import DamagedFile, VersionedFile, reports
from kiosk.text import say


def names_file(folder, **options):
    return VersionedFile(
        folder / "names.json", lambda stored: stored["names"], lambda names: {"names": names}, **options
    )


def test_an_old_version_is_migrated_step_by_step_and_saved_as_the_newest(tmp_path):
    (tmp_path / "names.json").write_text('{"version": 1, "name": "Odo"}')
    steps = (lambda old: {"all": [old["name"]]}, lambda old: {"names": old["all"]})
    file = names_file(tmp_path, migrations=steps)
    file.update(lambda names: [*names, "Ильза"])
    assert json.loads(file.path.read_bytes()) == {"version": 3, "names": ["Odo", "Ильза"]}


def test_a_damaged_file_gives_way_to_the_last_sound_copy_and_says_so(tmp_path):
    file = names_file(tmp_path)
    file.save(["Odo"])
    file.save(["Odo", "Wolf"])
    file.path.write_bytes(file.path.read_bytes()[:20])
    with pytest.raises(DamagedFile):
        file.read()
    assert file.load() == file.read() == ["Odo"]
    assert "set aside as names.damaged-1.json. The last sound copy" in say(reports.pop(), "en")


def test_writers_on_several_threads_lose_nothing(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: names_file(tmp_path).update(lambda names: [*(names or []), n]), range(20)))
    assert sorted(names_file(tmp_path).read()) == list(range(20))
