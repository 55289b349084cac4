"""Recovery-time initiative with its four further rules: durations, Recovering, knockback and restrained attacks."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar

from kiosk.rules import effects
from kiosk.rules.commands import Hit, Knock, Restraint, Targeted, TurnAction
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

    def check_action(self, done: TurnAction | Hit) -> None:
        super().check_action(done)
        if done.restrain is None:
            return
        weapon = isinstance(done, Hit) or done.action in ("attack", None)
        insist(weapon and not done.ranged, done.override, "not_melee")
        damage = (done.damage,) if isinstance(done, Hit) else done.damage
        lowers = not damage or sides(done.restrain) <= base_sides(damage)
        insist(lowers, done.override, "restrain_up", die=done.restrain)

    def knockable(self, targets: Iterable[Combatant], damage: str, restrain: Restraint | None) -> list[Combatant]:
        base = base_sides([damage], restrain) if self.options.knockback else 0
        smaller = {size for size, die in SIZE_DIE.items() if sides(die) < base}
        waiting = (each for each in targets if each.turn.waiting and each.lair is None)
        return [each for each in waiting if (each.size or "medium") in smaller]

    def hit(self, fight: Fight, who: Combatant, command: Hit) -> Fight:
        sized = who.size is not None or command.as_medium
        moves = sized and not command.in_turn and self.knockable([who], command.damage, command.restrain)
        return self._knocked(fight, who) if moves else fight

    def play(self, fight: Fight, who: Combatant, command: Targeted) -> Fight:
        if not isinstance(command, Knock):
            return super().play(fight, who, command)
        insist(self.options.knockback, command.override, "foreign_command", do=command.do)
        if not who.turn.waiting:
            raise RuleError("no_counter", who)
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
