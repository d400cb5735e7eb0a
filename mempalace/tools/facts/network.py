"""Tools that ask about the whole network: on a date, between two, and as a graph."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, NotRequired, TypedDict

from pydantic import BeforeValidator, Field

from mempalace.core import bounds
from mempalace.core.errors import PalaceError, invalid, quote
from mempalace.core.limits import PAGE_SIZE
from mempalace.core.predicates import TYPE_PREDICATE
from mempalace.palace.facts.diff import Diff, Pair, diff
from mempalace.palace.facts.ledger import Claim
from mempalace.palace.facts.matching import MOST_SECONDS, Matcher
from mempalace.palace.facts.views import NOBODY, View, reading
from mempalace.palace.palace import Call
from mempalace.store import fact_totals, facts
from mempalace.store.names import PREDICATES
from mempalace.tools.arguments import Count, Date, Entity, Flag, Limit, Reveal, Words, doc, refusal
from mempalace.tools.facts.shapes import AsOf, Fact, KnownAt, instant_of, shown_fact
from mempalace.tools.paging import Remarks, remarked
from mempalace.tools.table import Effect, tool

if TYPE_CHECKING:
    from mempalace.palace.facts.graph import FactGraph

_EXAMPLES = 2
_MOST_TYPES = 100


def _pattern(given: object) -> object:
    if isinstance(given, dict) and given.keys() == set(Claim._fields):
        return [given[name] for name in Claim._fields]
    words = given.split(maxsplit=2) if isinstance(given, str) else given
    if not isinstance(words, list | tuple) or len(words) != 3:
        raise refusal("is not a subject, a predicate and an object", 'Write it as ["?router", "runs_version", "17.9"].')
    return words


Pattern = Annotated[list[Entity], BeforeValidator(_pattern)]
Predicates = Annotated[Words | None, doc("Follow only these; default: all but attributes such as runs_version")]


class Snapshot(Remarks):
    as_of: str
    facts: list[Fact]
    count: int
    total: int
    ended_that_day: NotRequired[list[Fact]]


class Changed(TypedDict):
    subject: str
    predicate: str
    old: Fact
    new: Fact


class Differences(Remarks):
    since: str
    until: str
    added: list[Fact]
    ended: list[Fact]
    changed: list[Changed]
    transient: list[Fact]
    interrupted: NotRequired[list[Changed]]


class Path(Remarks):
    source: str
    target: str
    path: list[Fact]


class Dependent(TypedDict):
    entity: str
    hops: int
    via: str


class Impact(Remarks):
    entity: str
    dependents: list[Dependent]
    neighbours: list[str]
    cut_off: list[str]
    cut_off_from: NotRequired[list[str]]
    facts: NotRequired[list[Fact]]


class Matches(Remarks):
    variables: list[str]
    rows: list[dict[str, str]]
    count: int


class Predicate(TypedDict):
    predicate: str
    count: int
    rules: list[str]
    examples: list[str]


class Schema(Remarks):
    predicates: list[Predicate]
    types: dict[str, int]


@tool(Effect.READS)
def kg_snapshot(
    call: Call,
    as_of: AsOf = None,
    subject: Entity | None = None,
    predicate: Entity | None = None,
    object: Entity | None = None,
    within: Annotated[Entity | None, doc("Only objects inside this prefix")] = None,
    version: Annotated[Entity | None, doc("Only objects whose version meets a bound such as <17.12")] = None,
    known_at: KnownAt = None,
    limit: Limit = 100,
    offset: Count = 0,
    reveal: Reveal = False,
) -> Snapshot:
    """The whole network on a date. Use for "which devices ran anything below 17.12 on 1 March"."""
    moment = call.clock.parse(as_of or "now", "as_of")
    tests = [read(given) for read, given in ((bounds.within, within), (bounds.version_in, version)) if given]
    with reading(call, known_at) as view:
        selection = view.selection(view.entity(subject), view.predicate(predicate), view.entity(object))
        if version and not predicate:  # or else a rack's number would pass for one
            tallies = fact_totals.per_predicate(view.tx, view.known_at)
            if not (versioned := [each.id for each in tallies if bounds.names_a_version(each.name)]) and tallies:
                raise invalid("No predicate's name says that it holds versions.", "Name it as predicate.")
            selection = selection._replace(predicates=versioned, either_way=())
        pages = view.page_at(view.with_objects(selection, tests), moment, limit, offset, by_subject=True)
        held, ended = (view.revealed(page, reveal) for page in pages)
    shown = [shown_fact(call, each) for each in held.statements]
    result: Snapshot = {"as_of": moment.text, "facts": shown, "count": len(shown), "total": held.total}
    if ended.statements:
        result["ended_that_day"] = [shown_fact(call, each) for each in ended.statements]
    return remarked(result, max(held.total, ended.total), offset + limit, view.suggestions)


@tool(Effect.READS)
def kg_diff(
    call: Call,
    since: Annotated[Date, doc("From the start of this date")],
    until: Annotated[Date, doc("To the close of this date")],
    entity: Entity | None = None,
    predicate: Entity | None = None,
    known_at: KnownAt = None,
    limit: Annotated[Limit, doc("For each list")] = PAGE_SIZE,
    offset: Count = 0,
) -> Differences:
    """What changed between two dates, also what came and went in between. Use at the start of a post-mortem."""
    call.clock.between(since, until)
    start, end = call.clock.parse(since, "since"), call.clock.parse(until, "until")
    with reading(call, known_at) as view:
        selection = view.selection(predicate=view.predicate(predicate))._replace(entity=view.entity(entity))
        found = diff(view, selection, start.first, end.last)
    return remarked(shown_diff(call, found, start.text, end.text, limit, offset), suggestions=view.suggestions)


def shown_diff(call: Call, found: Diff, since: str, until: str, limit: int, offset: int) -> Differences:
    page = slice(offset, offset + limit)
    result: Differences = {
        "since": since,
        "until": until,
        "added": [shown_fact(call, each) for each in found.added[page]],
        "ended": [shown_fact(call, each) for each in found.ended[page]],
        "changed": _pairs(call, found.changed[page]),
        "transient": [shown_fact(call, each) for each in found.transient[page]],
    }
    if found.interrupted[page]:
        result["interrupted"] = _pairs(call, found.interrupted[page])
    return remarked(result, _longest(found), offset + limit)


@tool(Effect.READS)
def kg_path(
    call: Call,
    source: Entity,
    target: Entity,
    as_of: AsOf = None,
    predicates: Predicates = None,
    max_hops: Count = 10,
    known_at: KnownAt = None,
) -> Path:
    """A shortest chain of facts between two entities, walked both ways. Use for "how did A reach B that day"."""
    with reading(call, known_at) as view:
        graph = _graph(view, instant_of(call, as_of), predicates)
        ends = view.entity(source) or NOBODY, view.entity(target) or NOBODY
        path = graph.path(*ends, max_hops)
    result: Path = {"source": source, "target": target, "path": [shown_fact(call, each) for each in path]}
    if not path and ends[0] != ends[1] and view.suggestions is None:
        skipped = f" Attributes ({', '.join(sorted(graph.skipped))}) are followed only if named in predicates."
        result["hint"] = f"There is none within {max_hops} hops." + skipped * bool(graph.skipped)
    return remarked(result, suggestions=view.suggestions)


@tool(Effect.READS)
def kg_impact(
    call: Call,
    entity: Entity,
    as_of: AsOf = None,
    predicates: Predicates = None,
    root: Annotated[Entity | None, doc("Cut off from this; default: from upstream, else the largest part")] = None,
    with_facts: Annotated[Flag, doc("Also give the facts that link them")] = False,
    known_at: KnownAt = None,
    limit: Annotated[Limit, doc("For each list")] = PAGE_SIZE,
    offset: Count = 0,
) -> Impact:
    """What depends on an entity, and what its loss would cut off. Use before maintenance, or in an outage."""
    with reading(call, known_at) as view:
        graph = _graph(view, instant_of(call, as_of), predicates)
        asked, anchor = view.entity(entity) or NOBODY, view.entity(root)
        if anchor == NOBODY:
            message = f"root {quote(root)} is not an entity of this palace."
            raise PalaceError("not_found", message, "Take one of the suggestions.", suggestions=view.suggestions)
        found = graph.impact(asked, anchor)
    page = slice(offset, offset + limit)
    result: Impact = {
        "entity": entity,
        "dependents": [
            {"entity": name, "hops": hops, "via": str(Claim(*by.names))} for name, hops, by in found.dependents[page]
        ],
        "neighbours": found.neighbours[page],
        "cut_off": found.cut_off[page],
    }
    if found.cut_off:
        result["cut_off_from"] = found.kept
    if with_facts:
        result["facts"] = [shown_fact(call, each) for each in found.links[page]]
    return remarked(result, _longest(found if with_facts else found[:-1]), offset + limit, view.suggestions)


@tool(Effect.READS)
def kg_match(
    call: Call,
    patterns: Annotated[list[Pattern], Field(min_length=1, max_length=10), doc("Each [subject, predicate, object]")],
    as_of: AsOf = None,
    known_at: KnownAt = None,
    limit: Limit = 100,
    offset: Count = 0,
) -> Matches:
    """Join triple patterns on their ?variables. Use for a question of several facts, such as
    [["?r", "bgp_peer", "AS174"], ["?r", "runs_version", "?v"]]."""
    with reading(call, known_at) as view:
        matcher = Matcher(view, [Claim(*pattern) for pattern in patterns], instant_of(call, as_of))
        rows = list(islice(matcher.rows(), offset, offset + limit + 1))
    result: Matches = {"variables": matcher.variables, "rows": rows[:limit], "count": len(rows[:limit])}
    if matcher.ran_out_of_time:
        result |= {"truncated": True, "hint": f"Stopped after {MOST_SECONDS:g} s. Name more in the patterns."}
    elif rows[limit:]:
        result |= {"truncated": True, "hint": f"There are more: call again with offset {offset + limit}."}
    return remarked(result, suggestions=view.suggestions)


@tool(Effect.READS)
def kg_schema(call: Call, known_at: KnownAt = None, limit: Limit = 100, offset: Count = 0) -> Schema:
    """The predicates in use with their rules and examples, and the types of entity. Use to plan a query."""
    with reading(call, known_at) as view:
        tallies = sorted(fact_totals.per_predicate(view.tx, view.known_at), key=lambda tally: -tally.facts)
        schema: Schema = {"predicates": [], "types": {}}
        for number, name, count, _ in tallies[offset : offset + limit]:
            some = islice(facts.each(view.tx, view.selection(predicate=number)), _EXAMPLES)
            examples = [str(Claim(*each.names)) for each in some]
            schema["predicates"].append(
                {"predicate": name, "count": count, "rules": view.rule(name).traits, "examples": examples}
            )
        if typing := PREDICATES.find(view.tx, TYPE_PREDICATE):
            typed = view.selection(predicate=typing.id)._replace(holding_at=call.clock.now)
            schema["types"] = fact_totals.per_object(view.tx, typed, _MOST_TYPES + 1)
    if len(schema["types"]) > _MOST_TYPES:
        schema["types"].popitem()
        schema |= {"truncated": True, "hint": "For the rarer types, use mempalace_kg_snapshot with predicate is_a."}
    return remarked(schema, len(tallies), offset + limit)


def _graph(view: View, instant: int, predicates: Sequence[str] | None) -> "FactGraph":
    from mempalace.palace.facts.graph import FactGraph  # networkx would add 0.15 s to every cold start

    return FactGraph(view, instant, predicates)


def _longest(lists: Sequence[Any]) -> int:
    return max(map(len, lists))


def _pairs(call: Call, pairs: Sequence[Pair]) -> list[Changed]:
    return [
        {"subject": old.subject, "predicate": old.predicate, "old": shown_fact(call, old), "new": shown_fact(call, new)}
        for old, new in pairs
    ]
