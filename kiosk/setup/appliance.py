"""What the kiosk does for its computer when it runs as the service: the Wi-Fi, shutting down and restarting."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import ClassVar

from kiosk.errors import Refusal, text_of
from kiosk.model import intents
from kiosk.model.appliance import ApplianceStatus, Network, Stop
from kiosk.model.view import Sign
from kiosk.runtime.actions import AllowHotspot
from kiosk.runtime.kiosk import Kiosk
from kiosk.session.context import Context
from kiosk.session.menus import PHONE, TABLE
from kiosk.session.registry import handles, plain_menu
from kiosk.session.steps import Action, Menu, Step, menu
from kiosk.setup import programs
from kiosk.setup.network_manager import NetworkManager
from kiosk.setup.programs import ProgramError
from kiosk.setup.wifi import Wifi, hotspot_network
from kiosk.text import Text

SIGN_SECONDS = 5.0
"""Time to read when it is safe to unplug, since the sign goes when the kiosk stops."""
NEWS_SECONDS = 30.0
POWER, WIFI = plain_menu("power"), plain_menu("wifi")


class Appliance:
    """For the session's thread. `tick` keeps the session told, and the slow work is done on other threads."""

    def __init__(self, context: Context, wifi: Wifi, run: programs.Run = programs.run) -> None:
        self.wifi, self._context, self._run = wifi, context, run
        self._stopping: Stop | None = None
        self._stop_at = 0.0
        self._asked: Future[str] | None = None
        self._news: Text | None = None
        context.services[Appliance] = self
        self.tick()

    def stop_computer(self, how: Stop) -> None:
        if self._stopping:
            raise Refusal(f"power.{self._stopping}.now")
        context = self._context
        self._stopping, self._stop_at = how, context.clock() + SIGN_SECONDS
        context.panels.qr = context.panels.help = context.panels.blackout = False
        context.panels.sign = Sign(Text(f"power.{how}.now"), (Text(f"power.{how}.wait"), Text(f"power.{how}.until")))
        self.tick()

    def tick(self) -> None:
        context, phone, status = self._context, self._context.settings.current.phone, self.wifi.status
        self.wifi.allowed = phone.hotspot and phone.access
        if status.news and status.news != self._news and status.news.key != "wifi.failed":
            context.tell(status.news, seconds=NEWS_SECONDS)  # the phone may have lost the kiosk by now
        self._news = status.news
        if self._stopping and context.clock() >= self._stop_at:
            self._follow_stopping(self._stopping)
        context.services[ApplianceStatus] = ApplianceStatus(status, self.wifi.hotspot, phone.hotspot, self._stopping)

    def _follow_stopping(self, how: Stop) -> None:
        if self._asked is None:
            worker = ThreadPoolExecutor(1, "power")
            self._asked = worker.submit(self._run, ["systemctl", "--no-ask-password", how])
            worker.shutdown(wait=False)
        elif self._asked.done() and isinstance(error := self._asked.exception(), ProgramError):
            self._stopping = self._asked = self._context.panels.sign = None
            self._context.tell(Text("power.failed", (text_of(error),)), warning=True, seconds=NEWS_SECONDS)


@contextmanager
def managing_the_computer(kiosk: Kiosk) -> Iterator[None]:
    context = kiosk.session.context
    with closing(Wifi(NetworkManager(), hotspot_network(context.home))) as wifi:
        kiosk.each_tick.append(Appliance(context, wifi).tick)
        wifi.start()
        yield


@dataclass(frozen=True)
class JoinWifi(intents.Intent):
    name: str
    password: str = field(default="", repr=False)


@dataclass(frozen=True)
class StopComputer(intents.Intent):
    """The phone too can reach it only through its question."""

    from_phone: ClassVar[bool] = False
    how: Stop


@handles(JoinWifi)
def join_wifi(context: Context, intent: JoinWifi) -> None:
    context.service(Appliance).wifi.join(Network(intent.name, intent.password))


@handles(StopComputer)
def stop_computer(context: Context, intent: StopComputer) -> None:
    context.service(Appliance).stop_computer(intent.how)


def _question(asked: Text, yes: Action) -> Menu:
    """No comes first, so that a second press of Enter does nothing."""
    return menu(asked, Action(Text("appliance.no")), yes)


@TABLE.offers(6.5)
def power_menu(context: Context, _: None) -> Iterator[Action]:
    if Appliance in context.services:
        yield Action(Text("menu.power"), POWER.opener(context, None), keys_only=True)


@POWER.offers(1)
def power(context: Context, _: None) -> Iterator[Action]:
    if Appliance in context.services:
        for how in ("poweroff", "reboot"):
            asked = Text("power.unsaved" if context.open_fight.store.unsaved else f"power.{how}.ask")
            yield Action(Text(f"power.{how}"), _question(asked, Action(Text(f"power.{how}"), StopComputer(how))))


@PHONE.offers(2)
@WIFI.offers(1)
def hotspot(context: Context, _: None) -> Iterator[Action]:
    if Appliance not in context.services:
        return
    wifi, allowed = context.service(Appliance).wifi, context.settings.current.phone.hotspot
    state = wifi.status.state

    def use_hotspot() -> Step:
        wifi.allowed = True
        wifi.use_hotspot()
        return AllowHotspot(True)

    switch: Step = AllowHotspot(not allowed)
    if allowed and state == "hotspot":
        switch = _question(Text("wifi.stop.ask"), Action(Text("wifi.stop"), switch))
    yield Action(Text("wifi.allow_hotspot"), switch, allowed, enabled=state != "absent")
    if state == "hotspot":
        yield Action(Text("wifi.search"), _question(Text("wifi.search.ask"), Action(Text("wifi.search"), wifi.search)))
    else:
        leave = _question(Text("wifi.leave.ask", (wifi.status.name,)), Action(Text("wifi.leave"), use_hotspot))
        yield Action(Text("wifi.leave"), leave, enabled=state == "joined")
