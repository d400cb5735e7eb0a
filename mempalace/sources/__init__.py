"""Readers of the files that users give us. They run in the CLI: no tool reads a file."""
