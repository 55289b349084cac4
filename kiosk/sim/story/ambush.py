"""The story for the systems with turns: three heroes meet an ogre and a goblin at a bridge."""

from dataclasses import replace

from kiosk.sim.people import Script
from kiosk.sim.story.director import Command, Director, Role, Throw
from kiosk.sim.story.figures import Figure

WREN = Role("wren", Figure("e8f4e0", "ff7a3c", "dagger"), (11.5, 3.5), (-10, -270), 21, {"size": "small", "hp": 21})
BORIN = Role("borin", Figure("ffd24a", "e4ecf4", "maul"), (13.5, 8.5), (-400, 60), 24, {"hp": 34})
ILSE = Role("ilse", Figure("c08cff", "fff6e0", "staff"), (8.5, 5.5), (-260, -270), 9, {"hp": 17})
GOBLIN = Role(
    "goblin", Figure("e09a58", "a8e850", "sword", True), (14.5, 3.5), (150, -270), 27, {"size": "small", "hp": 7}
)
OGRE = Role("ogre", Figure("c8905c", "ffd898", "club", True, 19), (17, 7), (400, -90), 52, {"size": "large", "hp": 59})
_ATTACKS: dict[str, Command] = {
    "wren": {"damage": "1d4+3"},
    "borin": {"damage": "2d6+3"},
    "ilse": {"damage": "1d10", "ranged": True, "spell": "cantrip"},
    "goblin": {"damage": "1d6+2"},
    "ogre": {"damage": "2d8+4"},
}
_ROLES = (WREN, ILSE, GOBLIN, OGRE, BORIN)
_DAGGER, _MAUL = Throw(WREN, "d4", 2, (10.1, 2.5)), Throw(BORIN, "d10", 6, (11.9, 8.7))
_CROOKED = Throw(OGRE, "d8", 6, (18.7, 7.3), cocked=True)
_OTHERS = (Throw(ILSE, "d6", 4, (6.8, 6.0)), Throw(GOBLIN, "d6", 5, (16.0, 2.5)), _CROOKED)
_THROWS = (_DAGGER, _MAUL, *_OTHERS)


def recovery_story(story: Director) -> Script:
    """It opens in round 2, since the weapons of one round choose the dice of the next."""
    _seat(story)
    rolls = ({"do": "roll", "id": role.id, "value": value} for value, role in enumerate(_ROLES, 1))
    story.do(*rolls, {"do": "begin"}, *({"do": "act", "id": role.id, **_attack(role)} for role in _ROLES))
    yield from story.say("ambush", 4.0)
    yield from story.say("dagger_die")
    yield from story.put_out(_DAGGER)
    yield 2.0
    yield from story.say("maul_die")
    yield from story.put_out(_MAUL)
    yield 1.5
    yield from story.say("camera")
    yield from story.put_out(*_OTHERS)
    yield 0.5
    mark = story.mark(OGRE)
    yield from story.say("crooked" if mark and mark.doubt else "last_word", 3.5)
    story.correct(_CROOKED)
    yield from story.say("corrected", 3.0)
    story.confirm(_THROWS)
    yield from story.say("dagger_first", 4.5)
    if story.view.rules == "recovery-full":
        yield from _full_rules(story)
    else:
        yield from _basic_rules(story)


def _full_rules(story: Director) -> Script:
    yield from story.say("recovering", 3.5)
    yield from story.move(WREN, (17.5, 5.5), (18.9, 4.6))
    yield from story.say("sneak_attack", 4.0)
    story.do(*_hit(WREN, 13))
    story.end_turn(WREN, **_attack(WREN))
    yield from story.say("fire_bolt")
    yield from story.show_line(ILSE.square, OGRE.square, 4.5)
    story.do(*_hit(ILSE, 8))
    yield from story.say("knockback", 1.5)
    yield from story.turn_up(OGRE)
    yield 1.0
    story.end_turn(ILSE, **_attack(ILSE))
    yield from story.say("goblin_misses", 2.5)
    story.end_turn(GOBLIN, **_attack(GOBLIN))
    yield from story.say("maul_first", 0.5)
    yield from story.move(BORIN, (15.5, 7.5), (14.1, 8.3))
    story.do(*_hit(BORIN, 12))
    yield from story.turn_up(OGRE)
    yield 1.5


def _basic_rules(story: Director) -> Script:
    yield from story.move(WREN, (13.5, 3.5), (12.1, 2.5))
    story.end_turn(WREN, **_attack(WREN))
    yield from story.say("next_die", 4.5)
    story.end_turn(ILSE, **_attack(ILSE))
    yield from story.say("more_rules", 4.5)


def tabletop_story(story: Director) -> Script:
    _seat(story)
    totals = (18, 7, 14, 11, 4)
    throws = [replace(one, kind="d20", value=total, cocked=False) for one, total in zip(_THROWS, totals, strict=True)]
    yield from story.say("tabletop", 3.0)
    yield from story.put_out(*throws)
    yield from story.say("tabletop_read", 3.5)
    story.confirm(throws)
    yield from story.say("tabletop_order", 4.5)


def _seat(story: Director) -> None:
    def armed(role: Role) -> Role:
        attack = {"label": story.word(f"weapon.{role.id}"), **_ATTACKS[role.id]}
        return replace(role, stats={**role.stats, "attacks": [attack]})

    story.seat(map(armed, _ROLES))


def _attack(role: Role) -> Command:
    return {"action": "cantrip"} if role is ILSE else {"action": "attack", **_ATTACKS[role.id]}


def _hit(by: Role, points: int) -> tuple[Command, Command]:
    blow = {"do": "hit", "id": OGRE.id, "damage": _ATTACKS[by.id]["damage"]}
    return blow, {"do": "damage", "id": OGRE.id, "amount": points}
