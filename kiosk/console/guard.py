"""Every request passes here first: who may ask, how often, and how a refusal reads."""

import html

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware
from pydantic import ValidationError

from kiosk.console import network
from kiosk.console.context import CONTEXT, language_of
from kiosk.console.limits import RateLimit
from kiosk.console.pairing import AUDIENCES, Audience
from kiosk.errors import KioskError
from kiosk.rules.errors import RuleError
from kiosk.text import LANGUAGES, say, word

_OPEN_TO_PLAYERS = frozenset({"/players", "/api/players/state", "/api/players/events", "/files/{name}"})
_PAGES = ("/", "/players")
_YEAR = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_UNPAIRED_PAGE = """<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="dark"><title>phasetrack</title>
<style>body { margin: 20vh 24px; background: #101319; font: 17px/1.4 system-ui; text-align: center }</style>"""


class Refusal(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def audience_of(request: web.Request) -> Audience | None:
    """A secret in the address or the header speaks alone. Without one, the cookies of an earlier visit do."""
    pairing = request.app[CONTEXT].pairing
    scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    if "key" in request.query or scheme:
        return pairing.audience(request.query.get("key", token.strip() if scheme.lower() == "bearer" else ""))
    found = (pairing.audience(request.cookies.get(_cookie(request, audience), "")) for audience in AUDIENCES)
    return next(filter(None, found), None)


def _cookie(request: web.Request, audience: Audience) -> str:
    return f"phasetrack-{audience}-{request.app[CONTEXT].port}"  # browsers share cookies between ports


def remember(request: web.Request, response: web.Response) -> None:
    """Lets the page drop the secret from its address bar."""
    if audience := audience_of(request):
        key = request.app[CONTEXT].pairing.keys[audience]
        response.set_cookie(_cookie(request, audience), key, max_age=_YEAR, httponly=True, samesite="Lax")


def _check(request: web.Request, rate: RateLimit) -> None:
    context = request.app[CONTEXT]
    host = request.headers.get(hdrs.HOST, "")
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if not context.admits(request):
        raise Refusal(403, "phone access is off")
    if not network.is_ours(name, context.host):
        raise Refusal(403, "use the kiosk's own address")
    if request.headers.get(hdrs.ORIGIN, f"http://{host}") != f"http://{host}":
        raise Refusal(403, "requests from other sites are refused")
    audience = audience_of(request)
    if not rate.allows((request.remote, audience)):
        raise Refusal(429, "too many requests")
    if audience is None:
        raise Refusal(401, "the pairing secret is missing or wrong")
    resource = request.match_info.route.resource
    if audience != "gm" and (resource is None or resource.canonical not in _OPEN_TO_PLAYERS):
        raise Refusal(403, "the players' link only shows the track")


def _unpaired_page(request: web.Request) -> str:
    """In every language, since a stranger's is not known."""
    key = "unpaired" if request.path == "/" else "revoked"
    return _UNPAIRED_PAGE + "".join(f'<p lang="{each}">{html.escape(word(key, each))}</p>' for each in LANGUAGES)


def guard() -> Middleware:
    rate = RateLimit()

    @web.middleware
    async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            _check(request, rate)
            return await handler(request)
        except Refusal as refusal:
            status, reason = refusal.status, str(refusal)
        except web.HTTPError as error:
            status, reason = error.status, error.reason.lower()
        except ValidationError as error:
            first = error.errors()[0]
            status, reason = 400, f"{'.'.join(map(str, first['loc']))[:80]}: {first['msg'].lower()}"
        except RuleError as error:
            status, reason = 422, say(error.text, language_of(request))
        except KioskError as error:
            status, reason = 400, say(error.text, language_of(request))
        except TimeoutError:
            status, reason = 503, "the kiosk is busy"
        except OSError as error:
            status, reason = 507, error.strerror or "the disk failed"
        if status in (401, 403) and request.path in _PAGES:
            policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
            return web.Response(text=_unpaired_page(request), content_type="text/html", status=status, headers=policy)
        return web.json_response(
            {"error": reason}, status=status, headers={"Retry-After": "1"} if status == 429 else {}
        )

    return guarded


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
