"""How `run` and `demo` start, and what they leave on the disk."""

import pytest

from kiosk.cli import demo, main, run
from kiosk.model import intents
from kiosk.rules.commands import Add
from kiosk.store.party import load_party, save_party
from kiosk.store.settings import save_setting, settings_path
from kiosk.text import say


@pytest.fixture
def first_view(monkeypatch):
    """Runs the kiosk up to its main loop."""

    def start(*flags):
        views = []
        monkeypatch.setattr(run, "main_loop", lambda kiosk, *_: views.append(kiosk.session.inbox.view))
        assert main(["run", "--camera", "none", "--console", "127.0.0.1:0", *flags]) == 0
        return views[0]

    return start


def test_the_demo_leaves_the_real_data_folder_untouched(home, monkeypatch):
    def play(simulation):
        session = simulation.session
        assert [hero.name for hero in load_party(session.context.home)] == ["Odo"]
        session.press(intents.Do(({"do": "add", "name": "Imp", "id": "imp"},)))
        assert session.press(intents.SaveParty(("imp",))).status == "done"
        assert session.press(intents.NextLanguage()).status == "done"

    save_party(home, [Add(name="Odo")])
    before = {file: file.read_bytes() for file in home.rglob("*")}
    monkeypatch.setattr(demo, "play", play)
    assert main(["demo", "--console", "127.0.0.1:0"]) == 0
    assert {file: file.read_bytes() for file in home.rglob("*")} == before


def test_the_kiosk_goes_on_in_the_language_chosen_in_the_guide(first_view, monkeypatch):
    def guide(*_):
        save_setting("display", "language", "ru")

    monkeypatch.setattr(run, "first_start", guide)
    assert first_view("--guide").language == "ru"


def test_damaged_settings_give_way_to_the_last_sound_ones_and_the_mistake_is_shown(home, first_view):
    home.mkdir()
    settings_path().write_text("[play]\nlift = 'ends-turn'\n")
    first_view()
    settings_path().write_text("[play]\nlift = 'ends-trun'\n")
    view = first_view()
    (notice,) = view.notices
    assert view.lift == "ends-turn" and "'ends-trun'" in settings_path().read_text()
    assert "play.lift should be" in say(notice.text, "en") and "play.lift: нужно" in say(notice.text, "ru")
