"""Measurements beside MemPalace 3.11.0. docs/measurements.md has the commands and the results."""
