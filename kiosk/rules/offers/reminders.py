"""What the GM should settle about a combatant, with the possible answers. No reminder holds the fight up."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from kiosk.rules import health
from kiosk.rules.commands import Change, Command, Concentrate, Remove, Spend
from kiosk.rules.state import Combatant, Fight
from kiosk.text import Text


@dataclass(frozen=True, slots=True)
class Answer:
    text: Text
    commands: tuple[Command, ...]


@dataclass(frozen=True, slots=True)
class Reminder:
    """`id` is its combatant's, and `secret` says that that one is hidden."""

    key: Literal["zero", "concentration", "recharge"]
    id: str
    text: Text
    answers: tuple[Answer, ...]
    secret: bool
    label: str = ""
    """The use that may recharge."""


def reminders(fight: Fight) -> tuple[Reminder, ...]:
    concentrating = health.concentrating(fight)
    owing = (each for each in fight.combatants if each.hp_lost or each.checks or each.uses)
    return () if fight.finished else tuple(one for who in owing for one in _about(who, who.id in concentrating))


def _about(who: Combatant, concentrating: bool) -> Iterator[Reminder]:
    id, name = who.id, who.shown_name
    if who.hp_left == 0 and not who.down:
        down = Answer(Text("remind.down"), (Change(id=id, down=True),))
        dead = Answer(Text("remind.dead"), (Remove(id=id, dead=True),))
        stands = Answer(Text("remind.stands"), (Change(id=id, hp_left=1),))
        answers = (down, dead, stands) if who.player else (dead, down, stands)  # the likeliest first
        yield Reminder("zero", id, Text("remind.zero", (name,)), answers, who.hidden)
    elif who.checks and concentrating:
        kept = Answer(Text("remind.kept"), (Concentrate(id=id),))
        lost = Answer(Text("remind.lost"), (Concentrate(id=id, kept=False),))
        text = Text("remind.concentration", (name, who.checks[0]))
        yield Reminder("concentration", id, text, (kept, lost), who.hidden)
    for use in (count.use for count in who.uses if count.roll_due):
        back = Answer(Text("remind.recharged"), (Spend(id=id, label=use.label, count=-use.most),))
        not_yet = Answer(Text("remind.not_yet"), (Spend(id=id, label=use.label, count=0),))
        text = Text("remind.recharge", (name, use.label, "6" if use.on == 6 else f"{use.on}–6"))
        yield Reminder("recharge", id, text, (not_yet, back), who.hidden, use.label)
