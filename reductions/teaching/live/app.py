"""The web layer: who may ask, how much, and which job answers."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from html import escape

import msgspec
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from reductions.formats.pictures.svg import UNIT
from reductions.teaching.live import jobs
from reductions.teaching.live.jobs import PageRequest, Reply, refusal
from reductions.teaching.live.menu import menu
from reductions.teaching.live.workers import Job, Workers
from reductions.teaching.pages import filled_page

_SCRIPTS = "editor.js", "live_client.js", "live_result.js", "live.js"
_HOSTS = ["127.0.0.1", "localhost"]
_MOST_BYTES = 4 * jobs.MOST_BYTES  # of a request, as JSON spells some characters out
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_TOO_LARGE = refusal(f"the text is over the size limit of {jobs.MOST_BYTES // 1024} KiB", 413)
_FOREIGN = refusal("only this server's own page may ask it", 403)


def _is_foreign(request: Request) -> bool:
    """Whether another site's page has sent it. A browser says so, and a script cannot make it lie."""
    if request.url.path == "/" and request.headers.get("sec-fetch-dest") == "document":
        return False  # a link in somebody's slides may open the page, in a tab of its own
    own = f"http://{request.headers['host']}"
    site = request.headers.get("sec-fetch-site", "none")
    return request.headers.get("origin", own) != own or site not in ("none", "same-origin")


def _route(path: str, method: str, handle: Callable[[Request], Awaitable[Reply]]) -> Route:
    """A route whose handler sees no request of another site, and whose malformed requests get status 400."""

    async def endpoint(request: Request) -> Response:
        try:
            reply = _FOREIGN if _is_foreign(request) else await handle(request)
        except (msgspec.DecodeError, UnicodeError) as error:
            reply = refusal(f"this is no request of the page: {error}", 400)
        except ClientDisconnect:
            reply = refusal("the request broke off", 400)
        return Response(reply.body, reply.status, _HEADERS, reply.media_type)

    return Route(path, endpoint, methods=[method])


async def _body(request: Request) -> bytes | None:
    """Read a request's body, or return None as soon as it is over the limit."""
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            return None
    return body


async def _disconnected(request: Request) -> None:
    """Wait until the browser drops the request."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _run(request: Request, job: Job, argument: object) -> Reply:
    workers: Workers = request.app.state.workers
    return await workers.run(job, argument, partial(_disconnected, request))


async def _json_job(job: Job, request: Request) -> Reply:
    """Run a job on the `PageRequest` that is a request's body."""
    body = await _body(request)
    return _TOO_LARGE if body is None else await _run(request, job, msgspec.json.decode(body, type=PageRequest))


async def _text(request: Request) -> Reply:
    body = await _body(request)
    return _TOO_LARGE if body is None else await _run(request, jobs.text, body)


async def _lesson(request: Request) -> Reply:
    """Make the lesson for the query's fields. It has an address of its own, and so a refusal is a page too."""
    page_request = msgspec.convert(dict(request.query_params), PageRequest, strict=False)
    reply = await _run(request, jobs.lesson, page_request)
    if reply.media_type == "text/html":
        return reply
    cause = escape(msgspec.json.decode(reply.body)["error"])
    return Reply(f"<!doctype html><title>No lesson</title><p>No lesson: {cause}".encode(), "text/html", reply.status)


def application(seconds: float) -> Starlette:
    """The server of the live page.

    Args:
        seconds: how long one job may take.

    Returns:
        An ASGI application, whose worker processes start and end with its lifespan.
    """
    page = filled_page("live", {}, {}, {**menu(), "unit": UNIT}, _SCRIPTS).encode()

    async def front(_: Request) -> Reply:
        return Reply(page, "text/html")

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        app.state.workers = Workers(seconds)
        yield
        app.state.workers.close()

    routes = [_route("/", "GET", front), _route("/lesson", "GET", _lesson), _route("/text", "POST", _text)]
    for job in jobs.board, jobs.verify, jobs.download:
        routes.append(_route(f"/{job.__name__}", "POST", partial(_json_job, job)))
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=_HOSTS, www_redirect=False)
    return Starlette(routes=routes, middleware=[hosts], lifespan=lifespan)
