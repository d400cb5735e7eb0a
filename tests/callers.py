"""The ways in which tests call tools. All of them use the real stores and the real model."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from mempalace import PalaceError
from mempalace.core.rights import OWNER
from mempalace.palace.palace import Palace
from mempalace.tools import TOOLS

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
BARE_PYTHON = [sys._base_executable, "-S"]
"""Sees no installed package."""
SERVER = [*BARE_PYTHON, "-u", str(ROOT / "mempalace" / "mcp_server.py")]


class Caller:
    """`caller.search(query=…)` calls `mempalace_search`. A failure raises `PalaceError`."""

    def __getattr__(self, tool):
        if f"mempalace_{tool}" not in TOOLS:
            raise AttributeError(tool)
        return partial(self.named, tool)

    def named(self, tool, /, *positional, **arguments):
        names = (parameter.name for parameter in TOOLS[f"mempalace_{tool}"].parameters)
        return self.call(f"mempalace_{tool}", dict(zip(names, positional, strict=False)) | arguments)

    def file(self, *contents, wing="net", room="notes", **more):
        return [self.add_drawer(wing, room, content, **more)["drawer_id"] for content in contents]

    def texts(self, query, **more):
        return [hit["text"] for hit in self.search(query, **more)["results"]]

    def keeper(self):
        return self.status()["server"]["pid"]

    def settle(self):
        eventually(lambda: self.status()["pending"] == 0)


class Direct(Caller):
    """In this process, without a keeper. Setting `now` to a date stops the clock there."""

    def __init__(self, folder, servers=""):
        folder.mkdir(exist_ok=True)
        self.folder, self.stores, self.now, self.servers, self.rights = folder, Palace(folder), None, servers, OWNER
        if servers:
            self.configure("")

    def new_call(self):
        call = self.stores.call("test", self.rights)
        return replace(call, clock=replace(call.clock, now=call.clock.parse(self.now or "now", "now").first))

    def call(self, tool, arguments):
        return TOOLS[tool].run(self.new_call(), arguments)

    def settle(self):
        super().settle()
        eventually(lambda: not self.stores.is_busy)

    def configure(self, yaml):
        (self.folder / "palace.yaml").write_text(self.servers + yaml)

    def reopen(self):
        self.stores.close()
        self.stores = Palace(self.folder)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stores.close()


class Pipe(Caller):
    """A server process and its stdio."""

    def __init__(self, command, env=None, revision="2024-11-05"):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=os.environ | (env or {}))
        if revision:
            self.greeting = self.ask(initialize(revision))
            self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def send(self, message):
        line = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def ask(self, message):
        self.send(message)
        return json.loads(self.process.stdout.readline())

    def request(self, method, **params):
        return self.ask({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})

    def call(self, tool, arguments):
        return unwrapped(self.ask(tool_call(tool, arguments)))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        self.said = self.process.communicate()[1]


class Shim(Caller):
    """A new server for each call, the very next line as its answer, then SIGTERM: as NetClaw calls."""

    def __init__(self, folder=None, env=None, server=SERVER):
        self.folder, self.env = folder, env
        self.command = [*server, *(["--palace", str(folder)] if folder else [])]

    def open(self, *flags, **options):
        return Pipe([*self.command, *flags], self.env, **options)

    def call(self, tool, arguments):
        with self.open() as server:
            answer = server.ask(tool_call(tool, arguments))
        assert server.said == b""
        return unwrapped(answer)

    def kill_keeper(self):
        os.kill(pid := self.keeper(), signal.SIGKILL)
        eventually(lambda: not is_running(pid))


def initialize(revision="2024-11-05"):
    params = {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "tester", "version": "1"}}
    return {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}


def tool_call(tool, arguments, request_id=1):
    return {
        "jsonrpc": "2.0",
        "id": request_id,
        "method": "tools/call",
        "params": {"name": tool, "arguments": arguments},
    }


def unwrapped(answer):
    result = json.loads(answer["result"]["content"][0]["text"])
    if answer["result"].get("isError"):
        raise PalaceError.from_result(result)
    return result


def run(*command, env=None, check=True, **options):
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", env=os.environ | (env or {}), **options)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@contextmanager
def refused(code, *naming):
    with pytest.raises(PalaceError) as caught:
        yield caught
    assert caught.value.code == code, caught.value.message
    assert caught.value.hint
    for words in naming:
        assert words in caught.value.message


def eventually(is_true, seconds=90):
    deadline = time.monotonic() + seconds
    while not is_true():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)


def is_running(pid):
    """A zombie that still has threads (l) has not yet closed its sockets."""
    state = run("ps", "-o", "stat=", "-p", pid, check=False).stdout.strip()
    return state[:1] not in ("", "Z") or "l" in state


class Cli:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *words, **options):
        return run(BIN / "mempalace", *words, env={"MEMPALACE_PALACE_PATH": str(self.folder)}, **options)

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)


def bytes_under(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def needs(found, what):
    """In CI a missing component is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def http(url, body=None, headers=None, context=None):
    """A GET, or with a body a POST of JSON. No proxy is asked, and no status raises."""
    parts = urlsplit(url)
    kind = partial(HTTPSConnection, context=context) if parts.scheme == "https" else HTTPConnection
    with closing(kind(parts.netloc, timeout=60)) as connection:
        data = None if body is None else json.dumps(body)
        usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        connection.request("GET" if data is None else "POST", parts.path or "/", data, usual | (headers or {}))
        answer = connection.getresponse()
        return SimpleNamespace(status=answer.status, headers=answer.headers, text=answer.read().decode())


def story(palace, entity="r1", **more):
    return [(f["object"], f["valid_from"], f["valid_to"]) for f in palace.kg_timeline(entity, **more)["timeline"]]
