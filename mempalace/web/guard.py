"""What every HTTP request must pass before it reaches a route, and the headers that every answer carries."""

from collections.abc import Collection, Mapping
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mempalace.core.errors import PalaceError, quote
from mempalace.core.limits import MESSAGE_BYTES
from mempalace.server.wire import encode

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_STATUS = {
    "unauthorized": 401,
    **dict.fromkeys(("forbidden", "wrong_host", "wrong_origin"), 403),
    "too_large": 413,
    "rate_limited": 429,
    **dict.fromkeys(("database_unavailable", "keeper_failed", "palace_busy", "outcome_unknown"), 503),
}
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


def as_json(result: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encode(result), status, headers, "application/json")


def refusal(error: PalaceError) -> Response:
    headers = {"unauthorized": {"www-authenticate": "Bearer"}, "rate_limited": {"retry-after": "1"}}
    return as_json(error.as_result(), _STATUS.get(error.code, 400), headers.get(error.code))


def bearer(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


class Guard:
    """The Host check stops DNS rebinding, and the Origin check any other site's scripts and forms."""

    def __init__(self, app: ASGIApp, host_names: Collection[str]) -> None:
        self._app, self._host_names = app, {name.lower() for name in host_names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received = 0

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received)
            return message

        try:
            self._check(Headers(scope=scope), scope["server"][0])
            await self._app(scope, receive_within_limit, send_with_headers)
        except PalaceError as error:
            await refusal(error)(scope, receive, send_with_headers)

    def _check(self, headers: Headers, own_address: str) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if _name_in(host) not in (own_address, *self._host_names):
            hint = "Use the address that it printed. A team server takes other names with --allow-host."
            raise PalaceError("wrong_host", f"This server does not go by the name {quote(host)}.", hint)
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise PalaceError(
                "wrong_origin", f"Pages of {quote(origin)} may not call this server.", "Use its own page."
            )
        _check_size(int(headers.get("content-length", 0)))


def _name_in(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname if "@" not in host else None
    except ValueError:
        return None


def _check_size(size: int) -> None:
    if size > MESSAGE_BYTES:
        message = f"The request is over the limit of {MESSAGE_BYTES >> 20} MB; a drawer's content may have 2 MB."
        raise PalaceError("too_large", message, "Split it into several calls.")
