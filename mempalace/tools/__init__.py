"""The tools, a module for each family. Importing one enters its tools in the table."""

from mempalace.tools import (
    browsing,
    diary,
    drawers,
    facts,
    links,
    mining,
    navigation,
    overview,
    policy,
    rearranging,
    recall,
    search,
    upkeep,
)
from mempalace.tools.table import TOOLS, Listing, Tool

__all__ = [
    "TOOLS",
    "Listing",
    "Tool",
    "browsing",
    "diary",
    "drawers",
    "facts",
    "links",
    "mining",
    "navigation",
    "overview",
    "policy",
    "rearranging",
    "recall",
    "search",
    "upkeep",
]
