"""Many clients on the team server, reading and writing: throughput, latency, and whether any write is lost."""

import json
import os
import random
import signal
import statistics
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from typing import Any

from benchmarks import notes
from benchmarks.harness import Json, ToolFailed, parser, row
from scripts.cluster import Cluster, Service, cluster, new_token

_STOCK = 2_000


class Caller:
    """Keeps a connection, and when that fails sends the call to the next server, as a load balancer would."""

    def __init__(self, servers: Sequence[Service], token: str, first: int = 0) -> None:
        self._links = [HTTPConnection("127.0.0.1", each.port, timeout=60) for each in servers]
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json",
        }
        self._turn, self.failovers = first, 0

    def call(self, tool: str, /, **arguments: object) -> Any:
        params = {"name": f"mempalace_{tool}", "arguments": arguments}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        for _ in self._links:
            link = self._links[self._turn % len(self._links)]
            try:
                link.request("POST", "/mcp", body, self._headers)
                answer = json.loads(link.getresponse().read())
            except (OSError, HTTPException):
                link.close()
                self._turn, self.failovers = self._turn + 1, self.failovers + 1
                continue
            result = json.loads(answer["result"]["content"][0]["text"]) if "result" in answer else answer
            if "error" in result:
                raise ToolFailed(result.get("code"))
            return result
        raise ToolFailed("no server")


@dataclass
class Tally:
    milliseconds: list[float] = field(default_factory=list)
    drawers: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)


def work(caller: Caller, name: str, until: float, tally: Tally) -> None:
    """Four searches in ten, two fact queries, two drawers and two facts."""
    chance, questions = random.Random(name), notes.questions(200)
    while time.monotonic() < until:
        began, draw, subject = time.perf_counter(), chance.random(), f"sw-{name}-{chance.getrandbits(40)}"
        try:
            if draw < 0.4:
                caller.call("search", query=chance.choice(questions))
            elif draw < 0.6:
                caller.call("kg_query", entity="lab", limit=20)
            elif draw < 0.8:
                filed = caller.call(
                    "add_drawer", wing="load", room="notes", content=f"{subject} was patched to a desk."
                )
                tally.drawers.append(filed["drawer_id"])
            else:
                caller.call("kg_add", subject=subject, predicate="located_in", object="lab", valid_from="2026-01-01")
                tally.facts.append(subject)
        except ToolFailed as failure:
            tally.errors[str(failure)] += 1
        tally.milliseconds.append(1000 * (time.perf_counter() - began))


def everything(caller: Caller, tool: str, key: str, **arguments: object) -> list[Json]:
    found: list[Json] = []
    while page := caller.call(tool, limit=1_000, offset=len(found), **arguments)[key]:
        found += page
    return found


def measure(
    name: str, servers: Sequence[Service], token: str, clients: int, seconds: float, trouble: Callable[[], None]
) -> None:
    tally, began = Tally(), time.monotonic()
    callers = [Caller(servers, token, number) for number in range(clients)]
    (troubling := threading.Timer(seconds / 3, trouble)).start()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(lambda n: work(callers[n], f"{name[:2]}{clients}x{n}", began + seconds, tally), range(clients)))
    rate = len(tally.milliseconds) / (time.monotonic() - began)
    troubling.join()
    reader = Caller(servers, token, len(servers) - 1)
    lost = set(tally.drawers) - {
        each["drawer_id"] for each in everything(reader, "list_drawers", "drawers", wing="load")
    }
    lost |= set(tally.facts) - {each["subject"] for each in everything(reader, "kg_query", "facts", entity="lab")}
    cuts = statistics.quantiles(tally.milliseconds, n=100)
    failures = dict(tally.errors) or 0, sum(each.failovers for each in callers)
    row(name, clients, rate, cuts[49], cuts[98], len(tally.drawers) + len(tally.facts), len(lost), *failures)


def stocked(running: Cluster, names: Sequence[str], settings: str) -> tuple[list[Service], str]:
    servers = [running.server(running.folder / name, settings, "--rate", "100000") for name in names]
    token, stock = new_token(running.folder / names[0], "load", "--role", "admin"), notes.notes(_STOCK)
    for start in range(0, _STOCK, 500):
        Caller(servers, token).call("add_drawers", drawers=stock[start : start + 500])
    for server in servers:
        while Caller([server], token).call("status")["pending"]:
            time.sleep(0.5)
        Caller([server], token).call("search", query="warm")
    return servers, token


def kill_and_restart(running: Cluster, victim: Service, token: str) -> None:
    """The server with its keeper, as if their host had failed."""
    keeper = Caller([victim], token).call("status")["server"]["pid"]
    victim.stop(signal.SIGKILL)
    os.kill(keeper, signal.SIGKILL)
    running.chroma.stop(signal.SIGKILL)
    time.sleep(5)
    running.chroma.start()


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--seconds", type=float, default=60, help="with 64 clients; fewer run a quarter as long")
    seconds = arguments.parse_args().seconds
    row("set-up", "clients", "calls a second", "p50 ms", "p99 ms", "writes", "lost", "errors", "failovers")
    with cluster() as running:
        for name, folders, settings in (("embedded", ["alone"], ""), ("shared", ["a", "b"], running.settings())):
            servers, token = stocked(running, folders, settings)
            for clients in (1, 8, 64):
                measure(name, servers, token, clients, seconds if clients == 64 else seconds / 4, lambda: None)
        measure("killed", servers, token, 64, seconds, lambda: kill_and_restart(running, servers[0], token))
        time.sleep(10)
        print("Problems that doctor finds afterwards:", Caller(servers[1:], token).call("check")["problems"])
