"""Reads the facts."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from mempalace.core.moments import Moment
from mempalace.palace.palace import Call
from mempalace.store import facts
from mempalace.store.database import Transaction
from mempalace.store.facts import Selection, Statement
from mempalace.store.names import ENTITIES

Direction = Literal["outgoing", "incoming", "both"]


class Page(NamedTuple):
    statements: list[Statement]
    total: int


class About(NamedTuple):
    entity: int | None
    page: Page
    ended_then: Page
    suggestions: list[str] | None = None


_NOTHING = Page([], 0)


def fact_id(statement: Statement) -> str:
    return f"fact_{statement.fact}"


def follow_zone(call: Call) -> None:
    with call.palace.facts.read() as tx:
        has_moved = facts.zone_name(tx) != call.settings.timezone
    if has_moved:
        with call.palace.facts.write() as tx:
            facts.move_to_zone(tx, call.clock)


@contextmanager
def reading(call: Call) -> Iterator[Transaction]:
    follow_zone(call)
    with call.palace.facts.read() as tx:
        yield tx


def about(call: Call, name: str, direction: Direction, as_of: Moment | None, limit: int, offset: int) -> About:
    with reading(call) as tx:
        entity = ENTITIES.find(tx, name)
        if entity is None:
            return About(None, _NOTHING, _NOTHING, ENTITIES.near(tx, name))
        side = {"outgoing": "subject", "incoming": "object", "both": "entity"}[direction]
        selection = Selection()._replace(**{side: entity.id})  # type: ignore[arg-type]
        page = _page(tx, selection._replace(holding_at=as_of.last if as_of else None), limit, offset)
        if as_of is None or as_of.has_clock:
            return About(entity.id, page, _NOTHING)
        return About(entity.id, page, _page(tx, selection._replace(ending_within=as_of), limit, offset))


def everything(call: Call, limit: int, offset: int) -> Page:
    with reading(call) as tx:
        return _page(tx, Selection(), limit, offset)


def totals(call: Call) -> facts.Totals:
    with reading(call) as tx:
        return facts.totals(tx, call.clock.now)


def _page(tx: Transaction, selection: Selection, limit: int, offset: int) -> Page:
    found = facts.select(tx, selection, limit, offset)
    return Page(found, len(found) if len(found) < limit and not offset else facts.count(tx, selection))
