"""What the palace holds: counts by wing and room, and drawers by id or by the page."""

from typing import NamedTuple

from mempalace.palace.drawers.finding import live_or_last_version
from mempalace.palace.drawers.scopes import Filters
from mempalace.palace.palace import Call
from mempalace.store import drawers, versions
from mempalace.store.drawers import Drawer
from mempalace.store.versions import Version

Taxonomy = dict[str, dict[str, int]]


class Page(NamedTuple):
    drawers: list[Drawer]
    total: int
    suggestions: list[str] | None


def taxonomy(call: Call) -> Taxonomy:
    counts: Taxonomy = {}
    with call.palace.drawers.read() as tx:
        for wing, room, count in drawers.counts(tx):
            counts.setdefault(wing, {})[room] = count
    return counts


def pending(call: Call) -> int:
    meaning = call.palace.meaning
    with call.palace.drawers.read() as tx:
        waiting = meaning.pending(tx)
    if waiting:
        meaning.wake()  # an import queues its drawers from another process
    return waiting


def drawer(call: Call, drawer_id: str) -> tuple[Drawer, int | None]:
    with call.palace.drawers.read() as tx:
        return live_or_last_version(tx, drawer_id)


def earlier_versions(call: Call, limit: int, offset: int, **equal: str) -> tuple[list[Version], int]:
    with call.palace.drawers.read() as tx:
        return list(versions.listed(tx, limit, offset, **equal)), versions.count(tx, **equal)


def page(call: Call, filters: Filters, limit: int, offset: int) -> Page:
    with call.palace.drawers.read() as tx:
        scope, _, suggestions = filters.resolve(tx, call.clock)
        return Page(drawers.newest_first(tx, scope, "happened", limit, offset), drawers.count(tx, scope), suggestions)
