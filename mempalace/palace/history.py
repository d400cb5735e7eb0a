"""Reads the two journals as one."""

import heapq
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from mempalace.core.keywords import index_terms
from mempalace.core.standing import about_key
from mempalace.palace.facts.claims import fact_id
from mempalace.palace.facts.views import reading
from mempalace.palace.palace import Call
from mempalace.store import aliases, drawers, facts, journal, keywords
from mempalace.store.database import Transaction
from mempalace.store.journal import Change, Wanted
from mempalace.store.names import ENTITIES
from mempalace.store.scope import Scope

_MOST_SUBJECTS = 5_000


class Concerning(NamedTuple):
    subjects: list[str]
    instants: list[int]
    suggestions: list[str] | None


def changes(call: Call, wanted: Wanted, limit: int, offset: int = 0) -> tuple[list[Change], int]:
    """A page, the latest first, and how many there are."""
    with call.palace.drawers.read() as of_drawers, call.palace.facts.read() as of_facts:
        both = [journal.changes(tx, wanted, offset + limit) for tx in (of_drawers, of_facts)]
        total = sum(journal.count(tx, wanted) for tx in (of_drawers, of_facts))
    return list(islice(heapq.merge(*both, key=lambda change: -change.at), offset, offset + limit)), total


def concerning(call: Call, entity: str) -> Concerning:
    """Its facts under any of its names, and the drawers that are about it or mention it."""
    with reading(call) as view:
        number = view.entity(entity)
        group = [] if view.suggestions is not None else aliases.group(view.tx, ENTITIES.by_id(view.tx, number or 0))
        stated = facts.ever_stated(view.tx, [each.id for each in group], _MOST_SUBJECTS)
    names = [entity, *(each.name for each in group)]
    with call.palace.drawers.read() as tx:
        ids = drawers_naming(tx, names)
    subjects = list(dict.fromkeys([*(fact_id(fact) for fact, _, _ in stated), *ids]))[: 2 * _MOST_SUBJECTS]
    instants = {instant for _, *pair in stated for instant in pair if instant}
    return Concerning(subjects, sorted(instants), None if subjects else view.suggestions)


def drawers_naming(tx: Transaction, names: Sequence[str]) -> list[str]:
    ids = drawers.ids_in(tx, Scope(labels=(tuple(map(about_key, names)),)))[-_MOST_SUBJECTS:]
    for name in dict.fromkeys(names):
        ids += drawers.ids_of(tx, keywords.best_matches(tx, index_terms(name), Scope(), _MOST_SUBJECTS, "AND"))
    return list(dict.fromkeys(ids))[: 2 * _MOST_SUBJECTS]
