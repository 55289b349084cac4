"""Addresses: where to listen, what to put in the pairing link, and which names mean this machine."""

import ipaddress
import re
import socket
from contextlib import suppress
from pathlib import Path

import ifaddr

from kiosk.errors import KioskError

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
HOTSPOT_ADDRESS = "10.42.0.1"
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|lxc|lxd|vmnet|vbox|tun|utun|tap|tailscale|wg|zt)|virtual|vmware|vpn|wireguard",
    re.I,
)
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless|802\.11", re.I)
_ADAPTERS = Path("/sys/class/net")


def parse_address(text: str) -> tuple[str, int]:
    """`HOST:PORT`. With no host it is loopback, and port 0 picks a free one."""
    match = re.fullmatch(r"(?:(?:\[([0-9a-fA-F:.]+)\]|([\w.-]{0,253})):)?(\d{1,5})", text.strip(), re.ASCII)
    if match is None or int(match[3]) > 65535:
        raise KioskError(f"--console needs HOST:PORT, such as 127.0.0.1:8740, not {text[:60]!r}")
    return match[1] or match[2] or LOOPBACK, int(match[3])


def _as_ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _as_ip(host)
    return address.is_loopback if address else host == "localhost"


def is_ours(name: str, listening_on: str) -> bool:
    """A foreign site can point its own name at this machine, but not an address or this machine's name."""
    machine = socket.gethostname().lower()
    names = {"localhost", listening_on.lower(), machine, f"{machine.partition('.')[0]}.local"}
    return _as_ip(name) is not None or name.lower().removesuffix(".") in names


def origin(host: str, port: int) -> str:
    """How another device reaches a server that listens there."""
    address = _as_ip(host)
    if address and address.is_unspecified:
        host = next(iter(addresses()), LOOPBACK)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def addresses() -> list[str]:
    """Where a phone could reach this machine, the likeliest first. A VPN or the like counts only as a last resort."""
    found = sorted(
        (
            bool(_VIRTUAL.search(adapter.nice_name)) or address.is_link_local,
            str(address) != HOTSPOT_ADDRESS,
            not _WIRELESS.search(adapter.nice_name),
            not address.is_private,
            str(address),
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4 and not (address := ipaddress.IPv4Address(ip.ip)).is_loopback and not _is_down(adapter.name)
    )
    return [address for unlikely, *_, address in found if not unlikely] or [each[-1] for each in found[:1]]


def _is_down(adapter: str) -> bool:
    """An adapter can keep its address with its cable pulled."""
    with suppress(OSError):
        return (_ADAPTERS / adapter / "operstate").read_text().strip() in ("down", "lowerlayerdown", "dormant")
    return False
