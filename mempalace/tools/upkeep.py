"""Tools that look after the palace."""

from typing import TypedDict

from mempalace.palace import inventory
from mempalace.palace.palace import Call
from mempalace.tools.table import Effect, tool


class Reindexing(TypedDict):
    success: bool
    pending: int


@tool(Effect.REVISES)
def reindex(call: Call) -> Reindexing:
    """Embed every drawer again, in the background. Use if search by meaning seems wrong; no text is touched."""
    call.palace.meaning.embed_again()
    return {"success": True, "pending": inventory.pending(call)}
