"""Finding drawers, and the index of their meaning."""
