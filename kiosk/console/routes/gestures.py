"""Routes by which the page sends intents, and reads the session's menus."""

import asyncio
from functools import cache
from typing import Any

from aiohttp import web
from pydantic import BaseModel, TypeAdapter

from kiosk.console.context import CONTEXT, Context, language_of
from kiosk.console.guard import Refusal
from kiosk.console.limits import STALL_SECONDS
from kiosk.console.submit import submit
from kiosk.model import intents
from kiosk.rules.commands import Restraint
from kiosk.rules.errors import RuleError
from kiosk.rules.state import Fight
from kiosk.session import joining
from kiosk.session.registry import follow_path, menu_of, phone_intents
from kiosk.session.steps import Action, AskNumber, Menu, Submenu
from kiosk.session.turn_options import turn_options
from kiosk.text import say

routes = web.RouteTableDef()
_LARGEST_NUMBER = 1e6


class _Toggles(BaseModel):
    id: str
    bonus: bool = False
    object: bool = False
    restrain: Restraint | None = None


@cache
def _reader(name: str) -> TypeAdapter[intents.Intent]:
    if name not in phone_intents():
        raise web.HTTPNotFound
    return TypeAdapter(phone_intents()[name])


def _fight(context: Context) -> Fight:
    if context.feed.moment.fight is None:
        raise RuleError("not_started")
    return context.feed.moment.fight


def _within_reason(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_within_reason, value))
    return not isinstance(value, int | float) or abs(value) <= _LARGEST_NUMBER


@routes.post("/page/intent/{name}")
async def intent(request: web.Request) -> web.Response:
    async def make(context: Context, fields: dict[str, Any]) -> intents.Intent:
        made = _reader(request.match_info["name"]).validate_python(fields)
        if not _within_reason(tuple(vars(made).values())):
            raise Refusal(400, "a number is too large")
        return made

    return await submit(request, make)


@routes.get("/page/menus/{name}")
async def menu(request: web.Request) -> web.Response:
    session, query, language = request.app[CONTEXT].session, request.query, language_of(request)

    def listed(action: Action) -> dict[str, object]:
        asks = action.then if isinstance(action.then, AskNumber) else None
        return {
            "name": action.name,
            "text": say(action.text, language),
            "on": action.on,
            "opens": isinstance(action.then, Menu | Submenu),
            "asks": asks and {"text": say(asks.text, language), "default": asks.default},
        }

    def read() -> dict[str, object]:
        path = query.getall("path", [])
        opened = menu_of(follow_path(session.context, request.match_info["name"], query.get("subject", ""), path))
        if opened is None:
            raise web.HTTPNotFound
        actions = [listed(each) for each in opened.options if each.enabled and not each.keys_only]
        return {"title": say(opened.text, language), "actions": actions}

    return web.json_response(await asyncio.wait_for(asyncio.wrap_future(session.inbox.call(read)), STALL_SECONDS))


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


@routes.post("/page/revoke")
async def revoke(request: web.Request) -> web.Response:
    """The caller is unpaired too: or whoever stole the secret could keep the kiosk for themselves."""
    context = request.app[CONTEXT]
    context.pairing.revoke()
    context.feed.wake()
    return web.json_response({})
