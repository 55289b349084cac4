"""Builds the virtual machine's disk: Debian, with the project's dependencies. Each stage is kept for the next run."""

import hashlib
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from platformdirs import user_cache_path

from kiosk.setup.service import PACKAGES

PROJECT = Path(__file__).resolve().parents[2]
CACHE = user_cache_path("phasetrack-vm")
SUITE = "bookworm"
USER = "gm"
FOLDER = f"/home/{USER}/phasetrack"
WHEELS = "/opt/wheels"

LIKE_A_PI = "linux-image-amd64 systemd-sysv udev dbus libpam-systemd sudo kbd python3-venv"
NETWORK = "network-manager wpasupplicant wireless-regdb iproute2"
FOR_THE_TEST = "qemu-guest-agent busybox curl procps"


def debian_root():
    packages = f"{LIKE_A_PI} {NETWORK} {' '.join(PACKAGES)} {FOR_THE_TEST}"
    root = CACHE / f"root-{_digest(SUITE + packages)}"
    if not root.exists():
        draft = _fresh(CACHE) / "root-draft"
        settings = "$1/etc/initramfs-tools"
        _run(
            "mmdebstrap",
            "--variant=apt",
            f"--include={packages}",
            "--dpkgopt=force-unsafe-io",
            f'--setup-hook=mkdir -p "{settings}/conf.d" && echo MODULES=list > "{settings}/conf.d/small"',
            f"--customize-hook=printf '%s\\n' virtio_pci virtio_blk ext4 crc32c >> \"{settings}/modules\"",
            '--customize-hook=chroot "$1" update-initramfs -u',
            f'--customize-hook=chroot "$1" useradd --create-home --shell /bin/bash {USER}',
            SUITE,
            draft,
            _mirror(),
        )
        draft.rename(root)
    return root


def disk():
    """The root as an ext4 image, with a Python environment that lacks only the project's own files."""
    root = debian_root()
    needed = sorted(tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"])
    image = CACHE / f"disk-{_digest(root.name + str(needed))}.img"
    if not image.exists():
        for old in CACHE.glob("disk-*"):
            old.unlink()
        wheels = root / WHEELS[1:]
        _run(sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", wheels, *needed)
        as_user = ["chroot", f"--userspec={USER}:{USER}", root, "env", "-i", f"HOME=/home/{USER}", "PATH=/usr/bin"]
        _run(*as_user, "python3", "-m", "venv", f"{FOLDER}/.venv")
        _run(*as_user, f"{FOLDER}/.venv/bin/pip", "install", "--quiet", "--no-index", "--find-links", WHEELS, *needed)
        (root / FOLDER[1:] / ".venv/lib/python3.11/site-packages/project.pth").write_text("../../../..\n")
        _run("mkfs.ext4", "-q", "-F", "-d", root, draft := CACHE / "disk-draft", "5G")
        draft.rename(image)
    return image


def _mirror():
    """The Debian mirror that this system's own apt uses."""
    wanted = ["Created-By: Packages", "Origin: Debian", "Label: Debian"]
    listed = subprocess.check_output(["apt-get", "indextargets", "--format", "$(REPO_URI)", *wanted], text=True)
    assert listed.split(), "apt knows no Debian mirror: run `apt-get update` on a Debian system"
    return listed.split()[0]


def _fresh(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _run(*command):
    subprocess.run(["nice", "-n", "19", *map(str, command)], check=True)
