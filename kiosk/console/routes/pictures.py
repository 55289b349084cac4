"""Pictures for the GM: the table, each die's close-up, what was taught, and the players' link as a QR code."""

import asyncio
import io
from collections.abc import Callable

import cv2
import segno
from aiohttp import web

from kiosk.console.context import CONTEXT
from vision.reading import Array

routes = web.RouteTableDef()
_TABLE_PX, _ZOOMED_PX, _DIE_PX = 1024, 2400, 256


async def _jpeg(source: Callable[[], Array | None], widest: int) -> web.Response:
    def encode() -> bytes | None:
        image = source()
        if image is None or not image.size:
            return None
        if (scale := widest / max(image.shape[:2])) < 1:
            image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()

    body = await asyncio.to_thread(encode)
    if body is None:
        raise web.HTTPNotFound
    return web.Response(body=body, content_type="image/jpeg")


@routes.get("/page/table.jpg")
async def table(request: web.Request) -> web.Response:
    return await _jpeg(request.app[CONTEXT].session.inbox.frame, _ZOOMED_PX if "zoomed" in request.query else _TABLE_PX)


@routes.get("/page/dice/{id:[0-9]{1,9}}.jpg")
async def die(request: web.Request) -> web.Response:
    seen = request.app[CONTEXT].session.open_fight.table.die(int(request.match_info["id"]))
    return await _jpeg(lambda: seen.closeup if seen else None, _DIE_PX)


@routes.get("/page/lessons/{id}.jpg")
async def lesson(request: web.Request) -> web.Response:
    taught = await asyncio.to_thread(request.app[CONTEXT].session.lessons.all)
    return await _jpeg(
        lambda: next((one.picture for one in taught if one.id == request.match_info["id"]), None), _DIE_PX
    )


@routes.get("/page/players.svg")
async def players_code(request: web.Request) -> web.Response:
    drawing = io.BytesIO()
    segno.make_qr(request.app[CONTEXT].link("players")).save(drawing, kind="svg", light="white", omitsize=True)
    return web.Response(body=drawing.getvalue(), content_type="image/svg+xml")
