import itertools
from contextlib import ExitStack
from dataclasses import replace

import pytest

from hardware.cameras.choose import NoCamera
from kiosk.model import intents
from kiosk.runtime.kiosk import Rig
from kiosk.runtime.wiring import open_kiosk
from kiosk.store.fights import Store
from kiosk.store.settings import Settings
from kiosk.table.dice import Die
from kiosk.table.watcher import Table
from kiosk.text import say
from vision.reading import Box, Reading

KEYS = {"E": intents.Next(), "+": intents.Plus(), "-": intents.Minus(), ">": intents.Move(1), "<": intents.Move(-1)}
KEYS |= {"Z": intents.Undo(), "Y": intents.Redo(), "B": intents.Back(), "M": intents.OpenMenu(), "X": intents.Cancel()}
RED = (40, 40, 200)


class Game:
    """A session whose dice are handed to it, with no camera."""

    def __init__(self, stack, home, rules, lift, folder):
        self.now = 100.0
        settings, store = Settings().changed("play", "lift", lift), stack.enter_context(Store(folder))
        opening = open_kiosk(Rig(NoCamera()), home, rules, settings, store=store, clock=lambda: self.now)
        self.session = stack.enter_context(opening).session
        self.dice = {}
        self._serials = itertools.count(1)

    @property
    def view(self):
        return self.session.inbox.view

    def keys(self, keys):
        for key in keys.replace(" ", ""):
            outcome = self.send(intents.Digit(int(key)) if key.isdigit() else KEYS[key])
        return outcome

    def send(self, intent):
        self.now += 0.1
        outcome = self.session.press(intent)
        assert outcome.reason is None or outcome.reason.key != "refused.failed"
        return outcome

    def do(self, *commands):
        assert self.send(intents.Do(commands)).status == "done"

    def add(self, *names, **fields):
        self.do(*({"do": "add", "name": name, "id": name, **fields} for name in names))

    def choose(self, *wanted):
        """Goes through the menus by the start of each option's English text."""
        for words in wanted:
            for _ in range(5):
                texts = [say(option, "en") for option in self.view.menu.options]
                if found := [number for number, text in enumerate(texts, 1) if text.startswith(words)]:
                    break
                assert texts[-1] == "More…", texts
                self.keys(str(len(texts)))
            self.keys(str(found[0]))

    def put(self, value, x, kind="d8", sure=True, colour=RED, brought=True):
        id = next(self._serials)
        reading = Reading(Box(x, 100, 50, 50), kind, value, 0.99 if sure else 0.4, sure, (x + 25, 125), colour)
        self.now += 1
        self.dice[id] = Die(id, reading, next(self._serials), self.now, brought=brought)
        self.change(id)
        return id

    def change(self, id, **fields):
        self.dice[id] = replace(self.dice[id], **fields)
        self.session.see(Table(tuple(self.dice.values()), (1920, 1080)))

    def lift(self, id):
        self.now += 1
        self.change(id, presence="lifted", left_at=self.now - 0.5, lifted_at=self.now)

    def mark(self, id):
        return next(mark for mark in self.view.marks if mark.id == id)

    @property
    def counters(self):
        return sorted(entry.counter for entry in self.view.track.entries if entry.counter is not None)

    @property
    def acting(self):
        return [entry.name for entry in self.view.track.acting]


@pytest.fixture
def start(home):
    def start(rules="recovery", lift="off", folder=None, **options):
        game = Game(stack, home, rules, lift, folder)
        if options:
            game.send(intents.NewFight(rules, options))
        return game

    with ExitStack() as stack:
        yield start
