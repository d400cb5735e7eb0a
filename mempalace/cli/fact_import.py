"""Sends a file of facts to the palace, in parts."""

import gc
import re
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mempalace.cli import output
from mempalace.cli.app import connected
from mempalace.cli.fact_formats import show_conflicts
from mempalace.cli.output import say
from mempalace.core.errors import PalaceError, invalid, located
from mempalace.core.limits import BATCH_CHARS, IMPORT_ROWS
from mempalace.server.session import ToolSession
from mempalace.sources.date_columns import iso_dates
from mempalace.sources.facts import FactRow, Layout, read_facts, source_name


def import_facts(
    palace: str | None, file: Path, layout: Layout, source: str | None, snapshot: str | None, dry_run: bool
) -> None:
    source = source or (None if str(file) == "-" else source_name(file))
    if snapshot and not source:
        raise invalid("A snapshot from stdin has no name to tell its source by.", "Give --source NAME.")
    if snapshot and layout.day_first is not None:
        snapshot = iso_dates("--snapshot", {snapshot: 0}, layout.day_first)[snapshot]
    gc.disable()  # the rows all live until the command ends
    with located(str(file)):
        rows, ignored = read_facts(file, layout)
        if not rows:
            raise PalaceError("unreadable_file", "it holds no facts.", "It needs a header and at least one row.")
        with connected(palace) as session:
            result = _upload(session, rows, {"source": source, "snapshot": snapshot, "dry_run": dry_run})
    if ignored:
        result["note"] = f"{result.get('note', '')} These columns were not used: {', '.join(ignored)}.".strip()

    def show(done: Any) -> None:
        counts = f"{done['added']:,} added or changed, {done['ended']:,} ended"
        say(f"{done['rows']:,} facts read: {counts}.")
        for key, label in (("ended_facts", "ended"), ("added_facts", "added"), ("restated", "back again")):
            for fact in done.get(key, ()):
                say(f"  {label}: {fact}")
        show_conflicts(done)

    output.present(result, show)


def _upload(session: ToolSession, rows: Sequence[FactRow], options: dict[str, object]) -> Any:
    upload, parts, result = secrets.token_hex(8), list(_parts(rows)), None
    with output.progress("Importing") as advance:
        for number, part in enumerate(parts):
            facts = [{name: value for name, value in zip(row._fields, row, strict=True) if value} for row in part]
            place = {"upload": upload, "part": number, "more": number + 1 < len(parts)} if parts[1:] else {}
            try:
                result = session.call("kg_import", {"facts": facts, **options, **place})[0]
            except PalaceError as error:
                raise _by_line(error, part) from None
            advance(number + 1, len(parts) * 2)
    return result


def _parts(rows: Sequence[FactRow]) -> Iterator[Sequence[FactRow]]:
    start = size = 0
    for number, row in enumerate(rows):
        size += len(row.subject) + len(row.predicate) + len(row.object) + len(row.source_file or "")
        if number - start == IMPORT_ROWS or (size > BATCH_CHARS and number > start):
            yield rows[start:number]
            start, size = number, 0
    yield rows[start:]


def _by_line(error: PalaceError, part: Sequence[FactRow]) -> PalaceError:
    message = re.sub(r"^facts\[(\d+)\]\.", lambda found: f"line {part[int(found[1])].line}: ", error.message)
    hint = error.hint if error.code == "outcome_unknown" else f"{error.hint} Nothing was imported."
    return PalaceError(error.code, message, hint)
