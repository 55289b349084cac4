"""Addresses: where to listen, what to put in the pairing link, and which names mean this machine."""

import ipaddress
import re
import socket

import ifaddr

from kiosk.errors import KioskError

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg", "zt")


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
        host = _address_on_the_network()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _address_on_the_network() -> str:
    found = [
        (adapter.name.startswith(_VIRTUAL), address.is_link_local, not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4 and not (address := ipaddress.IPv4Address(ip.ip)).is_loopback
    ]
    return min(found, key=lambda ranks: ranks[:3])[3] if found else LOOPBACK
