"""Keeps the kiosk within the phone's reach: on a known Wi-Fi network if there is one, and else on its own hotspot."""

import logging
import math
import queue
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from kiosk.errors import Refusal
from kiosk.model.appliance import Network, WifiStatus
from kiosk.setup.network_manager import NetworkManager, Radio
from kiosk.setup.programs import ProgramError
from kiosk.store.stored_data import HOTSPOT_FILE
from kiosk.store.versioned import VersionedFile
from kiosk.text import Text, say

LOOK_SECONDS = 5.0
SEARCH_SECONDS = 30.0
"""How long NetworkManager has to find a known network."""
CONNECTING_SECONDS = 120.0
"""The same, while it is in the middle of joining one."""
UNUSED_SECONDS = 300.0
"""A hotspot that nobody has joined for this long makes way for another search: the router may only have been late."""
ANSWER_SECONDS = 2.0
"""Time for the phone to get its answer before its network goes."""
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"

_log = logging.getLogger(__name__)


def hotspot_network(home: Path) -> Network:
    """Its name and password are made once and kept, so that a phone joins again by itself."""
    file = VersionedFile(
        home / HOTSPOT_FILE,
        lambda kept: Network(kept["name"], kept["password"]),
        asdict,
        keeps_previous=False,
        mode=0o600,
    )
    if (network := file.load()) and network.password:
        return network
    letters = "".join(secrets.choice(_UNMISTAKABLE) for _ in range(18))
    network = Network(f"phasetrack-{letters[:4]}", letters[4:])
    with suppress(OSError):  # on a full disk, it serves for this evening
        file.save(network)
    return network


class Wifi:
    """Requests return at once. `step` carries them out, on a thread of its own after `start`."""

    def __init__(self, manager: NetworkManager, hotspot: Network, clock: Callable[[], float] = time.monotonic) -> None:
        self.hotspot = hotspot
        self.allowed = False
        """Whether it may raise the hotspot."""
        self.status = WifiStatus()
        self._manager, self._clock = manager, clock
        self._radio = Radio("absent")
        self._requests: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._useful_at = clock()
        """When it last had a network, or a guest on the hotspot, or began to search."""
        self._hotspot_chosen = False
        self._closed = threading.Event()

    def join(self, network: Network) -> None:
        """While another network works, this one is only saved for later."""
        if self.status.state == "joined" and self.status.name == network.name:
            raise Refusal("wifi.joined_already", network.name)
        self._ask(lambda: self._join(network))

    def use_hotspot(self) -> None:
        """For a network that joins, but keeps its devices apart. It lasts until `search` or the next start."""
        self._ask(lambda: self._choose(hotspot=True))

    def search(self) -> None:
        self._ask(lambda: self._choose(hotspot=False))

    def start(self) -> None:
        threading.Thread(target=self._keep_stepping, name="wifi", daemon=True).start()

    def close(self) -> None:
        """The network stays as it is, so that a restart of the kiosk does not cut the phone off."""
        self._closed.set()

    def step(self) -> None:
        try:
            self._look()
            if not self._requests.empty():
                self._requests.get()()
                self._look()
            self._decide()
        except ProgramError as error:
            self._useful_at = self._clock()
            self._tell(Text("wifi.failed", (error.text,)))

    def _ask(self, request: Callable[[], None]) -> None:
        if not self._requests.empty():
            raise Refusal("wifi.busy")
        self.status = replace(self.status, news=None)
        self._requests.put(request)

    def _keep_stepping(self) -> None:
        while not self._closed.is_set():
            try:
                self.step()
            except Exception:  # or a bug would end the hotspot for the evening
                _log.exception("the Wi-Fi could not be managed")
            self._closed.wait(LOOK_SECONDS)
            if not self._requests.empty():
                self._closed.wait(ANSWER_SECONDS)

    def _look(self) -> None:
        radio = self._manager.radio()
        name, nearby = self.status.name, self.status.nearby
        if radio != self._radio or radio.state != self.status.state:
            name = self._manager.name_of(radio.connection) if radio.connection else ""
            _log.info("Wi-Fi: %s", radio.state)
        if radio.state == "idle" or (radio.state == "joined" and radio != self._radio):
            nearby = self._manager.nearby() or nearby  # a hotspot cannot scan, so the last list is kept
        news = self.status.news
        if radio != self._radio and radio.state in ("joined", "hotspot") and news and news.key == "wifi.failed":
            self.status = replace(self.status, news=None)
        if radio.state != self._radio.state and not {radio.state, self._radio.state} <= {"idle", "connecting"}:
            self._useful_at = self._clock()
        self._radio, self.status = radio, replace(self.status, state=radio.state, name=name, nearby=nearby)

    def _decide(self) -> None:
        state, waited = self._radio.state, self._clock() - self._useful_at
        if state == "hotspot":
            if not self.allowed or self._hotspot_is_unused(waited):
                self._choose(hotspot=False)
        elif self.allowed and waited >= {"idle": SEARCH_SECONDS, "connecting": CONNECTING_SECONDS}.get(state, math.inf):
            self._start_hotspot()

    def _hotspot_is_unused(self, waited: float) -> bool:
        if self._hotspot_chosen or self._manager.has_guests(self._radio.device):
            self._useful_at = self._clock()
            return False
        return waited >= UNUSED_SECONDS and self._manager.knows_a_network()

    def _choose(self, hotspot: bool) -> None:
        if hotspot:
            self._start_hotspot()
        else:
            self._manager.stop_hotspot()
            self._look()
        self._hotspot_chosen = hotspot

    def _start_hotspot(self) -> None:
        self._manager.start_hotspot(self._radio.device, self.hotspot)
        self._look()

    def _join(self, network: Network) -> None:
        if self._radio.state == "joined":
            self._manager.remember(network, join=False)
            self._tell(Text("wifi.saved", (network.name,)))
            return
        self.status = replace(self.status, state="connecting", name=network.name)
        try:
            self._manager.remember(network, join=True)
        except ProgramError as error:
            wrong_password = "Secrets were required" in str(error)
            self._tell(Text("wifi.wrong_password" if wrong_password else "wifi.not_joined", (network.name,)))
            if self.allowed:
                self._start_hotspot()
        else:
            self._hotspot_chosen = False
            self._tell(Text("wifi.now_joined", (network.name,)))

    def _tell(self, news: Text) -> None:
        if news != self.status.news:
            _log.info("%s", say(news, "en"))
        self.status = replace(self.status, news=news)
