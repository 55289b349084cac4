"""Routes for what the session offers the page: its menus, a combatant's turn, and starting or joining a fight."""

import asyncio
from typing import Any

from aiohttp import web
from pydantic import BaseModel

from kiosk.console.context import CONTEXT, Context, language_of
from kiosk.console.limits import STALL_SECONDS
from kiosk.console.submit import submit
from kiosk.model import intents
from kiosk.rules.commands import Restraint
from kiosk.rules.errors import RuleError
from kiosk.rules.state import Fight
from kiosk.session import joining
from kiosk.session.registry import follow_path, menu_of
from kiosk.session.steps import Action, Ask, AskText, Menu, Submenu
from kiosk.session.turn_options import turn_options
from kiosk.text import say

routes = web.RouteTableDef()


class _Toggles(BaseModel):
    id: str
    bonus: bool = False
    object: bool = False
    restrain: Restraint | None = None


def _fight(context: Context) -> Fight:
    if context.feed.moment.fight is None:
        raise RuleError("not_started")
    return context.feed.moment.fight


@routes.get("/page/menus/{name}")
async def menu(request: web.Request) -> web.Response:
    session, query, language = request.app[CONTEXT].session, request.query, language_of(request)

    def listed(action: Action) -> dict[str, object]:
        asks = action.then if isinstance(action.then, Ask) else None
        return {
            "name": action.name,
            "text": say(action.text, language),
            "on": action.on,
            "opens": isinstance(action.then, Menu | Submenu),
            "asks": asks and _asked(asks, language),
        }

    def read() -> dict[str, object]:
        path = query.getall("path", [])
        opened = menu_of(follow_path(session.context, request.match_info["name"], query.get("subject", ""), path))
        if opened is None:
            raise web.HTTPNotFound
        actions = [listed(each) for each in opened.options if each.enabled and not each.keys_only]
        return {"title": say(opened.text, language), "actions": actions}

    return web.json_response(await asyncio.wait_for(asyncio.wrap_future(session.inbox.call(read)), STALL_SECONDS))


def _asked(ask: Ask, language: str) -> dict[str, object]:
    values = None if isinstance(ask, AskText) else (ask.values[0], ask.values[-1])
    return {"text": say(ask.text, language), "default": ask.default, "values": values}


@routes.get("/page/turn")
async def turn(request: web.Request) -> web.Response:
    toggles = _Toggles.model_validate(dict(request.query))
    return web.json_response(turn_options(_fight(request.app[CONTEXT]), **dict(toggles)))


@routes.post("/page/start")
async def start(request: web.Request) -> web.Response:
    async def make(context: Context, fields: dict[str, Any]) -> intents.Intent:
        return await asyncio.to_thread(joining.new_fight, context.home, joining.Opening.model_validate(fields))

    return await submit(request, make)


@routes.post("/page/join")
async def join(request: web.Request) -> web.Response:
    async def make(context: Context, fields: dict[str, Any]) -> intents.Intent:
        arrival = joining.Arrival.model_validate(fields)
        return await asyncio.to_thread(joining.reinforce, context.home, _fight(context), arrival)

    return await submit(request, make)
