"""The processes. A thin front for each caller, and one keeper for each palace."""
