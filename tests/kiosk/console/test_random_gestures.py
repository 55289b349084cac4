"""Random gestures from the keys and two phones, with retries, kills and damage, through the real session and server.

After each: it applied once or said that it did not, no secret shows, the rules hold, and no loss was silent.
"""

import itertools
import json
import random
from contextlib import closing

import pytest

from kiosk.model import intents
from kiosk.rules.engine import apply
from kiosk.rules.lines import parse_command
from kiosk.rules.tracks import track
from kiosk.store.exports import fight_file
from kiosk.text import Text, say
from tests.kiosk.console.random_evening import Evening

SYSTEMS = ("recovery", "recovery-full", "tabletop", "action-points")
NAMES, SECRET = ("Ardric", "Bree", "Wolf"), "Lurker"
KEYS = [intents.Next()] * 6 + [intents.Undo(), intents.Redo(), intents.Back(), intents.Cancel(), intents.Plus()]
KEYS += [intents.Move(1), intents.OpenMenu("action"), intents.OpenMenu("combatant")]
KEYS += [intents.Digit(digit) for digit in range(1, 7)]


class Gestures:
    def __init__(self, evening, chance):
        self.evening, self.chance, self.ids = evening, chance, itertools.count()
        self.seen = [evening.ask("/api/state")[1]["revision"]] * 2
        self.seen_fight = [evening.stored] * 2
        self.done = []

    def look(self, phone=None):
        phone = self.chance.randrange(2) if phone is None else phone
        self.seen[phone], self.seen_fight[phone] = self.evening.ask("/api/state")[1]["revision"], self.evening.stored

    def press(self):
        before = self.evening.stored
        outcome = self.evening.press(self.chance.choice(KEYS))
        if outcome.status != "done":
            assert self.evening.stored == before
            assert outcome.reason != Text("refused.failed")
            assert self.evening.view.notices or self.evening.view.menu
        assert self.evening.stored[0] <= before[0] + 1

    def tap(self):
        phone = self.chance.randrange(2)
        if self.chance.random() < 0.8:
            self.look(phone)
        path, fields = self._gesture()
        body, before = {"request": f"r{next(self.ids)}", "revision": self.seen[phone], **fields}, self.evening.stored
        status, answer = self.evening.ask(path, body)
        if status == 200:
            assert before == self.seen_fight[phone], "a tap on a stale screen went through"
            assert self.evening.stored[0] <= before[0] + 1
            self.done.append((path, body))
        else:
            assert status in (409, 422) and answer["error"] != say(Text("refused.failed"), "en"), (path, body, answer)
            assert self.evening.stored == before

    def _gesture(self):
        evening, chance = self.evening, self.chance
        page = evening.ask("/api/state")[1]["page"]
        if page["stage"] == "counters" and page["due"] and chance.random() < 0.7:
            rolls = [{"do": "roll", "id": due["id"], "value": chance.randint(*_few(due))} for due in page["due"]]
            return "/api/do", {"commands": [*rolls, {"do": "begin"}]}
        if chance.random() < 0.4 or not evening.fight.combatants:
            return chance.choice(["/page/intent/Advance"] * 3 + ["/api/undo", "/api/redo", "/api/back"]), {}
        place = {"subject": chance.choice(evening.fight.combatants).id, "path": []}
        menu = chance.choice(("combatant", "action"))
        for _ in range(4):
            status, listed = evening.ask(f"/page/menus/{menu}", **place)
            actions = [each for each in listed.get("actions", ()) if not each["name"].startswith("Hidden=True")]
            if status != 200 or not actions:
                break
            action = chance.choice(actions)
            place["path"].append(action["name"])
            if not action["opens"]:
                value = action["asks"] and (chance.randint(1, 6) if action["asks"]["values"] else "Bless")
                return "/page/intent/Choose", {"menu": menu, "value": value, **place}
        return "/page/intent/Advance", {}

    def retry(self):
        if self.done:
            before = self.evening.stored
            assert self.evening.ask(*self.chance.choice(self.done[-3:]))[0] == 200
            assert self.evening.stored == before

    def kill(self):
        before = self.evening.stored
        self.evening.kill()
        assert (self.evening.stored, self.evening.view.notices) == (before, ())
        self.retry()

    def damage(self):
        name, before = self.chance.choice(("fights.sqlite-wal", "settings.toml")), self.evening.stored

        def cut(home):
            if name == "settings.toml":
                (home / name).write_text("[display\nlane =")
            elif (home / name).exists():
                data = (home / name).read_bytes()
                (home / name).write_bytes(data[: self.chance.randrange(len(data) // 2, len(data) + 1)])

        self.evening.kill(cut)
        warned = any(notice.level == "warning" for notice in self.evening.view.notices)
        assert warned or (name != "settings.toml" and self.evening.stored == before)
        (self.evening.home / "settings.toml").unlink(missing_ok=True)
        if name != "settings.toml":  # steps that were lost, and said to be, may be done again
            self.done.clear()
            self.look(0), self.look(1)


def _few(due):
    low = max(due["values"][0], 1)
    return low, min(due["values"][1], low + 3)


def assert_no_secret_shows(evening):
    if any(each.hidden for each in evening.fight.combatants if each.name == SECRET):
        view = evening.view.for_players()
        assert SECRET.lower() not in repr(view).lower()
        assert SECRET.lower() not in json.dumps(evening.ask("/api/players/state", audience="players")).lower()


def assert_the_log_replays(evening):
    """Whatever route a gesture took, the rules alone get to the same fight from the exported commands."""
    replayed = None
    for line in fight_file(evening.session.store.journal()).splitlines():
        replayed = apply(replayed, parse_command(json.loads(line)))
    assert track(replayed, gm=True) == evening.view.track


def assert_turns_are_in_order(evening):
    entries = [each for each in evening.view.track.entries if each.counter is not None and not each.delayed]
    acting = {each.counter for each in entries if each.status == "acting"}
    if evening.view.track.unit == "phase" and acting:
        assert all(each.counter >= min(acting) for each in entries if each.status in ("next", "waiting"))
    assert evening.view.stage != "play" or evening.view.track.acting


@pytest.mark.parametrize("rules", SYSTEMS)
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 11))])
def test_random_gestures_keep_the_four_promises(tmp_path, monkeypatch, rules, seed):
    monkeypatch.setattr("kiosk.console.limits.BURST", 1e6)  # no phone taps this fast
    chance = random.Random(f"{rules}{seed}")
    with closing(Evening(tmp_path, monkeypatch)) as evening:
        evening.session.context.chance.seed(seed)
        adds = [{"do": "add", "name": name, "hp": 9, "ap": 9, "hidden": name == SECRET} for name in (*NAMES, SECRET)]
        assert evening.ask("/page/intent/NewFight", {"rules": rules, "commands": adds})[0] == 200
        evening.kill()
        gestures = Gestures(evening, chance)
        moves = {gestures.press: 10, gestures.tap: 14, gestures.retry: 2, gestures.kill: 1, gestures.damage: 0.5}
        for move in chance.choices(list(moves), list(moves.values()), k=120):
            move()
            assert_no_secret_shows(evening)
            assert_turns_are_in_order(evening)
            if chance.random() < 0.2:
                assert_the_log_replays(evening)
        assert_the_log_replays(evening)
        assert next(gestures.ids) > 30
