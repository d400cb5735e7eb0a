"""Search and filing in an open session: at 1,000 drawers, at 100,000, and over 200 wings with few open files."""

import re
import shlex
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Json, Product, Session, median_ms, parser, peak_megabytes, product, row
from benchmarks.notes import notes, questions

WINGS = 20


def load_peer_quickly(peer: Product, ours: Product, drawers: Sequence[Json]) -> None:
    """At ten calls a second 100,000 drawers would take hours, so they go into its collection with our vectors."""
    import chromadb.config

    with peer.open() as session:
        peer.load(session, drawers[:1])
    with closing(sqlite3.connect(ours.palace / "drawers.sqlite3")) as connection:
        rows = connection.execute("SELECT passages, vectors FROM embeddings ORDER BY seq")
        vectors = np.stack([np.frombuffer(blob, "<f2").reshape(count, -1)[0] for count, blob in rows]).astype("f4")
    client = chromadb.PersistentClient(peer.palace, chromadb.config.Settings(anonymized_telemetry=False))
    collection = client.get_collection("mempalace_drawers")
    (model,) = collection.get()["metadatas"] or []
    for start in range(1, len(drawers), 5_000):
        batch = drawers[start : start + 5_000]
        collection.add(
            ids=[f"drawer_{each['source_file']}" for each in batch],
            embeddings=vectors[start : start + len(batch)],
            documents=[each["content"] for each in batch],
            metadatas=[{**model, **{key: each[key] for key in ("wing", "room", "source_file")}} for each in batch],
        )
    client.close()  # type: ignore[attr-defined]


def measure(each: Product, size: int) -> None:
    asked = questions(30)
    with each.open() as session:
        session.call("search", query="warms up")
        for label, scope in {"all": {}, "wing": {"wing": "site3"}, "room": {"room": "dns"}}.items():
            # The peer is quickest with its defaults, and finds most with `union`.
            taken = [median_ms(lambda q: session.call("search", query=q, **scope), asked)]  # noqa: B023
            taken += [median_ms(partial(each.search, session, **scope), asked)] if each.is_peer else []
            row(size, each.name, f"search, {label}", *taken)
        for tool in ("status", "get_taxonomy", "find_tunnels"):
            row(size, each.name, tool, median_ms(session.call, [tool] * (3 if each.is_peer else 101)))
        row(
            size, each.name, "add_drawer", median_ms(lambda note: session.call("add_drawer", **note), notes(30, seed=2))
        )
        if not each.is_peer:
            row(size, each.name, "peak MB", peak_megabytes(session.call("status")["server"]["pid"]))


def side_by_side(size: int, peer_command: str | None) -> None:
    drawers = notes(size, WINGS)
    with product() as ours:
        with ours.open() as session:
            ours.load(session, drawers)
        measure(ours, size)
        ours.stop()
        if peer_command:
            with product(peer_command) as peer:
                load_peer_quickly(peer, ours, drawers)
                measure(peer, size)


def is_found(session: Session, drawer: Json, **scope: str) -> bool:
    found = session.call("search", query=drawer["content"], **scope)
    return "degraded" not in found and found["results"][0]["text"] == drawer["content"]


def many_wings(wings: int) -> None:
    drawers = notes(4_000, wings)
    with product() as unlimited:
        ours = replace(unlimited, command=f"sh -c {shlex.quote(f'ulimit -n 256; exec {unlimited.command}')}")
        with ours.open() as session:
            ours.load(session, drawers)
            ours.stop()
            right = sum(
                is_found(session, each) and is_found(session, each, wing=each["wing"]) for each in drawers[:200]
            )
            taken = median_ms(partial(ours.search, session), questions(60))
            limits = Path(f"/proc/{session.call('status')['server']['pid']}/limits").read_text()
            assert re.search(r"Max open files +256 +256 ", limits)
    row(f"{wings} wings, 256 open files", f"{right} of 200 right", "search, ms", taken)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--sizes", type=int, nargs="*", default=[1_000, 100_000])
    options = arguments.parse_args()
    for drawer_count in options.sizes:
        side_by_side(drawer_count, options.peer)
    many_wings(1)
    many_wings(200)
