"""The phone draws the same menus as the keys."""

from kiosk.model import intents
from kiosk.rules.commands import Change
from kiosk.session.menus import COMBATANT
from kiosk.session.steps import Action, AskNumber, play
from kiosk.text import plain, say


def offered(table, subject):
    return {each["text"]: each for each in table.ask("GET", f"/page/menus/combatant?subject={subject}")[1]["actions"]}


def choose(table, subject, action, **more):
    body = {"menu": "combatant", "subject": subject, "path": [action["name"]], **more}
    return table.ask("POST", "/page/intent/Choose", body)[0]


def test_a_new_action_is_one_function_and_appears_on_keys_and_phone(table, monkeypatch):
    monkeypatch.setattr(COMBATANT, "_offers", list(COMBATANT._offers))

    @COMBATANT.offers(0)
    def hasten(context, who):
        yield Action(plain("Hasten"), AskNumber(plain("Steps?"), lambda steps: play(Change(id=who.id, steps=steps))))

    table.do({"do": "add", "name": "Wolf", "id": "wolf"})
    for key in (intents.OpenMenu(), intents.Digit(4), intents.Digit(2)):
        table.session.inbox.submit(key).result(30)
    assert say(table.view.menu.options[0], "en") == "Hasten"
    assert choose(table, "wolf", offered(table, "wolf")["Hasten"], value=-1) == 200
    assert table.session.store.fight.find("wolf").steps == -1


def test_a_switch_that_another_phone_has_turned_is_refused(table):
    table.do({"do": "add", "name": "Wolf", "id": "wolf"})
    down = offered(table, "wolf")["Down"]
    assert [choose(table, "wolf", down) for _ in range(2)] == [200, 422]
    assert table.view.track.entry("wolf").down


def test_the_phone_reaches_a_hidden_monster_and_the_map_does_not(table):
    table.do({"do": "add", "name": "Ghost", "id": "ghost", "hidden": True}, {"do": "add", "name": "Wolf"})
    for key in (intents.OpenMenu(), intents.Digit(4)):
        table.session.inbox.submit(key).result(30)
    assert [say(option, "en") for option in table.view.menu.options] == ["Several, or nobody…", "Wolf", "Close"]
    assert offered(table, "ghost")["Hidden"]["on"] is True


def test_keys_and_phone_agree_that_the_last_turn_ends_the_round(table):
    table.start("recovery", Wolf=3)
    turn = {"commands": [{"do": "act", "name": "Wolf", "action": "dash"}], "closes_round": True}
    assert table.ask("POST", "/page/intent/Do", turn)[0] == 200
    assert table.view.stage == "counters"


def test_the_phone_cannot_quit(table):
    assert table.ask("POST", "/page/intent/Quit")[0] == 404
    assert table.ask("POST", "/page/intent/Choose", {"menu": "table", "path": ["Quit"]})[0] == 422
