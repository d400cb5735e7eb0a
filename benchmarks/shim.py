"""Calls through a shim that starts a server for each: speed, simultaneous writes, and the keeper's memory."""

import shlex
import statistics
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks import null_server
from benchmarks.harness import (
    BARE_PYTHON,
    Product,
    ToolFailed,
    each_product,
    milliseconds,
    parser,
    peak_megabytes,
    product,
    row,
)
from benchmarks.notes import notes, questions
from mempalace.mcp_call import NoAnswer


def searches(peer_command: str | None) -> None:
    with ExitStack() as stack:
        ours = stack.enter_context(product())
        peers = [stack.enter_context(product(peer_command))] if peer_command else []
        for each in (ours, *peers):
            with each.open() as session:
                each.load(session, notes(200))
        null = Product("nothing", f"{BARE_PYTHON} -u {shlex.quote(null_server.__file__)}", Path())
        times: dict[str, list[float]] = {}
        # In turn, so that a slow minute of the machine falls on all alike.
        for query in questions(15):
            ours.stop()
            for label, each in [("ours, no keeper", ours), ("ours", ours), *((p.name, p) for p in (null, *peers))]:
                times.setdefault(label, []).append(milliseconds(partial(each.shim, "search", query=query)))
    for label, taken in times.items():
        row(f"shim search, ms: {label}", statistics.median(taken))


def simultaneous_writes(each: Product) -> None:
    def write(note: dict[str, str]) -> bool:
        try:
            return bool(each.shim("add_drawer", **note)["success"])
        except (ToolFailed, NoAnswer):
            return False

    with ThreadPoolExecutor(8) as pool:
        acknowledged = sum(pool.map(write, notes(24)))
    row(
        f"24 writes from 8 shims: {each.name}", f"{acknowledged} acknowledged", each.shim("status").get("total_drawers")
    )


def memory() -> None:
    with product() as ours, ours.open() as session:
        ours.load(session, notes(10_000))
        for query in questions(100):
            ours.search(session, query)
        row("keeper's peak with 10,000 drawers, MB", peak_megabytes(session.call("status")["server"]["pid"]))


if __name__ == "__main__":
    peer = parser(__doc__).parse_args().peer
    searches(peer)
    for made in each_product(peer):
        simultaneous_writes(made)
    memory()
