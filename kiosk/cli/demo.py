"""`phasetrack demo`: the real kiosk on a simulated table."""

import argparse
import json
import sys
from contextlib import ExitStack
from pathlib import Path

import cv2

from kiosk.cli.playing import add_play_arguments, quitting_on_sigterm, serve_console, with_flags
from kiosk.display.window import has_screen
from kiosk.errors import KioskError
from kiosk.runtime.devices import strip_for
from kiosk.sim.gm import Score
from kiosk.sim.simulation import Autoplay, Simulation
from kiosk.sim.window import CALM, play
from kiosk.store.fights import Store
from kiosk.store.files import write_atomically
from kiosk.store.home import scratch_copy
from kiosk.store.settings import Settings, load_settings

MOST_ROUNDS = 10_000
UNWATCHED_ROUNDS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_play_arguments(parser)
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="picks the map, the minis and the rolls")
    parser.add_argument("--autoplay", type=int, metavar="ROUNDS", help="let a scripted GM play, and print the score")
    parser.add_argument("--screenshot", type=Path, metavar="FILE", help="play by itself, and save a PNG or JPEG")


def run(args: argparse.Namespace) -> int:
    if args.autoplay is not None and not 1 <= args.autoplay <= MOST_ROUNDS:
        raise KioskError(f"--autoplay takes 1 to {MOST_ROUNDS} rounds, not {args.autoplay}")
    if args.screenshot and (
        args.screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg") or args.screenshot.is_dir()
    ):
        raise KioskError(f"{args.screenshot}: a screenshot's name must end in .png or .jpg")
    settings = load_settings().changed("play", "rules", "recovery")
    with quitting_on_sigterm(), scratch_copy() as home:
        if args.autoplay or args.screenshot:
            _autoplay(home, args, settings, args.autoplay or 1)
        elif args.console or has_screen():
            play_in_window(home, None, with_flags(settings, args), args, args.seed)
        else:
            print(f"There is no screen, so the demo plays {UNWATCHED_ROUNDS} rounds by itself.", file=sys.stderr)
            _autoplay(home, args, settings, UNWATCHED_ROUNDS)
    return 0


def play_in_window(home: Path, store: Store | None, settings: Settings, args: argparse.Namespace, seed: int) -> int:
    with ExitStack() as stack:
        strip = stack.enter_context(strip_for(None, settings))
        table = Simulation(args.rules, settings, seed, home=home, store=store, fighters=8, mess=CALM, strip=strip)
        serve_console(stack, stack.enter_context(table).kiosk, args)
        play(table)
    return 0


def _autoplay(home: Path, args: argparse.Namespace, settings: Settings, rounds: int) -> None:
    settings = settings.changed("play", "lift", args.lift or "off")
    with ExitStack() as stack:
        strip = stack.enter_context(strip_for(args.led or "none", settings))
        game = stack.enter_context(Autoplay(args.rules or "recovery", settings, args.seed, home=home, strip=strip))
        if args.console:
            serve_console(stack, game.kiosk, args)

        def take_screenshot() -> None:
            picture = cv2.imencode(args.screenshot.suffix.lower(), game.camera.capture().image)[1]
            write_atomically(args.screenshot, picture.tobytes())

        for number in range(1, rounds + 1):
            if args.screenshot and number == rounds:
                game.gm.halfway = take_screenshot
            known = len(game.gm.score.errors)
            game.play_round()
            for error in game.gm.score.errors[known:]:
                print(f"Silent error in {error}", file=sys.stderr)
            print(_as_json(game.gm.score) if args.json else _in_words(game.gm.score), flush=True)


def _as_json(score: Score) -> str:
    counts = {"rounds": score.rounds, "turns": score.turns, "counters": score.counters, "asked": score.asked}
    return json.dumps(counts | {"silent_wrong": len(score.errors), "touches": score.touches})


def _in_words(score: Score) -> str:
    return (
        f"Simulated table, after round {score.rounds}: {score.turns} turns, {score.counters} counters, "
        f"{score.asked} asked about, {len(score.errors)} wrong in silence, {score.touches} key presses"
    )
