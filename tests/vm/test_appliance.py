"""An evening away from home, on Debian with real systemd, KMSDRM, NetworkManager and polkit. See docs/rig.md.

The tests share one machine and run in order, so run the whole file, in one process.
"""

import json
import os
import platform
import re
import shutil
import sys

import cv2
import pytest

from kiosk.setup.service import POLKIT_RULE
from tests.vm import radios
from tests.vm.image import FOLDER, USER
from tests.vm.machine import booted, until
from tests.vm.radios import Client

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (shutil.which("qemu-system-x86_64") and shutil.which("mmdebstrap") and os.geteuid() == 0)
        or (platform.machine(), sys.version_info[:2]) != ("x86_64", (3, 11)),
        reason="needs root, Python 3.11, qemu-system-x86 and mmdebstrap, on x86-64 Debian",
    ),
]
HOME = f"/home/{USER}/.local/share/phasetrack"
DROP_INS = "/etc/systemd/system/phasetrack.service.d"
CONNECTOR = "/sys/class/drm/card0-Virtual-1/status"
VENUE, PASSWORD = "-Кафе $(id) a:b\\", "-it's $(a) pass; word"


@pytest.fixture(scope="module")
def vm(tmp_path_factory):
    with booted(tmp_path_factory.mktemp("vm")) as machine:
        yield machine


def phasetrack(vm, words, folder=FOLDER):
    return vm.try_to(f"{folder}/.venv/bin/python -P -m kiosk {words}", USER)


def service(vm, fact):
    return vm.run(f"systemctl show --value --property={fact} phasetrack")


def local(vm):
    """A client on the guest itself, once the kiosk answers."""
    until(lambda: vm.try_to(f"test -f {HOME}/pairing.json")[0] == 0, "the server to start")
    key = json.loads(vm.run(f"cat {HOME}/pairing.json"))["gm"]
    client = Client(vm, f"http://127.0.0.1:8740/?key={key}", from_phone=False)
    until(lambda: client.get("/api/state"), "the page")
    return client


def projector(client):
    return next(each for each in client.get("/api/state")["page"]["health"] if each["device"] == "projector")


def names(client):
    return [each["name"] for each in client.get("/api/state").get("combatants", ())]


def codes_on_screen(vm):
    return sorted(filter(None, cv2.QRCodeDetectorAruco().detectAndDecodeMulti(vm.screen())[1]))


def shows_the_kiosk(vm):
    """The console is grey on black, and the kiosk's ground is dark blue."""
    picture = vm.screen().astype(int)
    return (picture.max(axis=2) - picture.min(axis=2) > 12).mean() > 0.1


def shows_a_login_prompt(vm, terminal):
    on_show = vm.run("cat /sys/class/tty/tty0/active") == f"tty{terminal}"
    return on_show and "login:" in vm.run(f"cat /dev/vcs{terminal}") and not shows_the_kiosk(vm)


def next_boot(vm, before):
    until(lambda: vm.boot_id() not in (None, before), "the next boot")
    radios.switch_on(vm)


def wifi(client):
    status = client.get("/page/appliance")
    return status.get("state"), status.get("news")


def test_the_service_installs_and_boots_with_no_projector_and_no_network(vm):
    vm.copy_project()
    vm.run(f"echo '{USER} ALL=NOPASSWD: ALL' > /etc/sudoers.d/{USER}")  # as on a Pi
    patient = "[Service]\nTimeoutStartSec=900\nTimeoutStopSec=120\nWatchdogSec=300"  # for emulation's sake
    vm.run(f"mkdir -p {DROP_INS}; echo '{patient}' > {DROP_INS}/slow.conf")
    status, output = phasetrack(vm, "service install")
    assert status == 0, output
    before = vm.boot_id()
    vm.run("systemd-run --on-active=2 systemctl reboot")
    next_boot(vm, before)
    gm = local(vm)
    assert projector(gm)["detail"].startswith("No projector") and service(vm, "NRestarts") == "0"
    gm.post("/page/intent/SetSetting", section="camera", key="source", value="none")  # so no guide comes later


def test_a_late_projector_gets_a_picture_at_60_hz(vm):
    gm = local(vm)
    vm.run(f"echo on > {CONNECTOR}")
    until(lambda: projector(gm)["state"] != "failing" and shows_the_kiosk(vm), "a picture")
    assert vm.screen().shape[:2] == (1080, 1920), "the display prefers 2560 x 1440 at 30 Hz"
    assert "shows 1920x1080 at 60 Hz" in vm.run(f"cat {HOME}/logs/kiosk.log")


def test_a_key_ends_a_turn_and_the_projector_can_be_replugged_in_mid_round(vm):
    gm, rolls = local(vm), {"Ardric": 2, "Bree": 4, "Ogre": 6}
    commands = [{"do": "add", "name": name} for name in rolls]
    commands += [{"do": "roll", "name": name, "value": value} for name, value in rolls.items()]
    gm.post("/api/do", commands=[*commands, {"do": "begin"}])
    vm.press("kp_enter")
    until(lambda: gm.get("/api/state")["active"] == ["Bree"], "the key")
    vm.run(f"echo off > {CONNECTOR}")
    until(lambda: projector(gm)["state"] == "failing", "the warning")
    before = vm.screen()
    vm.press("kp_enter")
    until(lambda: gm.get("/api/state")["active"] == ["Ogre"], "the key, with no projector")
    vm.run(f"echo on > {CONNECTOR}")
    until(lambda: projector(gm)["state"] != "failing" and shows_the_kiosk(vm), "the picture again")
    assert (vm.screen().tobytes() != before.tobytes()) and service(vm, "NRestarts") == "0"


def test_ctrl_alt_f2_gives_a_login_prompt_and_so_does_stopping(vm):
    gm = local(vm)
    vm.press("ctrl", "alt", "f2")
    until(lambda: shows_a_login_prompt(vm, 2), "a login prompt")
    for key in ("z", "q", "z"):
        vm.press(key)
    until(lambda: "login: zqz" in vm.run("cat /dev/vcs2"), "the typing")
    vm.press("ctrl", "alt", "f7")
    until(lambda: shows_the_kiosk(vm), "the kiosk again")
    assert gm.get("/api/state")["active"] == ["Ogre"], "Z at the prompt undid nothing"
    vm.run("systemctl stop phasetrack")
    until(lambda: shows_a_login_prompt(vm, 1), "a login prompt")
    vm.run("systemctl start phasetrack")
    until(lambda: shows_the_kiosk(vm), "the kiosk again")


def test_q_leads_to_allowing_the_hotspot(vm):
    gm = local(vm)
    for key in ("q", "ret", "ret"):
        vm.press(key)
    until(lambda: gm.get("/api/state")["page"]["phoneAccess"], "phone access")
    assert codes_on_screen(vm) == [] and wifi(gm)[0] == "idle"
    for key in ("ret", "ret"):
        vm.press(key)
    until(lambda: "hotspot = true" in vm.run(f"cat {HOME}/settings.toml"), "the setting")
    vm.press("esc")


def test_a_phone_joins_the_hotspot_by_the_codes_on_the_map(vm):
    vm.press("q")
    joining, link = until(lambda: len(codes := codes_on_screen(vm)) == 2 and codes, "two codes")
    vm.hotspot = re.fullmatch(r"WIFI:T:WPA;S:(.+);P:(.+);;", joining).groups()
    radios.join(vm, *vm.hotspot)
    vm.phone = Client(vm, link)
    assert link.startswith("http://10.42.0.1:8740/") and "gm.js" in vm.phone.fetch("/")
    until(lambda: not codes_on_screen(vm), "the codes to leave the map")


def test_the_hotspot_returns_after_a_wrong_password(vm):
    radios.open_venue(vm, VENUE, PASSWORD)
    vm.phone.post("/page/intent/JoinWifi", name=VENUE, password="not the password")
    gm = local(vm)
    until(lambda: (now := wifi(gm))[0] == "hotspot" and now[1], "the hotspot, with news")
    radios.join(vm, *vm.hotspot)
    assert wifi(vm.phone) == ("hotspot", f"{VENUE} refused the password")
    assert "(phasetrack)" not in vm.run("nmcli connection")


def test_the_phone_gives_it_the_venues_wifi(vm):
    vm.phone.post("/page/intent/JoinWifi", name=VENUE, password=PASSWORD)
    gm = local(vm)
    until(lambda: wifi(gm)[0] == "joined", "the venue's network")
    vm.press("q")
    (link,) = until(lambda: codes_on_screen(vm), "the pairing code")
    radios.join(vm, VENUE, PASSWORD)
    vm.phone = Client(vm, link)
    assert link.startswith(f"http://{radios.VENUE_ADDRESS}") and until(lambda: vm.phone.fetch("/"), "the page")
    assert vm.phone.get("/page/appliance")["name"] == VENUE
    vm.phone.post("/page/intent/JoinWifi", name="another", password="for another day")
    until(lambda: wifi(vm.phone) == ("joined", "another is saved for later"), "the other network to be saved")
    assert PASSWORD not in vm.run(f"journalctl --no-pager; cat {HOME}/logs/*")


def test_a_backup_is_restored_over_the_air(vm):
    assert vm.phone.fetch("/page/backup", "--output /root/backup.zip") is not None
    vm.phone.post("/api/do", commands=[{"do": "add", "name": "Mimic"}])
    assert vm.phone.fetch("/page/backup", "--upload-file /root/backup.zip")
    until(lambda: sorted(names(vm.phone)) == ["Ardric", "Bree", "Ogre"], "the restored fight")


def test_a_failed_update_goes_back_and_a_sound_one_stays(vm):
    new = f"{FOLDER}-new"
    vm.run(f"rm -rf {new}; cp -al {FOLDER} {new}; rm {new}/kiosk/cli/run.py")
    vm.run(f"echo \"open('{HOME}/fights.sqlite', 'w').write('spoilt'); 1 / 0\" > {new}/kiosk/cli/run.py", USER)
    status, output = phasetrack(vm, "update", new)
    assert status == 2 and "The old release runs again" in output, output
    assert new not in service(vm, "ExecStart") and sorted(names(local(vm))) == ["Ardric", "Bree", "Ogre"]
    vm.run(f"cp {FOLDER}/kiosk/cli/run.py {new}/kiosk/cli/run.py", USER)
    status, output = phasetrack(vm, "update", new)
    assert status == 0 and new in service(vm, "ExecStart"), output
    assert vm.phone.get("/api/state")["active"] == ["Ogre"]


def test_removing_the_service_takes_its_permissions_away(vm):
    may = "busctl call org.freedesktop.login1 /org/freedesktop/login1 org.freedesktop.login1.Manager Can"

    def answer(what):
        return vm.run(f"systemd-run --quiet --pipe --wait --uid={USER} {may}{what}")

    assert (answer("PowerOff"), answer("Halt")) == ('s "yes"', 's "challenge"')
    assert phasetrack(vm, "service remove")[0] == 0 and vm.try_to(f"test -e /{POLKIT_RULE}")[0]
    vm.press("ret")  # the failed update's error has scrolled the prompt away
    until(lambda: answer("PowerOff") == 's "challenge"' and shows_a_login_prompt(vm, 1), "the permission to go")
    assert phasetrack(vm, "service install")[0] == 0


def test_a_restart_from_the_page_brings_the_fight_and_the_hotspot_back(vm):
    before = vm.boot_id()
    until(lambda: names(vm.phone), "the page")
    vm.phone.post("/page/intent/Choose", menu="power", path=["Restart", "Restart"])
    next_boot(vm, before)  # the venue's router is gone now, and so is the projector
    radios.join(vm, *vm.hotspot)
    vm.phone = Client(vm, local(vm).link.replace("127.0.0.1", "10.42.0.1"))
    assert vm.phone.get("/api/state")["active"] == ["Ogre"]


def test_the_page_switches_it_off(vm):
    vm.phone.post("/page/intent/Choose", menu="power", path=["Shut down", "Shut down"])
    until(lambda: vm.process.poll() is not None, "the power to go")
    assert "Power down" in (vm.folder / "serial.log").read_text(errors="replace")
