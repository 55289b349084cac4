"""The page's own gestures: on dice and on the rig, and those that need a roster or a random number."""

import asyncio
from functools import cache
from typing import Any

from aiohttp import web
from pydantic import BaseModel, TypeAdapter

from kiosk.console import muster
from kiosk.console.context import CONTEXT, Context
from kiosk.console.guard import Refusal
from kiosk.console.submit import submit
from kiosk.console.turn import turn_options
from kiosk.model import intents
from kiosk.rules.commands import Restraint
from kiosk.rules.errors import RuleError
from kiosk.rules.lines import to_json
from kiosk.rules.state import Fight
from kiosk.session import advancing

routes = web.RouteTableDef()
_LARGEST_NUMBER = 1e6
_INTENTS = (
    "Correct", "AddDie", "Ignore", "Assign", "SetZones", "SetCorners", "Answer", "PauseFight", "ResumeFight",
    "SetPool", "SaveParty", "Teach", "Forget", "Calibrate", "SetLift", "Toggle",
)  # fmt: skip


class _Toggles(BaseModel):
    id: str
    bonus: bool = False
    object: bool = False
    restrain: Restraint | None = None


class _Acting(BaseModel):
    id: str | None = None


@cache
def _reader(name: str) -> TypeAdapter[intents.Intent]:
    return TypeAdapter(getattr(intents, name))


def _fight(context: Context) -> Fight:
    if context.feed.moment.fight is None:
        raise RuleError("not_started")
    return context.feed.moment.fight


def _within_reason(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_within_reason, value))
    return not isinstance(value, int | float) or abs(value) <= _LARGEST_NUMBER


@routes.post(f"/page/intent/{{name:{'|'.join(_INTENTS)}}}")
async def intent(request: web.Request) -> web.Response:
    async def make(context: Context, fields: dict[str, Any]) -> intents.Intent:
        made = _reader(request.match_info["name"]).validate_python(fields)
        if not _within_reason(tuple(vars(made).values())):
            raise Refusal(400, "a number is too large")
        return made

    return await submit(request, make)


@routes.post("/page/next")
async def advance(request: web.Request) -> web.Response:
    """Unlike the kiosk's own key, this never answers a menu that happens to be open on the map."""

    async def make(context: Context, fields: dict[str, Any]) -> intents.Intent:
        fight = _fight(context)
        if not fight.open:
            return intents.Confirm()
        play = advancing.end_turn(fight, _Acting.model_validate(fields).id)
        return intents.Do(tuple(map(to_json, play.commands)))

    return await submit(request, make)


@routes.get("/page/turn")
async def turn(request: web.Request) -> web.Response:
    toggles = _Toggles.model_validate(dict(request.query))
    return web.json_response(turn_options(_fight(request.app[CONTEXT]), **dict(toggles)))


@routes.post("/page/start")
async def start(request: web.Request) -> web.Response:
    async def make(context: Context, fields: dict[str, Any]) -> intents.Intent:
        return await asyncio.to_thread(muster.new_fight, context.home, muster.Opening.model_validate(fields))

    return await submit(request, make)


@routes.post("/page/join")
async def join(request: web.Request) -> web.Response:
    async def make(context: Context, fields: dict[str, Any]) -> intents.Intent:
        arrival = muster.Arrival.model_validate(fields)
        return await asyncio.to_thread(muster.reinforce, context.home, _fight(context), arrival)

    return await submit(request, make)


@routes.post("/page/roll")
async def roll(request: web.Request) -> web.Response:
    async def make(context: Context, fields: dict[str, Any]) -> intents.Intent:
        return muster.roll_for_monsters(_fight(context), context.feed.moment.view)

    return await submit(request, make)


@routes.post("/page/revoke")
async def revoke(request: web.Request) -> web.Response:
    """The caller is unpaired too: or whoever stole the secret could keep the kiosk for themselves."""
    context = request.app[CONTEXT]
    context.pairing.revoke()
    context.feed.wake()
    return web.json_response({})
