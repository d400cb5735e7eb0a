"""The tools, a module for each family. Importing one enters its tools in the table."""

from mempalace.tools import (
    audit,
    browsing,
    diary,
    drawers,
    facts,
    links,
    mining,
    navigation,
    overview,
    policy,
    profiles,
    rearranging,
    recall,
    search,
    session,
    upkeep,
)
from mempalace.tools.table import TOOLS, Listing, Tool

__all__ = [
    "TOOLS",
    "Listing",
    "Tool",
    "audit",
    "browsing",
    "diary",
    "drawers",
    "facts",
    "links",
    "mining",
    "navigation",
    "overview",
    "policy",
    "profiles",
    "rearranging",
    "recall",
    "search",
    "session",
    "upkeep",
]
