"""Routes for the parties, prepared and stored fights, the log and the lessons."""

import asyncio
from dataclasses import asdict

from aiohttp import web

from kiosk.console.context import CONTEXT, Context, language_of
from kiosk.rosters.library import Library
from kiosk.rules.commands import Start
from kiosk.rules.engine import apply
from kiosk.rules.lines import to_json
from kiosk.rules.offers import SYSTEM_OPTIONS, traits
from kiosk.session.actions.fights import played
from kiosk.store.encounters import load_encounters
from kiosk.store.exports import describe
from kiosk.store.party import load_parties

routes = web.RouteTableDef()
_LOG_LINES = 300


@routes.get("/page/library")
async def contents(request: web.Request) -> web.Response:
    return web.json_response(await asyncio.to_thread(_contents, request.app[CONTEXT]))


def _contents(context: Context) -> dict[str, object]:
    parties, store = load_parties(context.home), context.session.store
    return {
        "systems": {
            rules: {"options": options, "points": traits(apply(None, Start(rules=rules))).base_points}
            for rules, options in SYSTEM_OPTIONS.items()
        },
        "parties": [party.name for party in parties],
        "party": [to_json(hero) for hero in parties[0].members],
        "retired": [hero.name for hero in parties[0].retired],
        "encounters": [each.model_dump(mode="json", exclude_defaults=True) for each in load_encounters(context.home)],
        "rosters": Library(context.home).titles(),
        "open": next(asdict(saved) for saved in store.fights() if saved.open),
        "fights": [asdict(saved) for saved in played(store) if not saved.open],
        "deleted": [asdict(saved) for saved in played(store, deleted=True)],
        "playersLink": context.link("players"),
    }


@routes.get("/page/log")
async def log(request: web.Request) -> web.Response:
    journal = await asyncio.to_thread(request.app[CONTEXT].session.store.journal, _LOG_LINES)
    return web.json_response([describe(logged, language_of(request)) for logged in journal])


@routes.get("/page/lessons")
async def lessons(request: web.Request) -> web.Response:
    taught = await asyncio.to_thread(request.app[CONTEXT].session.lessons.all)
    return web.json_response([{key: getattr(one, key) for key in ("id", "kind", "value", "source")} for one in taught])
