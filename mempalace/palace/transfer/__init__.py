"""Whole palaces going out and coming in: our exports, and MemPalace's files."""
