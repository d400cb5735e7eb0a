"""Validates each kind of message that we send against the published schema of its revision, on stdio and HTTP."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema.validators import validator_for

from benchmarks.harness import Json, parser, product, row
from scripts.cluster import Service, new_token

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


def converse(command: str, env: dict[str, str], schema_file: Path) -> tuple[int, list[str]]:
    schema, asked = json.loads(schema_file.read_bytes()), list(requests(schema_file.parent.name))
    lines = [json.dumps({"jsonrpc": "2.0", "id": number, **each}) for number, each in enumerate(asked)]
    # Before 2025-11-25 an error must have an id, so no answer to a line without one could be valid.
    lines += ['{"id": 99}', *["not json", "[]"] * (schema_file.parent.name >= "2025-11-25")]
    done = subprocess.run(
        command, shell=True, input="\n".join(lines), capture_output=True, text=True, env=os.environ | env, check=True
    )
    answers, found = list(map(json.loads, done.stdout.splitlines())), []
    for answer in answers:
        found += faults(schema, "JSONRPCMessage", answer)
        if "result" in answer:
            found += faults(schema, _RESULTS[asked[answer["id"]]["method"]], answer["result"])
    return len(answers), found + ["an answer is missing"] * (len(answers) != len(lines))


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
        ways = {
            "stdio": {},
            "full profile": {"MEMPALACE_PROFILE": "full"},
            "HTTP": {"MEMPALACE_URL": server.url, "MEMPALACE_TOKEN": token},
            "a front that is refused": {"MEMPALACE_URL": server.url},
        }
        try:
            for way, env in ways.items():
                for schema_file in schemas:
                    row(way, schema_file.parent.name, *converse(made.command, env, schema_file))
        finally:
            server.stop()
