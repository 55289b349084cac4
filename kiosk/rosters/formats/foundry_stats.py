"""A Foundry actor's initiative and armour class. An export holds their parts, and Foundry adds them up in play."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

from kiosk.rosters import fields
from kiosk.rosters.fields import dig, listed

_MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")
_APPLY: dict[str, Callable[[float, float], float]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "downgrade": min,
    "upgrade": max,
}
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.UAdd: operator.pos, ast.USub: operator.neg,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": round,
    "max": max,
    "min": min,
}
_UNARMOURED = {
    "mage": (13, ""),
    "draconic": (13, ""),
    "unarmoredmonk": (10, "wis"),
    "unarmoredbarb": (10, "con"),
    "unarmoredbard": (10, "cha"),
}


def system_of(document: object) -> Any:
    """Foundry 9 and older call it `data`."""
    return dig(document, "system") or dig(document, "data")


class Stats:
    """`not_understood` is told of each formula that could not be worked out, which then counts as 0."""

    def __init__(self, actor: object, not_understood: Callable[[str], None]) -> None:
        self._actor, self._not_understood = actor, not_understood
        self._items = listed(dig(actor, "items"))
        self._changes = list(self._active_changes())
        ranks = [dig(system_of(actor), "details", "cr"), *(dig(system_of(item), "levels") for item in self._items)]
        level = sum(int(whole[1]) for rank in ranks if (whole := re.fullmatch(r"(\d\d?)(?:\.0)?", fields.tidy(rank))))
        self._proficiency = 2 + (max(1, level) - 1) // 4
        self._modifiers: dict[str, int] = {}  # empty at first, so that no score can depend on itself
        scores = {
            one: self._number(f"abilities.{one}.value") or 10 for one in ("str", "dex", "con", "int", "wis", "cha")
        }
        self._modifiers = {ability: (score - 10) // 2 for ability, score in scores.items()}

    def initiative(self) -> int:
        ability = self._word("attributes.init.ability") or "dex"
        parts: tuple[str, ...] = (
            "attributes.init.bonus",
            "attributes.init.value",
            f"abilities.{ability}.bonuses.check",
            "bonuses.abilities.check",
        )
        if dig(self._actor, "system") is None:
            parts = parts[1:]  # the oldest exports keep a worked-out copy in `bonus`
        total = self._modifiers.get(ability, 0) + sum(map(self._number, parts))
        if self._flag("initiativeAlert"):
            total += self._proficiency if self._has_2024_rules() else 5
        if not self._has_2024_rules():  # those rules keep both features to skills
            if self._flag("remarkableAthlete"):
                total += math.ceil(self._proficiency / 2)
            elif self._flag("jackOfAllTrades"):
                total += self._proficiency // 2
        return max(-99, min(99, total))

    def armour_class(self) -> int | None:
        """None for a formula of the user's own."""
        method, dexterity = self._word("attributes.ac.calc"), self._modifiers["dex"]
        if method in ("flat", ""):
            return self._number("attributes.ac.flat") or self._number("attributes.ac.value") or None
        worn = {
            fields.folded(dig(system, "type", "value") or dig(system, "armor", "type")): dig(system, "armor")
            for system in map(system_of, self._items)
            if dig(system, "equipped")
        }
        body = next((kind for kind in ("heavy", "medium", "light") if kind in worn), None)
        if method == "natural":
            base = self._number("attributes.ac.flat")
        elif method in _UNARMOURED:
            base = _UNARMOURED[method][0] + dexterity + self._modifiers.get(_UNARMOURED[method][1], 0)
        elif method == "default":
            from_dexterity = {"heavy": 0, "medium": min(dexterity, 2)}.get(body or "", dexterity)
            base = (self._armour(worn[body]) if body else 10) + from_dexterity
        else:
            return None
        return base + self._armour(worn.get("shield")) + self._number("attributes.ac.bonus")

    def _armour(self, armour: object) -> int:
        return int(self._value(dig(armour, "value")) + self._value(dig(armour, "magicalBonus")))

    def _active_changes(self) -> Iterator[tuple[str, str, object]]:
        """The key, mode and value of each change by an effect that is in force."""
        effects = listed(dig(self._actor, "effects"))
        # Foundry 10 and older copy an item's effects to its owner.
        copied = {
            (fields.tidy(dig(one, "origin")).rpartition(".")[2], _title(one)) for one in effects if dig(one, "origin")
        }
        for item in self._items:
            system = system_of(item)
            needs_attuning = dig(system, "attunement") in (1, "required") and not dig(system, "attuned")
            if dig(system, "equipped") is not False and not needs_attuning:
                own = [one for one in listed(dig(item, "effects")) if dig(one, "transfer") is not False]
                effects = effects + [one for one in own if (fields.tidy(dig(item, "_id")), _title(one)) not in copied]
        for effect in effects:
            for change in (
                [] if dig(effect, "disabled") else listed(dig(effect, "changes") or dig(effect, "system", "changes"))
            ):
                mode = dig(change, "mode")
                yield (
                    re.sub(r"^(?:system|data)\.", "", fields.folded(dig(change, "key"))),
                    _MODES[mode]
                    if isinstance(mode, int) and 0 <= mode < len(_MODES)
                    else fields.folded(dig(change, "type")),
                    dig(change, "value"),
                )

    def _changes_to(self, key: str) -> list[tuple[str, object]]:
        found = [(mode, value) for changed, mode, value in self._changes if changed == key.lower()]
        return sorted(found, key=lambda change: _MODES.index(change[0]) if change[0] in _MODES else 0)

    def _number(self, key: str) -> int:
        total = self._value(dig(system_of(self._actor), *key.split(".")))
        for mode, formula in self._changes_to(key)[:20]:
            value = self._value(formula)
            total = value if mode == "override" else _APPLY.get(mode, operator.add)(total, value)
        return math.floor(total)

    def _word(self, key: str) -> str:
        return fields.folded(
            [dig(system_of(self._actor), *key.split(".")), *(new for _, new in self._changes_to(key))][-1]
        )

    def _flag(self, name: str) -> bool:
        values = [
            dig(self._actor, "flags", "dnd5e", name),
            *(new for _, new in self._changes_to(f"flags.dnd5e.{name}")),
        ]
        return fields.folded(values[-1]) in ("true", "1")

    def _has_2024_rules(self) -> bool:
        """The world's setting is not exported, so the Alert feat's edition decides, or else the class's or actor's."""
        feats = [item for item in self._items if fields.folded(dig(item, "name")) == "alert"]
        classes = [item for item in self._items if dig(item, "type") == "class"]
        editions = (fields.tidy(dig(system_of(one), "source", "rules")) for one in (*feats, *classes, self._actor))
        return next(filter(None, editions), "") == "2024"

    def _value(self, formula: object) -> float:
        text = re.sub(r"@(?:attributes\.)?prof\b", str(self._proficiency), fields.folded(formula)[:200]) or "0"
        text = re.sub(r"@abilities\.(\w+)\.mod", lambda found: f"({self._modifiers.get(found[1], '?')})", text)
        try:
            if re.search(r"\d(?:[a-z_])", text):  # dice
                raise ValueError(text)
            value = _worked_out(ast.parse(re.sub(r"\[[^\]]*\]", "", text), mode="eval").body)
            if abs(value) < 1000:
                return value
        except (SyntaxError, ValueError, TypeError, LookupError, ArithmeticError):
            pass
        self._not_understood(fields.tidy(formula)[:40])
        return 0


def _title(effect: object) -> str:
    return fields.tidy(dig(effect, "name") or dig(effect, "label"))


def _worked_out(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](_worked_out(node.operand))
        case ast.BinOp():
            return _OPERATORS[type(node.op)](_worked_out(node.left), _worked_out(node.right))
        case ast.Call(func=ast.Name(id=name)):
            return _FUNCTIONS[name](*map(_worked_out, node.args))
    raise ValueError(node)
