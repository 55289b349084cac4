"""Routes for the library of maps. Like all of `/page`, they are closed to the players' link."""

import asyncio
from pathlib import Path
from typing import cast

from aiohttp import hdrs, web

from kiosk.console.context import CONTEXT
from kiosk.console.limits import STALL_SECONDS
from kiosk.console.map_state import listed
from kiosk.errors import Refusal
from kiosk.maps.library import Copy, Library
from kiosk.maps.reading import MOST_MEGABYTES, check_size
from kiosk.session.session import Session

routes = web.RouteTableDef()
_BLOCK = 2**20


@routes.get("/page/maps")
async def contents(request: web.Request) -> web.Response:
    entries = await asyncio.to_thread(Library(request.app[CONTEXT].home).entries)
    return web.json_response({"maps": [listed(entry) for entry in entries], "megabytes": MOST_MEGABYTES})


@routes.put("/page/maps/{name}")
async def upload(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    library = Library(context.home)
    check_size(request.content_length or 0)
    with library.draft() as draft:
        await _receive(request, draft)
        entry = await asyncio.to_thread(library.add, draft, request.match_info["name"])
    context.session.inbox.call(context.session.context.shown_map.look_again)
    return web.json_response(listed(entry))


async def _receive(request: web.Request, draft: Path) -> None:
    with draft.open("wb") as file:
        while block := await asyncio.wait_for(request.content.read(_BLOCK), STALL_SECONDS):
            check_size(file.tell() + len(block))
            await asyncio.to_thread(file.write, block)


@routes.delete("/page/maps/{title}")
async def delete(request: web.Request) -> web.Response:
    session = request.app[CONTEXT].session
    await asyncio.wrap_future(session.inbox.call(lambda: _delete(session, request.match_info["title"])))
    return web.json_response({})


def _delete(session: Session, title: str) -> None:
    shown = session.context.shown_map
    entry, up = shown.library.find(title), shown.entry(session.open_fight.fight.map)
    if up and up.id == entry.id:
        raise Refusal("map.delete_shown")
    shown.library.delete(entry)


@routes.get("/page/maps/{id:[0-9a-f]{16}}/{copy:preview|thumbnail}.jpg")
async def picture(request: web.Request) -> web.StreamResponse:
    path = Library(request.app[CONTEXT].home).path(request.match_info["id"], cast(Copy, request.match_info["copy"]))
    return web.FileResponse(path, headers={hdrs.CACHE_CONTROL: "private, no-cache"})
