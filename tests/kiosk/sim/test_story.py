from contextlib import contextmanager
from types import SimpleNamespace

import cv2
import numpy as np
import pygame
import pytest
from PIL import Image

from kiosk.cli import main
from kiosk.display.sprites import text
from kiosk.display.window import Mouse
from kiosk.model import intents
from kiosk.sim.simulation import Autoplay
from kiosk.sim.story import captions
from kiosk.sim.story.ambush import recovery_story
from kiosk.sim.story.director import Director
from kiosk.sim.story.staging import STORY_TABLE, begin_story
from kiosk.sim.story.werewolf import werewolf_story
from kiosk.sim.window import LEFT, Viewer
from kiosk.store.settings import Settings
from kiosk.text import LANGUAGES, catalogue


@contextmanager
def unwatched(script=recovery_story, rules="recovery-full"):
    """With the camera never looking, which is quick. The story's GM then enters the dice by hand."""
    with Autoplay(rules, **STORY_TABLE) as table:
        table.kiosk.watch = table.kiosk.show = lambda: None
        yield table, Director(table, script)


def play(table, story, until=None):
    """The view at the end of each caption."""
    views, started = {}, table.now
    while story.playing and until not in views:
        table.step()
        views[story.caption.key.removeprefix("story.")] = story.view
        assert table.now - started < 120
    return views


def counters(view):
    return {entry.id: entry.counter for entry in view.track.entries}


def acting(view):
    return [entry.id for entry in view.track.acting]


def landings(view):
    return {row.id: [(bar.label, bar.lands) for bar in row.bars] for row in view.track.barrel.staves}


def test_the_ambush_does_what_its_captions_say():
    with unwatched() as (table, story):
        views = play(table, story)
    due = {entry.id: entry.die for entry in views["ambush"].track.entries}
    assert (due["wren"], due["borin"]) == ("d4", "d10")
    assert acting(views["dagger_first"]) == ["wren"]
    assert counters(views["dagger_first"]) == {"wren": 2, "ilse": 4, "goblin": 5, "ogre": 6, "borin": 6}
    assert views["recovering"].track.entry("goblin").recovering and views["sneak_attack"].track.entry("ogre").recovering
    assert [counters(views[beat])["ogre"] for beat in ("fire_bolt", "knockback", "maul_first")] == [6, 7, 8]
    assert acting(views["maul_first"]) == acting(views["your_turn"]) == ["borin"]


def test_the_werewolf_lands_before_the_dodge():
    with unwatched(werewolf_story, "action-points") as (table, story):
        views = play(table, story)
    late = landings(views["too_late"])
    assert (late["werewolf"], late["anastas"][-1]) == ([("leap", "10")], ("dodge", "9"))
    assert {id: [int(tick) for _, tick in bars] for id, bars in landings(views["summary"]).items()} == {
        "anastas": [15, 11, 9, 5, 1],
        "werewolf": [10, 7, 4, 1],
        "dobrynya": [6, 0],
    }


@pytest.mark.parametrize("beat", ["ambush", "maul_die", "fire_bolt"])
def test_a_viewer_who_takes_over_finds_a_table_that_is_fit_to_play(beat):
    with unwatched() as (table, story):
        play(table, story, until=beat)
        out = [piece for piece in table.world.pieces if piece.kind and beat == "maul_die"]
        story.stop()
        table.wait(0.5)
        fight = table.session.open_fight.fight
        table.wait(8)
        assert story.caption.key == "story.your_turn" and table.session.open_fight.fight is fight
        assert not fight.map.templates and set(out) <= set(table.world.pieces)
        waiting = [each for each in table.players.fighters if each.name not in ("Wren", "Ilse") or beat != "fire_bolt"]
        assert all(each.counter in table.world.pieces for each in waiting)


def test_a_tap_on_the_phone_takes_over_too():
    with unwatched() as (table, story):
        play(table, story, until="dagger_first")
        table.session.inbox.submit(intents.Advance())
        table.wait(10)
        assert not story.playing and acting(story.view) == ["ilse"]


def test_the_first_key_only_takes_over_and_the_language_key_does_not():
    keys, mice = [], []
    window = SimpleNamespace(key_events=lambda: keys, mouse_events=lambda: mice, size=(8, 5), show=lambda picture: None)

    def press(key, letter):
        keys[:] = [pygame.Event(pygame.KEYDOWN, key=key, scancode=0, mod=0, unicode=letter)]
        return [table.session.context.keyboard.meaning(intent) for intent in viewer.intents()]

    with unwatched() as (table, story):
        viewer = Viewer(table, window, story)
        table.step()
        assert press(pygame.K_l, "l") == [intents.NextLanguage()] and story.playing
        assert press(pygame.K_RETURN, "\r") == [] and not story.playing
        assert press(pygame.K_RETURN, "\r") == [intents.Next()]
        mini = table.players.fighters[0].mini
        (x, y), before = table.camera.to_pixels(mini.at), mini.at
        mice[:] = [Mouse("down", x, y + captions.HEIGHT, LEFT), Mouse("move", x + 60, y + captions.HEIGHT)]
        viewer.intents()
        assert mini.at == pytest.approx((before[0] + 20, before[1]))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_caption_fits_on_its_line(language):
    lines = [line for key, line in catalogue(language).items() if key.startswith("story.")]
    assert max(text(line, captions.SIZE, (0, 0, 0)).width for line in lines) < 1920 / 0.85


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--hard"], "needs --autoplay"),
        (["--animation", "story.mp4"], ".gif or .webp"),
        (["--animation", "story.gif", "--autoplay", "1"], "takes no --autoplay"),
        (["--animation", "story.gif", "--map", "missing.png"], "missing.png"),
    ],
)
def test_bad_flags_are_refused_with_their_cause(flags, cause, capsys):
    assert main(["demo", *flags]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "lift", "last"),
    [
        ("recovery-full", "off", "maul_first"),
        ("recovery-full", "ends-turn", "maul_first"),
        ("recovery-full", "starts-turn", "maul_first"),
        ("recovery", "off", "more_rules"),
        ("tabletop", "off", "tabletop_order"),
        ("action-points", "off", "summary"),
    ],
)
def test_each_story_plays_through_the_camera_within_a_minute(rules, lift, last):
    with Autoplay(rules, Settings().changed("play", "lift", lift), **STORY_TABLE) as table:
        started = table.now
        views = play(table, begin_story(table))
        assert table.now - started < 60
    assert list(views)[-2:] == [last, "your_turn"]
    assert ("crooked" in views) == rules.startswith("recovery")
    assert all(mark.colour and mark.owner for view in views.values() for mark in view.marks if view.stage == "play")
    assert not any(view.notices or (view.questions and view.stage == "play") for view in views.values())


@pytest.mark.slow
@pytest.mark.parametrize("name", ["story.webp", "story.GIF"])
def test_the_story_is_recorded_on_a_map_of_ones_own(name, tmp_path):
    cv2.imwrite(str(own := tmp_path / "Red 30x17.png"), np.full((340, 600, 3), (60, 60, 230), np.uint8))
    assert main(["demo", "--rules", "tabletop", "--map", str(own), "--animation", str(tmp_path / name)]) == 0
    with Image.open(tmp_path / name) as film:
        red, green, _ = film.convert("RGB").getpixel((60, 100))
        assert film.n_frames > 10 and red > 1.5 * green
