from dataclasses import replace

import cv2
import numpy as np
import pytest

from kiosk.display import footer, keys, lists, theme
from kiosk.display.cells import conditions_of
from kiosk.display.headline import names, turns
from kiosk.display.sprites import text
from kiosk.model.view import Notice, Question, Sign
from kiosk.text import Text
from tests.kiosk.display import scenes
from tests.kiosk.display.scenes import do, plain, projected, view_of

START = [do("start", rules="recovery")]


def crowd(count, value=3):
    who = [f"Goblin {number}" for number in range(count)]
    return [*START, *(do("add", name) for name in who), *(do("roll", name, value=value) for name in who), do("begin")]


def bright_cell(view):
    bright = (projected(view).picture() == theme.ACTING[::-1]).all(-1).astype(np.uint8)
    return max(cv2.connectedComponentsWithStats(bright)[2][1:, :4].tolist(), key=lambda box: box[3])


def test_a_cell_keeps_its_place_and_width_whatever_is_in_it():
    assert bright_cell(view_of(crowd(1), marks=())) == bright_cell(view_of(crowd(30), marks=()))


def test_the_headline_names_who_acts_and_who_is_next_and_counts_the_rest():
    acting, upcoming = turns(view_of(scenes.RECOVERY))
    assert [[line.name for line in lines] for lines in (acting, upcoming)] == [["Mirela"], ["Ardric", "Goblins ×2"]]
    *shown, more = names("", turns(view_of(crowd(30)))[0], 40, theme.WHITE, 900, 30)
    assert len(shown) > 2 and more is text(f"+{30 - len(shown)}", 30, theme.WHITE)


def test_effects_that_do_not_fit_are_counted():
    effects = [do("effect", "Ardric", label=f"Blessing {n}", duration="1 minute") for n in range(30)]
    notes = list(footer.remarks(view_of([*scenes.RECOVERY, *effects])))
    *shown, more = footer.note_pictures(notes, 1200, 1.0, "en")
    assert len(notes) == 30 and shown and more is text(f"+{30 - len(shown)} more", 22.0, theme.WHITE)


def test_key_hints_go_after_the_first_round_and_come_back_with_a_menu():
    def hinted(**changes):
        view = view_of(scenes.RECOVERY, marks=(), prompt=Text("prompt.turn", ("Mirela",)))
        track = replace(view.track, round=changes.pop("round"))
        return projected(replace(view, players_track=track, **changes)).picture()[-20:, :600].max() > 100

    menu = Question("menu", plain("Menu"), (plain("Close"),))
    assert [hinted(round=1), hinted(round=2), hinted(round=2, menu=menu)] == [True, False, True]


@pytest.mark.parametrize("language", ["en", "ru"])
def test_help_stays_in_the_lane(language):
    view = view_of(scenes.FULL, language=language)
    usual, helping = projected(view), projected(replace(view, show_help=True))
    top = usual.lanes[0][1]
    assert helping.lanes == usual.lanes and np.array_equal(helping.picture()[:top], usual.picture()[:top])
    assert not np.array_equal(helping.picture()[top:], usual.picture()[top:])


@pytest.mark.parametrize(
    ("changes", "level"), [({"calm": "light"}, 255), ({"calm": "black"}, 0), ({"blackout": True}, 0)]
)
def test_between_fights_and_in_a_blackout_there_is_no_lane_and_no_ring(changes, level):
    assert (projected(view_of(scenes.FULL, **changes)).picture() == level).all()


def test_the_menu_can_be_used_between_fights():
    menu = Question("menu", plain("Menu"), (plain("New fight"),))
    display = projected(view_of(scenes.FULL, calm="black", menu=menu))
    top = display.lanes[0][1]
    assert display.picture()[top:].max() == 255 and display.picture()[:top].max() == 0


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_crib_takes_the_cells_place_on_request(language):
    view = view_of(scenes.FULL, language=language)
    usual, crib = projected(view), projected(replace(view, show_crib=True))
    cells = usual.lanes[0][1] + 35
    assert np.array_equal(crib.picture()[:cells], usual.picture()[:cells])
    assert not (crib.picture()[cells:] == theme.ACTING[::-1]).all(-1)[:, 300:].any()
    assert (crib.picture()[cells:] == 255).all(-1).sum() > 150 * len(view.track.crib) > 0


def test_bloodied_down_and_aim_are_shown():
    fight = [do("start", rules="recovery-full"), do("add", "Orc", hp=10), do("damage", "Orc", amount=6)]
    view = view_of([*fight, do("change", "Orc", aiming=True)])
    assert conditions_of(view.players_track.entries[0], view) == ["bloodied", "Aim +3"]
    assert conditions_of(replace(view.players_track.entries[0], down=True, aiming=False), view) == ["down"]


def test_both_codes_of_a_sign_can_be_scanned():
    contents = ("WIFI:T:WPA;S:phasetrack;P:correct horse;;", "http://10.42.0.1:8740/?key=abcdefghijklmnop")
    sign = Sign(plain("Join"), (plain("First the network"),), tuple((plain("Scan"), each) for each in contents))
    picture = projected(view_of(START, sign=sign)).picture()
    assert tuple(cv2.QRCodeDetector().detectAndDecode(half)[0] for half in np.hsplit(picture, 2)) == contents


def test_between_fights_a_notice_and_a_question_show_but_never_the_old_track():
    calm = view_of(scenes.FULL, calm="black")
    told = projected(replace(calm, notices=(Notice(plain("Saved")),)))
    assert told.picture().max() == 255 and told.lanes[0][2] < 200
    asked = [projected(view_of(fight, calm="black", asking=True)).picture() for fight in (scenes.FULL, scenes.RECOVERY)]
    assert asked[0].max() > 250 and np.array_equal(*asked)


def test_a_sign_shows_in_a_blackout_and_nothing_else_does():
    signed = [view_of(fight, blackout=True, sign=Sign(plain("Switching off"))) for fight in (scenes.FULL, START)]
    pictures = [projected(view).picture() for view in signed]
    assert pictures[0].max() == 255 and np.array_equal(*pictures)


def test_a_question_takes_the_headline_from_those_who_act():
    assert turns(view_of(scenes.RECOVERY, asking=True)) == ((), ())


def test_the_help_names_every_letter_key():
    named = {key for _, keyboard, _, _ in lists._HELP for key in keyboard}
    letters = {chr(key).upper() for key in keys._BY_KEY if ord("a") <= key <= ord("z")}
    assert letters - named == {"B", "H"}  # a clicker's Blank button, and the help's own key
