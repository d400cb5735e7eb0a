"""A connection to a palace's keeper, which is started if there is none. Standard library only."""

from __future__ import annotations

import json
import os
import socket
import time

from mempalace.core.errors import PalaceError
from mempalace.server import wire
from mempalace.server.ownership import Lock, inaccessible

TYPE_CHECKING = False
if TYPE_CHECKING:
    import subprocess
    from typing import IO

    from mempalace.server.wire import Message

_BUSY_SECONDS = 10
_STOP_SECONDS = 60
_MOST_STARTS = 3


class NotDelivered(Exception):
    """The keeper has gone, and had not begun the request."""


class AnswerLost(Exception):
    """The keeper has gone, and may have carried out the request."""


class Link:
    def __init__(self, channel: socket.socket | subprocess.Popen[bytes]) -> None:
        self._channel = channel
        self._input: IO[bytes]
        self._output: IO[bytes]
        if isinstance(channel, socket.socket):
            self._input, self._output = channel.makefile("rb"), channel.makefile("wb")
        else:
            assert channel.stdin and channel.stdout
            self._input, self._output = channel.stdout, channel.stdin
        self.welcome: Message = {}

    def greet(self, hello: Message, seconds: float | None) -> None:
        if isinstance(self._channel, socket.socket):
            self._channel.settimeout(seconds)
        self.welcome = self.ask({**hello, "build": wire.build()})
        if isinstance(self._channel, socket.socket):
            self._channel.settimeout(None)
        if "error" in self.welcome:
            raise PalaceError.from_result(self.welcome)

    def tell(self, message: Message) -> None:
        try:
            self._output.write(wire.encode(message))
            self._output.flush()
        except OSError as error:
            raise NotDelivered from error

    def ask(self, message: Message) -> Message:
        self.tell(message)
        try:
            line = self._input.readline()
        except OSError as error:
            raise AnswerLost from error
        if line == wire.LEAVING:
            raise NotDelivered
        if not line.endswith(b"\n"):
            raise AnswerLost
        answer: Message = json.loads(line)
        return answer

    def close(self) -> None:
        for stream in (self._output, self._input):
            try:
                stream.close()
            except OSError:
                continue
        if isinstance(self._channel, socket.socket):
            self._channel.close()
        else:
            self._channel.wait()


def open_link(palace: str, hello: Message, seconds: float) -> Link:
    began, starts = time.monotonic(), 0
    while (waited := time.monotonic() - began) < seconds:
        try:
            link, started = _reach(palace, waited)
        except OSError as error:
            raise inaccessible(palace, error) from error
        starts += started
        if link:
            try:
                link.greet(hello, seconds - waited)
                return link
            except (NotDelivered, AnswerLost):
                link.close()
            except PalaceError:
                link.close()
                raise
        if starts >= _MOST_STARTS:
            from mempalace.server.launch import why_it_died

            raise why_it_died(palace)
        if not link and waited > _BUSY_SECONDS:
            break
        time.sleep(0.01)
    raise busy(palace)


def stop_keeper(palace: str) -> bool:
    """Returns once the palace is free. False if it had no keeper."""
    if not os.path.exists(os.path.join(palace, "keeper.lock")):
        return False
    with held_alone(palace) as had_keeper:
        return had_keeper


class held_alone:
    """Stops the keeper, and keeps any other from starting until the block ends. Callers wait meanwhile."""

    def __init__(self, palace: str) -> None:
        try:
            self._lock = Lock(palace)
        except OSError as error:
            raise inaccessible(palace, error) from error

    def __enter__(self) -> bool:
        began, was_held = time.monotonic(), False
        while not self._lock.try_take():
            if (waited := time.monotonic() - began) > _STOP_SECONDS:
                self._lock.close()
                raise busy(self._lock.palace)
            if link := _connect(self._lock, waited):
                try:
                    link.greet({"stop": True}, _STOP_SECONDS)
                except (NotDelivered, AnswerLost):
                    pass
                finally:
                    link.close()
            was_held = True
            time.sleep(0.001)  # sooner than a caller, which would start the next keeper
        return was_held

    def __exit__(self, *exception: object) -> None:
        self._lock.close()


def busy(palace: str) -> PalaceError:
    return PalaceError(
        "palace_busy",
        f"Another process holds the palace {palace} and does not answer.",
        "Call again shortly. Where sockets are denied, only one caller at a time can use a palace.",
    )


def _reach(palace: str, waited: float) -> tuple[Link | None, bool]:
    """A link if one can be had now, and whether its keeper was started for it."""
    lock = Lock(palace)
    try:
        if not lock.try_take():
            return _connect(lock, waited), False
        from mempalace.server import launch

        try:
            if hasattr(socket, "AF_UNIX"):
                launch.start_detached(lock)
                return _connect(lock, 0), True
        except OSError:
            pass  # sockets are denied here
    finally:
        lock.close()
    return Link(launch.start_attached(lock)), True


def _connect(lock: Lock, waited: float) -> Link | None:
    connection = None
    try:
        if hasattr(socket, "AF_UNIX") and (address := lock.recorded_address()):
            connection = socket.socket(socket.AF_UNIX)
            connection.settimeout(1)
            connection.connect(address)
            if wire.is_same_user(connection):
                return Link(connection)
    except OSError:
        pass
    if connection:
        connection.close()
    if waited > 1:
        os.close(os.open(os.path.join(lock.palace, wire.WANTED_FILE), os.O_WRONLY | os.O_CREAT, 0o600))
    return None
