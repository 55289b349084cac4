"""The people round the simulated table, and what their hands can do."""

import heapq
import itertools
import random
from collections.abc import Callable, Generator
from dataclasses import dataclass, field

from kiosk.sim.world import HALF_HEIGHT, HALF_WIDTH, Hand, Piece, Place, World
from vision.reading import Kind, values_of

Script = Generator[float, None, None]
"""Yields the seconds until it goes on."""

BESIDE = (28.0, 33.0)
"""How far a counter lies from its mini."""
_HEROES = (("Ardric", "medium"), ("Brenna", "small"), ("Corin", "medium"), ("Dara", "medium"), ("Elowen", "small"))
_MONSTERS = (
    ("Ogre", "large"), ("Wolf", "medium"), ("Goblin 1", "small"), ("Goblin 2", "small"),
    ("Troll", "large"), ("Bandit", "medium"), ("Giant", "huge"),
)  # fmt: skip
_SKINS = ((150, 175, 225), (120, 150, 205), (80, 110, 160), (55, 75, 115))
MAT_COLOURED = (160, 187, 203)
_SEATS = ((-0.6, -1.7), (0.5, -1.7), (1.4, -0.3), (-1.4, -0.2), (0.6, 1.7), (-0.3, 1.7))
"""In halves of the camera's view. The last is the GM's, who plays the monsters."""


@dataclass(eq=False)
class Fighter:
    name: str
    size: str
    hero: bool
    mini: Piece
    dice: int
    """The look of its set of dice."""
    hand: Hand
    counter: Piece | None = None
    kept: Piece | None = None
    """Next round's die, lying nearby."""
    litter: list[Piece] = field(default_factory=list)


class Timeline:
    """Runs scripts side by side."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._order = itertools.count()
        self._due: list[tuple[float, int, Script]] = []

    def start(self, script: Script) -> None:
        heapq.heappush(self._due, (self._clock(), next(self._order), script))

    def advance(self) -> None:
        now = self._clock()
        while self._due and self._due[0][0] <= now:
            script = heapq.heappop(self._due)[2]
            if (seconds := next(script, None)) is not None:
                heapq.heappush(self._due, (now + max(seconds, 1e-3), next(self._order), script))

    def together(self, scripts: list[Script]) -> Script:
        running = list(scripts)

        def run(script: Script) -> Script:
            yield from script
            running.remove(script)

        for script in scripts:
            self.start(run(script))
        while running:
            yield 0.1


def seat_fighters(world: World, chance: random.Random, count: int) -> list[Fighter]:
    """The monsters share two sets of dice and the GM's two hands, and the goblins' minis are twins."""

    def hand(seat: int) -> Hand:
        sleeve = (chance.randrange(40, 170), chance.randrange(40, 140), chance.randrange(40, 140))
        world.hands.append(
            Hand((_SEATS[seat][0] * HALF_WIDTH, _SEATS[seat][1] * HALF_HEIGHT), chance.choice(_SKINS), sleeve)
        )
        return world.hands[-1]

    def look() -> int:
        return chance.randrange(1 << 30)

    heroes = min(len(_HEROES), (count + 1) // 2)
    gm_hands, gm_dice, goblin = (hand(-1), hand(-1)), (look(), look()), look()
    fighters = []
    for index, (name, size) in enumerate((*_HEROES[:heroes], *_MONSTERS)[:count]):
        place = world.free_place(chance, (0, -45), 0, 300, room=85)
        mini = world.put(Piece(goblin if name.startswith("Goblin") else look()), place)
        if index < heroes:
            fighters.append(Fighter(name, size, True, mini, look(), hand(index)))
        else:
            fighters.append(Fighter(name, size, False, mini, gm_dice[index % 2], gm_hands[index % 2]))
    if "clutter" in world.hardships:
        world.hands[0].skin = MAT_COLOURED
        for prop in ("terrain", "terrain", "terrain", "token", "token"):
            world.put(Piece(look(), prop=prop), world.free_place(chance, (0, -45), 0, 300, room=55))
    return fighters


class Gestures:
    def __init__(self, world: World, chance: random.Random, clock: Callable[[], float]) -> None:
        self.world, self.chance, self._clock = world, chance, clock
        self._busy: set[Hand] = set()

    def die(self, fighter: Fighter, kind: Kind, value: int | None = None) -> Piece:
        return Piece(fighter.dice, kind, value or self.chance.choice(values_of(kind)), self.chance.randrange(1 << 30))

    def with_hand(self, hand: Hand, script: Script, after: float = 0.0) -> Script:
        """Waits for the hand to be free, and draws it back at the end."""
        yield after
        while hand in self._busy:
            yield 0.1
        self._busy.add(hand)
        yield from script
        yield hand.move(hand.shoulder, self._clock(), 900)
        self._busy.remove(hand)

    def reach(self, hand: Hand, to: Place) -> Script:
        yield hand.move(to, self._clock(), self.chance.uniform(600, 900)) + self.chance.uniform(0.05, 0.25)
        self.world.leant_at = self._clock()

    def take(self, hand: Hand, piece: Piece) -> Script:
        if piece in self.world.pieces:
            yield from self.reach(hand, piece.at)
            self.world.take(piece)

    def put(self, hand: Hand, piece: Piece, near: Place, reach: tuple[float, float] = BESIDE) -> Script:
        place = self.world.free_place(self.chance, near, *reach)
        yield from self.reach(hand, place)
        self.world.put(piece, self.world.free_place(self.chance, place, 0, 0))  # another hand may have been quicker

    def roll(self, hand: Hand, piece: Piece, near: Place) -> Script:
        """The die tumbles on after the hand has let go."""
        start, end = (self.world.free_place(self.chance, near, 50, 130) for _ in range(2))
        yield from self.reach(hand, start)
        hand.move(hand.shoulder, self._clock(), 900)
        for share in (0.6, 0.85):
            self.world.put(piece, (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share))
            yield 0.12
        self.world.take(piece)
        self.world.put(piece, self.world.free_place(self.chance, end, 0, 0))

    def march(self, fighter: Fighter, foe: Fighter | None = None) -> Script:
        """Moves a mini, perhaps up to a foe's, and its counter with it or just after it."""
        hand, counter = fighter.hand, fighter.counter if fighter.counter in self.world.pieces else None
        yield from self.take(hand, fighter.mini)
        at_once = self.chance.random() < 0.6
        if counter and at_once:
            yield from self.take(hand, counter)
        if foe:
            place = self.world.free_place(self.chance, foe.mini.at, 26, 32, room=25)
        else:
            place = self.world.free_place(self.chance, fighter.mini.at, 40, 150, room=52)
        yield from self.reach(hand, place)
        yield self.chance.choice((0.0, 0.0, 0.0, 1.5))  # to think it over, with the pieces in hand
        place = self.world.put(fighter.mini, self.world.free_place(self.chance, place, 0, 0, room=25)).at
        if counter:
            yield from self.take(hand, counter)
            counter.pose, counter.cocked = self.chance.randrange(1 << 30), False
            yield from self.put(hand, counter, place)

    def nudge(self, hand: Hand, piece: Piece) -> Script:
        yield from self.reach(hand, piece.at)
        if piece in self.world.pieces:
            self.world.take(piece)
            self.world.put(piece, self.world.free_place(self.chance, piece.at, 2, 6, room=22))

    def turn_to(self, hand: Hand, piece: Piece, value: int) -> Script:
        yield from self.reach(hand, piece.at)
        piece.value, piece.pose, piece.cocked = value, self.chance.randrange(1 << 30), False

    def rest_on(self, hand: Hand, piece: Piece) -> Script:
        yield from self.reach(
            hand, (piece.at[0] + self.chance.uniform(-10, 10), piece.at[1] + self.chance.uniform(-10, 10))
        )
        yield self.chance.uniform(1.0, 3.0)

    def point(self, hand: Hand) -> Script:
        """Reaches across the map, and sometimes lingers."""
        for _ in range(self.chance.randint(1, 2)):
            yield from self.reach(hand, self.world.free_place(self.chance, (0, -45), 0, 300, room=0))
            yield self.chance.choice((0.0, 0.3, 1.5))
