"""The records of JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from mempalace.core.errors import PalaceError
from mempalace.sources.records import Record, as_record, bad


def json_records(text: str) -> Iterator[Record]:
    """Objects one after another, in a list or not, however they are spread over lines."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
    opening = re.match(r'\s*(?:\{\s*"\w+"\s*:\s*)?\[(?=\s*[\[{\]])', text)
    between = re.compile(r"(?:[\s,\]}\ufeff]|(?://|#).*)*+" if opening else r"(?:[\s,\ufeff]|(?://|#).*)*+")
    position, counted, line = opening.end() if opening else 0, 0, 1
    while (gap := between.match(text, position)) and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            item, position = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            raise bad(line, f"it is not JSON ({getattr(error, 'msg', 'nested too deeply')})") from error
        yield as_record(line, item)
    if opening and "]" not in text[position:]:
        raise bad(line, "the list is not closed", "The file seems to be cut off. Export it again.")


def json_items(chunks: Iterable[str]) -> Iterator[Any]:
    """The members of a JSON list of any size, or the one object that stands in its place."""
    decoder, held, tried = json.JSONDecoder(strict=False), "", 0
    for chunk in chain(chunks, [None]):
        held += chunk or ""
        if chunk is None or len(held) > 2 * tried:  # or else a long member would be parsed again for every chunk
            with suppress(ValueError, RecursionError):
                while held := held.lstrip(" \t\n,[]"):
                    item, end = decoder.raw_decode(held)
                    held = held[end:]
                    yield item
            tried = len(held)
    if held:
        raise PalaceError(
            "unreadable_file", f"its last {len(held):,} characters are cut off or not JSON.", "Export it again."
        )
