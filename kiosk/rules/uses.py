"""Limited uses, such as legendary actions and recharges: spending them, and when they come back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kiosk.rules.commands import Spend, Use
from kiosk.rules.errors import RuleError, insist
from kiosk.rules.state import Combatant, Fight, UseCount, folded


def counted(uses: Iterable[Use], before: Iterable[UseCount] = ()) -> tuple[UseCount, ...]:
    """A new list keeps what was spent under each label. Of two with one label, the later stands."""
    spent = {folded(each.use.label): each.spent for each in before}
    by_label = {folded(use.label): use for use in uses}
    return tuple(UseCount(use, min(spent.get(label, 0), use.most)) for label, use in by_label.items())


def spent(fight: Fight, who: Combatant, spend: Spend) -> Fight:
    count = next((each for each in who.uses if folded(each.use.label) == folded(spend.label)), None)
    if count is None:
        raise RuleError("no_use", who, label=spend.label)
    left = count.use.most - count.spent
    insist(spend.count <= left, spend.override, "used_up", who, label=count.use.label, left=left)
    after = replace(count, spent=min(max(count.spent + spend.count, 0), count.use.most), roll_due=False)
    return fight.updated([replace(who, uses=tuple(after if each is count else each for each in who.uses))])


def turn_up(fight: Fight, active: Sequence[Combatant]) -> Fight:
    """Refills for the first of a tie, with its group. Takes a refill back from one whose turn was put off."""
    first = {
        each.id for each in active if each is active[0] or (each.group and each.group == active[0].group)
    }  # fmt: skip
    acting = {each.id for each in active}
    changed = []
    for each in fight.combatants:
        if each.uses and each.id in first and not each.uses_refilled:
            changed.append(_refilled(each))
        elif each.id not in acting and any(count.refilled for count in each.uses):
            changed.append(_put_off(each))
    return fight.updated(changed)


def turn_taken(who: Combatant) -> Combatant:
    """The refill now stands. One who went ahead of its tie gets it here."""
    if not who.uses:
        return who
    who = who if who.uses_refilled else _refilled(who)
    return replace(who, uses=tuple(replace(each, refilled=0) for each in who.uses))


def round_ended(fight: Fight) -> Fight:
    """One who lost its turn gets that turn's refill now."""

    def full(count: UseCount) -> UseCount:
        return replace(count, spent=0 if count.use.refill == "round" else count.spent)

    return fight.updated(
        replace(each, uses=tuple(map(full, turn_taken(each).uses)), uses_refilled=False)
        for each in fight.combatants
        if each.uses
    )


def _refilled(who: Combatant) -> Combatant:
    def refilled(count: UseCount) -> UseCount:
        if count.use.refill == "turn":
            return replace(count, spent=0, refilled=count.spent)
        return replace(count, roll_due=count.use.refill == "roll" and count.spent > 0)

    return replace(who, uses=tuple(map(refilled, who.uses)), uses_refilled=True)


def _put_off(who: Combatant) -> Combatant:
    uses = (replace(each, spent=min(each.spent + each.refilled, each.use.most), refilled=0) for each in who.uses)
    return replace(who, uses=tuple(uses), uses_refilled=False)
