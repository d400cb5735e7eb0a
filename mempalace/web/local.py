"""The page for one user on their own machine, behind a token that lasts as long as the process."""

import secrets
from contextlib import closing
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request

from mempalace.core.errors import PalaceError
from mempalace.server.session import ToolSession
from mempalace.web.guard import LOOPBACK_NAMES, Guard, bearer
from mempalace.web.page import CallTool, page_routes


def local_app(palace: str | None, token: str) -> Starlette:
    def call_tool(tool: str, arguments: dict[str, Any]) -> list[Any]:
        with closing(ToolSession(palace, "web")) as session:
            return session.call(tool, arguments)

    async def admit(request: Request) -> CallTool:
        if not secrets.compare_digest(bearer(request.headers).encode(), token.encode()):
            hint = "Open the address that `mempalace ui` printed; its token is new at each launch."
            raise PalaceError("unauthorized", "This page needs its token.", hint)
        return lambda tool, arguments: run_in_threadpool(call_tool, tool, arguments)

    return Starlette(routes=page_routes(admit), middleware=[Middleware(Guard, LOOPBACK_NAMES)])
