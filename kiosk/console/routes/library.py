"""Routes for the party, rosters, stored fights, the log and the lessons."""

import asyncio
from pathlib import PurePath

from aiohttp import web

from kiosk.console.context import CONTEXT, Context, language_of
from kiosk.console.submit import body_of
from kiosk.rosters.creature import Creature
from kiosk.rosters.joining import join_party
from kiosk.rosters.library import Library
from kiosk.rules.commands import Start
from kiosk.rules.engine import apply
from kiosk.rules.offers import SYSTEM_OPTIONS, traits
from kiosk.store.exports import describe
from kiosk.store.party import load_party
from kiosk.store.text_files import MAX_BYTES, decode

routes = web.RouteTableDef()
_LOG_LINES = 300


@routes.get("/page/library")
async def contents(request: web.Request) -> web.Response:
    return web.json_response(await asyncio.to_thread(_contents, request.app[CONTEXT]))


def _contents(context: Context) -> dict[str, object]:
    return {
        "systems": {
            rules: {"options": options, "costs": traits(apply(None, Start(rules=rules))).costs}
            for rules, options in SYSTEM_OPTIONS.items()
        },
        "party": [{"name": member.name, "ap": member.ap} for member in load_party(context.home)],
        "rosters": Library(context.home).titles(),
        "fights": [
            {key: getattr(saved, key) for key in ("id", "title", "rules", "round", "names", "open")}
            for saved in context.session.store.fights()
            if saved.round or saved.names
        ],
        "playersLink": context.link("players"),
    }


@routes.get("/page/rosters/{title}")
async def roster(request: web.Request) -> web.Response:
    creatures = await asyncio.to_thread(Library(request.app[CONTEXT].home).load, request.match_info["title"])
    return web.json_response([{"place": place, **_listed(one)} for place, one in enumerate(creatures)])


def _listed(creature: Creature) -> dict[str, object]:
    return {key: getattr(creature, key) for key in ("name", "size", "count", "player", "hidden", "ap", "encounter")}


@routes.put("/page/rosters/{title}")
async def upload(request: web.Request) -> web.Response:
    home, data = request.app[CONTEXT].home, await body_of(request, MAX_BYTES)

    def keep() -> dict[str, object]:
        library = Library(home)
        read = library.parse(decode(data))
        title = library.save(PurePath(request.match_info["title"]).stem, read.creatures)
        return {"title": title, "problems": read.problems, "party": join_party(home, read.creatures)}

    return web.json_response(await asyncio.to_thread(keep))


@routes.delete("/page/rosters/{title}")
async def delete(request: web.Request) -> web.Response:
    Library(request.app[CONTEXT].home).delete(request.match_info["title"])
    return web.json_response({})


@routes.get("/page/log")
async def log(request: web.Request) -> web.Response:
    journal = await asyncio.to_thread(request.app[CONTEXT].session.store.journal, _LOG_LINES)
    return web.json_response([describe(logged, language_of(request)) for logged in journal])


@routes.get("/page/lessons")
async def lessons(request: web.Request) -> web.Response:
    taught = await asyncio.to_thread(request.app[CONTEXT].session.lessons.all)
    return web.json_response([{key: getattr(one, key) for key in ("id", "kind", "value", "source")} for one in taught])
