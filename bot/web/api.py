"""The tools over HTTP, as a JSON API and as an MCP server. The caller's GitHub token decides what they may see."""

import asyncio
import json
import logging
import re
from collections.abc import Awaitable, Callable, Hashable
from functools import cache, partial
from hashlib import sha256
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

import httpx
from aiohttp import web
from aiohttp.typedefs import Handler
from cachetools import TTLCache
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from ..domain.errors import UserError
from ..github.errors import GitHubError, RateLimited, Unauthorized
from ..tools import NO_SDK, TOOLS, Arguments, Missing, Tool
from ..tools.answers import as_json
from ..tools.stored import NotStaff, library_for
from .pages import HEADERS, SERVICE

MAX_BYTES = 2**19  # the longest report fits, however it is escaped
AT_ONCE, MOST_WAITING = 2, 32  # calls; they share the interpreter with webhooks
WINDOW_SECONDS, CALLERS = 60, 10_000
REFUSALS = {
    400: "The arguments are wrong.",
    401: "Send a GitHub token that is valid, as `Authorization: Bearer TOKEN`.",
    403: "The caller lacks the triage role.",
    404: "There is no such repository, thread or section, or the token can't read it.",
    413: f"A request may have {MAX_BYTES:,} bytes at most.",
    429: "Too many requests. Try again in a minute.",
    500: "The service failed. Its log has the cause.",
    503: "The service is busy, or GitHub can't be asked. Try again shortly.",
}
_BEARER = re.compile(r"(?:bearer|token) +([!-~]{1,2000})", re.IGNORECASE | re.ASCII)
_FOR_MCP = (b"accept", b"content-type", b"mcp-")  # headers

log = logging.getLogger(__name__)

routes = web.RouteTableDef()


class Refusal(UserError):
    def __init__(self, status: int, message: str | None = None) -> None:
        super().__init__(message or REFUSALS[status])
        self.status = status


class Limits:
    def __init__(self) -> None:
        # A count is a list, as storing a new value would start its window again.
        self._counts: TTLCache[Hashable, list[int]] = TTLCache(CALLERS, WINDOW_SECONDS)
        self._accepted: TTLCache[bytes, bool] = TTLCache(CALLERS, 24 * 3600)  # hashes of tokens
        self._turns, self._waiting = asyncio.Semaphore(AT_ONCE), 0

    def spend(self, token: str, address: str | None, most: int) -> None:
        """Until GitHub has accepted a token, it counts towards its address, so making up new ones gains nothing."""
        key = _hashed(token)
        count = self._counts.setdefault(key if key in self._accepted else address, [0])
        count[0] += 1
        if count[0] > most:
            raise Refusal(429)

    def accept(self, token: str) -> None:
        self._accepted[_hashed(token)] = True

    async def in_turn(self, work: Callable[[], Awaitable[BaseModel]]) -> BaseModel:
        if self._waiting >= MOST_WAITING:
            raise Refusal(503)
        self._waiting += 1
        try:
            async with self._turns:
                return await work()
        finally:
            self._waiting -= 1


LIMITS = web.AppKey("limits", Limits)


def _hashed(token: str) -> bytes:
    return sha256(token.encode()).digest()


def with_token(handler: Callable[[web.Request, str, bytes], Awaitable[web.Response]]) -> Handler:
    """The handler gets the token and the body."""

    async def handle(request: web.Request) -> web.Response:
        try:
            if not (most := request.app[SERVICE].settings.api_calls_per_minute):
                raise Refusal(404, "The API is switched off.")
            if not (token := _BEARER.fullmatch(request.headers.get("Authorization", ""))):
                raise Refusal(401)
            request.app[LIMITS].spend(token[1], request.remote, most)
            return await handler(request, token[1], await request.clone(client_max_size=MAX_BYTES).read())
        except web.HTTPRequestEntityTooLarge:
            return _refused(413, REFUSALS[413])
        except UserError as error:
            status = error.status if isinstance(error, Refusal) else {Missing: 404, NotStaff: 403}.get(type(error), 400)
            return _refused(status, str(error))
        except Exception:
            log.exception("a call to the API failed")
            return _refused(500, REFUSALS[500])

    return handle


@web.middleware
async def unrouted(request: web.Request, handler: Handler) -> web.StreamResponse:
    """The router's own refusals are plain text."""
    error = request.match_info.http_exception
    if error is None or request.rel_url.parts[1:2] not in (("api",), ("mcp",)):
        return await handler(request)
    if allowed := error.headers.get("Allow"):
        refusal = _refused(405, f"This address takes only {allowed}.")
        refusal.headers["Allow"] = allowed
        return refusal
    return _refused(404, f"There is no such address. POST to /mcp, or to /api/v1/ and one of {', '.join(TOOLS)}.")


def _refused(status: int, message: str) -> web.Response:
    more = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": str(WINDOW_SECONDS)}}.get(status, {})
    return web.json_response({"error": message}, status=status, headers=HEADERS | more)


async def _call(request: web.Request, token: str, tool: Tool, arguments: Arguments) -> BaseModel:
    if not arguments.repository:
        raise UserError("repository: give it as OWNER/NAME")
    try:
        library = await library_for(request.app[SERVICE], token, arguments.repository)
        request.app[LIMITS].accept(token)
        return await request.app[LIMITS].in_turn(partial(library.call, tool, arguments))
    except GitHubError as error:  # its message may name a sibling
        raise Refusal({Unauthorized: 401, RateLimited: 429}.get(type(error), 503)) from error


@routes.post(f"/api/v1/{{tool:{'|'.join(TOOLS)}}}")
@with_token
async def call_tool(request: web.Request, token: str, body: bytes) -> web.Response:
    tool = TOOLS[request.match_info["tool"]]
    try:
        arguments = json.loads(body)
    except (ValueError, RecursionError):
        raise UserError("The body must be a JSON object.") from None
    return web.json_response(as_json(await _call(request, token, tool, tool.parse(arguments))), headers=HEADERS)


@routes.post("/mcp")
@with_token
async def serve_mcp(request: web.Request, token: str, body: bytes) -> web.Response:
    """Each request gets a server of its own, so none can act with another's token, and no session is kept."""
    if not find_spec("mcp"):
        raise Refusal(501, NO_SDK)
    module = await asyncio.to_thread(import_module, "..tools.mcp_server", __package__)  # it takes a second
    manager = module.http_manager(partial(_call, request, token))
    headers = [(name, value) for name, value in request.raw_headers if name.lower().startswith(_FOR_MCP)]
    async with manager.run(), httpx.AsyncClient(transport=httpx.ASGITransport(manager.handle_request)) as inner:
        answer = await inner.post("http://localhost/mcp", content=body, headers=headers)
    kind = {"Content-Type": answer.headers.get("content-type", "application/json")}
    return web.Response(status=answer.status_code, body=answer.content, headers=HEADERS | kind)


@routes.get("/api/v1/openapi.json")
async def describe(request: web.Request) -> web.Response:
    return web.json_response(_openapi(), headers=HEADERS)


class Error(BaseModel):
    error: str


@cache
def _openapi() -> dict[str, Any]:
    models: list[type[BaseModel]] = [Error, *(model for tool in TOOLS.values() for model in (tool.takes, tool.gives))]
    references, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/components/schemas/{model}"
    )

    def content(model: type[BaseModel], **more: object) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": references[model, "validation"] | more}}}

    refusals = {str(status): {"description": words, **content(Error)} for status, words in REFUSALS.items()}
    operations = {
        name: {
            "operationId": name,
            "description": tool.description,
            "requestBody": {"required": True, **content(tool.takes, required=["repository"])},
            "responses": {"200": {"description": "The answer.", **content(tool.gives)}, **refusals},
        }
        for name, tool in TOOLS.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "tracetriage", "version": version("tracetriage")},
        "security": [{"github": []}],
        "paths": {f"/api/v1/{name}": {"post": operation} for name, operation in operations.items()},
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"github": {"type": "http", "scheme": "bearer", "description": "A GitHub token."}},
        },
    }
