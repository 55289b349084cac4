"""The route by which the page learns of the computer's Wi-Fi and power."""

from aiohttp import web

from kiosk.console.context import CONTEXT, language_of
from kiosk.model.appliance import ApplianceStatus
from kiosk.text import say

routes = web.RouteTableDef()


@routes.get("/page/appliance")
async def appliance(request: web.Request) -> web.Response:
    status: ApplianceStatus | None = request.app[CONTEXT].session.context.services.get(ApplianceStatus)
    if status is None:
        return web.json_response({"managed": False})
    wifi = status.wifi
    return web.json_response(
        {
            "managed": True,
            "stopping": status.stopping,
            "state": wifi.state,
            "name": wifi.name,
            "nearby": wifi.nearby,
            "news": wifi.news and say(wifi.news, language_of(request)),
            "hotspot": {"name": status.hotspot.name, "password": status.hotspot.password},
        }
    )
