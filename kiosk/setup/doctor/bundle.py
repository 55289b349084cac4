"""The support bundle: a zip of what helps to find a fault. Only what is listed here goes in."""

import io
import json
import platform
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.runtime.logs import FILE_BYTES, log_folder
from kiosk.setup.doctor.finding import Finding
from kiosk.store.calibration import calibration_file
from kiosk.store.files import write_atomically
from kiosk.store.home import data_home
from kiosk.store.settings import load_settings

PACKAGES = ("phasetrack", "numpy", "opencv-python-headless", "pygame-ce", "pyserial", "aiohttp", "pydantic")
SYSTEM_FILES = ("/proc/device-tree/model", "/etc/os-release", "/proc/meminfo", "/sys/class/thermal/thermal_zone0/temp")

_ADDRESS = re.compile(r"""\b([a-z]+://)(?:\S*@)?([\w.\[\]:-]*)(?:[/?#][^\s"]*)?""", re.IGNORECASE)
_TOKEN = re.compile(r"[\w-]{16,}")


def write_bundle(path: Path, findings: Sequence[Finding]) -> None:
    texts = {"doctor.json": _as_json([asdict(each) for each in findings]), "system.json": _as_json(_system())}
    with suppress(KioskError):  # the values only: comments are where people note passwords
        texts["settings.json"] = _as_json(load_settings().model_dump())
    for file in (calibration_file(data_home()).path, *sorted(log_folder().glob("kiosk.log*"))):
        if text := _read(file):
            texts[file.name] = text
    secrets = _TOKEN.findall(_read(data_home() / "pairing.json"))
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, text in texts.items():
            bundle.writestr(name, _without_secrets(text, secrets))
    write_atomically(path, data.getvalue())


def _without_secrets(text: str, secrets: Sequence[str]) -> str:
    """Removes the pairing secrets, and all of a URL but its scheme, host and port."""
    for secret in secrets:
        text = text.replace(secret, "(removed)")
    return _ADDRESS.sub(r"\1\2", text)


def _system() -> dict[str, object]:
    versions = {}
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    files = {name: text.strip("\0\n").splitlines() for name in SYSTEM_FILES if (text := _read(Path(name)))}
    return {"platform": platform.platform(), "python": platform.python_version(), "packages": versions, **files}


def _read(path: Path) -> str:
    with suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
        return file.read(2 * FILE_BYTES)
    return ""


def _as_json(value: object) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False)
