"""Testing the strip, and removing the alignment."""

from collections.abc import Iterator
from dataclasses import dataclass

from hardware.health import Status
from kiosk.errors import Refusal
from kiosk.model.intents import Intent
from kiosk.runtime.kiosk import Kiosk
from kiosk.session.context import Context
from kiosk.session.menus import TABLE
from kiosk.session.registry import handles
from kiosk.session.steps import Action, menu
from kiosk.text import Text


@dataclass(frozen=True)
class TestStrip(Intent):
    """Lights each phase in turn."""


@dataclass(frozen=True)
class RemoveAlignment(Intent):
    """The kiosk then draws as on a plain monitor."""


@handles(TestStrip)
def light_each_phase(context: Context, intent: TestStrip) -> None:
    kiosk = context.service(Kiosk)
    if kiosk.rig.strip.health().status is not Status.OK:
        raise Refusal("refused.no_strip")
    kiosk.strip_tested_at = context.clock()
    context.tell(Text("notice.strip_test"))


@handles(RemoveAlignment)
def remove_alignment(context: Context, intent: RemoveAlignment) -> None:
    context.service(Kiosk).remove_alignment()
    context.tell(Text("notice.unaligned"))


@TABLE.offers(20)
def devices(context: Context, _: None) -> Iterator[Action]:
    states = {each.device: each.state for each in context.rig.health}
    remove = Text("menu.unalign")
    yield Action(Text("menu.test_strip"), TestStrip(), enabled=states.get("strip") == "ok")
    yield Action(remove, menu(Text("menu.sure"), Action(remove, RemoveAlignment())), enabled=bool(context.rig.corners))
