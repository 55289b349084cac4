"""The route that gives the settings in force, and the devices to choose from."""

import asyncio

from aiohttp import web
from serial.tools import list_ports

from hardware.aliases import stable_name
from hardware.cameras import usb
from hardware.cameras.network import public_name
from hardware.strips.adalight import BY_ID
from kiosk.console.context import CONTEXT

routes = web.RouteTableDef()


@routes.get("/page/settings")
async def settings(request: web.Request) -> web.Response:
    current = request.app[CONTEXT].session.context.settings.current
    values = current.model_dump()
    if "://" in current.camera.source:
        values["camera"]["source"] = public_name(current.camera.source)  # without its password
    return web.json_response({"settings": values, **await asyncio.to_thread(_found)})


def _found() -> dict[str, list[str]]:
    ports = [stable_name(port.device, BY_ID) for port in list_ports.comports() if port.vid is not None]
    return {"cameras": ["auto", "picamera", *usb.plugged_in(), "none"], "ports": ports}
