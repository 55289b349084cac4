"""A backup goes from one real kiosk to another, as the phone carries it."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener


@contextmanager
def kiosk(home):
    command = [sys.executable, "-m", "kiosk", "run", "--camera", "none", "--console", "127.0.0.1:0"]
    environment = os.environ | {"PHASETRACK_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield lambda: process.stdout.readline().strip()
        finally:
            process.terminate()


def ask(link, method, path, body=None, **headers):
    try:
        with build_opener(ProxyHandler({})).open(
            Request(link.replace("/?", f"{path}?"), body, headers, method=method)
        ) as answer:
            return answer.status, answer.read()
    except HTTPError as error:
        return error.code, error.read()


def names(link):
    return [each["name"] for each in json.loads(ask(link, "GET", "/api/state")[1])["combatants"]]


def add(link, name):
    assert ask(link, "POST", "/api/do", json.dumps({"commands": [{"do": "add", "name": name}]}).encode())[0] == 200


def test_a_kiosk_starts_again_on_a_backup_and_not_on_a_bad_one(home):
    with kiosk(home) as next_link:
        add(link := next_link(), "Ardric")
        status, backup = ask(link, "GET", "/page/backup")
        assert status == 200 and ask(link, "GET", "/page/backup/check")[0] == 200
        add(link, "Ogre")

        status, answer = ask(link, "PUT", "/page/backup", backup[:-40])
        assert status == 400 and b"damaged" in answer
        status, answer = ask(link, "PUT", "/page/backup", b"", **{"Content-Length": str(10**12)})
        assert status == 400 and b"at most" in answer
        assert names(link) == ["Ardric", "Ogre"] and not list((home / "restoring").iterdir())

        assert ask(link, "PUT", "/page/backup", backup)[0] == 200
        again = next_link()
        assert names(again) == ["Ardric"] and again.partition("key=")[2] == link.partition("key=")[2]
