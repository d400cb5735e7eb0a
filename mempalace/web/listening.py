"""Runs an application on a port until it is told to stop."""

import signal
import socket
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from mempalace.core.errors import PalaceError

_DRAIN_SECONDS = 20


def listen(host: str, port: int) -> socket.socket:
    """Callers wait in its backlog from now on, so its address can be given out before `serve` begins."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        message = f"Cannot listen on {host} port {port}: {error.strerror}."
        raise PalaceError("port_unavailable", message, "Name another with --port; 0 takes a free one.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or else each answer's body waits 40 ms for an ACK
    return listener


def serve(app: ASGIApp, listener: socket.socket, **options: Any) -> None:
    """On SIGTERM or SIGINT it finishes the calls that it has begun, and returns."""
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: None)  # uvicorn raises it again when it is done
    quiet: dict[str, Any] = {
        "log_level": "warning",
        "access_log": False,
        "server_header": False,
        "proxy_headers": False,
    }
    config = uvicorn.Config(app, ws="none", timeout_graceful_shutdown=_DRAIN_SECONDS, **(quiet | options))
    uvicorn.Server(config).run([listener])
