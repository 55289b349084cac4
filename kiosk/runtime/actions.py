"""The GM's actions on the rig: aligning, phone access and quitting."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kiosk.model import intents
from kiosk.model.appliance import ApplianceStatus
from kiosk.runtime.kiosk import Kiosk
from kiosk.runtime.pairing_sign import hotspot_would_help, pairing_sign
from kiosk.session.context import Context
from kiosk.session.menus import PHONE, TABLE
from kiosk.session.registry import handles
from kiosk.session.steps import Action, Step, menu
from kiosk.text import Text


@dataclass(frozen=True)
class SetPhoneAccess(intents.Key):
    on: bool


@dataclass(frozen=True)
class AllowHotspot(intents.Key):
    on: bool
    show_code: bool = False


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
    """Where a phone could not connect, Next then offers the remedy."""
    console, appliance = context.service(Kiosk).need_console(), context.services.get(ApplianceStatus)
    url, panels = console.pairing_url, context.panels
    context.rig = replace(context.rig, pairing_url=url, pairing_sign=pairing_sign(url, console.phone_access, appliance))
    panels.qr, panels.help, panels.after_sign = not panels.qr, False, None
    if panels.qr and not console.phone_access:
        panels.after_sign = menu(Text("pairing.off"), Action(Text("pairing.turn_on"), SetPhoneAccess(True)))
    elif panels.qr and hotspot_would_help(url, appliance):
        allow = Action(Text("wifi.allow_hotspot"), AllowHotspot(True, show_code=True))
        panels.after_sign = menu(Text("pairing.no_network"), allow)


@handles(SetPhoneAccess)
def set_phone_access(context: Context, intent: SetPhoneAccess) -> Step:
    context.service(Kiosk).need_console().set_phone_access(intent.on)
    context.panels.qr = False
    context.tell(Text("menu.on" if intent.on else "menu.off", (Text("notice.phone"),)))
    if intent.on:
        toggle_pairing_code(context, intents.TogglePairingCode())
    return intents.SetSetting("phone", "access", intent.on)


@handles(AllowHotspot)
def allow_hotspot(context: Context, intent: AllowHotspot) -> Step:
    if intent.on and not context.rig.phone_access:  # a hotspot is of no use without it
        set_phone_access(context, SetPhoneAccess(True))
        context.settings.change("phone", "access", True)
    context.panels.qr, context.panels.after_sign = context.panels.qr or intent.show_code, None
    return intents.SetSetting("phone", "hotspot", intent.on)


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

    def unpair() -> None:
        context.service(Kiosk).need_console().revoke()
        context.tell(Text("notice.unpaired"))

    yield Action(Text("menu.qr"), intents.TogglePairingCode(), keys_only=True)
    yield Action(Text("notice.phone"), SetPhoneAccess(not on), on, keys_only=True)
    yield Action(Text("menu.unpair"), unpair, keys_only=True)
