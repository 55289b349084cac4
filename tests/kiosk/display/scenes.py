"""Views of fights played through the real rules."""

from dataclasses import replace

from calibration.model import Calibration
from kiosk.display.screen import Display
from kiosk.display.window import Window
from kiosk.model.view import Mark, View
from kiosk.rules.engine import apply
from kiosk.rules.lines import parse_command
from kiosk.rules.tracks import track
from kiosk.store.settings import DisplaySettings
from kiosk.text import Text
from vision.reading import Box

CAMERA = (2304, 1296)
STAGES = {"rolling": "counters", "playing": "play", "over": "round-end"}
COLOURS = [(40, 40, 200), (200, 120, 30), (60, 170, 60), (230, 230, 230), (30, 200, 230), (160, 50, 140)]


def plain(words):
    return Text("plain", (words,))


def do(what, name=None, **rest):
    return {"do": what, **({"name": name} if name else {}), **rest}


def mark(number, role="proposed", value=5, kind="d8", **rest):
    box = Box(260 + 430 * (number % 5), 190 + 330 * (number // 5 % 2) + 70 * (number % 3), 84, 84)
    details = {"box": box, "colour": COLOURS[number % 6], "label": plain(f"red {kind}")} | rest
    return Mark(number, role, kind, value, **details)


def view_of(commands, **changes):
    fight = None
    for command in commands:
        fight = apply(fight, parse_command(command))
    gm = track(fight, gm=True)
    marks = tuple(
        mark(number, entry.status, entry.counter, owner=entry.id, label=plain(entry.name), secret=entry.hidden)
        for number, entry in enumerate(gm.entries)
        if entry.counter is not None and entry.status != "out" and entry.shares == entry.id
    )
    view = View(1, STAGES[gm.stage], fight.rules, gm, track(fight, gm=False), plain("Enter: go on"), marks)
    return replace(view, **({"camera_size": CAMERA} | changes))


def aligned(size):
    corners = [(0, 0), (CAMERA[0] - 1, 0), (CAMERA[0] - 1, CAMERA[1] - 1), (0, CAMERA[1] - 1)]
    return Calibration.from_corners(corners, CAMERA, size)


def projected(view, size=(1280, 720), calibration=None, surface=None, minis=(), **settings):
    display = Display(Window.offscreen(size))
    display.draw(
        replace(view, display=DisplaySettings(**settings)), calibration or aligned(size), None, 0.0, surface, minis
    )
    assert display.failures == {}
    return display


PARTY = [
    do("add", "Ardric"),
    do("add", "Mirela", size="small"),
    do("add", "Brother Osk"),
    do("add", "Ogre", size="huge"),
    do("add", "Goblin 1", size="small", group="Goblins"),
    do("add", "Goblin 2", size="small", group="Goblins"),
    do("add", "Worg", size="large"),
    do("add", "Hill giant", size="huge"),
]
ROLLS = {"Ardric": 4, "Mirela": 2, "Brother Osk": 6, "Ogre": 10, "Goblins": 4, "Worg": 6, "Hill giant": 9}
OPENED = [*PARTY, *(do("roll", name, value=value) for name, value in ROLLS.items()), do("begin")]
RECOVERY = [do("start", rules="recovery"), *OPENED]
TABLETOP = [do("start", rules="tabletop"), *OPENED, do("act", "Ogre")]
FULL = [
    do("start", rules="recovery-full"),
    *OPENED,
    do("effect", "Ardric", label="Bless", duration="1 minute"),
    do("effect", "Worg", label="Faerie fire", duration="1 round"),
    do("hit", "Ogre", damage="1d12"),
    do("hit", "Worg", damage="1d12"),
    do("act", "Mirela", action="spell"),
]
WEREWOLF = [
    do("start", rules="action-points"),
    *(do("add", name, ap=ap) for name, ap in (("Anastas", 13), ("Werewolf", 14), ("Dobrynya", 9))),
    *(do("roll", name, value=value) for name, value in (("Anastas", 6), ("Werewolf", 1), ("Dobrynya", 3))),
    do("begin"),
    do("act", "Anastas", label="shot", cost=4),
    do("act", "Anastas", label="shot", cost=4),
    do("act", "Werewolf", label="leap", cost=5),
    do("act", "Dobrynya", label="burst", cost=6),
    do("act", "Anastas", label="dodge", cost=2),
]
WEREWOLF_OVER = [*WEREWOLF, do("pass", "Werewolf"), do("pass", "Anastas"), do("pass", "Dobrynya")]
