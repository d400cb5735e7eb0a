"""The records of a CSV, TSV, JSON Lines, JSON or YAML file, each with its line. Every value stays text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

import yaml

from mempalace.core.errors import PalaceError
from mempalace.sources.text import without_colours

Value = str | list[str]
BY_POSITION = ("subject", "predicate", "object", "valid_from", "valid_to")

_DELIMITERS = "\t;,|"
_YAML_START = re.compile(r"(?:---|%YAML|- |-$|[^\n,;\t|]+:(?:[ \t]*(?:#.*)?$|[ \t]+[\[{&]))", re.MULTILINE)
_LoadsYaml = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_TITLE_ROWS = 20
_MOST_DEPTH = 20
_MOST_VALUES_A_CHARACTER = 20


class Record(NamedTuple):
    line: int
    fields: dict[str, Value]


def bad(line: int, problem: str, hint: str = "Correct the file. Nothing was imported.") -> PalaceError:
    return PalaceError("unreadable_file", f"line {line}: {problem}.", hint)


def read_records(text: str, suffix: str, has_header: bool = True) -> Iterator[Record]:
    """The format is told by the content, and by the name only where that leaves a doubt."""
    text = re.sub(r"(?m)^```\w*[ \t]*$", "", without_colours(text))
    first = re.search(r"^[ \t]*(?!//)([^\s#].*)", text, re.MULTILINE)
    if first is None:
        return iter(())
    is_yaml = suffix in (".yaml", ".yml")
    if first[1][0] in "{[" and not is_yaml:
        return _from_json(text)
    if is_yaml or (suffix not in (".csv", ".tsv") and _YAML_START.match(first[1])):
        return _from_yaml(text)
    return _from_table(text, has_header)


def _from_table(text: str, has_header: bool) -> Iterator[Record]:
    rows, header, line = _rows(text), list(BY_POSITION), 0
    cells: list[str] = []
    if has_header:
        top = list(islice(rows, _MOST_TITLE_ROWS))
        while top and _is_title([sum(map(bool, cells)) for _, cells in top[:3]]):
            del top[0]
        (line, header), rows = top[0] if top else (1, []), chain(top[1:], rows)
        if not header:
            raise bad(line, "no row has two columns", "Separate the columns by commas, semicolons or tabs.")
    for line, cells in rows:
        if cells == header and has_header:
            continue  # two exports, one after the other
        if any(cell and not name for cell, name in zip(cells, [*header, *[""] * len(cells)], strict=False)):
            raise bad(
                line,
                "it has a value in a column with no name",
                "Name the column, or quote a value that holds the separator.",
            )
        fields: dict[str, Value] = dict.fromkeys(filter(None, header), "")
        for name, cell in zip(header, cells, strict=False):
            if cell:
                fields[name] = [*_listed(fields[name]), cell] if fields[name] else cell
        yield Record(line, fields)
    if has_header and cells and len(cells) < len(header) and text.endswith(cells[-1]):
        raise bad(line, "the file ends in the middle of this row", "It seems to be cut off. Export it again.")


def _is_title(filled: Sequence[int]) -> bool:
    """Given how many cells a row and the next two have filled."""
    return filled[0] < 2 or (len(filled) == 3 and filled[0] < filled[1] >= filled[2] and filled[0] == 2)


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    declared = re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE)
    text = "\n" + text[declared.end() :] if declared else text
    csv.field_size_limit(1 << 20)
    delimiter = declared[1] if declared else _delimiter(text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            cells = [_cell(cell) for cell in raw]
            is_comment = cells and cells[0].startswith("#") and (not any(cells[1:]) or cells[0].startswith("# "))
            if any(cells) and not is_comment:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise bad(line, f"its quotes do not pair up ({error})") from error


def _delimiter(text: str) -> str:
    """The one that most of the first lines hold the same number of."""
    lines = [line for line in re.sub(r'"[^"]*"', "x", text[:20_000]).splitlines() if line.strip() and line[0] != "#"][
        :20
    ]

    def merit(delimiter: str) -> tuple[int, int]:
        counts = [count for line in lines if (count := line.count(delimiter))]
        return max(((counts.count(count), count) for count in counts), default=(0, 0))

    return max(_DELIMITERS, key=merit)


def _cell(raw: str) -> str:
    """Without the ways in which a value is shielded from a spreadsheet: ="17.10" and '=x."""
    cell = _trimmed(raw)
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and cell[1:2] in tuple("=+-@'＝＋－＠") else cell


def _trimmed(value: str) -> str:
    """Without the invisible characters that come from web pages and from a spreadsheet's number formats."""
    if value.isascii():
        return value.strip()
    value = value.strip().strip("\ufeff\u200b\u200e\u200f")
    is_number = re.fullmatch(r"\d{1,3}(?:[\xa0\u202f\u2009’]\d{3})+", value)
    return re.sub("\\D", "", value) if is_number else value.replace("\xa0", " ").strip()


def _listed(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else value


def _from_json(text: str) -> Iterator[Record]:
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
        yield _record(line, item)
    if opening and "]" not in text[position:]:
        raise bad(line, "the list is not closed", "The file seems to be cut off. Export it again.")


def _from_yaml(text: str) -> Iterator[Record]:
    allowance = _MOST_VALUES_A_CHARACTER * len(text)

    def plain(node: yaml.Node, depth: int) -> object:
        nonlocal allowance
        if (allowance := allowance - 1) < 0 or depth > _MOST_DEPTH:
            raise bad(node.start_mark.line + 1, "its anchors expand too far")
        if isinstance(node, yaml.MappingNode):
            pairs = [(str(plain(key, depth + 1)), plain(value, depth + 1)) for key, value in node.value]
            inherited = [
                each for key, value in pairs if key == "<<" for each in (value if isinstance(value, list) else [value])
            ]
            own = dict(pair for pair in pairs if pair[0] != "<<")
            return {
                key: value for each in reversed(inherited) if isinstance(each, dict) for key, value in each.items()
            } | own
        if isinstance(node, yaml.SequenceNode):
            return [plain(item, depth + 1) for item in node.value]
        return None if not node.style and node.value in ("~", "null", "Null", "NULL") else node.value  # type: ignore[attr-defined]

    try:
        _refuse_deep_nesting(text)
        for document in yaml.compose_all(text, _LoadsYaml):
            for name, node in _items(document):
                item = plain(node, 0)
                yield _record(
                    node.start_mark.line + 1, {"subject": name, **item} if name and isinstance(item, dict) else item
                )
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise bad(mark.line + 1 if mark else 1, f"it is not YAML ({getattr(error, 'problem', error)})") from error


def _refuse_deep_nesting(text: str) -> None:
    """The composer recurses in C, where running out of stack is a crash."""
    depth = 0
    for event in yaml.parse(text, _LoadsYaml):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _MOST_DEPTH:
            raise bad(
                event.start_mark.line + 1 if event.start_mark else 1, f"it is nested more than {_MOST_DEPTH} deep"
            )


def _items(node: yaml.Node) -> Iterator[tuple[str | None, yaml.Node]]:
    """The members of a list, or of a mapping by name. A heading such as `devices:` is looked through."""

    def holds_records(inner: yaml.Node) -> bool:
        members = [each[1] if isinstance(each, tuple) else each for each in inner.value]
        wanted = yaml.MappingNode if isinstance(inner, yaml.MappingNode) else yaml.CollectionNode
        return isinstance(inner, yaml.CollectionNode) and all(isinstance(member, wanted) for member in members)

    if isinstance(node, yaml.SequenceNode):
        yield from ((None, item) for item in node.value)
    elif isinstance(node, yaml.MappingNode) and all(isinstance(value, yaml.CollectionNode) for _, value in node.value):
        for key, value in node.value:
            yield from _items(value) if holds_records(value) else [(str(key.value), value)]
    elif node.value:
        yield None, node


def _record(line: int, item: object) -> Record:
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
            str(each).lower() if isinstance(each, bool) else _trimmed(str(each)) for each in values if each is not None
        ]
        fields[name.strip()] = texts if len(texts) > 1 else "".join(texts)
    return Record(line, fields)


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
