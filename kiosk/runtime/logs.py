"""The kiosk's log: a few files of bounded size in the data folder, and warnings on stderr."""

import logging
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from kiosk.store.home import data_home

FILE_BYTES = 1024 * 1024
OLDER_FILES = 2


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return " ".join(["phasetrack:", *record.getMessage().splitlines()])


def log_folder() -> Path:
    return data_home() / "logs"


def start_logging() -> None:
    """Safe to call twice. A full or read-only disk only loses the log."""
    logging.raiseExceptions = False
    stderr = logging.StreamHandler(sys.stderr)
    stderr.setLevel(logging.WARNING)
    stderr.setFormatter(_OneLine())
    handlers: list[logging.Handler] = [stderr]
    with suppress(OSError):
        log_folder().mkdir(parents=True, exist_ok=True)
        handlers.append(RotatingFileHandler(log_folder() / "kiosk.log", "a", FILE_BYTES, OLDER_FILES, "utf-8"))
    line = "%(asctime)s %(levelname)s %(name)s: %(message).2000s"
    logging.basicConfig(level=logging.INFO, format=line, handlers=handlers, force=True)
