"""Tools that record facts and ask about them."""

from mempalace.tools.facts import basics, bulk, graph, network, revisions

__all__ = ["basics", "bulk", "graph", "network", "revisions"]
