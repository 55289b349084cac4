"""From a POST to the kiosk's queue: read within limits, applied once, and refused if made on a stale screen."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web
from pydantic import BaseModel, Field

from kiosk.console.context import CONTEXT, Context, language_of
from kiosk.console.guard import Refusal
from kiosk.console.limits import MAX_COMMAND_BYTES, STALL_SECONDS
from kiosk.model import intents
from kiosk.session.inbox import Outcome
from kiosk.store.text_files import decode, parse_json
from kiosk.text import Text, say

_STATUS = {"done": 200, "stale": 409, "refused": 422}
_MAX_DEPTH = 8
_ACCEPT_THE_DICE = (intents.Next, intents.Confirm, intents.Advance)
_OUTLAST_A_RESTART = (intents.Next, intents.Advance, intents.Back, intents.Undo, intents.Redo, intents.Do)
"""These depend on the fight alone, so they still hold if it stands where it stood."""

Maker = Callable[[Context, dict[str, Any]], Awaitable[intents.Intent]]


class _Envelope(BaseModel):
    request: str | None = Field(None, max_length=100)
    revision: str | None = Field(None, pattern=r"^\w{1,32}\.[0-9]{1,15}\.[0-9]{1,15}$")


async def body_of(request: web.Request, limit: int) -> bytes:
    too_large = Refusal(413, f"the request is too large: the limit is {limit // 1024} kB")
    if (request.content_length or 0) > limit:
        raise too_large
    body = bytearray()
    while chunk := await asyncio.wait_for(request.content.readany(), STALL_SECONDS):
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


async def submit(request: web.Request, make: Maker) -> web.Response:
    context = request.app[CONTEXT]
    fields = parse_json(decode(await body_of(request, MAX_COMMAND_BYTES)).strip() or "{}", _MAX_DEPTH)
    if not isinstance(fields, dict):
        raise Refusal(400, "the body should be a JSON object")
    envelope = _Envelope.model_validate({key: fields.pop(key, None) for key in _Envelope.model_fields})

    async def work() -> Outcome:
        inbox, store, now = context.session.inbox, context.session.store, context.feed.moment
        if await asyncio.to_thread(store.was_done, envelope.request):  # before a restart
            return Outcome("done", now.view.revision)
        intent = await make(context, fields)
        revision = proposal = None
        if envelope.revision:
            start, *numbers = envelope.revision.split(".")
            run, _, stamp = start.partition("_")
            if run == context.feed.run:
                revision, proposal = map(int, numbers)
            elif (
                now.run.endswith(f"_{stamp}")
                and now.view.stage != "counters"
                and isinstance(intent, _OUTLAST_A_RESTART)
            ):
                revision = now.view.revision
            else:
                return Outcome("stale", now.view.revision, Text("refused.restarted"))
        proposal = proposal if isinstance(intent, _ACCEPT_THE_DICE) else None
        return await asyncio.wrap_future(inbox.submit(intent, revision, proposal, envelope.request))

    outcome = await asyncio.wait_for(context.once.run(envelope.request, work), STALL_SECONDS)
    answer: dict[str, object] = {"revision": context.feed.moment.revision}
    if outcome.status != "done":
        reason = say(outcome.reason or Text("refused.stale"), language_of(request))
        answer |= {"error": reason, "overridable": outcome.can_override}
    return web.json_response(answer, status=_STATUS[outcome.status])
