"""Validates each kind of message that we send against the published schema of its revision, on stdio and HTTP."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from jsonschema.validators import validator_for

from benchmarks.harness import Json, parser, product, row
from scripts.cluster import Service, new_token

Send = Callable[[list[str], str], list[str]]
"""Takes lines and their revision, and gives the answers."""
_FIRST_WITHOUT_HANDSHAKE = "2026-07-28"
_RESULTS = {
    "initialize": "InitializeResult",
    "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
    "ping": "EmptyResult",
}
_CALLS: dict[str, Json] = {
    "add_drawer": {"wing": "w", "room": "r", "content": "東京"},
    "status": {},
    "search": {"query": "東京"},
    "traverse": {"start_room": "r", "offset": 5},
    "find_tunnels": {"wing_a": "unknown"},
    "delete_drawer": {"drawer_id": "none"},
    "no_such_tool": {},
}


def requests(revision: str) -> Iterator[Json]:
    client = {"name": "conformance", "version": "1"}
    meta: Json = {}
    if revision < _FIRST_WITHOUT_HANDSHAKE:
        yield {
            "method": "initialize",
            "params": {"protocolVersion": revision, "capabilities": {}, "clientInfo": client},
        }
        yield {"method": "ping"}
    else:
        about = {"protocolVersion": revision, "clientInfo": client, "clientCapabilities": {}}
        meta = {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in about.items()}}
        yield {"method": "server/discover", "params": meta}
    yield from ({"method": method, "params": meta} for method in ("tools/list", "no/such", "tools/call"))
    for tool, arguments in _CALLS.items():
        yield {"method": "tools/call", "params": {"name": f"mempalace_{tool}", "arguments": arguments, **meta}}


def faults(schema: Json, kind: str, message: Any) -> list[str]:
    section = "$defs" if "$defs" in schema else "definitions"
    validator = validator_for(schema)({**schema, "$ref": f"#/{section}/{kind}"})
    return [f"{kind}: {error.message[:200]}" for error in validator.iter_errors(message)]


def over_stdio(command: str, env: dict[str, str], lines: list[str], revision: str) -> list[str]:
    done = subprocess.run(
        command, shell=True, input="\n".join(lines), capture_output=True, text=True, env=os.environ | env, check=True
    )
    return done.stdout.splitlines()


def over_http(port: int, token: str, lines: list[str], revision: str) -> list[str]:
    """Without our front, which would answer a malformed line itself."""
    answers = []
    for line in lines:
        headers = {"Authorization": f"Bearer {token}", "MCP-Protocol-Version": revision}
        headers |= {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        if revision >= _FIRST_WITHOUT_HANDSHAKE:
            for key, header in (("method", "Mcp-Method"), ("name", "Mcp-Name")):
                if found := re.search(rf'"{key}": "([^"]+)"', line):
                    headers[header] = found[1]
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            connection.request("POST", "/mcp", line, headers)
            answers.append(connection.getresponse().read().decode())
    return answers


def converse(send: Send, schema_file: Path) -> tuple[int, list[str]]:
    revision = schema_file.parent.name
    schema, asked = json.loads(schema_file.read_bytes()), list(requests(revision))
    lines = [json.dumps({"jsonrpc": "2.0", "id": number, **each}) for number, each in enumerate(asked)]
    lines.append('{"id": 99}')
    if revision >= "2025-11-25":  # before that an error must have an id, so no answer to these could be valid
        lines += ["not json", "[]"]
    answers, found = list(map(json.loads, send(lines, revision))), []
    for answer in answers:
        found += faults(schema, "JSONRPCMessage", answer)
        if "result" in answer:
            found += faults(schema, _RESULTS[asked[answer["id"]]["method"]], answer["result"])
    return len(answers), found if len(answers) == len(lines) else [*found, "an answer is missing"]


if __name__ == "__main__":
    schemas = sorted(parser(__doc__, data=True).parse_args().data.glob("mcp-schema/*/schema.json"))
    with product() as made:
        token = new_token(made.palace, "conformance")
        server = Service(
            made.palace / "serve.log",
            Path(sys.executable).with_name("mempalace"),
            "serve",
            "--palace",
            made.palace,
            "--port",
        )
        remote = {"MEMPALACE_URL": server.url}
        ways: dict[str, Send] = {
            "stdio": partial(over_stdio, made.command, {}),
            "full profile": partial(over_stdio, made.command, {"MEMPALACE_PROFILE": "full"}),
            "HTTP": partial(over_http, server.port, token),
            "a front on HTTP": partial(over_stdio, made.command, {**remote, "MEMPALACE_TOKEN": token}),
            "a front that is refused": partial(over_stdio, made.command, remote),
        }
        try:
            for way, send in ways.items():
                for schema_file in schemas:
                    row(way, schema_file.parent.name, *converse(send, schema_file))
        finally:
            server.stop()
