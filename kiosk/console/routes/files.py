"""The two pages, and their scripts and styles."""

import json
import zlib
from functools import cache
from pathlib import Path

from aiohttp import hdrs, web

from kiosk.console.context import CONTEXT
from kiosk.console.guard import remember
from kiosk.model.intents import Cancel
from kiosk.text import LANGUAGES, catalogue

routes = web.RouteTableDef()
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@cache
def _files() -> dict[str, bytes]:
    """Read once and looked up by name, so that no request ever names a path."""
    folder = Path(__file__).parent.parent / "page"
    words = json.dumps({language: catalogue(language) for language in LANGUAGES}, ensure_ascii=False)
    return {"catalogues.js": f"export const CATALOGUES = {words};".encode()} | {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.suffix in _TYPES
    }


def _response(name: str) -> web.Response:
    if name not in _files():
        raise web.HTTPNotFound
    return web.Response(body=_files()[name], content_type=_TYPES[Path(name).suffix], charset="utf-8")


@routes.get("/")
@routes.get("/players")
async def page(request: web.Request) -> web.Response:
    response = _response("gm.html" if request.path == "/" else "players.html")
    remember(request, response)
    inbox = request.app[CONTEXT].session.inbox
    if request.path == "/" and "key" in request.query and inbox.view.qr:
        inbox.submit(Cancel())  # the code has been scanned: take it off the map, where the players could scan it too
    return response


@routes.get("/files/{name:.+}")
async def file(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    response = _response(name)
    tag = f'"{zlib.crc32(_files()[name]):x}"'
    if request.headers.get(hdrs.IF_NONE_MATCH) == tag:
        response = web.Response(status=304)
    response.headers.update({hdrs.ETAG: tag, hdrs.CACHE_CONTROL: "private, no-cache"})
    return response
