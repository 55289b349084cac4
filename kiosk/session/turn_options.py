"""What the phone offers in a turn. The rules work it all out, and the page only shows it."""

from collections.abc import Iterable
from typing import Any

from kiosk.rules.commands import Restraint
from kiosk.rules.lines import to_json
from kiosk.rules.offers import HitOffer, choices, hits, restraints
from kiosk.rules.state import Fight


def turn_options(
    fight: Fight, id: str, bonus: bool = False, object: bool = False, restrain: Restraint | None = None
) -> dict[str, Any]:
    offered = [
        {"key": one.key, "label": one.label, "die": one.die, "detail": one.detail, "command": to_json(one.command)}
        for one in choices(fight, id, bonus=bonus, object=object, restrain=restrain)
    ]
    return {"choices": offered, "restraints": restraints(fight, id), "hits": hit_options(hits(fight, id, restrain))}


def hit_options(offers: Iterable[HitOffer]) -> list[dict[str, Any]]:
    kept = ("attacker", "label", "own", "targets")
    return [{key: getattr(offer, key) for key in kept} | {"command": to_json(offer.hit)} for offer in offers]
