"""The facts: what was true when, and when we learned of it."""
