"""The page's files, which hold nothing of the palace, and the one route by which it calls tools."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route

from mempalace.core.errors import PalaceError, invalid
from mempalace.server.wire import is_too_deep
from mempalace.web.guard import as_json, refusal

CallTool = Callable[[str, dict[str, Any]], Awaitable[list[Any]]]
Admit = Callable[[Request], Awaitable[CallTool]]
"""Checks a request's token, and gives the means to call tools with its rights."""

_STATIC = Path(__file__).parent / "static"
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def page_routes(admit: Admit) -> list[BaseRoute]:
    files = {path.name: path for path in _STATIC.iterdir()}

    async def file(request: Request) -> Response:
        if path := files.get(request.path_params.get("name", "index.html")):
            return FileResponse(path, media_type=_TYPES[path.suffix])
        return Response("There is no such file.", 404, media_type="text/plain")

    async def tool(request: Request) -> Response:
        call_tool = await admit(request)
        try:
            result, *notes = await call_tool(request.path_params["tool"], _read(await request.body()))
        except PalaceError as error:
            return refusal(error)
        return as_json({"items": result, **(notes[0] if notes else {})} if isinstance(result, list) else result)

    return [Route("/", file), Route("/static/{name}", file), Route("/api/{tool}", tool, methods=["POST"])]


def _read(body: bytes) -> dict[str, Any]:
    try:
        arguments = json.loads(body or b"{}")
    except (ValueError, RecursionError) as error:
        raise invalid(f"The body is not JSON: {error}.", "Send the tool's arguments as one object.") from error
    if not isinstance(arguments, dict) or is_too_deep(arguments):
        raise invalid("The body is not a JSON object of arguments.", "Send the tool's arguments as one object.")
    return arguments
