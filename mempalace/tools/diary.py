"""Tools for an agent's diary."""

from typing import Annotated, NotRequired

from mempalace.palace import diary
from mempalace.palace.palace import Call
from mempalace.store.drawers import Drawer
from mempalace.tools.arguments import EXTRA, Content, Count, Date, Limit, Name, Reveal, Topic, doc
from mempalace.tools.paging import Remarks, remarked
from mempalace.tools.table import Effect, tool
from mempalace.tools.texts import Marks, Warned, marked, text_of, warned


class Written(Warned):
    success: bool
    entry_id: str
    agent: str
    topic: str
    timestamp: str
    changed: NotRequired[bool]
    reason: NotRequired[str]


class Entry(Marks):
    date: str
    timestamp: str
    topic: str
    content: str


class Diary(Remarks):
    agent: str
    entries: list[Entry]
    total: int
    showing: int


@tool(Effect.APPENDS, core=True)
def diary_write(
    call: Call,
    agent_name: Name,
    entry: Annotated[Content, doc("In AAAK or plain words")],
    topic: Topic = "general",
    occurred_at: Annotated[Date | None, doc("When it happened, if not now")] = None,
) -> Written:
    """Add to your own diary. Use at the end of a session: what you did, saw and learned."""
    filed = diary.write(call, agent_name, entry, topic, call.clock.optional(occurred_at, "occurred_at"))
    written: Written = {
        "success": True,
        "entry_id": filed.drawer.id,
        "agent": diary.agent_of(filed.drawer.wing),
        "topic": topic,
        "timestamp": _entry(call, filed.drawer)["timestamp"],
    }
    if not filed.is_new:
        written |= {"changed": False, "reason": "already_exists"}
    return warned(call, written, filed.drawer.secrets is not None)


@tool(Effect.READS, core=True)
def diary_read(
    call: Call,
    agent_name: Name,
    last_n: Limit = 10,
    offset: Annotated[Count, EXTRA] = 0,
    reveal: Annotated[Reveal, EXTRA] = False,
) -> Diary:
    """An agent's latest diary entries, newest first. Use at the start of a session, to pick up the thread."""
    found = diary.read(call, agent_name, last_n, offset)
    result: Diary = {
        "agent": found.agent,
        "entries": [_entry(call, drawer, reveal) for drawer in found.entries],
        "total": found.total,
        "showing": len(found.entries),
    }
    return remarked(result, found.total, offset + len(found.entries), None if found.total else found.suggestions)


def _entry(call: Call, drawer: Drawer, reveal: bool = False) -> Entry:
    given = drawer.occurred_at
    entry: Entry = {
        "date": given if given and "T" not in given else call.clock.day_of(drawer.occurred),
        "timestamp": given or call.clock.timestamp(drawer.occurred),
        "topic": drawer.topic or "general",
        "content": text_of(drawer, reveal=reveal),
    }
    return marked(entry, drawer, reveal=reveal)
