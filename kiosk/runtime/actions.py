"""The GM's actions on the rig: aligning, phone access and quitting."""

from collections.abc import Iterator
from dataclasses import replace

from kiosk.model import intents
from kiosk.runtime.kiosk import Kiosk
from kiosk.session.context import Context
from kiosk.session.menus import PHONE, TABLE
from kiosk.session.registry import handles
from kiosk.session.steps import Action, Step
from kiosk.text import Text


@handles(intents.Quit)
def stop(context: Context, intent: intents.Quit) -> None:
    context.service(Kiosk).running = False


@handles(intents.Calibrate)
def calibrate(context: Context, intent: intents.Calibrate) -> None:
    context.service(Kiosk).align_soon()


@handles(intents.SetCorners)
def set_corners(context: Context, intent: intents.SetCorners) -> None:
    context.service(Kiosk).set_corners(intent.corners)


@handles(intents.TogglePairingCode)
def toggle_pairing_code(context: Context, intent: intents.TogglePairingCode) -> None:
    context.rig = replace(context.rig, pairing_url=context.service(Kiosk).need_console().pairing_url)
    context.panels.qr, context.panels.help = not context.panels.qr, False


@TABLE.offers(2)
def aligning(context: Context, _: None) -> Iterator[Action]:
    yield Action(Text("menu.align"), intents.Calibrate())


@TABLE.offers(4)
def phone(context: Context, _: None) -> Iterator[Action]:
    yield Action(Text("menu.phone"), PHONE.opener(context, None), keys_only=True)


@TABLE.offers(7)
def quitting(context: Context, _: None) -> Iterator[Action]:
    yield Action(Text("menu.quit"), intents.Quit(), keys_only=True)


@PHONE.offers(1)
def access(context: Context, _: None) -> Iterator[Action]:
    on = context.rig.phone_access

    def switch() -> Step:
        context.service(Kiosk).need_console().set_phone_access(not on)
        context.panels.qr = not on
        context.tell(Text("menu.off" if on else "menu.on", (Text("notice.phone"),)))
        return intents.SetSetting("phone", "access", not on)

    def unpair() -> None:
        context.service(Kiosk).need_console().revoke()
        context.tell(Text("notice.unpaired"))

    yield Action(Text("menu.qr"), intents.TogglePairingCode(), keys_only=True)
    yield Action(Text("notice.phone"), switch, on, keys_only=True)
    yield Action(Text("menu.unpair"), unpair, keys_only=True)
