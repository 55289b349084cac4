"""Recovery-time initiative with its four further rules: durations, Recovering, knockback and restrained attacks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from kiosk.rules import effects
from kiosk.rules.commands import Deed, Hit, Knock, Restraint, Targeted
from kiosk.rules.dice import SIZE_DIE, sides
from kiosk.rules.errors import RuleError, insist
from kiosk.rules.sharing import on_same_counter
from kiosk.rules.state import Combatant, Fight
from kiosk.rules.systems.counters import moved
from kiosk.rules.systems.recovery import PHASES, Recovery, base_sides


class RecoveryFull(Recovery):
    OPTIONS: ClassVar[Mapping[str, tuple[bool | str, ...]]] = dict.fromkeys(
        ("durations", "recovering", "knockback", "restrained"), (True, False)
    )

    @property
    def rounds_a_minute(self) -> int:
        return 3 if self.options.durations else super().rounds_a_minute

    def recovering(self, fight: Fight, who: Combatant) -> bool:
        if not self.options.recovering or who.lair is not None:
            return False
        return who.turn.delayed or (who.turn.waiting and (who.surprised or who.counter != fight.now))

    def check_deed(self, deed: Deed | Hit) -> None:
        super().check_deed(deed)
        if deed.restrain is None:
            return
        weapon = isinstance(deed, Hit) or deed.action in ("attack", None)
        insist(weapon and not deed.ranged, deed.override, "not_melee")
        damage = (deed.damage,) if isinstance(deed, Hit) else deed.damage
        lowers = not damage or sides(deed.restrain) <= base_sides(damage)
        insist(lowers, deed.override, "restrain_up", die=deed.restrain)

    def knocks(self, who: Combatant, damage: str, restrain: Restraint | None) -> bool:
        if not (self.options.knockback and who.turn.waiting and who.size) or who.lair is not None:
            return False
        return base_sides([damage], restrain) > sides(SIZE_DIE[who.size])

    def hit(self, fight: Fight, who: Combatant, command: Hit) -> Fight:
        moves = not command.in_turn and self.knocks(who, command.damage, command.restrain)
        return self._knocked(fight, who) if moves else fight

    def play(self, fight: Fight, who: Combatant, command: Targeted) -> Fight:
        if not isinstance(command, Knock):
            return super().play(fight, who, command)
        insist(self.options.knockback, command.override, "foreign_command", do=command.do)
        if not who.turn.waiting:
            raise RuleError("no_counter", name=who.name)
        return self._knocked(fight, who)

    def _knocked(self, fight: Fight, who: Combatant) -> Fight:
        """A group stays behind, but rider and mount go together."""
        rider = who.rider or who.id
        pushed = [each for each in on_same_counter(fight, who) if rider in (each.id, each.rider)]
        place = int(self.tick_of(who))
        if place < PHASES[-1]:
            return fight.updated(moved(each, place + 1, knocked=1) for each in pushed)
        return effects.turns_lost(fight.updated(map(_delayed, pushed)), {each.id for each in pushed})


def _delayed(who: Combatant) -> Combatant:
    turn = replace(who.turn, place=None, waiting=False, delayed=True)
    who = replace(who, counter=None, surprised=False, turn=turn)
    if who.lair is not None or who.aside is not None:
        return who
    return replace(who, due=SIZE_DIE[who.size] if who.size else "any")
