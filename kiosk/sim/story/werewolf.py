"""The story for action points: the worked example of the system's source, in which a dodge comes one tick late."""

from dataclasses import replace

from kiosk.sim.people import Script
from kiosk.sim.story.director import Director, Role, Throw
from kiosk.sim.story.figures import Figure

ANASTAS = Role("anastas", Figure("8cc4ff", "ffdc80", "gun"), (11.5, 5.5), (-90, -270), 27, {"ap": 13})
DOBRYNYA = Role("dobrynya", Figure("b8e078", "c08850", "gun"), (6.5, 6.5), (-400, -120), 21, {"ap": 9})
WEREWOLF = Role("werewolf", Figure("b8b0a8", "f0ece4", "claws", True, 16), (19.5, 5.5), (220, -270), 52, {"ap": 14})
_COSTS = {"anastas": {"shot": 4, "dodge": 2}, "dobrynya": {"burst": 6}, "werewolf": {"leap": 5, "claw": 3}}
_THROWS = (
    Throw(ANASTAS, "d6", 6, (10.8, 3.9)),
    Throw(WEREWOLF, "d6", 1, (18.3, 4.1)),
    Throw(DOBRYNYA, "d6", 3, (4.8, 6.0)),
)
_THE_REST = ((ANASTAS, "shot"), (WEREWOLF, "claw"), (DOBRYNYA, "burst"), (ANASTAS, "shot"), (WEREWOLF, "claw"))


def werewolf_story(story: Director) -> Script:
    def with_costs(role: Role) -> Role:
        costs = [{"label": story.word(f"action.{action}"), "cost": cost} for action, cost in _COSTS[role.id].items()]
        return replace(role, stats={**role.stats, "costs": costs})

    def declare(role: Role, action: str) -> None:
        story.do({"do": "act", "id": role.id, "label": story.word(f"action.{action}"), "cost": _COSTS[role.id][action]})

    story.seat(map(with_costs, (ANASTAS, WEREWOLF, DOBRYNYA)))
    yield from story.say("werewolf", 3.0)
    yield from story.say("points")
    yield from story.put_out(*_THROWS)
    yield 1.5
    story.confirm(_THROWS)
    yield from story.say("clock", 4.5)
    declare(ANASTAS, "shot")
    yield from story.say("shot", 4.5)
    declare(ANASTAS, "shot")
    declare(WEREWOLF, "leap")
    yield from story.say("leap", 5.0)
    declare(DOBRYNYA, "burst")
    yield from story.say("burst", 3.5)
    yield from story.say("dodge", 4.0)
    declare(ANASTAS, "dodge")
    yield from story.say("too_late")
    yield from story.move(WEREWOLF, (12.7, 5.5), (14.2, 6.5))
    yield 3.5
    yield from story.say("timing_only", 4.0)
    declare(WEREWOLF, "claw")
    yield from story.say("runs_out")
    for role, action in _THE_REST:
        yield 0.9
        declare(role, action)
    yield 0.9
    story.do({"do": "pass", "id": ANASTAS.id}, {"do": "pass", "id": WEREWOLF.id})
    yield from story.say("summary", 4.5)
