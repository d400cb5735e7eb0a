"""Tools that record facts and ask about them."""

from typing import Annotated, NotRequired, TypedDict

from mempalace.core.errors import invalid, quote
from mempalace.core.limits import PAGE_SIZE
from mempalace.palace.facts import views
from mempalace.palace.facts.changes import Change, Claim, editing
from mempalace.palace.palace import Call
from mempalace.store.facts import Evidence, Statement
from mempalace.tools.arguments import EXTRA, Count, Date, Entity, Fraction, Id, Limit, Source, doc, lowered
from mempalace.tools.paging import Remarks, remarked
from mempalace.tools.table import Effect, tool


class Fact(TypedDict):
    id: str
    direction: NotRequired[str]
    subject: str
    predicate: str
    object: str
    valid_from: str | None
    valid_to: str | None
    current: bool
    confidence: float
    source_file: NotRequired[str]
    source_drawer_id: NotRequired[str]


class Outcome(TypedDict):
    success: bool
    fact: str
    changed: bool
    current: bool
    reopened: NotRequired[bool]
    note: NotRequired[str]


class FactAdded(Outcome):
    triple_id: str
    valid_from: str | None
    valid_to: str | None


class FactEnded(Outcome):
    ended: str | None


class Facts(Remarks):
    entity: str
    as_of: str | None
    count: int
    facts: list[Fact]
    ended_that_day: NotRequired[list[Fact]]


class Timeline(Remarks):
    entity: str
    timeline: list[Fact]
    count: int
    total: int


class Stats(TypedDict):
    entities: int
    triples: int
    current_facts: int
    expired_facts: int
    future_facts: NotRequired[int]
    relationship_types: list[str]


@tool(Effect.ADDS, core=True)
def kg_add(
    call: Call,
    subject: Entity,
    predicate: Annotated[Entity, doc("Such as runs_version or bgp_peer")],
    object: Entity,
    valid_from: Annotated[Date | None, doc("When it became true: 2026-03-15, 2026-03, a timestamp, today")] = None,
    valid_to: Annotated[Date | None, doc("When it stopped, if it has")] = None,
    ended: Annotated[Date | None, doc("Same as valid_to")] = None,
    confidence: Annotated[Fraction | None, doc("0 to 1")] = None,
    source_file: Source | None = None,
    source_drawer_id: Annotated[Id | None, doc("The drawer that is its evidence")] = None,
    source_closet: Annotated[Id | None, doc("Same as source_drawer_id")] = None,
) -> FactAdded:
    """Record a fact and when it held. Use when a version, peering, owner or link begins. It ends no other
    fact: kg_invalidate the one that it replaces."""
    start = call.clock.optional(valid_from, "valid_from")
    end = call.clock.optional(_either(valid_to=valid_to, ended=ended), "ended" if ended else "valid_to")
    drawer_id = _either(source_drawer_id=source_drawer_id, source_closet=source_closet)
    with editing(call) as editor:
        change = editor.add(Claim(subject, predicate, object), start, end, Evidence(confidence, source_file, drawer_id))
    return {
        **_outcome(call, change),
        "triple_id": views.fact_id(change.statement),
        "valid_from": change.statement.valid_from,
        "valid_to": change.statement.valid_to,
    }


@tool(Effect.READS, core=True)
def kg_query(
    call: Call,
    entity: Entity,
    as_of: Annotated[Date | None, doc("Only what held at the close of this date")] = None,
    direction: Annotated[views.Direction, lowered] = "both",
    limit: Annotated[Limit, EXTRA] = PAGE_SIZE,
    offset: Annotated[Count, EXTRA] = 0,
) -> Facts:
    """The facts about a device, person or other entity. Use for "what was true on date X". Without as_of,
    past and future facts come too: check `current`."""
    moment = call.clock.optional(as_of, "as_of")
    found = views.about(call, entity, direction, moment, limit, offset)

    def seen_from_entity(statement: Statement) -> Fact:
        is_outgoing = statement.subject_id == found.entity and direction != "incoming"
        return {**shown_fact(call, statement), "direction": "outgoing" if is_outgoing else "incoming"}

    result: Facts = {
        "entity": entity,
        "as_of": moment.text if moment else None,
        "count": len(found.page.statements),
        "facts": [seen_from_entity(statement) for statement in found.page.statements],
    }
    remarked(result, max(found.page.total, found.ended_then.total), offset + limit, found.suggestions)
    if found.ended_then.statements:
        result["ended_that_day"] = [seen_from_entity(statement) for statement in found.ended_then.statements]
    return result


@tool(Effect.REVISES, core=True)
def kg_invalidate(
    call: Call,
    subject: Entity,
    predicate: Entity,
    object: Entity,
    ended: Annotated[Date | None, doc("When it stopped being true; default now")] = None,
    valid_to: Annotated[Date | None, doc("Same as ended")] = None,
) -> FactEnded:
    """End a fact. Use when it stops being true: an upgrade, a peering removed. It stays in the history."""
    when = call.clock.parse(_either(ended=ended, valid_to=valid_to) or "now", "valid_to" if valid_to else "ended")
    with editing(call) as editor:
        change = editor.end(Claim(subject, predicate, object), when)
    return {**_outcome(call, change), "ended": change.statement.valid_to}


@tool(Effect.READS, core=True)
def kg_timeline(
    call: Call,
    entity: Annotated[Entity | None, doc("Default: everything")] = None,
    limit: Limit = 100,
    offset: Count = 0,
) -> Timeline:
    """Facts in order of time, oldest first. Use for the story of a device, or of the whole network."""
    if entity is None:
        page, suggestions = views.everything(call, limit, offset), None
    else:
        _, page, _, suggestions = views.about(call, entity, "both", None, limit, offset)
    result: Timeline = {
        "entity": entity or "all",
        "timeline": [shown_fact(call, statement) for statement in page.statements],
        "count": len(page.statements),
        "total": page.total,
    }
    return remarked(result, page.total, offset + limit, suggestions)


@tool(Effect.READS, core=True)
def kg_stats(call: Call) -> Stats:
    """Counts of entities and facts, and the predicates in use. Use before adding facts, to reuse a predicate."""
    totals = views.totals(call)
    stats: Stats = {
        "entities": totals.entities,
        "triples": totals.facts,
        "current_facts": totals.facts - totals.expired - totals.future,
        "expired_facts": totals.expired,
        "relationship_types": totals.predicates,
    }
    if totals.future:
        stats["future_facts"] = totals.future
    return stats


def shown_fact(call: Call, statement: Statement) -> Fact:
    fact: Fact = {
        "id": views.fact_id(statement),
        "subject": statement.subject,
        "predicate": statement.predicate,
        "object": statement.object,
        "valid_from": statement.valid_from,
        "valid_to": statement.valid_to,
        "current": statement.window.holds(call.clock.now),
        "confidence": 1.0 if statement.confidence is None else statement.confidence,
    }
    if statement.source_file:
        fact["source_file"] = statement.source_file
    if statement.source_drawer_id:
        fact["source_drawer_id"] = statement.source_drawer_id
    return fact


def _outcome(call: Call, change: Change) -> Outcome:
    outcome: Outcome = {
        "success": True,
        "fact": str(Claim(*change.statement.names)),
        "changed": change.changed,
        "current": change.statement.window.holds(call.clock.now),
    }
    if change.reopened:
        outcome["reopened"] = True
    if change.notes:
        outcome["note"] = " ".join(change.notes)
    return outcome


def _either(**synonyms: str | None) -> str | None:
    given = {name: value for name, value in synonyms.items() if value is not None}
    if len(set(given.values())) > 1:
        both = " and ".join(f"{name} {quote(value)}" for name, value in given.items())
        raise invalid(f"{both} are two names for one argument, and they disagree.", "Give only one of them.")
    return next(iter(given.values()), None)
