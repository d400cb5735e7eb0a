"""Commands that change facts."""

import gc
import json
import re
import secrets
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from mempalace.cli import output
from mempalace.cli.app import AsJson, Palace, app, connected, run
from mempalace.cli.output import say, table
from mempalace.core.errors import PalaceError, invalid, located
from mempalace.core.limits import BATCH_CHARS, IMPORT_ROWS
from mempalace.server.session import ToolSession
from mempalace.sources.date_columns import iso_dates
from mempalace.sources.facts import FactRow, Layout, read_facts, source_name


@app.command()
def correct(
    fact_id: Annotated[str, typer.Argument(help="Its id, such as fact_12.")],
    valid_from: Annotated[str | None, typer.Option(metavar="DATE", help="The right start, or `unknown`.")] = None,
    valid_to: Annotated[str | None, typer.Option(metavar="DATE", help="The right end, or `open`.")] = None,
    object: Annotated[str | None, typer.Option(help="The right value.")] = None,
    retract: Annotated[bool, typer.Option("--retract", help="It was never true.")] = False,
    reason: Annotated[str | None, typer.Option(help="Why; it is kept in the history.")] = None,
    palace: Palace = None,
    as_json: AsJson = False,
) -> None:
    """Mend a fact that was recorded wrongly, and show its history."""

    def show(result: Any) -> None:
        rows = [
            (v["recorded_at"][:19], v["by"], v["fact"], v["valid_from"] or "?", v["valid_to"], _remark(v))
            for v in result["history"]
        ]
        table(["recorded", "by", "fact", "from", "to", "why"], rows)
        _show_conflicts(result)

    mended = {"valid_from": valid_from, "valid_to": valid_to, "object": object, "retract": retract}
    run(palace, "kg_correct", show, fact_id=fact_id, reason=reason, **mended)


def import_facts(
    palace: str | None, file: Path, layout: Layout, source: str | None, snapshot: str | None, dry_run: bool
) -> None:
    source = source or (None if str(file) == "-" else source_name(file))
    if snapshot and not source:
        raise invalid("A snapshot from stdin has no name to tell its source by.", "Give --source NAME.")
    if snapshot:
        snapshot = (
            iso_dates("--snapshot", {snapshot: 0}, layout.day_first)[snapshot]
            if layout.day_first is not None
            else snapshot
        )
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
        _show_conflicts(done)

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
    return PalaceError(error.code, message, error.hint + " Nothing was imported." * (error.code != "outcome_unknown"))


def _remark(version: dict[str, str]) -> str | None:
    return f"retracted: {version['retracted']}" if "retracted" in version else version.get("reason")


def _show_conflicts(result: Any) -> None:
    for key, problem in (("conflicts", "It overlaps"), ("gaps", "It leaves a gap beside")):
        for other in result.get(key, []):
            tool, arguments = other["resolve"].values()
            say(f"{problem} {other['subject']} {other['predicate']} {other['object']}. To resolve that:", "yellow")
            say(f"  mempalace call {tool} {shlex.quote(json.dumps(arguments, ensure_ascii=False))}")
    if (more := result.get("conflict_count", 0) - len(result.get("conflicts", []))) > 0:
        say(f"{more:,} more conflicts are not shown.", "yellow")
