"""A record of a file of facts, with its line, whatever the format. Every value stays text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mempalace.core.errors import PalaceError

Value = str | list[str]
BY_POSITION = ("subject", "predicate", "object", "valid_from", "valid_to")


class Record(NamedTuple):
    line: int
    fields: dict[str, Value]


def bad(line: int, problem: str, hint: str = "Correct the file. Nothing was imported.") -> PalaceError:
    return PalaceError("unreadable_file", f"line {line}: {problem}.", hint)


def trimmed(value: str) -> str:
    """Without the invisible characters that come from web pages and from a spreadsheet's number formats."""
    if value.isascii():
        return value.strip()
    value = value.strip().strip("\ufeff\u200b\u200e\u200f")
    is_number = re.fullmatch(r"\d{1,3}(?:[\xa0\u202f\u2009’]\d{3})+", value)
    return re.sub("\\D", "", value) if is_number else value.replace("\xa0", " ").strip()


def as_record(line: int, item: object) -> Record:
    if isinstance(item, list) and 3 <= len(item) <= len(BY_POSITION):
        item = dict(zip(BY_POSITION, item, strict=False))
    if not isinstance(item, dict):
        raise bad(line, "it is neither a mapping nor a list of subject, predicate and object")
    fields: dict[str, Value] = {}
    for name, value in item.items():
        values: Sequence[object] = value if isinstance(value, list) else [value]
        if any(isinstance(each, dict | list) for each in values):
            raise bad(line, f"{name} holds a nested structure, where a value or a list of values is wanted")
        texts = [
            str(each).lower() if isinstance(each, bool) else trimmed(str(each)) for each in values if each is not None
        ]
        fields[name.strip()] = texts if len(texts) > 1 else "".join(texts)
    return Record(line, fields)
