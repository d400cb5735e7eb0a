"""Mends the SDK's refusals of an HTTP request. They say `"id": null`, which no revision's schema allows."""

import json
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mempalace.server.wire import encode, has_valid_id


async def with_valid_error_ids(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    asked: list[bytes] = []
    held: list[Message] = []

    async def receive_and_keep() -> Message:
        message = await receive()
        asked.append(message.get("body", b""))
        return message

    async def send_unless_refusing(message: Message) -> None:
        if held or message.get("status", 0) >= 400:
            held.append(message)
        else:
            await send(message)

    await app(scope, receive_and_keep, send_unless_refusing)
    if held:
        start, *parts = held
        body = _mended(b"".join(part.get("body", b"") for part in parts), b"".join(asked))
        MutableHeaders(scope=start)["content-length"] = str(len(body))
        await send(start)
        await send({"type": "http.response.body", "body": body})


def _mended(refusal: bytes, request: bytes) -> bytes:
    """With the request's id if it has one, and else with none."""
    answer, asked = _as_object(refusal), _as_object(request)
    if "jsonrpc" not in answer or has_valid_id(answer):
        return refusal
    answer.pop("id", None)
    return encode({**answer, "id": asked["id"]} if has_valid_id(asked) else answer)


def _as_object(body: bytes) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(body), dict):
            return found
    return {}
