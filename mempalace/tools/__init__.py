"""The tools, a module for each family. Importing one enters its tools in the table."""

from mempalace.tools import diary, drawers, facts, navigation, overview, search
from mempalace.tools.table import TOOLS, Listing, Tool

__all__ = ["TOOLS", "Listing", "Tool", "diary", "drawers", "facts", "navigation", "overview", "search"]
