"""The search tool."""

from typing import Annotated, NotRequired, TypedDict

from mempalace.palace import search as searching
from mempalace.palace.palace import Call
from mempalace.palace.scopes import Filters
from mempalace.tools.arguments import Limit, Name, Query, Wing, doc
from mempalace.tools.drawers import shown_similarity
from mempalace.tools.paging import Remarks, remarked
from mempalace.tools.table import Effect, tool


class Hit(TypedDict):
    drawer_id: str
    text: str
    wing: str
    room: str
    source_file: str | None
    similarity: float | None
    filed_at: str
    occurred_at: NotRequired[str]
    truncated: NotRequired[bool]
    copies: NotRequired[int]


class Found(Remarks):
    query: str
    filters: dict[str, str | None]
    results: list[Hit]
    unmatched: NotRequired[list[str]]
    degraded: NotRequired[str]


@tool(Effect.READS, core=True)
def search(
    call: Call,
    query: Annotated[Query, doc("A question, keywords, or an address, port, host or ticket")],
    limit: Limit = 5,
    wing: Annotated[Wing | None, doc("Only this wing")] = None,
    room: Annotated[Name | None, doc("Only this room")] = None,
) -> Found:
    """Find drawers and diary entries by meaning, keyword and exact identifier. Use before a decision, or when
    a symptom may have been seen before. Returns verbatim text, best first."""
    findings = searching.search(call, query, Filters(wing, room), limit)
    found: Found = {
        "query": query,
        "filters": {"wing": wing, "room": room},
        "results": [_hit(call, hit) for hit in findings.hits],
    }
    remarked(found, suggestions=findings.suggestions)
    if findings.unmatched:
        found["unmatched"] = findings.unmatched
    if findings.degraded:
        found["degraded"] = findings.degraded
    return found


def _hit(call: Call, found: searching.Hit) -> Hit:
    drawer = found.drawer
    hit: Hit = {
        "drawer_id": drawer.id,
        "text": searching.excerpt(drawer, found.spans, found.merit.passage),
        "wing": drawer.wing,
        "room": drawer.room,
        "source_file": drawer.source_file,
        "similarity": shown_similarity(found.merit.similarity),
        "filed_at": call.clock.timestamp(drawer.filed),
    }
    if drawer.occurred_at:
        hit["occurred_at"] = drawer.occurred_at
    if len(hit["text"]) < len(drawer.content):
        hit["truncated"] = True
    if found.copies:
        hit["copies"] = found.copies
    return hit
