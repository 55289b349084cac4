"""Damage or healing for several targets in one step, as the phone gives it."""

from dataclasses import dataclass
from typing import Literal

from kiosk.errors import Refusal
from kiosk.model.intents import Intent
from kiosk.rules.commands import Hit, Points
from kiosk.rules.offers import HitOffer, damage, healing, knockable
from kiosk.session.context import Context
from kiosk.session.registry import handles
from kiosk.session.steps import Play, Step


@dataclass(frozen=True)
class ChangeHitPoints(Intent):
    ids: tuple[str, ...]
    amount: Points
    kind: Literal["damage", "healing", "temporary"] = "damage"
    halved: tuple[str, ...] = ()
    hit: Hit | None = None
    """The attack whose knockback comes with the damage. Its `id` is the attacker's."""


@handles(ChangeHitPoints)
def change_hit_points(context: Context, intent: ChangeHitPoints) -> Step:
    fight, hit = context.scene.fight, intent.hit
    if not intent.ids:
        raise Refusal("refused.nobody_picked")
    if intent.kind != "damage":
        return Play(healing(intent.ids, intent.amount, temporary=intent.kind == "temporary"))
    moved = tuple(id for id in knockable(fight, hit.damage, hit.restrain) if id != hit.id) if hit else ()
    offer = HitOffer(hit.id or "", "", False, hit, moved) if hit else None
    return Play(damage(fight, intent.ids, intent.amount, intent.halved, offer))
