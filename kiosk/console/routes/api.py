"""The documented routes, for stream overlays and button boxes as well as our own pages."""

import asyncio
import socket
from contextlib import suppress
from typing import Any

from aiohttp import hdrs, web
from pydantic import BaseModel, ConfigDict, Field

from kiosk.console.context import CONTEXT, Context, language_of
from kiosk.console.guard import Refusal, audience_of
from kiosk.console.limits import MAX_STREAMS, STALL_SECONDS
from kiosk.console.pairing import Audience
from kiosk.console.submit import submit
from kiosk.model import intents
from kiosk.rules.lines import parse_command
from kiosk.store import exports

routes = web.RouteTableDef()
HEARTBEAT_SECONDS = 2.0
_SEND_BUFFER_BYTES = 64 * 1024  # left alone, the system would queue megabytes of old states for a slow viewer
_BUTTONS = {
    "next": intents.Next,
    "back": intents.Back,
    "undo": intents.Undo,
    "redo": intents.Redo,
    "confirm": intents.Confirm,
}


class _Commands(BaseModel):
    model_config = ConfigDict(extra="forbid")
    commands: list[dict[str, Any]] = Field(min_length=1, max_length=200)
    override: bool = False


def _asked_for(request: web.Request) -> Audience:
    return "players" if request.path.startswith("/api/players/") else "gm"


@routes.get("/api/state")
@routes.get("/api/players/state")
async def state(request: web.Request) -> web.Response:
    text = request.app[CONTEXT].feed.json(_asked_for(request), language_of(request))
    return web.Response(body=text, content_type="application/json")


@routes.get("/api/events", allow_head=False)
@routes.get("/api/players/events", allow_head=False)
async def events(request: web.Request) -> web.StreamResponse:
    feed, audience = request.app[CONTEXT].feed, _asked_for(request)
    if feed.viewers[audience] >= MAX_STREAMS[audience]:
        raise Refusal(429, f"at most {MAX_STREAMS[audience]} viewers")
    response = web.StreamResponse(headers={hdrs.CONTENT_TYPE: "text/event-stream"})
    feed.viewers[audience] += 1
    try:
        if connection := request.get_extra_info("socket"):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        await response.prepare(request)
        await _stream(request, response)
    except (TimeoutError, ConnectionError):
        if request.transport:
            request.transport.abort()  # closing politely would wait for the stalled viewer to read
    finally:
        feed.viewers[audience] -= 1
    return response


async def _stream(request: web.Request, response: web.StreamResponse) -> None:
    """Sends only the newest state, so a slow viewer skips some and nothing queues up for it."""
    context, clock = request.app[CONTEXT], asyncio.get_running_loop().time
    sent, beat_at = b"", clock() + HEARTBEAT_SECONDS
    await response.write(b"retry: 1000\n\n")
    while audience_of(request) and context.admits(request):
        change = context.feed.next_change()
        text = context.feed.json(_asked_for(request), language_of(request))
        if text != sent:
            sent = text
            await asyncio.wait_for(response.write(b"data: " + text + b"\n\n"), STALL_SECONDS)
        if clock() >= beat_at:
            beat_at = clock() + HEARTBEAT_SECONDS
            await asyncio.wait_for(response.write(b"event: alive\ndata: {}\n\n"), STALL_SECONDS)
        with suppress(TimeoutError):
            await asyncio.wait_for(change.wait(), beat_at - clock())


@routes.post(f"/api/{{button:{'|'.join(_BUTTONS)}}}")
async def press(request: web.Request) -> web.Response:
    async def make(context: Context, fields: dict[str, Any]) -> intents.Intent:
        if fields:
            raise Refusal(400, f"{next(iter(fields))[:40]!r} is not known here: only `request` and `revision` are")
        return _BUTTONS[request.match_info["button"]]()

    return await submit(request, make)


@routes.post("/api/do")
async def do(request: web.Request) -> web.Response:
    async def make(context: Context, fields: dict[str, Any]) -> intents.Intent:
        asked = _Commands.model_validate(fields)
        for command in asked.commands:
            parse_command(command)
        return intents.Do(tuple(asked.commands), asked.override)

    return await submit(request, make)


@routes.get(r"/api/export/{file:fight\.jsonl|log\.txt|log\.csv}")
async def export(request: web.Request) -> web.Response:
    name, language = request.match_info["file"], language_of(request)
    store = request.app[CONTEXT].session.store

    def write() -> str:
        if name == "fight.jsonl":
            return exports.fight_file(store.journal())
        return (exports.csv_log if name == "log.csv" else exports.readable_log)(store.journal(), language)

    return web.Response(
        text=await asyncio.to_thread(write),
        content_type="text/csv" if name.endswith(".csv") else "text/plain",
        headers={hdrs.CONTENT_DISPOSITION: f'attachment; filename="{name}"'},
    )
