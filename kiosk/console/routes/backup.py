"""Routes that download everything stored as one file, and restore it."""

import asyncio
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from aiohttp import hdrs, web

from kiosk.console.context import CONTEXT, Context
from kiosk.console.limits import STALL_SECONDS
from kiosk.errors import Refusal
from kiosk.model.intents import Quit
from kiosk.store import archive, stored_data

routes = web.RouteTableDef()
ANSWER_SECONDS = 0.5
"""Time for the phone to get its answer before the kiosk starts again."""
_at_work = threading.Lock()


@contextmanager
def _scratch(context: Context) -> Iterator[Path]:
    """In the data folder, since a Pi keeps /tmp in memory."""
    if context.session.inbox.view.simulated:
        raise Refusal("backup.demo")
    if stored_data.replacement_is_waiting(context.home) or not _at_work.acquire(blocking=False):
        raise Refusal("backup.busy")
    try:
        (work := context.home / stored_data.WORK_FOLDER).mkdir(exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=work))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    finally:
        _at_work.release()


@routes.get("/page/backup/check")
async def check(request: web.Request) -> web.Response:
    """Refuses now whatever the download would."""
    context = request.app[CONTEXT]
    with _scratch(context):
        await asyncio.to_thread(archive.files_to_pack, context.home)
    return web.json_response({})


@routes.get("/page/backup", allow_head=False)
async def download(request: web.Request) -> web.StreamResponse:
    context = request.app[CONTEXT]
    with _scratch(context) as folder:
        await asyncio.to_thread(archive.write_archive, context.home, made := folder / "backup.zip")
        name = f'attachment; filename="phasetrack-{date.today()}.zip"'
        response = web.StreamResponse(headers={hdrs.CONTENT_TYPE: "application/zip", hdrs.CONTENT_DISPOSITION: name})
        response.content_length = made.stat().st_size
        await response.prepare(request)
        with made.open("rb") as file:
            while block := await asyncio.to_thread(file.read, 256 * 1024):
                await asyncio.wait_for(response.write(block), 6 * STALL_SECONDS)  # a phone first asks where to save
    return response


@routes.put("/page/backup")
async def restore(request: web.Request) -> web.Response:
    """Nothing changes until the whole file has been checked. The kiosk then starts again, on the restored data."""
    context = request.app[CONTEXT]
    with _scratch(context) as folder:
        await _receive(request, sent := folder / "backup.zip")
        await asyncio.to_thread(archive.unpack_archive, sent, data := folder / "data")
        await asyncio.to_thread(stored_data.keep_phone_settings, context.home, data)
        await asyncio.to_thread(stored_data.flush_data, data)
        stored_data.replace_at_next_start(context.home, data)  # no await from here on, so a lost phone cannot halve it
        asyncio.get_running_loop().call_later(ANSWER_SECONDS, context.session.inbox.submit, Quit())
    return web.json_response({})


async def _receive(request: web.Request, path: Path) -> None:
    if request.content_length is None:
        raise web.HTTPLengthRequired
    if request.content_length > archive.MAX_BYTES:
        raise archive.too_large()
    archive.require_room(path.parent, request.content_length)
    with path.open("wb") as file:
        while block := await asyncio.wait_for(request.content.readany(), STALL_SECONDS):
            if file.tell() + len(block) > request.content_length:  # a compressed body can outgrow its length
                raise Refusal("backup.damaged")
            await asyncio.to_thread(file.write, block)
