import json

import pytest

from kiosk.errors import KioskError
from kiosk.store.zones import Zones
from vision.reading import Box

VERSION_1 = '{"version": 1, "zones": [[0.5, 0.25, 0.25, 0.5]]}\n'


def test_version_1_opens_at_any_resolution(tmp_path):
    (tmp_path / "zones.json").write_text(VERSION_1)
    assert Zones(tmp_path).boxes((400, 200)) == (Box(200, 50, 100, 100),)


def test_zones_are_written_as_version_1(tmp_path):
    Zones(tmp_path).replace((Box(400, 100, 200, 200),), (800, 400))
    assert json.loads((tmp_path / "zones.json").read_text()) == json.loads(VERSION_1)


def test_a_newer_file_is_left_alone(tmp_path):
    (tmp_path / "zones.json").write_text('{"version": 2}')
    with pytest.raises(KioskError, match="newer"):
        Zones(tmp_path).replace((), (800, 400))
    assert (tmp_path / "zones.json").read_text() == '{"version": 2}'


@pytest.mark.parametrize("content", ["", "[]", '{"version": 1, "zones": [[1]]}', '{"version": "x"}'])
def test_a_damaged_file_is_set_aside(tmp_path, content):
    (tmp_path / "zones.json").write_text(content)
    zones = Zones(tmp_path)
    assert zones.boxes((800, 400)) == ()
    zones.replace((), (800, 400))
    assert (tmp_path / "zones.damaged-1.json").read_text() == content
