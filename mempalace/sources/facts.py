"""Facts from a file: triples, or an inventory with a row for each device and a column for each predicate."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from mempalace.core.errors import quote
from mempalace.core.names import name_key
from mempalace.sources.date_columns import iso_dates
from mempalace.sources.json_records import json_records
from mempalace.sources.records import Record, bad
from mempalace.sources.table_records import table_records
from mempalace.sources.text import read_text, without_colours
from mempalace.sources.yaml_records import (
    yaml_records,
)

MOST_BYTES = 256 << 20

_DATES = {
    "valid_from": "valid from, from, start, start date, since, begin",
    "valid_to": "valid to, to, end, end date, ended, until, valid until",
}
_TRIPLE = {"subject": "subject, s, entity", "predicate": "predicate, p, relation", "object": "object, o, value"}
_EVIDENCE = {"confidence": "confidence", "source_file": "source file, source"}
_ROLES = {name: role for role, names in (_TRIPLE | _DATES | _EVIDENCE).items() for name in names.split(", ")}
_INVENTORY_ROLES = {"valid from": "valid_from", "valid to": "valid_to"}
_SUBJECTS = "subject, entity, device, device name, hostname, host name, host, name, node, router, switch".split(", ")
_SUMS = ("total", "totals", "grand total", "subtotal", "sum")
_BLANKS = ("-", "–", "—", "n/a", "null", "nan")
_ERROR_CELL = re.compile(r"#(?:N/A|DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|##+)")
_DATE_IN_NAME = re.compile(
    r"[-_. ]?(?<!\d)20\d\d(?:[-_.]?[01]\d[-_.]?[0-3]\d(?:[T_-]?\d\d[-_:]?\d\d(?:[-_:]?\d\d)?)?"
    r"|[-_.][01]\d)(?!\d)| ?\(\d+\)"
)


class FactRow(NamedTuple):
    line: int
    subject: str
    predicate: str
    object: str
    valid_from: str | None = None
    valid_to: str | None = None
    confidence: str | None = None
    source_file: str | None = None


class FactFile(NamedTuple):
    rows: list[FactRow]
    ignored_columns: list[str]


@dataclass(frozen=True)
class Layout:
    """What a user can say of a file that does not say it itself."""

    day_first: bool | None = None
    subject_column: str | None = None
    has_header: bool = True


def source_name(path: Path) -> str:
    """The same for each night's export: its full path, without a date or a download's "(2)"."""
    return _DATE_IN_NAME.sub("", str(path.resolve())).replace("//", "/")


def read_facts(path: Path, layout: Layout) -> FactFile:
    rows: list[FactRow] = []
    ignored: dict[str, None] = {}
    for record in _read_records(read_text(path, MOST_BYTES), path.suffix.lower(), layout.has_header):
        roles = _roles(tuple(record.fields), layout.subject_column)
        if "subject" not in roles.values():
            problem = f"no column names the subject; there are {', '.join(map(quote, list(record.fields)[:8]))}"
            hint = "Head the columns subject, predicate and object, or give --no-header or --subject-column."
            raise bad(record.line, problem, hint)
        others = _other_columns(record, roles)
        if "predicate" in roles.values():
            ignored |= others
        rows += _facts(record, roles)
    for column in _DATES:
        first_lines = {date: row.line for row in reversed(rows) if (date := getattr(row, column))}
        read = iso_dates(column, dict(sorted(first_lines.items(), key=lambda each: each[1])), layout.day_first)
        for number, row in enumerate(rows):
            if (date := getattr(row, column)) and read[date] != date:
                rows[number] = row._replace(**{column: read[date]})  # type: ignore[arg-type]
    return FactFile(rows, list(ignored))


@cache
def _roles(columns: Sequence[str], subject_column: str | None) -> dict[str, str]:
    """What each column stands for. In an inventory, one that has no role is a predicate."""
    keys = {column: name_key(re.sub("(?<=[a-z])(?=[A-Z])", " ", column)) for column in columns}
    roles = {column: _ROLES[key] for column, key in keys.items() if key in _ROLES}
    if not subject_column and ("predicate" in keys.values() or {"predicate", "object"} <= set(roles.values())):
        # Of two names for one role, the one that is ours wins.
        best = {
            role: column for column, role in sorted(roles.items(), key=lambda each: keys[each[0]] == name_key(each[1]))
        }
        best.setdefault("subject", next((column for column in columns if keys[column] in _SUBJECTS), ""))
        return {column: role for role, column in best.items() if column}
    wanted = [name_key(subject_column)] if subject_column else _SUBJECTS
    subject = next((column for name in wanted for column in columns if name in (keys[column], name_key(column))), None)
    roles = {column: _INVENTORY_ROLES[key] for column, key in keys.items() if key in _INVENTORY_ROLES}
    return roles | ({subject: "subject"} if subject else {})


def _other_columns(record: Record, roles: dict[str, str]) -> dict[str, None]:
    others = [column for column in record.fields if column not in roles]
    for column in others:
        if meant := _misspelt(column):
            raise bad(record.line, f"the column {quote(column)} looks like {meant} misspelt", "Rename or remove it.")
    return dict.fromkeys(others)


@cache
def _misspelt(column: str) -> str | None:
    near = process.extractOne(
        name_key(column), ["valid from", "valid to", "confidence", "predicate"], scorer=OSA.distance, score_cutoff=2
    )
    return near[0].replace(" ", "_") if near and near[1] else None


def _facts(record: Record, roles: dict[str, str]) -> Iterator[FactRow]:
    given = {role: record.fields[column] for column, role in roles.items()}
    objects = given.pop("object", "")
    if several := [role for role, value in given.items() if isinstance(value, list)]:
        raise bad(record.line, f"{several[0]} has several values")
    one = {role: str(value) for role, value in given.items() if value}
    if "predicate" in given:
        if missing := [role for role in _TRIPLE if not (objects if role == "object" else role in one)]:
            raise bad(record.line, f"{missing[0]} is empty")
        pairs = [(one.pop("predicate"), objects)]
    elif "subject" not in one:
        raise bad(record.line, "the device's name is empty")
    elif one["subject"].lower().rstrip(":") in _SUMS:
        raise bad(record.line, f"{quote(one['subject'])} is a row of sums, not a device", "Remove the row.")
    else:
        pairs = [("_".join(column.split()), value) for column, value in record.fields.items() if column not in roles]
    if confidence := one.get("confidence"):
        percent = re.fullmatch(r"(\d+(?:\.\d+)?) ?%", confidence := confidence.replace(",", "."))
        one["confidence"] = str(float(percent[1]) / 100) if percent else confidence
    for predicate, values in pairs:
        for value in filter(None, [values] if isinstance(values, str) else values):
            if _ERROR_CELL.fullmatch(value):
                raise bad(record.line, f"{predicate} is the spreadsheet error {value}")
            if "predicate" in given or value.lower() not in _BLANKS:
                yield FactRow(record.line, predicate=predicate, object=value, **one)


_YAML_START = re.compile(r"(?:---|%YAML|- |-$|[^\n,;\t|]+:(?:[ \t]*(?:#.*)?$|[ \t]+[\[{&]))", re.MULTILINE)


def _read_records(text: str, suffix: str, has_header: bool = True) -> Iterator[Record]:
    """The format is told by the content, and by the name only where that leaves a doubt."""
    text = re.sub(r"(?m)^```\w*[ \t]*$", "", without_colours(text))
    first = re.search(r"^[ \t]*(?!//)([^\s#].*)", text, re.MULTILINE)
    if first is None:
        return iter(())
    is_yaml = suffix in (".yaml", ".yml")
    if first[1][0] in "{[" and not is_yaml:
        return json_records(text)
    if is_yaml or (suffix not in (".csv", ".tsv") and _YAML_START.match(first[1])):
        return yaml_records(text)
    return table_records(text, has_header)
