"""A running virtual machine. It has no network card: the test reaches it through QEMU's guest agent alone."""

import base64
import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import cv2

from tests.vm import image

PATIENCE_S = 1800
"""Emulation is some twenty times slower than the computer that it runs on."""
KERNEL_OPTIONS = (
    "root=/dev/vda rw console=ttyS0 console=tty0 quiet mitigations=off systemd.default_timeout_start_sec=900 "
    "no_timer_check video=Virtual-1:d mac80211_hwsim.radios=3"
)
"""The display starts unplugged. The radios are simulated by the guest's own kernel, and hear only each other."""
PROJECTOR = "VGA,edid=on,xres=2560,yres=1440,refresh_rate=30000,vgamem_mb=64"


def until(holds, what, seconds=PATIENCE_S):
    give_up = time.monotonic() + seconds
    while not (found := holds()):
        assert time.monotonic() < give_up, f"waited in vain for {what}"
        time.sleep(5)  # asking takes the guest's time too
    return found


def ask(socket_path, command, greets=False, **arguments):
    """One exchange with the guest agent, or with QEMU's monitor, which greets first."""
    with socket.socket(socket.AF_UNIX) as link, link.makefile("rb") as answers:
        link.settimeout(60)
        link.connect(str(socket_path))
        for name, given in [("qmp_capabilities", {})] * greets + [(command, arguments)]:
            number = time.monotonic_ns() % 10**12
            link.sendall(json.dumps({"execute": name, "arguments": given, "id": number}).encode() + b"\n")
            answer = next((each for each in map(json.loads, answers) if each.get("id") == number), None)
            if answer is None:
                raise ConnectionError
    assert "error" not in answer, answer
    return answer["return"]


class Machine:
    def __init__(self, folder, process=None):
        self.folder, self.process = folder, process

    def try_to(self, script, user="root"):
        """Runs a shell script in the guest, and gives its exit status and its output."""
        as_user = [] if user == "root" else ["/usr/sbin/runuser", "-u", user, "--"]
        path, *words = *as_user, "/bin/sh", "-c", f"exec 2>&1; {script}"
        pid = ask(self.folder / "agent", "guest-exec", path=path, arg=words, **{"capture-output": True})
        give_up = time.monotonic() + PATIENCE_S
        while not (status := ask(self.folder / "agent", "guest-exec-status", **pid))["exited"]:
            assert time.monotonic() < give_up, f"{script} never ended"
            time.sleep(0.4)
        return status.get("exitcode", 1), base64.b64decode(status.get("out-data", "")).decode(errors="replace").strip()

    def run(self, script, user="root"):
        status, output = self.try_to(f"set -e; {script}", user)
        assert status == 0, f"{script}\n{output}"
        return output

    def boot_id(self):
        """None while the guest does not answer."""
        with suppress(OSError, AssertionError):
            return self.run("cat /proc/sys/kernel/random/boot_id")
        return None

    def monitor(self, command, **arguments):
        return ask(self.folder / "monitor", command, greets=True, **arguments)

    def press(self, *keys):
        """Presses these together on the USB keyboard."""
        self.monitor("send-key", keys=[{"type": "qcode", "data": key} for key in keys], **{"hold-time": 200})
        time.sleep(0.5)

    def screen(self):
        self.monitor("screendump", filename=str(self.folder / "screen.ppm"))
        return cv2.imread(str(self.folder / "screen.ppm"))

    def copy_project(self):
        """The files as they are in the working tree, compiled here, where that is quick."""
        stage = self.folder / "project"
        shutil.rmtree(stage, ignore_errors=True)
        for name in ("kiosk", "vision", "calibration", "hardware"):
            shutil.copytree(image.PROJECT / name, stage / name, ignore=shutil.ignore_patterns("__pycache__"))
        subprocess.run([sys.executable, "-m", "compileall", "-q", stage], check=True)
        subprocess.run(["tar", "-cf", self.folder / "shared/project.tar", "-C", stage, "."], check=True)
        self.run("mountpoint -q /mnt || mount -t 9p -o trans=virtio,ro,msize=512000 shared /mnt")
        self.run(f"tar -xf /mnt/project.tar -C {image.FOLDER}", image.USER)


@contextmanager
def booted(folder):
    """Nothing that the guest writes outlives it."""
    disk, root = image.disk(), image.debian_root()
    (folder / "shared").mkdir(parents=True, exist_ok=True)
    options = {
        "-accel": "tcg",
        "-cpu": "Nehalem",  # NumPy needs SSE 4.2, and AVX is slow to emulate
        "-m": "2048",
        "-smp": "1",
        "-nic": "none",
        "-display": "none",
        "-kernel": next(root.glob("boot/vmlinuz-*")),
        "-initrd": next(root.glob("boot/initrd.img-*")),
        "-append": KERNEL_OPTIONS,
        "-drive": f"file={disk},format=raw,if=virtio,snapshot=on",
        "-virtfs": f"local,path={folder}/shared,mount_tag=shared,security_model=none,readonly=on",
        "-serial": f"file:{folder}/serial.log",
        "-qmp": f"unix:{folder}/monitor,server=on,wait=off",
        "-chardev": f"socket,id=agent,path={folder}/agent,server=on,wait=off",
    }
    devices = [PROJECTOR, "qemu-xhci", "usb-kbd", "usb-mouse", "virtio-rng-pci", "virtio-serial"]
    devices.append("virtserialport,chardev=agent,name=org.qemu.guest_agent.0")
    words = [str(word) for pair in (*options.items(), *(("-device", each) for each in devices)) for word in pair]
    with subprocess.Popen(["nice", "-n", "19", "qemu-system-x86_64", "-nodefaults", *words]) as process:
        try:
            machine = Machine(folder, process)
            until(lambda: process.poll() is not None or machine.boot_id(), "the boot")
            assert process.poll() is None, "QEMU ended"
            yield machine
        finally:
            process.terminate()
