"""Recovery-time initiative: ten phases, and what you do decides the die that you roll for the next round."""

from collections.abc import Iterable
from dataclasses import replace

from kiosk.rules.commands import Act, Action, Attack, Hit, Restraint, Trigger, TurnAction
from kiosk.rules.dice import LADDER, SIZE_DIE, Due, parse_damage, shifted, sides
from kiosk.rules.errors import insist
from kiosk.rules.state import Combatant, Fight, Tick
from kiosk.rules.systems.base import Choice, Toggles, Traits
from kiosk.rules.systems.counters import CounterSystem
from kiosk.rules.track import CribLine, Light, Slot, Track

PHASES = range(1, 11)
SPELL_SIDES: dict[Action | None, int] = {"cantrip": 6, "spell": 8, "upcast": 10}
_OFFERED: tuple[Action, ...] = (
    "cantrip", "spell", "upcast", "dash", "disengage", "dodge", "help", "hide", "search", "use", "ready", "other",
)  # fmt: skip


def base_sides(damage: Iterable[str], restrain: Restraint | None = None) -> int:
    """The largest base damage die among these attacks, once restrained."""
    largest = max(parse_damage(expression).base for expression in damage)
    return min(largest, sides(restrain)) if restrain else largest


class Recovery(CounterSystem):
    CRIB = (
        CribLine("crib.attack", "crib.damage_die"),
        CribLine("crib.cantrip", "d6"),
        CribLine("crib.spell", "d8"),
        CribLine("crib.upcast", "d10"),
        CribLine("crib.other", "crib.size_die"),
        CribLine("crib.bonus", "crib.step_up"),
        CribLine("crib.object", "crib.step_up"),
    )

    @property
    def traits(self) -> Traits:
        options = self.options
        return Traits(
            LADDER, PHASES, 1, lifts=True, actions=True, knockback=options.knockback, restraint=options.restrained
        )

    def rank(self, tick: Tick) -> Tick:
        return tick

    def face(self, value: int) -> int:
        return value or 10

    def first_die(self, who: Combatant) -> Due:
        return shifted(sides(SIZE_DIE[who.size]), who.steps + who.effect_steps) if who.size else "any"

    def stand_in_die(self, who: Combatant) -> Due:
        return self.first_die(replace(who, size=who.size or "medium"))

    def next_die(self, who: Combatant, done: TurnAction) -> Due | None:
        if done.action == "ready":
            return None
        base = self._base(who, done)
        held = (who.turn.readied or 0) if isinstance(done, Trigger) else 0
        return "any" if base is None else shifted(base, held + done.bonus + done.object + who.steps + who.effect_steps)

    @staticmethod
    def _base(who: Combatant, done: TurnAction) -> int | None:
        if done.die:
            return sides(done.die)
        if done.action in ("attack", None):
            return base_sides(done.damage, done.restrain) if done.damage else None
        return SPELL_SIDES.get(done.action) or (sides(SIZE_DIE[who.size]) if who.size else None)

    def check_action(self, done: TurnAction | Hit) -> None:
        super().check_action(done)
        insist(done.restrain is None or self.options.restrained, done.override, "no_restraint")

    def between_rounds(self, who: Combatant) -> Combatant:
        untriggered = who.turn.readied is not None and who.aside is None and who.lair is None
        return replace(who, aside=PHASES[0], rolled_die=None, apart=bool(who.group)) if untriggered else who

    def choices(self, fight: Fight, who: Combatant, toggles: Toggles) -> Iterable[Choice]:
        kind = Act if who.turn.readied is None else Trigger
        plain = kind(id=who.id, bonus=toggles.bonus, object=toggles.object)
        unlisted = [Attack(label=die, damage=(f"1{die}",)) for die in LADDER]
        for attack in who.attacks or unlisted:
            restrain = toggles.restrain if self._can_restrain(attack, toggles.restrain) else None
            damage = attack.damage or (() if attack.spell else ("0",))
            fields = {"label": attack.label, "damage": damage, "ranged": attack.ranged, "restrain": restrain}
            done = plain.model_copy(update={"action": attack.spell or "attack", **fields})
            rolls = (parse_damage(text).restrained(restrain or "d100") for text in attack.damage)
            yield Choice("attack", attack.label, done, self.next_die(who, done), ", ".join(rolls))
        for action in _OFFERED:
            if action != "ready" or kind is Act:
                done = plain.model_copy(update={"action": action})
                yield Choice(action, "", done, self.next_die(who, done))

    def _can_restrain(self, attack: Attack, die: Restraint | None) -> bool:
        if not (die and self.options.restrained and attack.damage) or attack.ranged or attack.spell:
            return False
        return sides(die) < base_sides(attack.damage)

    def draw(self, fight: Fight, track: Track, gm: bool) -> Track:
        slots = self.slots(fight, PHASES)
        track = replace(track, unit="phase", slots=slots)
        if track.stage != "playing":
            return track
        waiting = {each.id for each in self.waiting(fight)}

        def light(slot: Slot) -> Light:
            return "bright" if slot.when == "now" else "dark" if waiting.isdisjoint(slot.ids) else "dim"

        progress = sum(slot.when == "past" for slot in slots) / len(slots)
        return replace(track, progress=progress, lights=tuple(map(light, slots)))
