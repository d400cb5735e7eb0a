"""Tools that read drawers by id or by the page."""

from typing import Annotated, NotRequired, TypedDict

from mempalace.palace import inventory
from mempalace.palace.palace import Call
from mempalace.palace.scopes import Filters
from mempalace.store.drawers import Drawer
from mempalace.tools.arguments import Count, Id, Limit, Name, Since, Source, Until, Wing, doc
from mempalace.tools.paging import Remarks, remarked
from mempalace.tools.table import Effect, tool

_PREVIEW_CHARS = 200


class Shown(TypedDict):
    drawer_id: str
    wing: str
    room: str
    content: str
    source_file: str | None
    added_by: str
    filed_at: str
    occurred_at: NotRequired[str]
    topic: NotRequired[str]
    truncated: NotRequired[bool]


class Page(Remarks):
    drawers: list[Shown]
    count: int
    total: int


@tool(Effect.READS)
def get_drawer(call: Call, drawer_id: Id) -> Shown:
    """One drawer, whole. Use when a hit or a listing is marked truncated."""
    return _shown(call, inventory.drawer(call, drawer_id))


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
        "drawers": [_shown(call, drawer, _PREVIEW_CHARS) for drawer in page.drawers],
        "count": len(page.drawers),
        "total": page.total,
    }
    return remarked(result, page.total, offset + limit, page.suggestions)


def _shown(call: Call, drawer: Drawer, most_chars: int | None = None) -> Shown:
    shown: Shown = {
        "drawer_id": drawer.id,
        "wing": drawer.wing,
        "room": drawer.room,
        "content": drawer.content[:most_chars],
        "source_file": drawer.source_file,
        "added_by": drawer.added_by,
        "filed_at": call.clock.timestamp(drawer.filed),
    }
    if drawer.occurred_at:
        shown["occurred_at"] = drawer.occurred_at
    if drawer.topic:
        shown["topic"] = drawer.topic
    if len(shown["content"]) < len(drawer.content):
        shown["truncated"] = True
    return shown
