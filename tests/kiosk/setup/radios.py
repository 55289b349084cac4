"""A stand-in for NetworkManager, with one network in reach, and a kiosk that manages it."""

from types import SimpleNamespace

from kiosk.model.appliance import Network
from kiosk.runtime.kiosk import Kiosk
from kiosk.setup.appliance import Appliance
from kiosk.setup.network_manager import Radio
from kiosk.setup.programs import ProgramError
from kiosk.setup.wifi import Wifi

HOTSPOT = Network("phasetrack-k7m2", "x4tq8hw3nb6c9r")
VENUE = Network("Кафе «Дракон» <b>", "it's $(a) pass; word")


class FakeManager:
    def __init__(self):
        self.now, self.saved, self.guests = Radio("idle", "wlan0"), [], False

    def joined(self, name):
        self.now = Radio("joined", "wlan0", name)

    def radio(self):
        return self.now

    def name_of(self, connection):
        return connection

    def nearby(self):
        return (VENUE.name,)

    def knows_a_network(self):
        return bool(self.saved)

    def has_guests(self, device):
        return self.guests

    def start_hotspot(self, device, network):
        self.now = Radio("hotspot", device, network.name)

    def stop_hotspot(self):
        self.now = Radio("idle", "wlan0")

    def remember(self, network, join):
        if join:
            self.stop_hotspot()
            if network != VENUE:
                raise ProgramError("Secrets were required" if network.name == VENUE.name else "not found")
            self.joined(network.name)
        self.saved.append(network)


def as_the_service(session):
    """No program is run: `commands` lists those that would have been, and `refusal` makes them fail."""
    computer = SimpleNamespace(manager=FakeManager(), commands=[], refusal=None)
    computer.wifi = Wifi(computer.manager, HOTSPOT)

    def run(command):
        computer.commands.append(command)
        if computer.refusal:
            raise ProgramError(computer.refusal)

    def attach():
        ticks = session.context.service(Kiosk).each_tick
        ticks += [computer.wifi.step, Appliance(session.context, computer.wifi, run).tick]

    session.inbox.call(attach).result(30)
    return computer
