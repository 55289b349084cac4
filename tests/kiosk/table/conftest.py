import pytest

from kiosk.model import intents
from kiosk.sim.simulation import Autoplay
from kiosk.sim.world import Hand, Piece
from kiosk.store.settings import Settings

BROWN = 4


class Scene(Autoplay):
    """An empty simulated table. The kiosk gets its pixels, and reads them with the real reader."""

    def __init__(self, rules, lift, watched=True, **options):
        super().__init__(rules, Settings().changed("play", "lift", lift), fighters=0, mess=0.0, **options)
        self.do = self.players.do
        self.hand = Hand((0, -320), (120, 150, 205), (90, 60, 50))
        self.world.hands.append(self.hand)
        self.wait(0.5 if watched else 0)

    @property
    def view(self):
        return self.session.inbox.view

    def put(self, kind, value, x, y=-60, look=BROWN, settle=True, **fields):
        die = self.world.put(Piece(look, kind, value, pose=abs(x), **fields), (x, y))
        if settle:
            self.wait(1.25)
        return die

    def by_hand(self, script, then=1.25):
        self.perform(self.do.with_hand(self.hand, script))
        self.wait(then)

    def lift(self, die):
        self.by_hand(self.do.take(self.hand, die))

    def carry(self, pieces, to):
        def script():
            for piece in pieces:
                yield from self.do.take(self.hand, piece)
            yield from self.do.reach(self.hand, to)
            for index, piece in enumerate(pieces):
                piece.pose += 1
                self.world.put(piece, (to[0] + 30 * index, to[1]))

        self.by_hand(script())

    def send(self, *wanted):
        for intent in wanted:
            assert self.session.press(intent).status == "done"
        self.wait(0.5)

    def next(self, times=1):
        self.send(*[intents.Next()] * times)

    def mark(self, die):
        return next((m for m in self.view.marks if m.box and self.players.piece_under(m.box.centre) is die), None)

    @property
    def proposed(self):
        return sorted(mark.value for mark in self.view.marks if mark.role == "proposed")

    @property
    def counters(self):
        return sorted(entry.counter for entry in self.view.track.entries if entry.counter is not None)


@pytest.fixture
def table():
    scenes = []

    def table(rules="recovery", lift="off", **options):
        scenes.append(Scene(rules, lift, **options))
        return scenes[-1]

    yield table
    for scene in scenes:
        scene.__exit__()
