"""A real kiosk and console on loopback. Only the devices, and the reading of dice, are stand-ins."""

import http.client
import json
import time
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

import pytest

from kiosk.console.server import Console
from kiosk.display.screen import Display
from kiosk.display.window import Window
from tests.hardware.fakes import FakeCamera, FakeStrip
from tests.kiosk.running import headless
from vision.reading import Reading
from vision.render.maps import battle_map
from vision.render.pieces import die_sprite

PX_PER_MM = 4.0


@dataclass
class ScriptedReader:
    readings: list = field(default_factory=list)

    def read(self, image, die_px=None, viewpoint=None, region=None):
        def inside(x, y):
            return region is None or (0 <= x - region.x < region.w and 0 <= y - region.y < region.h)

        return [reading for reading in self.readings if inside(*reading.box.centre)]


class Table:
    def __init__(self, session, console, camera, reader, strip, display):
        self.session, self.console, self.camera, self.reader = session, console, camera, reader
        self.strip, self.display = strip, display

    @property
    def view(self):
        return self.session.inbox.view

    @property
    def port(self):
        return urlsplit(self.console.pairing_url).port

    def key(self, audience="gm"):
        link = self.console.pairing_url if audience == "gm" else self.console.players_url
        return parse_qs(urlsplit(link).query)["key"][0]

    def open(self, method, path, body=None, key="gm", **headers):
        """`key` is an audience, a literal secret, or None."""
        if key:
            headers["Authorization"] = f"Bearer {self.key(key) if key in ('gm', 'players') else key}"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
        return connection.getresponse()

    def ask(self, method, path, body=None, key="gm", **headers):
        with self.open(method, path, body, key, Connection="close", **headers) as response:
            data = response.read()
            is_json = "json" in response.getheader("Content-Type", "") and data
            return response.status, json.loads(data) if is_json else data

    def state(self):
        return self.ask("GET", "/api/state")[1]

    def do(self, *commands):
        status, answer = self.ask("POST", "/api/do", {"commands": commands})
        assert status == 200, answer

    def start(self, rules, **rolls):
        """A fight of these combatants, with its first round open."""
        assert self.ask("POST", "/page/start", {"rules": rules})[0] == 200
        adds = [{"do": "add", "name": name} for name in rolls]
        self.do(
            *adds, *({"do": "roll", "name": name, "value": value} for name, value in rolls.items()), {"do": "begin"}
        )

    def roll(self, *dice):
        """Puts dice under the camera: each is a kind, its true value and, if misread, the value that is read."""
        picture, readings = battle_map(3, 1280, 960, PX_PER_MM), []
        for place, (kind, value, *misread) in enumerate(dice):
            x, y = 220 + 270 * (place % 4), 240 + 330 * (place // 4) + 110 * (place % 2)
            box = die_sprite(kind, value, place + 1, place, PX_PER_MM).paste(picture, x, y)
            colour = tuple(int(part) for part in picture[y - 20 : y + 20, x - 20 : x + 20].mean(axis=(0, 1)))
            read = misread[0] if misread else value
            readings.append(Reading(box, kind, read, 0.5 if misread else 0.99, not misread, (x, y), colour))
        self.reader.readings = readings
        self.camera.show(picture)
        self.until(lambda: sum(mark.box is not None for mark in self.view.marks) == len(dice))

    def projection(self):
        """The picture on the map, once it has caught up with the view."""
        self.session.inbox.call(lambda: None).result(30)
        time.sleep(0.05)
        return self.session.inbox.call(self.display.picture).result(30).copy()

    @staticmethod
    def until(holds, seconds=30):
        deadline = time.monotonic() + seconds
        while not holds():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)


@pytest.fixture
def table(home):
    camera, reader, strip = FakeCamera(), ScriptedReader(), FakeStrip()
    display = Display(Window.offscreen((640, 360)))
    with (
        headless(camera=camera, strip=strip, display=display, reader=reader) as session,
        Console(session, home, "127.0.0.1", 0) as console,
    ):
        yield Table(session, console, camera, reader, strip, display)
