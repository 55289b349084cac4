"""The commands. Each is one line of a fight file, and the only way in which a fight changes."""

import re
import unicodedata
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from kiosk.rules.dice import LadderDie, Size
from kiosk.rules.map_commands import MapCommand

Rules = str
"""A key of `systems.SYSTEMS`."""
Clock = Literal["countdown", "continuous", "scaled"]
Pool = Literal["physical", "mental"]
Refill = Literal["turn", "round", "roll", "never"]
Action = Literal[
    "attack", "cantrip", "spell", "upcast", "dash", "disengage", "dodge", "help", "hide", "search", "use", "ready",
    "other", "aim",
]  # fmt: skip


def _one_line(text: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", text):
        raise ValueError("must not hold line breaks or control characters")
    return text


def _composed(value: object) -> object:
    """Two Unicode spellings of one name, such as those of macOS and Windows, become the same."""
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


def _as_text(value: object) -> object:
    return str(value) if type(value) is int else value


_TIDIED = BeforeValidator(_composed), AfterValidator(_one_line)
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=120), *_TIDIED]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120), *_TIDIED]
Number = Annotated[int, Field(ge=-999, le=999), BeforeValidator(_not_a_switch)]
Points = Annotated[int, Field(ge=0, le=99_999), BeforeValidator(_not_a_switch)]
Expression = Annotated[str, StringConstraints(max_length=200), BeforeValidator(_as_text)]
Expressions = Annotated[tuple[Expression, ...], Field(max_length=30), BeforeValidator(_listed)]
Restraint = Literal["d4", "d6", "d8", "d10", "d12"]


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Attack(_Model):
    """A one-tap preset. Several expressions make a multiattack."""

    label: Name
    damage: Expressions = ()
    ranged: bool = False
    spell: Literal["cantrip", "spell"] | None = None
    """A spell attack recovers as a spell does, whatever its damage."""


class Cost(_Model):
    """An action and what it costs this combatant: a preset, or a link of a chain."""

    label: Text = ""
    cost: Points
    pool: Pool | None = None
    shot: bool | None = None
    """Whether it uses up an Aim. If this is left out, its label decides."""


class Use(_Model):
    """Something with a limited number of uses, such as legendary actions or a breath that recharges."""

    label: Name
    most: Annotated[Number, Field(ge=1)] = 1
    refill: Refill = "turn"
    """As its owner's turn starts, as the round ends, on a d6 rolled as its turn starts, or only by hand."""
    on: Annotated[Number, Field(ge=1, le=6)] = 6
    """The lowest d6 that recharges it."""


Uses = Annotated[tuple[Use, ...], Field(max_length=20)]
Attacks = Annotated[tuple[Attack, ...], Field(max_length=50)]
Costs = Annotated[tuple[Cost, ...], Field(max_length=50)]


class _Command(_Model):
    override: bool = False
    """The GM insists on what the rules refuse. The log says so."""


class _Addressed(_Command):
    """May point at one combatant: by `id`, or else by its name or its group's."""

    name: Name | None = None
    id: Name | None = None


class Targeted(_Addressed):
    """Must point at one combatant."""

    @model_validator(mode="after")
    def _points_at_somebody(self) -> Self:
        if self.name is None and self.id is None:
            raise ValueError("needs a `name`")
        return self


class Start(_Command):
    """Takes any other key as an option of its rule system, which checks it."""

    model_config = ConfigDict(extra="allow")

    do: Literal["start"] = "start"
    rules: Name
    reroll: bool | None = None
    durations: bool | None = None
    recovering: bool | None = None
    knockback: bool | None = None
    restrained: bool | None = None
    mixed: bool | None = None
    clock: Clock | None = None


class Add(_Command):
    do: Literal["add"] = "add"
    name: Name
    id: Name | None = None
    shown_as: Name | None = None
    """The name that players see, where its own had to avoid that of a hidden monster."""
    size: Size = "medium"
    steps: Number = 0
    initiative: Number = 0
    """Its d20 modifier, for when the kiosk rolls for it. A `roll` always gives the total."""
    ap: Number | None = None
    mental: Number | None = None
    group: Text = ""
    rider: Name | None = None
    """Makes it a controlled mount: the rider's id or name."""
    lair: Number | None = None
    """Makes it a lair action, at this fixed phase, count or tick."""
    hidden: bool = False
    surprised: bool = False
    player: bool = False
    attacks: Attacks = ()
    costs: Costs = ()
    hp: Annotated[Points, Field(ge=1)] | None = None
    """Its hit point maximum."""
    ac: Number | None = None
    uses: Uses = ()


class Counter(_Command):
    """A die that belongs to nobody named: it joins and rolls at once."""

    do: Literal["counter"] = "counter"
    value: Number
    id: Name | None = None
    label: Text = ""
    ap: Number | None = None


class Roll(Targeted):
    do: Literal["roll"] = "roll"
    value: Number
    pool: Pool | None = None
    awaited: bool = False
    """The round was held open for this latecomer, whose place has passed only if it is before the last turn's."""


class Correct(Targeted):
    """Puts a misread counter right: the one on the table, or else the roll kept aside."""

    do: Literal["correct"] = "correct"
    value: Number
    pool: Pool | None = None


class Begin(_Command):
    do: Literal["begin"] = "begin"


class TurnAction(Targeted):
    """What was done with a turn."""

    action: Action | None = None
    damage: Expressions = ()
    restrain: Restraint | None = None
    ranged: bool = False
    bonus: bool = False
    object: bool = False
    die: LadderDie | None = None
    label: Text = ""
    cost: Points | None = None
    pool: Pool | None = None
    shot: bool | None = None


class Act(TurnAction):
    do: Literal["act"] = "act"


class Trigger(TurnAction):
    do: Literal["trigger"] = "trigger"


class Pass(Targeted):
    do: Literal["pass"] = "pass"


class Chain(Targeted):
    """Actions that declare themselves as their ticks come. With `repeat`, the last goes on while it fits."""

    do: Literal["chain"] = "chain"
    actions: Costs = ()
    repeat: bool = False


class Cancel(Targeted):
    """Calls off the action under way, and the chain."""

    do: Literal["cancel"] = "cancel"


class Hit(Targeted):
    do: Literal["hit"] = "hit"
    damage: Expression
    restrain: Restraint | None = None
    ranged: bool = False
    in_turn: bool = False
    as_medium: bool = False
    """A target with no size, such as a die with no name, counts as Medium. Otherwise no hit moves it."""


class Knock(Targeted):
    """Knockback by hand, whatever the dice."""

    do: Literal["knock"] = "knock"


class Change(Targeted):
    """Sets what it gives. An empty `group` splits the combatant off, and an empty `rider` frees a mount."""

    do: Literal["change"] = "change"
    rename: Name | None = None
    size: Size | None = None
    steps: Number | None = None
    ap: Number | None = None
    mental: Number | None = None
    group: Text | None = None
    rider: Text | None = None
    hidden: bool | None = None
    down: bool | None = None
    surprised: bool | None = None
    attacks: Attacks | None = None
    costs: Costs | None = None
    hp: Points | None = None
    """The maximum. 0 takes it away."""
    hp_left: Points | None = None
    ac: Number | None = None
    uses: Uses | None = None
    aiming: bool | None = None
    lasting: bool = False
    """The new `ap` or `mental` is the combatant's own base, and not a wound."""


class Hurt(Targeted):
    do: Literal["damage"] = "damage"
    amount: Points


class Heal(Targeted):
    do: Literal["heal"] = "heal"
    amount: Points
    temporary: bool = False
    """Gives temporary hit points, which do not add up: the larger number stands, and 0 takes them away."""


class Concentrate(Targeted):
    """The result of a concentration check. If it is not `kept`, the effects that depend on it end."""

    do: Literal["concentrate"] = "concentrate"
    kept: bool = True


class Spend(Targeted):
    """Counts off limited uses. A negative `count` gives them back, and 0 records a failed recharge."""

    do: Literal["spend"] = "spend"
    label: Name
    count: Number = 1


class Order(_Command):
    """Puts these (ids or names) in this order among themselves, which settles their ties."""

    do: Literal["order"] = "order"
    names: Annotated[tuple[Name, ...], Field(min_length=2, max_length=1000)]


class Remove(Targeted):
    do: Literal["remove"] = "remove"
    dead: bool = False


class Effect(_Addressed):
    """Lasts a `duration`, or `until` the next turn of somebody (id or name), or else until it is dispelled."""

    do: Literal["effect"] = "effect"
    label: Name
    duration: Annotated[Name, BeforeValidator(_as_text)] | None = None
    until: Name | None = None
    edge: Literal["start", "end"] = "start"
    steps: Number = 0
    """Moves its owner's dice along the ladder while it lasts: -1 for haste, 1 for slow."""
    concentration: Name | None = None
    """Who concentrates on it (id or name)."""


class Dispel(_Addressed):
    do: Literal["dispel"] = "dispel"
    label: Name


class Veil(_Command):
    """Hides the track from the players, or shows it again."""

    do: Literal["veil"] = "veil"
    on: bool = True


class End(_Command):
    do: Literal["end"] = "end"


class Drop(_Command):
    """Drops the action-point clock, for the mopping up."""

    do: Literal["drop"] = "drop"


class Finish(_Command):
    """Ends the fight. `begin` takes it up again."""

    do: Literal["finish"] = "finish"


class Undo(_Command):
    do: Literal["undo"] = "undo"


class Redo(_Command):
    do: Literal["redo"] = "redo"


Command = (
    Start | Add | Counter | Roll | Correct | Begin | Act | Trigger | Pass | Chain | Cancel | Hit | Knock | Change
    | Order | Remove | Effect | Dispel | Veil | End | Drop | Hurt | Heal | Concentrate | Spend | Finish
    | MapCommand
)  # fmt: skip
Line = Command | Undo | Redo
