"""`phasetrack run`: the kiosk at a real table."""

import argparse
from contextlib import ExitStack
from pathlib import Path

from kiosk.cli.playing import add_play_arguments, quitting_on_sigterm, serve_console, with_flags
from kiosk.display.align import align, controls_of
from kiosk.display.projector import open_window
from kiosk.display.screen import Display
from kiosk.display.window import Window
from kiosk.runtime.devices import ChosenCamera, ChosenStrip
from kiosk.runtime.kiosk import RESULT_SHOWN_S, Rig
from kiosk.runtime.logs import start_logging
from kiosk.runtime.maps import add_map, put_up
from kiosk.runtime.recording import play_back, record
from kiosk.runtime.watchdog import Watchdog
from kiosk.runtime.wiring import main_loop, open_kiosk
from kiosk.setup import service
from kiosk.setup.appliance import managing_the_computer
from kiosk.setup.guide import first_start, is_due
from kiosk.store.calibration import calibration_file
from kiosk.store.fights import Store
from kiosk.store.home import data_home, scratch_copy
from kiosk.store.settings import Settings, create_settings, settings_to_start_with
from kiosk.store.stored_data import finish_replacement, replacement_is_waiting
from kiosk.table.recording import Recorder
from kiosk.table.replay import Replay, is_recording
from kiosk.text import Text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sources = "auto, picamera, a USB index or device, an MJPEG or RTSP URL, a photo, a folder, a video, sim or none"
    sources += "; or a folder from --record"
    parser.add_argument("--camera", metavar="C", help=sources)
    add_play_arguments(parser)
    keep = "keep the last minutes of frames, projection and gestures there, for `run --camera DIR` to play again"
    parser.add_argument("--record", type=Path, metavar="DIR", help=keep)
    guide = "lead through aiming, focus and calibration first; `once`: only on the first start"
    parser.add_argument("--guide", nargs="?", const="always", choices=("always", "once"), help=guide)
    screen = parser.add_mutually_exclusive_group()
    screen.add_argument("--window", action="store_true", default=None, help="run in a window")
    screen.add_argument("--fullscreen", dest="window", action="store_false", help="fill the screen")


def run(args: argparse.Namespace) -> int:
    start_logging()
    status = _run_once(args)
    while replacement_is_waiting(data_home()) and not service.is_this_process():  # systemd starts the service again
        status = _run_once(args)
    return status


def _run_once(args: argparse.Namespace) -> int:
    restored = finish_replacement(data_home())
    create_settings()
    settings, home = with_flags(settings_to_start_with(), args), data_home()
    with quitting_on_sigterm(), ExitStack() as stack:
        if is_recording(settings.camera.source):
            return _replay(stack, args, settings)
        store = stack.enter_context(Store(home))  # first, so that a second kiosk is refused before it takes a device
        if settings.camera.source.lower() == "sim":
            from kiosk.cli.demo import play_in_window

            return play_in_window(home, store, settings, args, seed=1)
        battle_map = add_map(home, args.map) if args.map else None  # before a device is taken: it may be refused
        recorder = stack.enter_context(Recorder(args.record.expanduser())) if args.record else None
        calibration = calibration_file(home).load()
        camera = stack.enter_context(ChosenCamera(settings, controls_of(calibration)))
        strip = stack.enter_context(ChosenStrip(settings))
        window = stack.enter_context(_window(args, settings))
        watchdog = Watchdog()
        stack.callback(watchdog.stop)
        if is_due(args.guide):
            calibration = first_start(window, camera, settings.display.language, watchdog.beat) or calibration
            settings = with_flags(settings_to_start_with(), args)  # the guide saves what the GM chooses in it
        display = Display(window)
        rig = Rig(camera, strip, display, calibration)
        kiosk = stack.enter_context(open_kiosk(rig, home, args.rules, settings, store=store))
        if battle_map:
            put_up(kiosk.session, battle_map)
        rig.align = lambda: align(window, camera, kiosk.session.inbox.view.language, watchdog.beat)
        if recorder:
            record(kiosk, recorder)
        if restored:
            kiosk.session.tell(Text("backup.restored"), seconds=RESULT_SHOWN_S)
        serve_console(stack, kiosk, args)
        if service.is_this_process():
            stack.enter_context(managing_the_computer(kiosk))
        main_loop(kiosk, watchdog, display.intents)
    return 0


def _replay(stack: ExitStack, args: argparse.Namespace, settings: Settings) -> int:
    """In a throwaway copy of the data folder, so that no stored fight is touched."""
    replay = Replay(Path(settings.camera.source).expanduser())
    display = Display(stack.enter_context(_window(args, settings)))
    home = stack.enter_context(scratch_copy())
    kiosk = stack.enter_context(open_kiosk(Rig(replay, display=display), home, None, settings, clock=replay.now))
    play_back(kiosk, replay)
    serve_console(stack, kiosk, args)
    main_loop(kiosk, Watchdog(), display.intents)
    return 0


def _window(args: argparse.Namespace, settings: Settings) -> Window:
    windowed = settings.display.window if args.window is None else args.window
    return open_window(fullscreen=not windowed, phone_will_do=bool(args.console))
