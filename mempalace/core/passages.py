"""Cuts a drawer into passages that the model can read whole, at the most natural joints on offer."""

import re
from collections.abc import Iterator, Sequence

Span = tuple[int, int]

PASSAGE_CHARS = 480
"""Dense device output of this length still comes near the model's 256 tokens."""
_SHORTEST_BEFORE_CHANGE = 80

_JOINT = re.compile(r"\n\s*|(?<=[^\W\d][.!?])[ \t]+|(?<=[。！？])")
_PLAIN_WORD = re.compile(r"[^\W\d_]{2,}[,.;:!?]?")


def split_passages(text: str) -> list[Span]:
    """Spans that follow one another and cover all of the text."""
    spans: list[Span] = []
    start, was_prose = 0, False
    for piece_start, piece_end in _pieces(text):
        is_prose = _is_prose(text[piece_start:piece_end], was_prose)
        # A remark next to a table gets a passage of its own, or the table would drown it.
        changes = is_prose != was_prose and piece_start - start >= _SHORTEST_BEFORE_CHANGE
        if piece_end - start > PASSAGE_CHARS or changes:
            spans.append((start, piece_start))
            start = piece_start
        was_prose = is_prose
    return [*spans, (start, len(text))]


def widened(spans: Sequence[Span], middle: int, most_chars: int) -> Span:
    """One passage with as many of its neighbours as fit."""
    start, end = spans[middle]
    for distance in range(1, len(spans)):
        before = end - start
        if middle + distance < len(spans) and spans[middle + distance][1] - start <= most_chars:
            end = spans[middle + distance][1]
        if middle >= distance and end - spans[middle - distance][0] <= most_chars:
            start = spans[middle - distance][0]
        if end - start == before:
            break
    return start, end


def _pieces(text: str) -> Iterator[Span]:
    """Lines and sentences, none longer than a passage."""
    start = 0
    for end in (*(joint.end() for joint in _JOINT.finditer(text)), len(text)):
        while end - start > PASSAGE_CHARS:
            gaps = (text.rfind(gap, start + PASSAGE_CHARS // 2, start + PASSAGE_CHARS) for gap in " |,")
            cut = next((gap + 1 for gap in gaps if gap >= 0), start + PASSAGE_CHARS)
            yield start, cut
            start = cut
        if end > start:
            yield start, end
        start = end


def _is_prose(piece: str, was_prose: bool) -> bool:
    """Whether a piece reads as a sentence. One that could be either continues what came before."""
    words = piece.split()
    plain = sum(1 for word in words if _PLAIN_WORD.fullmatch(word))
    ends_sentence = piece.rstrip().endswith((".", "!", "?"))
    if ends_sentence and plain >= 5 and plain >= 0.6 * len(words):
        return True
    return was_prose and (ends_sentence or plain > 0.6 * len(words))


def stanza(text: str, at: int, most_chars: int) -> Span | None:
    """The line at this place, under its heading and with what is indented below. None if it is no short block."""
    start = text.rfind("\n", 0, at) + 1
    while start and text[start] in " \t" and at - start <= most_chars:
        start = text.rfind("\n", 0, start - 1) + 1
    block = re.compile(r".*(?:\n[ \t]+\S.*)+").match(text, start, start + 10 * most_chars)
    return (start, min(block.end(), start + most_chars)) if block and at < start + most_chars - 100 else None
