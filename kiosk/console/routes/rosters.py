"""Routes for listing, previewing, keeping and deleting rosters."""

import asyncio
from typing import Literal

from aiohttp import web
from pydantic import BaseModel

from kiosk.console.context import CONTEXT, language_of
from kiosk.console.submit import body_of
from kiosk.rosters.importing import MAX_BYTES, Preview, keep_import, preview_import
from kiosk.rosters.joining import as_add
from kiosk.rosters.library import Library
from kiosk.rules.lines import to_json
from kiosk.text import say

routes = web.RouteTableDef()
_NAMES_SHOWN = 12


class _Import(BaseModel):
    """Nothing is replaced unless the request says so."""

    party: bool = False
    encoding: Literal["cp1251", "cp1252"] | None = None
    replace_roster: bool = False
    replace_heroes: bool = False


@routes.get("/page/rosters/{title}")
async def creatures(request: web.Request) -> web.Response:
    def listed() -> list[dict[str, object]]:
        return [
            {"creature": to_json(as_add(one)), "count": one.count, "sized": bool(one.size), "encounter": one.encounter}
            for one in Library(request.app[CONTEXT].home).load(request.match_info["title"])
        ]

    return web.json_response(await asyncio.to_thread(listed))


@routes.post("/page/rosters/{title}")
async def preview(request: web.Request) -> web.Response:
    """Keeps nothing."""
    language, read = language_of(request), await _read(request)
    return web.json_response(
        {
            "title": read.title,
            "names": [one.name for one in read.creatures[:_NAMES_SHOWN]],
            "more": max(len(read.creatures) - _NAMES_SHOWN, 0),
            "summary": [say(text, language) for text in read.summary],
            "problems": [say(text, language) for text in read.problems],
            "assumed": any(text.key == "text.assumed" for text in read.summary),
            "replacesRoster": read.replaces_roster,
            "replacesHeroes": read.replaces_heroes,
        }
    )


@routes.put("/page/rosters/{title}")
async def keep(request: web.Request) -> web.Response:
    asked, home = _Import.model_validate(dict(request.query)), request.app[CONTEXT].home
    kept = await asyncio.to_thread(keep_import, home, await _read(request), asked.replace_roster, asked.replace_heroes)
    return web.json_response({"title": kept.title, "party": kept.joined})


@routes.delete("/page/rosters/{title}")
async def delete(request: web.Request) -> web.Response:
    Library(request.app[CONTEXT].home).delete(request.match_info["title"])
    return web.json_response({})


async def _read(request: web.Request) -> Preview:
    asked, data = _Import.model_validate(dict(request.query)), await body_of(request, MAX_BYTES)
    home, name = request.app[CONTEXT].home, request.match_info["title"]
    return await asyncio.to_thread(preview_import, home, name, data, asked.party, asked.encoding)
