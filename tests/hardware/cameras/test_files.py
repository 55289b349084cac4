import cv2
import numpy as np
import pytest

from hardware.cameras.files import FolderDriver, VideoDriver
from hardware.errors import HardwareError
from hardware.health import Status
from kiosk.runtime.devices import _load_photo, camera_for
from kiosk.store.settings import Settings


def save(path, level):
    cv2.imencode(".png", np.full((32, 48, 3), level, np.uint8))[1].tofile(path)


def level(driver):
    return round(driver.read(full=True).full().mean())


def test_a_folder_plays_in_natural_order_skips_bad_files_and_picks_up_new_ones(tmp_path):
    save(tmp_path / "10.png", 100)
    save(tmp_path / "2.PNG", 20)
    (tmp_path / "3.jpg").write_text("not a photo")
    assert level(FolderDriver(tmp_path, _load_photo)) == 20
    driver = FolderDriver(tmp_path, _load_photo, seconds=0)
    assert [level(driver), level(driver)] == [100, 100]
    save(tmp_path / "1.png", 10)
    assert level(driver) == 10


def test_a_photo_follows_its_file(tmp_path, until):
    save(photo := tmp_path / "table.png", 50)
    with camera_for(str(photo), Settings()) as camera:
        assert camera.capture(timeout=30).image.mean() == 50
        save(tmp_path / "next.png", 90)
        (tmp_path / "next.png").replace(photo)
        until(lambda: camera.capture(timeout=30).image.mean() == 90)


def test_a_video_plays_and_stays_on_its_last_frame(tmp_path, until):
    video = cv2.VideoWriter(str(tmp_path / "бой.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 20, (48, 32))
    for shade in (40, 80, 120, 160):
        video.write(np.full((32, 48, 3), shade, np.uint8))
    video.release()
    driver = VideoDriver(tmp_path / "бой.avi")
    until(lambda: level(driver) > 150)
    assert [level(driver) > 150 for _ in range(3)] == [True] * 3


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.jpg", "no such file"),
        ("text.jpg", "text.jpg"),
        ("text.mp4", "not a video"),
        ("empty", "no photo"),
        ("ftp://phone/video", "starts with http"),
    ],
)
def test_a_source_that_can_never_work_is_refused(tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    for file in ("text.jpg", "text.mp4"):
        (tmp_path / file).write_text("hello")
    with pytest.raises(HardwareError, match=cause):
        camera_for(name, Settings())


def test_none_is_off_and_not_failing():
    camera = camera_for("None", Settings())
    assert camera.health().status is Status.OFF and not camera.health().failing
    assert camera.preview() is None
