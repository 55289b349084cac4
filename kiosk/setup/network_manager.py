"""The Wi-Fi radio, through NetworkManager's `nmcli`. It does as it is told: `wifi.py` decides."""

import re
import uuid
from contextlib import suppress
from typing import NamedTuple, get_args

from kiosk.console.network import HOTSPOT_ADDRESS
from kiosk.model.appliance import Network, RadioState
from kiosk.setup import programs
from kiosk.setup.programs import ProgramError

HOTSPOT_UUID = "6f1d0c52-8a43-4b7e-9c15-70a5e7ac8740"
JOIN_SECONDS = 60
MOST_NEARBY = 30


class Radio(NamedTuple):
    state: RadioState
    device: str = ""
    connection: str = ""


class NetworkManager:
    """Every method may take seconds, and raises `ProgramError`."""

    def __init__(self, run: programs.Run = programs.run) -> None:
        self._run = run

    def radio(self) -> Radio:
        """Of several, the one that is doing the most."""
        radios = [Radio("absent")]
        for line in self._nmcli("--fields", "DEVICE,TYPE,STATE,CON-UUID", "device").splitlines():
            device, kind, state, connection = line.rsplit(":", 3)
            if kind != "wifi" or state == "unmanaged":
                continue
            if state.startswith("connected"):
                radios.append(Radio("hotspot" if connection == HOTSPOT_UUID else "joined", device, connection))
            elif state.startswith(("connecting", "deactivating")):
                radios.append(Radio("connecting", device, connection))
            else:
                radios.append(Radio("off" if state == "unavailable" else "idle", device))
        return max(radios, key=lambda each: get_args(RadioState).index(each.state))

    def name_of(self, connection: str) -> str:
        shown = self._nmcli("--get-values", "802-11-wireless.ssid", "connection", "show", "uuid", connection)
        return shown.rstrip("\n")

    def nearby(self) -> tuple[str, ...]:
        """The names from the last scan, strongest first."""
        listed = self._nmcli("--fields", "SSID-HEX", "device", "wifi", "list", "--rescan", "no")
        names = (bytes.fromhex(name).decode(errors="replace") for name in re.findall(r"(?:[0-9A-F]{2})+", listed))
        return tuple(dict.fromkeys(name for name in names if name.isprintable()))[:MOST_NEARBY]

    def knows_a_network(self) -> bool:
        lines = self._nmcli("--fields", "TYPE,AUTOCONNECT", "connection", "show").splitlines()
        return "802-11-wireless:yes" in lines

    def has_guests(self, device: str) -> bool:
        """Whether anything has joined the hotspot."""
        return bool(self._run(["iw", "dev", device, "station", "dump"]).strip())

    def start_hotspot(self, device: str, network: Network) -> None:
        """It is never saved, so that every boot looks for a known network first."""
        self.stop_hotspot()
        settings = {
            "ifname": device,
            "wifi.mode": "ap",
            "wifi.band": "bg",
            "wifi.channel": "6",  # left to itself, NetworkManager may pick 13, which many countries forbid
            "ipv4.method": "shared",
            "ipv4.addresses": f"{HOTSPOT_ADDRESS}/24",
            "ipv6.method": "disabled",
            "wifi-sec.proto": "rsn",
            "wifi-sec.pairwise": "ccmp",
            "wifi-sec.group": "ccmp",
            "wifi-sec.pmf": "disable",  # plain WPA2, which every phone and every Pi's radio can do
            "autoconnect": "no",
            "save": "no",
        }
        self._add(HOTSPOT_UUID, "phasetrack hotspot", network, settings)
        self._nmcli("--wait", str(JOIN_SECONDS), "connection", "up", "uuid", HOTSPOT_UUID)

    def stop_hotspot(self) -> None:
        if HOTSPOT_UUID in self._profiles():
            self._delete(HOTSPOT_UUID)

    def remember(self, network: Network, join: bool) -> None:
        """Saves a network, in place of any that the kiosk saved by that name. If joining fails, nothing is saved."""
        title, new = f"{network.name} (phasetrack)", str(uuid.uuid4())
        older = [each for each, its_title in self._profiles().items() if its_title == title]
        # Asking for it by name also finds a hidden network, and one that no scan saw while the hotspot was up.
        self._add(new, title, network, {"wifi.hidden": "yes", "autoconnect": "no" if join else "yes"})
        if join:
            try:
                self._nmcli("--wait", str(JOIN_SECONDS), "connection", "up", "uuid", new)
            except ProgramError:
                with suppress(ProgramError):
                    self._delete(new)
                raise
            self._nmcli("connection", "modify", "uuid", new, "autoconnect", "yes")
        for each in older:
            self._delete(each)

    def _add(self, identity: str, title: str, network: Network, settings: dict[str, str]) -> None:
        settings = {"con-name": title, "connection.uuid": identity, "ssid": network.name} | settings
        if network.password:
            settings |= {"wifi-sec.key-mgmt": "wpa-psk", "wifi-sec.psk": network.password}
        self._nmcli("connection", "add", "type", "wifi", *(word for pair in settings.items() for word in pair))

    def _profiles(self) -> dict[str, str]:
        lines = self._nmcli("--fields", "UUID,NAME", "connection", "show").split("\n")
        return {identity: title for identity, _, title in (line.partition(":") for line in lines)}

    def _delete(self, identity: str) -> None:
        self._nmcli("connection", "delete", "uuid", identity)

    def _nmcli(self, *words: str) -> str:
        return self._run(["nmcli", "--terse", "--escape", "no", *words])
