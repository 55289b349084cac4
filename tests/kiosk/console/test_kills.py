"""Two phones tap and retry while the kiosk is killed again and again."""

import http.client
import json
import multiprocessing
import random
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from kiosk.console.pairing import Pairing
from kiosk.rules.commands import Add, Begin, Roll, Start
from kiosk.store.fights import Store
from kiosk.store.versioned import reports
from tests.kiosk.running import serve_forever

NAMES = ("Ardric", "Bree", "Wolf")


def tap_until(done, answered, port, key, phone):
    """Each tap is sent again until it is answered. Gives the number of Nexts, and of changes."""
    taps = Counter()
    while not done.is_set():
        number = taps.total()
        change = {"commands": [{"do": "change", "name": phone, "steps": number % 3}]}
        route, body = ("next", {}) if number % 2 else ("do", change)
        for _ in range(6000):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
            try:
                connection.request(
                    "POST", f"/api/{route}?key={key}", json.dumps({"request": f"{phone}{number}", **body})
                )
                status = connection.getresponse().status
                if status not in (429, 503):
                    break
            except (OSError, http.client.HTTPException):
                status = None
            finally:
                connection.close()
            time.sleep(0.01)
        assert status == 200
        taps[route] += 1
        answered.set()
    return taps


@pytest.mark.parametrize("kills", [6, pytest.param(2000, marks=pytest.mark.slow)])
def test_no_acknowledged_gesture_is_lost_and_none_is_doubled(home, kills):
    with Store(home) as store:
        rolls = (Roll(name=name, value=value) for value, name in enumerate(NAMES, 1))
        store.start([Start(rules="tabletop"), *(Add(name=name) for name in NAMES), *rolls, Begin()])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    forks, chance, done, answered = multiprocessing.get_context("forkserver"), random.Random(kills), Event(), Event()
    forks.set_forkserver_preload(["tests.kiosk.running", "tests.kiosk.console.warm_start"])
    with ThreadPoolExecutor() as pool:
        key = Pairing(home).keys["gm"]
        phones = [pool.submit(tap_until, done, answered, port, key, name) for name in NAMES[:2]]
        try:
            for life in range(kills + 1):
                listening, told = forks.Pipe(duplex=False)
                kiosk = forks.Process(target=serve_forever, args=(home, port, told), daemon=True)
                kiosk.start()
                try:
                    if life % 10 != 9:  # the tenth may die while it opens the database
                        assert listening.poll(60) and listening.recv() == []
                    if life % 2 == 0:  # or on a busy machine no tap would ever get through
                        answered.clear()
                        assert answered.wait(60)
                    time.sleep(chance.uniform(0, 0.04))
                    if life == kills:
                        done.set()
                        taps = sum((phone.result() for phone in phones), Counter())
                finally:
                    kiosk.kill()
                    kiosk.join()
        finally:
            done.set()
    with Store(home) as store:
        stored = Counter(entry.command["do"] for entry in store.journal())
        assert (store.notice, list(reports)) == (None, [])
    print(f"{kills} kills, {taps.total()} gestures")
    assert (stored["act"], stored["change"]) == (taps["next"], taps["do"]) and taps["do"] > 0
