import logging

import pytest

from kiosk.runtime import logs


@pytest.fixture(autouse=True)
def own_handlers(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging, "raiseExceptions", True)
    level = logging.root.level
    yield
    for handler in logging.root.handlers:
        handler.close()
    logging.root.setLevel(level)


def test_the_log_is_bounded(monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 10_000)
    logs.start_logging()
    for number in range(100):
        logging.info("%d %s", number, "x" * 50_000)
    files = list(logs.log_folder().iterdir())
    assert len(files) == 3 and all(file.stat().st_size <= 10_000 for file in files)
    assert "99 x" in (logs.log_folder() / "kiosk.log").read_text()


def test_warnings_reach_stderr_as_one_line_even_with_no_disk(home, capsys):
    home.write_text("a file where the folder should be")
    logs.start_logging()
    logging.info("quiet")
    logging.warning("two\nlines", exc_info=ValueError())
    assert capsys.readouterr().err == "phasetrack: two lines\n"
