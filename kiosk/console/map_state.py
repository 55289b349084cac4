"""The projected map as JSON, for the GM's page alone."""

from dataclasses import asdict, fields
from typing import Any

import numpy as np

from kiosk.maps.library import Entry
from kiosk.model.view import View
from kiosk.text import say


def listed(entry: Entry) -> dict[str, Any]:
    scale = entry.scale
    return {
        "id": entry.id,
        "title": entry.title,
        "squares": scale.squares,
        "scale": scale.source,
        "walls": entry.has_walls,
    }


def map_state(whole: View, language: str) -> dict[str, Any]:
    view, table = whole.map, whole.map.tabletop
    return {
        **{field.name: getattr(view.state, field.name) for field in fields(view.state)},  # `asdict` would copy the fog
        "templates": [asdict(each) for each in view.state.templates],
        "entry": view.entry and listed(view.entry),
        "onShow": table and table.on_show(view.state).round(2).tolist(),
        "byRuler": bool(table and table.screen.needs_ruler),
        "trueToScale": bool(table and table.true_to_scale),
        "asking": view.asking,
        "pieces": _pieces(whole, language),
    }


def _pieces(view: View, language: str) -> list[dict[str, Any]]:
    """Each counter's mini, or else the counter itself."""
    table = view.map.tabletop
    marks = [mark for mark in view.marks if mark.role not in ("ignored", "other")]
    seen = [(mark, mark.mini or mark.box.centre) for mark in marks if mark.box]
    if not (seen and table and table.screen.calibration):
        return []
    pixels = table.screen.calibration.resized(view.camera_size).project(np.array([at for _, at in seen], float))
    places = table.in_squares(view.map.state, pixels).round(1).tolist()
    return [{"at": at, "name": say(mark.label, language)} for (mark, _), at in zip(seen, places, strict=True)]
