"""A real session and server that a test can tap, press, kill and damage."""

import http.client
import itertools
import json
import shutil
from contextlib import ExitStack
from urllib.parse import urlencode, urlsplit

from hardware.cameras.choose import NoCamera
from kiosk.console.pairing import Pairing
from kiosk.console.server import Console
from kiosk.runtime.kiosk import Rig
from kiosk.runtime.wiring import in_background, open_kiosk
from kiosk.store.settings import settings_to_start_with


class Evening:
    def __init__(self, folder, monkeypatch):
        self._monkeypatch = monkeypatch
        self._folders = (folder / str(life) for life in itertools.count())
        self.home = next(self._folders)
        self.home.mkdir(parents=True)
        self._open()

    def _open(self):
        self._stack = stack = ExitStack()
        self._monkeypatch.setenv("PHASETRACK_HOME", str(self.home))
        kiosk = stack.enter_context(open_kiosk(Rig(NoCamera()), self.home, settings=settings_to_start_with()))
        self.session = stack.enter_context(in_background(kiosk))
        console = stack.enter_context(Console(self.session, self.home, "127.0.0.1", 0))
        self._port, self._keys = urlsplit(console.pairing_url).port, Pairing(self.home).keys

    def close(self):
        self._stack.close()

    def kill(self, damage=lambda home: None):
        """Goes on from a copy of the open files, which is what SIGKILL would have left."""
        copy = next(self._folders)
        self.call(lambda: shutil.copytree(self.home, copy, ignore=shutil.ignore_patterns("*-shm", "draft*")))
        self.close()
        self.home = copy
        damage(copy)
        self._open()

    def call(self, function):
        return self.session.inbox.call(function).result(30)

    def press(self, key):
        return self.call(lambda: self.session.press(key))

    def ask(self, route, body=None, audience="gm", **query):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=30)
        try:
            address = f"{route}?{urlencode({'key': self._keys[audience], **query}, doseq=True)}"
            connection.request("GET" if body is None else "POST", address, None if body is None else json.dumps(body))
            response = connection.getresponse()
            return response.status, json.loads(response.read())
        finally:
            connection.close()

    def do(self, *commands):
        status, answer = self.ask("/api/do", {"commands": commands})
        assert status == 200, answer

    @property
    def view(self):
        return self.session.inbox.view

    @property
    def fight(self):
        return self.session.store.fight

    @property
    def stored(self):
        return self.call(lambda: (self.session.store.step, self.fight))
