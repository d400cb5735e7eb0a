"""Commands that take a palace in and out. They read and write its databases beside the keeper, never Chroma."""

import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

import typer

from mempalace.cli import output
from mempalace.cli.app import AsJson, Palace, app, connected, own_folder
from mempalace.cli.fact_changes import import_facts
from mempalace.core.errors import PalaceError, invalid, located
from mempalace.server.link import held_alone
from mempalace.server.ownership import palace_path
from mempalace.sources.facts import Layout
from mempalace.sources.records import bad
from mempalace.sources.text import decoded_chunks, unreadable, whole_lines

if TYPE_CHECKING:
    from mempalace.palace.palace import Call

_HOLDS_SECRETS = "It holds the palace's credentials in clear, and only you can read it."


class Form(StrEnum):
    JSONL = "jsonl"
    MARKDOWN = "markdown"


@app.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="A MemPalace folder, an export, or a file of facts; - for stdin.")],
    snapshot: Annotated[
        str | None, typer.Option(metavar="DATE", help="It is its source's whole truth on this date.")
    ] = None,
    source: Annotated[str | None, typer.Option(help="Its source; default: its path, without any date in it.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")] = False,
    day_first: Annotated[bool, typer.Option("--day-first", help="03/04/2026 is 3 April.")] = False,
    month_first: Annotated[bool, typer.Option("--month-first", help="03/04/2026 is March 4.")] = False,
    subject_column: Annotated[
        str | None, typer.Option(help="The column of an inventory that names the device.")
    ] = None,
    no_header: Annotated[
        bool, typer.Option("--no-header", help="Columns: subject, predicate, object, from, to.")
    ] = False,
    shared_facts: Annotated[
        bool, typer.Option("--shared-facts", help="Also take MemPalace's facts in ~/.mempalace.")
    ] = False,
    palace: Palace = None,
    as_json: AsJson = False,
) -> None:
    """Import a MemPalace palace, an export of ours, or facts from CSV, TSV, JSON Lines or YAML."""
    if day_first and month_first:
        raise invalid("--day-first and --month-first were both given.", "Choose one.")
    layout, kind = (
        Layout(day_first if day_first or month_first else None, subject_column, not no_header),
        _kind_of(file),
    )
    if kind == "facts":
        return import_facts(palace, file, layout, source, snapshot, dry_run)
    if snapshot or source or layout != Layout():
        raise invalid(f"{file} is a palace, and those options are for a file of facts.", "Leave them out.")
    result = (
        _import_export(palace, file, dry_run) if kind == "export" else _import_peer(palace, file, shared_facts, dry_run)
    )
    counts = "; ".join(f"{what}: {count:,}" for what, count in result["counts"].items()) or "It holds nothing"
    return output.present(result, lambda _: output.say(f"{'A dry run' if dry_run else 'Done'}. {counts}."))


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="Where to write it; - for stdout.")],
    wing: Annotated[str | None, typer.Option(help="Only this wing's drawers, and no facts.")] = None,
    form: Annotated[Form | None, typer.Option("--format", help="Default: markdown for a .md file, else jsonl.")] = None,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Leave credentials in clear in a wing or in Markdown too.")
    ] = False,
    palace: Palace = None,
    as_json: AsJson = False,
) -> None:
    """Write everything, history included, as JSON Lines; or as Markdown to read."""
    from mempalace.palace import exports, markdown

    is_markdown = form is Form.MARKDOWN or (form is None and file.suffix.lower() == ".md")
    reveal = reveal or not (wing or is_markdown)
    with _beside_the_keeper(palace) as call, _private_file(file, call.palace.folder) as sink:
        as_json_lines = (
            json.dumps(record, ensure_ascii=False) + "\n" for record in exports.records(call, wing, reveal)
        )
        sink.writelines(map(str.encode, markdown.pages(call, wing, reveal) if is_markdown else as_json_lines))
    if str(file) != "-":
        note = _HOLDS_SECRETS if reveal else "Credentials are masked in it; --reveal keeps them."
        output.present({"success": True, "file": str(file), "note": note}, lambda _: output.say(f"Wrote {file}."))


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="Where to write it.")], palace: Palace = None, as_json: AsJson = False
) -> None:
    """Copy the palace into one zip file, as it is at one moment. Callers can go on writing."""
    from mempalace.store.files import write_backup

    own_folder(palace, needs_files=True)
    with _beside_the_keeper(palace) as call, _private_file(file, call.palace.folder) as sink:
        write_backup(call.palace.folder, sink)
    if str(file) != "-":
        output.present(
            {"success": True, "file": str(file), "note": _HOLDS_SECRETS}, lambda _: output.say(f"Wrote {file}.")
        )


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `mempalace backup` wrote.")],
    palace: Palace = None,
    as_json: AsJson = False,
) -> None:
    """Put a backup in the palace's place. What was there is moved to a folder inside the palace."""
    from mempalace.store import files

    folder = own_folder(palace, needs_files=True)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="unpacking-", dir=folder) as unpacked:
        files.unpack_backup(file, Path(unpacked))
        with held_alone(str(folder)):
            files.finish_restore(folder)
            former = files.swap_in(folder, Path(unpacked))
    result: dict[str, object] = {"success": True}
    if any(former.iterdir()):
        result["note"] = f"The palace's former files are in {former}; `mempalace purge` removes them."
    else:
        former.rmdir()
    output.present(result, lambda _: output.say(f"Restored {file}."))


def _kind_of(file: Path) -> str:
    if file.is_dir():
        return "peer"
    if not file.is_file():
        return "facts"
    try:
        with file.open("rb") as stream:
            head = stream.read(400)
    except OSError as error:
        raise unreadable(file, str(error.strerror), "Check the path.") from error
    if head.startswith(b"PK"):
        raise unreadable(file, "it is a zip archive", "A backup is for `mempalace restore`; save a spreadsheet as CSV.")
    return (
        "peer"
        if head.startswith(b"SQLite format")
        else "export"
        if b"mempalace-export" in head.replace(b"\0", b"")
        else "facts"
    )


def _import_peer(palace: str | None, place: Path, shared_facts: bool, dry_run: bool) -> dict[str, Any]:
    from mempalace.palace import adoption
    from mempalace.sources import peer

    found = peer.find_peer_files(place, shared_facts)
    if not found.taken and place.is_dir():
        found = peer.find_peer_files(place / "palace", shared_facts)
    if not found.taken:
        raise unreadable(
            place, f"it holds no {peer.DRAWERS} of MemPalace", "To file a folder's documents, use `mempalace mine`."
        )
    total, tally = peer.count_drawers(found), Counter[str]()
    if dry_run:
        tally.update(drawers=total, facts=sum(1 for _ in peer.read_facts(found)))
    else:
        with _beside_the_keeper(palace, may_be_new=True) as call, output.progress("Importing") as advance:
            adoption.adopt(call, found, tally, lambda: advance(tally["drawers"] + tally["already here"], total))
    return _imported(tally, dry_run, adoption.shared_facts_note(found))


def _import_export(palace: str | None, file: Path, dry_run: bool) -> dict[str, Any]:
    from mempalace.palace import export_format, exports

    with located(str(file)):
        header, kinds = export_format.check(_numbered_records(file))
    if dry_run:
        return _imported(Counter(drawers=kinds["drawer"], statements=kinds["statement"]), dry_run, None)
    with _beside_the_keeper(palace, may_be_new=True) as call, output.progress("Importing") as advance:
        batches = iter(range(200, 10**12, 200))
        tally = exports.take(
            call,
            header,
            lambda: (record for _, record in _numbered_records(file)),
            lambda: advance(next(batches), kinds["drawer"]),
        )
    return _imported(tally, dry_run, None)


def _imported(tally: Counter[str], dry_run: bool, note: str | None) -> dict[str, Any]:
    changed = not dry_run and any(tally[kind] for kind in ("drawers", "facts", "tunnels", "earlier versions"))
    return {"success": True, "changed": changed, "counts": dict(+tally), **({"note": note} if note else {})}


def _numbered_records(file: Path) -> Iterable[tuple[int, Any]]:
    with file.open("rb") as stream:
        for number, line in enumerate(whole_lines(decoded_chunks(stream, file)), 1):
            if line.strip():
                try:
                    record = dict(json.loads(line))
                except (ValueError, TypeError, RecursionError) as error:
                    raise bad(number, "it is cut off, or not a JSON object") from error
                yield number, record


@contextmanager
def _beside_the_keeper(palace: str | None, may_be_new: bool = False) -> Iterator["Call"]:
    from mempalace.palace.palace import Palace as Stores

    if not own_folder(palace).is_dir() and not may_be_new:
        raise PalaceError("not_found", f"There is no palace at {palace_path(palace)}.", "Name it with --palace.")
    with connected(palace) as session:
        session.call("kg_stats", {})  # the keeper alone creates and migrates the files
        if (unfinished := session.call("status", {})[0].get("adopting")) and not may_be_new:
            raise PalaceError(
                "palace_busy", unfinished, "It would be missing from the copy. Try again when that is done."
            )
        with closing(Stores(Path(session.palace))) as stores:
            yield stores.call(os.environ.get("MEMPALACE_AGENT") or "cli")
        session.call("status", {})  # which has it embed what has come in


@contextmanager
def _private_file(file: Path, palace: Path) -> Iterator[IO[bytes]]:
    """Mode 0600, and under its name only once it is whole."""
    if str(file) == "-":
        yield sys.stdout.buffer
        return
    if file.resolve().is_relative_to(palace) or file.suffix == ".sqlite3":
        raise invalid(f"{file} is inside the palace, or is named like one of its databases.", "Write it elsewhere.")
    try:
        with tempfile.TemporaryDirectory(dir=file.absolute().parent) as scratch:
            with open(os.open(draft := Path(scratch, "draft"), os.O_WRONLY | os.O_CREAT, 0o600), "wb") as sink:
                yield sink
                sink.flush()
                os.fsync(sink.fileno())
            draft.replace(file)
    except OSError as error:
        raise PalaceError(
            "storage_failed", f"Could not write {file}: {error.strerror}.", "Name another place."
        ) from error
