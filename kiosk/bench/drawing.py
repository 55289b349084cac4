"""How long a 1080p frame takes to draw, in memory, when something in it has changed."""

import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calibration.model import Calibration, Light
from calibration.spaces import Array, CameraPoint
from kiosk.bench import Figure
from kiosk.display.screen import Display
from kiosk.display.window import Window
from kiosk.model.view import Mark, Role, View
from kiosk.rules.commands import Act, Add, Begin, Roll, Rules, Start
from kiosk.rules.engine import apply
from kiosk.rules.state import Fight
from kiosk.rules.tracks import track
from kiosk.text import Text
from vision.reading import Box

SCREEN, CAMERA = (1920, 1080), (4608, 2592)
COMBATANTS, ROUNDS, TARGET_MS = 12, 8, 8.0


class Printed(NamedTuple):
    picture: Array
    room: tuple[float, float, float] = (0.6, 0.6, 0.6)


def _printed() -> Printed:
    """Cobbles all over, so that no label finds a quiet place."""
    stones = np.random.default_rng(0).integers(70, 170, (60, 107, 1), np.uint8).repeat(3, 2)
    return Printed(stones.repeat(6, 0).repeat(6, 1)[:, :640].copy())


def measure() -> Iterator[Figure]:
    corners = [CameraPoint(*corner) for corner in ((200, 150), (4450, 100), (4400, 2500), (150, 2450))]
    calibration = Calibration.from_corners(corners, CAMERA, SCREEN).with_figures(4.2, 850)
    calibration = replace(calibration, light=Light(white=180))  # dimming costs time
    cases: tuple[tuple[str, Rules, Printed | None], ...] = (
        ("phases", "recovery-full", None),
        ("barrel", "action-points", None),
        ("printed map", "recovery-full", _printed()),
    )
    for name, rules, surface in cases:
        display = Display(Window.offscreen(SCREEN))
        views = [view for seed in range(ROUNDS) for view in _round(rules, seed)]
        first, *times = [_draw_ms(display, view, calibration, surface) for view in views]
        yield Figure(f"draw a 1080p frame, {name}: median", statistics.median(times), "ms", TARGET_MS)
        yield Figure(
            f"draw a 1080p frame, {name}: 95th percentile", statistics.quantiles(times, n=20)[-1], "ms", TARGET_MS
        )
    yield Figure("draw a 1080p frame, with a newly seen printed map", first, "ms")
    unchanged = [_draw_ms(display, views[-1], calibration, surface) for _ in range(100)]
    yield Figure("draw a 1080p frame, nothing changed", statistics.median(unchanged), "ms")


def _draw_ms(display: Display, view: View, calibration: Calibration, surface: Printed | None) -> float:
    started = time.thread_time()
    display.draw(view, calibration, surface=surface)
    if display.failures:
        raise RuntimeError(display.failures)
    return 1000 * (time.thread_time() - started)


def _round(rules: Rules, seed: int) -> Iterator[View]:
    """A view for each turn."""
    points = rules == "action-points"
    fight = apply(None, Start(rules=rules))
    for number in range(COMBATANTS):
        fight = apply(fight, Add(name=f"Combatant {number}", ap=4 + number % 5 if points else None))
        fight = apply(fight, Roll(name=f"Combatant {number}", value=1 + (number * 5 + seed) % 6))
    fight = apply(fight, Begin())
    while acting := (view := _view(fight, seed)).track.acting:
        yield view
        act = Act(id=acting[0].id, label="strike", cost=4) if points else Act(id=acting[0].id, action="spell")
        fight = apply(fight, act)


def _view(fight: Fight, seed: int) -> View:
    shown = track(fight, gm=False)
    marks = []
    for number, entry in enumerate(shown.entries):
        role: Role = "done" if entry.status == "out" else entry.status
        box = Box(500 + 620 * (number % 6) + 9 * seed, 400 + 600 * (number // 6), 84 + seed, 84)
        label = Text("plain", (entry.name,))
        marks.append(Mark(number, role, "d6", entry.counter, box, colour=(40, 40, 200), label=label, owner=entry.id))
    return View(0, "play", fight.rules, shown, shown, Text("plain", ("Next turn",)), tuple(marks), camera_size=CAMERA)
