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
from kiosk.maps.library import Entry
from kiosk.runtime.devices import strip_for
from kiosk.runtime.maps import add_map
from kiosk.sim.gm import Score
from kiosk.sim.simulation import Autoplay, Simulation
from kiosk.sim.story import animation
from kiosk.sim.story.staging import CALM, STORY_TABLE, USUAL_RULES, begin_story, project_map, story_settings
from kiosk.sim.window import play
from kiosk.sim.world import HARDSHIPS
from kiosk.store.fights import Store
from kiosk.store.files import write_atomically
from kiosk.store.home import scratch_copy
from kiosk.store.settings import Settings, load_settings

MOST_ROUNDS = 10_000
UNWATCHED_ROUNDS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_play_arguments(parser)
    parser.add_argument(
        "--seed", type=int, metavar="N", help="skip the story; N picks the map, the minis and the rolls"
    )
    parser.add_argument("--autoplay", type=int, metavar="ROUNDS", help="let a scripted GM play, and print the score")
    parser.add_argument(
        "--hard", action="store_true", help="with --autoplay: a printed map, clutter, shadows, flicker and sway"
    )
    parser.add_argument("--screenshot", type=Path, metavar="FILE", help="play by itself, and save a PNG or JPEG")
    parser.add_argument("--animation", type=Path, metavar="FILE", help="record the story as a GIF or WebP")


def run(args: argparse.Namespace) -> int:
    _check(args)
    settings = load_settings().changed("play", "rules", "recovery")
    seed = 1 if args.seed is None else args.seed
    with quitting_on_sigterm(), scratch_copy() as home:
        if args.animation:
            _record_story(home, settings, args)
        elif args.autoplay or args.screenshot:
            _autoplay(home, args, settings, seed, args.autoplay or 1)
        elif args.seed is None and has_screen():
            _play_story(home, with_flags(settings, args), args)
        elif args.console or has_screen():
            play_in_window(home, None, with_flags(settings, args), args, seed)
        else:
            print(f"There is no screen, so the demo plays {UNWATCHED_ROUNDS} rounds by itself.", file=sys.stderr)
            _autoplay(home, args, settings, seed, UNWATCHED_ROUNDS)
    return 0


def _check(args: argparse.Namespace) -> None:
    if args.autoplay is not None and not 1 <= args.autoplay <= MOST_ROUNDS:
        raise KioskError(f"--autoplay takes 1 to {MOST_ROUNDS} rounds, not {args.autoplay}")
    if args.hard and not (args.autoplay or args.screenshot):
        raise KioskError("--hard needs --autoplay or --screenshot")
    if args.screenshot and (
        args.screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg") or args.screenshot.is_dir()
    ):
        raise KioskError(f"{args.screenshot}: a screenshot's name must end in .png or .jpg")
    if args.animation and (args.animation.suffix.lower() not in animation.FORMATS or args.animation.is_dir()):
        raise KioskError(f"{args.animation}: an animation's name must end in .gif or .webp")
    if args.animation and (args.autoplay or args.screenshot or args.console or args.seed is not None):
        raise KioskError("--animation records the story, so it takes no --autoplay, --screenshot, --console or --seed")


def _map_of(home: Path, args: argparse.Namespace) -> Entry | None:
    return add_map(home, args.map) if args.map else None


def _play_story(home: Path, settings: Settings, args: argparse.Namespace) -> None:
    battle_map, rules = _map_of(home, args), args.rules or USUAL_RULES
    with ExitStack() as stack:
        strip = stack.enter_context(strip_for(None, settings))
        table = Simulation(rules, story_settings(settings), 1, home=home, strip=strip, **STORY_TABLE)
        serve_console(stack, stack.enter_context(table).kiosk, args)
        play(table, begin_story(table, battle_map))


def _record_story(home: Path, settings: Settings, args: argparse.Namespace) -> None:
    battle_map, rules = _map_of(home, args), args.rules or USUAL_RULES
    with Autoplay(rules, story_settings(settings), home=home, **STORY_TABLE) as table:
        recorded = animation.record(table, begin_story(table, battle_map), args.animation.suffix.lower())
    write_atomically(args.animation, recorded)


def play_in_window(home: Path, store: Store | None, settings: Settings, args: argparse.Namespace, seed: int) -> int:
    battle_map = _map_of(home, args)
    with ExitStack() as stack:
        strip = stack.enter_context(strip_for(None, settings))
        table = Simulation(
            args.rules,
            settings,
            seed,
            home=home,
            store=store,
            fighters=8,
            mess=CALM,
            strip=strip,
            blank_mat=bool(battle_map),
        )
        serve_console(stack, stack.enter_context(table).kiosk, args)
        if battle_map:
            project_map(table, battle_map)
        play(table)
    return 0


def _autoplay(home: Path, args: argparse.Namespace, settings: Settings, seed: int, rounds: int) -> None:
    settings, battle_map = settings.changed("play", "lift", args.lift or "off"), _map_of(home, args)
    with ExitStack() as stack:
        strip = stack.enter_context(strip_for(args.led or "none", settings))
        game = stack.enter_context(
            Autoplay(
                args.rules or "recovery",
                settings,
                seed,
                home=home,
                strip=strip,
                blank_mat=bool(battle_map),
                hardships=HARDSHIPS if args.hard else (),
            )
        )
        if battle_map:
            project_map(game, battle_map)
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
