"""Sets a simulated table for the story of its rule system."""

from pathlib import Path
from typing import Any

import cv2

from kiosk.maps.library import Entry
from kiosk.runtime.maps import add_map, put_up
from kiosk.sim.simulation import Simulation
from kiosk.sim.story.ambush import recovery_story, tabletop_story
from kiosk.sim.story.bridge_map import SQUARES, draw_map
from kiosk.sim.story.director import Director
from kiosk.sim.story.werewolf import werewolf_story
from kiosk.store.settings import Settings

CALM = 0.6
"""The share of autoplay's mess that a person's fellow players make."""
USUAL_RULES = "recovery-full"
STORY_TABLE: dict[str, Any] = {"fighters": 0, "mess": CALM, "blank_mat": True}
"""The options of a `Simulation` on which a story can begin."""
_STORIES = {"tabletop": tabletop_story, "action-points": werewolf_story}


def story_settings(settings: Settings) -> Settings:
    """The cast stands clear of one lane at the bottom."""
    return settings.changed("display", "lane", "bottom").changed("display", "mirror", False)


def project_map(table: Simulation, battle_map: Entry) -> None:
    """Returns once it is on the table."""
    put_up(table.session, battle_map)
    table.kiosk.tick([])
    while table.session.context.shown_map.busy:
        table.kiosk.tick([], 0.01)


def begin_story(table: Simulation, battle_map: Entry | None = None) -> Director:
    """With no `battle_map`, the story brings its own."""
    rules = table.session.open_fight.fight.rules
    project_map(table, battle_map or _bridge(table.session.context.home))
    return Director(table, _STORIES.get(rules, recovery_story))


def _bridge(home: Path) -> Entry:
    file = home / "Bridge {}x{}.jpg".format(*SQUARES)
    file.write_bytes(cv2.imencode(".jpg", draw_map())[1].tobytes())
    return add_map(home, file)
