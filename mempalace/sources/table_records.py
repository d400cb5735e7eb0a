"""The records of CSV and TSV, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from mempalace.sources.records import BY_POSITION, Record, Value, bad, trimmed

_DELIMITERS = "\t;,|"
_MOST_TITLE_ROWS = 20


def table_records(text: str, has_header: bool) -> Iterator[Record]:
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
    cell = trimmed(raw)
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and cell[1:2] in tuple("=+-@'＝＋－＠") else cell


def _listed(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else value
