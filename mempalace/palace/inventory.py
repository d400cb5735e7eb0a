"""What the palace holds: counts by wing and room, and drawers by id or by the page."""

from typing import NamedTuple

from mempalace.palace.filing import existing
from mempalace.palace.palace import Call
from mempalace.palace.scopes import Filters
from mempalace.store import drawers
from mempalace.store.drawers import Drawer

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
        return meaning.pending(tx)


def drawer(call: Call, drawer_id: str) -> Drawer:
    with call.palace.drawers.read() as tx:
        return existing(tx, drawer_id)


def page(call: Call, filters: Filters, limit: int, offset: int) -> Page:
    with call.palace.drawers.read() as tx:
        scope, _, suggestions = filters.resolve(tx, call.clock)
        return Page(drawers.newest_first(tx, scope, "happened", limit, offset), drawers.count(tx, scope), suggestions)
