"""Tools that read drawers by id or by the page."""

from typing import Annotated, NotRequired

from mempalace.core.passages import Span
from mempalace.palace import inventory
from mempalace.palace.palace import Call
from mempalace.palace.scopes import Filters
from mempalace.store.drawers import Drawer
from mempalace.tools.arguments import Count, Id, Limit, Name, Reveal, Since, Source, Until, Wing, doc
from mempalace.tools.paging import Remarks, remarked
from mempalace.tools.table import Effect, tool
from mempalace.tools.texts import Marks, marked, text_of

_PREVIEW_CHARS = 200


class Shown(Marks):
    drawer_id: str
    wing: str
    room: str
    content: str
    source_file: str | None
    added_by: str
    filed_at: str
    occurred_at: NotRequired[str]
    topic: NotRequired[str]
    lines: NotRequired[str]
    replaced_at: NotRequired[str]


class Page(Remarks):
    drawers: list[Shown]
    count: int
    total: int


@tool(Effect.READS)
def get_drawer(call: Call, drawer_id: Id, reveal: Reveal = False) -> Shown:
    """One drawer, whole. Use when a hit or a listing is marked truncated."""
    drawer, replaced = inventory.drawer(call, drawer_id)
    return _shown(call, drawer, None, reveal, replaced)


@tool(Effect.READS)
def list_drawers(
    call: Call,
    wing: Wing | None = None,
    room: Name | None = None,
    source_file: Annotated[Source | None, doc("Exactly as filed")] = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = 20,
    offset: Count = 0,
) -> Page:
    """Drawers, latest first, each with the start of its text. Use to browse a room, a source or a week."""
    page = inventory.page(call, Filters(wing, room, source_file, since, until), limit, offset)
    result: Page = {
        "drawers": [_shown(call, drawer, (0, _PREVIEW_CHARS)) for drawer in page.drawers],
        "count": len(page.drawers),
        "total": page.total,
    }
    return remarked(result, page.total, offset + limit, page.suggestions)


@tool(Effect.READS)
def list_versions(
    call: Call,
    source_file: Source | None = None,
    drawer_id: Id | None = None,
    reveal: Reveal = False,
    limit: Limit = 20,
    offset: Count = 0,
) -> Page:
    """Text that a changed file or an update replaced, latest first. Use to see what a note said before."""
    equal = {name: value for name, value in (("source_file", source_file), ("drawer_id", drawer_id)) if value}
    found, total = inventory.versions(call, limit, offset, **equal)
    shown = [_shown(call, drawer, None, reveal, replaced) for drawer, replaced in found]
    return remarked(Page(drawers=shown, count=len(shown), total=total), total, offset + limit)


def _shown(call: Call, drawer: Drawer, span: Span | None, reveal: bool = False, replaced: int | None = None) -> Shown:
    shown: Shown = {
        "drawer_id": drawer.id,
        "wing": drawer.wing,
        "room": drawer.room,
        "content": text_of(drawer, span, reveal),
        "source_file": drawer.source_file,
        "added_by": drawer.added_by,
        "filed_at": call.clock.timestamp(drawer.filed),
    }
    if drawer.occurred_at:
        shown["occurred_at"] = drawer.occurred_at
    if drawer.topic:
        shown["topic"] = drawer.topic
    if drawer.lines:
        shown["lines"] = drawer.lines
    if replaced:
        shown["replaced_at"] = call.clock.timestamp(replaced)
    return marked(shown, drawer, span, reveal)
