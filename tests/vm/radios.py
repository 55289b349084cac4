"""The guest's other two simulated radios: a phone and a venue's router, each in a network namespace of its own."""

import json
import uuid
from shlex import quote

from tests.vm.machine import until

VENUE_ADDRESS = "192.168.77.1"
_TAKE_ADDRESS = '#!/bin/sh\n[ "$1" = bound ] && ip address add "$ip/24" dev "$interface"\n'


def switch_on(machine):
    """Leaves NetworkManager only the kiosk's radio. It is needed again after each boot."""
    machine.run("modprobe mac80211_hwsim; udevadm settle")
    for number, name in ((1, "phone"), (2, "venue")):
        machine.run(f"ip netns add {name}; iw phy phy{number} set netns name {name}")


def _supplicant(machine, space, device, name, password, more=""):
    settings = f'network={{\nssid={name.encode().hex()}\npsk="{password}"\nproto=RSN\n{more}\n}}\n'
    machine.run(f"printf %s {quote(settings)} > /run/{space}.conf")
    machine.try_to(f"systemctl stop {space}-radio; ip -n {space} address flush dev {device}")
    start = f"ip netns exec {space} wpa_supplicant -i {device} -c /run/{space}.conf"
    machine.run(f"systemd-run --collect --unit={space}-radio {start}")


def open_venue(machine, name, password):
    _supplicant(machine, "venue", "wlan2", name, password, "mode=2\nfrequency=2437\nkey_mgmt=WPA-PSK\npairwise=CCMP")
    leases = f"start {VENUE_ADDRESS}0\nend {VENUE_ADDRESS}9\ninterface wlan2\noption subnet 255.255.255.0\n"
    machine.run(f"echo {quote(leases + 'lease_file /run/venue.leases')} > /run/udhcpd.conf")
    machine.run(f"ip -n venue address add {VENUE_ADDRESS}/24 dev wlan2")
    machine.run("systemd-run --collect ip netns exec venue busybox udhcpd -f /run/udhcpd.conf")


class Client:
    """Asks the kiosk as its page does, from the phone's radio or else from the guest itself."""

    def __init__(self, machine, link, from_phone=True):
        self.machine, self.link = machine, link
        self._curl = (
            f"{'ip netns exec phone ' * from_phone}curl --silent --write-out 'status %{{http_code}}' --max-time 120"
        )

    def _ask(self, path, options):
        """The HTTP status, which is 0 if nothing answered, and the body."""
        address = quote(self.link.replace("/?", f"{path}?"))
        body, _, status = self.machine.try_to(f"{self._curl} {options} {address}")[1].rpartition("status ")
        return int(status), body

    def fetch(self, path, options=""):
        """None if there is no good answer."""
        status, body = self._ask(path, options)
        return body if status == 200 else None

    def get(self, path):
        return json.loads(self.fetch(path) or "{}")

    def post(self, path, /, **fields):
        """Sent again under the same name while the kiosk is busy."""
        options = f"--data-binary {quote(json.dumps(fields | {'request': uuid.uuid4().hex}))}"
        status, body = until(lambda: (answer := self._ask(path, options))[0] != 503 and answer, path)
        assert status == 200, body


def join(machine, name, password):
    """The phone joins a network, and is given an address there."""
    _supplicant(machine, "phone", "wlan1", name, password)
    machine.run(f"echo {quote(_TAKE_ADDRESS)} > /root/take-address; chmod +x /root/take-address")
    ask = "ip netns exec phone busybox udhcpc --interface wlan1 --now --quit --script /root/take-address"
    until(lambda: machine.try_to(ask)[0] == 0, f"the phone to join {name}")
