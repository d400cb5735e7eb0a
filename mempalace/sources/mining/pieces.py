"""Packs lines into pieces, cutting at the joints that a reader has marked."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple


class Joint(IntEnum):
    """How good a place it is to cut before a line, as the size from which a piece is cut there."""

    SECTION = 1
    STANZA = 500
    PARAGRAPH = 1_500
    NONE = 3_000


_LONGEST_KEY = 20_000


class Line(NamedTuple):
    number: int | None
    text: str
    joint: Joint = Joint.NONE
    date: str | None = None
    topic: str | None = None


class Piece(NamedTuple):
    text: str
    lines: str | None
    date: str | None
    topic: str | None


def pack(lines: Iterable[Line]) -> Iterator[Piece]:
    held: list[Line] = []
    size, in_key = 0, False
    for line in lines:
        # Half a private key would not be recognised for one, and so would not be masked.
        if size >= (_LONGEST_KEY if in_key else line.joint):
            yield from _piece(held)
            held, size = [], 0
        if held or line.text.strip():
            held.append(line)
            size += len(line.text)
        if "PRIVATE KEY" in line.text:
            in_key = "-----END" not in line.text
    yield from _piece(held)


def _piece(held: list[Line]) -> Iterator[Piece]:
    if filled := [line for line in held if line.text.strip()]:
        first, last = filled[0].number, filled[-1].number
        date = next((line.date for line in filled if line.date), None)
        topic = next((line.topic for line in reversed(filled) if line.topic), None)
        yield Piece("".join(line.text for line in held).rstrip(), f"{first}-{last}" if first else None, date, topic)
