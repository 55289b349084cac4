"""Plays fights for the tests: by script, or at random."""

import pytest

from kiosk.rules.engine import apply
from kiosk.rules.errors import RuleError
from kiosk.rules.lines import parse_command, state_json, to_json
from kiosk.rules.offers import choices, next_commands, rolls_due, traits
from kiosk.rules.systems import system_of
from kiosk.rules.tracks import track

EVERY_SYSTEM = [
    {"rules": "tabletop"},
    {"rules": "tabletop", "reroll": True},
    {"rules": "recovery"},
    {"rules": "recovery-full"},
    {"rules": "action-points"},
    {"rules": "action-points", "mixed": True},
    {"rules": "action-points", "clock": "scaled"},
    {"rules": "action-points", "clock": "continuous"},
]


def system_name(options):
    return "-".join(key if value is True else value for key, value in options.items())


class Table:
    """`table.do("act", "A", action="dash")` is the line {"do": "act", "name": "A", "action": "dash"}."""

    def __init__(self, rules, **options):
        self.fight = None
        self.do("start", rules=rules, **options)

    def do(self, verb, name=None, **keys):
        return self.run(parse_command({"do": verb, "name": name, **keys}))

    def run(self, *commands):
        for command in commands:
            self.fight = apply(self.fight, command)
        return self

    def seat(self, name, value, pool=None, **keys):
        return self.do("add", name, **keys).do("roll", name, value=value, pool=pool)

    def open(self, **rolls):
        """Seats each at a roll, or at a (roll, keys of `add`) pair, and begins."""
        for name, roll in rolls.items():
            value, keys = roll if isinstance(roll, tuple) else (roll, {})
            self.seat(name, value, **keys)
        return self.do("begin")

    def finish_round(self):
        while self.fight.open:
            self.run(*next_commands(self.fight))
        return self

    def refusal(self, verb, name=None, **keys):
        with pytest.raises(RuleError) as refused:
            self.do(verb, name, **keys)
        return refused.value.reason

    def __getitem__(self, name):
        return state_json(self.fight)["combatants"][name]

    @property
    def state(self):
        return state_json(self.fight)

    @property
    def turn(self):
        return self.state["now"], self.state["active"]

    def id(self, name):
        return self.fight.named(name).id

    def entry(self, name, gm=True):
        return track(self.fight, gm).entry(self.id(name))


def random_add(rng, fight):
    add = {"do": "add", "name": f"N{rng.randrange(10**6)}", "ap": rng.randint(1, 12), "mental": rng.randint(1, 12)}
    add |= {"size": rng.choice(["tiny", "medium", "large", "huge"]), "steps": rng.choice([0, 0, -1, 1])}
    extra = rng.choice([{}, {}, {}, {"group": "G"}, {"group": "G"}, {"hidden": True}, {"lair": rng.randint(1, 10)}])
    if fight.combatants and rng.random() < 0.1:
        extra = {"rider": rng.choice(fight.combatants).id}
    return add | extra


def random_upset(rng, fight):
    """A change to who is there, which must never disturb the turns."""
    if len(fight.combatants) < 2:
        return random_add(rng, fight)
    who, other = (each.id for each in rng.sample(fight.combatants, 2))
    return rng.choice(
        [
            random_add(rng, fight),
            {"do": "remove", "id": who},
            {"do": "change", "id": who, "hidden": rng.random() < 0.5},
            {"do": "change", "id": who, "down": rng.random() < 0.5},
            {"do": "change", "id": who, "group": rng.choice(["", "G"])},
            {"do": "order", "names": [who, other]},
        ]
    )


def random_progress(rng, fight):
    """A lawful step onward."""
    due, active = rolls_due(fight), system_of(fight).active(fight)
    if due and (not fight.open or rng.random() < 0.3):
        roll = rng.choice(due)
        return {"do": "roll", "id": roll.id, "value": rng.choice([n for n in range(1, 11) if n in roll.values])}
    if not active:
        return to_json(next_commands(fight)[0])
    who = rng.choice(active)
    if traits(fight).costs and rng.random() < 0.8:
        return {"do": "act", "id": who.id, "label": rng.choice(["shot", "leap"]), "cost": rng.randint(1, 9)}
    return to_json(rng.choice(choices(fight, who.id, bonus=rng.random() < 0.3)).command)


def random_mischief(rng, fight):
    """Anything at all, lawful or not, overridden or not."""
    if not fight.combatants:
        return random_add(rng, fight)
    who, other = (rng.choice(fight.combatants).id for _ in range(2))
    pool = rng.choice([None, "mental", "physical"])
    step = {"label": "step", "cost": rng.randint(0, 12), "pool": pool}
    command = rng.choice(
        [
            {"do": "hit", "id": who, "damage": rng.choice(["1d12", "2d6+1", "3"])},
            {"do": rng.choice(["knock", "pass", "cancel", "trigger"]), "id": who},
            {"do": rng.choice(["roll", "correct"]), "id": who, "value": rng.randint(-1, 11), "pool": pool},
            {"do": "counter", "value": rng.randint(1, 6), "ap": 5},
            {"do": "act", "id": who, "action": rng.choice([None, "ready", "aim", "dash"]), **step},
            {"do": "chain", "id": who, "actions": [step] * rng.randint(0, 3), "repeat": rng.random() < 0.5},
            {
                "do": "change",
                "id": who,
                **rng.choice([{"surprised": True}, {"rider": other}, {"rider": ""}, {"ap": -9}]),
            },
            {"do": "effect", "id": who, "label": "Bless", **rng.choice([{"duration": "2 rounds"}, {"until": other}])},
            {"do": rng.choice(["begin", "end", "drop", "veil"])},
        ]
    )
    return command | {"override": rng.random() < 0.4}


def random_fight(rng, options, length, moves=(random_progress, random_progress, random_upset, random_mischief)):
    """Each command that the rules took, with the fight before and after it."""
    start = parse_command({"do": "start", **options})
    fight = apply(None, start)
    yield start, None, fight
    for number in range(length):
        command = parse_command((random_add if number < 4 else rng.choice(moves))(rng, fight))
        try:
            before, fight = fight, apply(fight, command)
        except RuleError:
            continue
        yield command, before, fight
