"""Routes by which the page sends intents."""

from functools import cache
from typing import Any

from aiohttp import web
from pydantic import TypeAdapter

from kiosk.console.context import CONTEXT, Context
from kiosk.console.guard import Refusal
from kiosk.console.submit import submit
from kiosk.model import intents
from kiosk.session.registry import phone_intents

routes = web.RouteTableDef()
_LARGEST_NUMBER = 1e6


@cache
def _reader(name: str) -> TypeAdapter[intents.Intent]:
    if name not in phone_intents():
        raise web.HTTPNotFound
    return TypeAdapter(phone_intents()[name])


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


@routes.post("/page/revoke")
async def revoke(request: web.Request) -> web.Response:
    """The caller is unpaired too: or whoever stole the secret could keep the kiosk for themselves."""
    context = request.app[CONTEXT]
    context.pairing.revoke()
    context.feed.wake()
    return web.json_response({})
