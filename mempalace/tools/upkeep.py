"""Tools that look after the palace."""

from typing import TypedDict

from mempalace.palace import health, inventory
from mempalace.palace.palace import Call
from mempalace.tools.arguments import Flag
from mempalace.tools.table import Effect, tool


class Reindexing(TypedDict):
    success: bool
    pending: int


class Problem(TypedDict):
    part: str
    problem: str
    mendable: bool


class Checked(TypedDict):
    problems: list[Problem]


@tool(Effect.REVISES, listed=False)
def check(call: Call, repair: Flag = False) -> Checked:
    """Checks each store against the others, for `mempalace doctor`."""
    found = health.examine(call, repair)
    return {"problems": [{"part": part, "problem": problem, "mendable": can} for part, problem, can in found]}


@tool(Effect.REVISES)
def reindex(call: Call) -> Reindexing:
    """Embed every drawer again, in the background. Use if search by meaning seems wrong; no text is touched."""
    call.palace.meaning.embed_again()
    return {"success": True, "pending": inventory.pending(call)}
