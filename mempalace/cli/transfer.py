"""Commands that export, back up and restore a palace. They open its databases beside the keeper, never Chroma."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from mempalace.cli import output
from mempalace.cli.app import AsJson, Palace, app, connected, own_folder
from mempalace.core.errors import PalaceError, invalid
from mempalace.core.names import name_key
from mempalace.server.link import held_alone

if TYPE_CHECKING:
    from mempalace.palace.palace import Call

_BACKUP, _MARKDOWN = "backup", "export in Markdown"
_HOLDS_SECRETS = "It holds the palace's credentials in clear, and only you can read it."


Force = Annotated[bool, typer.Option("--force", help="Overwrite any file, even with an empty palace.")]


class Form(StrEnum):
    JSONL = "jsonl"
    MARKDOWN = "markdown"


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="Where to write it; - for stdout.")],
    wing: Annotated[str | None, typer.Option(help="Only this wing's drawers, and no facts.")] = None,
    form: Annotated[Form | None, typer.Option("--format", help="Default: markdown for a .md file, else jsonl.")] = None,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Leave credentials in clear in a wing or in Markdown too.")
    ] = False,
    force: Force = False,
    palace: Palace = None,
    as_json: AsJson = False,
) -> None:
    """Write everything, history included, as JSON Lines; or as Markdown to read."""
    from mempalace.palace.transfer import exports, markdown

    is_markdown = form is Form.MARKDOWN or (form is None and file.suffix.lower() == ".md")
    reveal = reveal or not (wing or is_markdown)
    kind = _MARKDOWN if is_markdown else _export_of(wing)
    held = _checked_holdings(file, palace, force, kind)
    with beside_the_keeper(palace) as call, _private_file(file) as sink:
        as_json_lines = (
            json.dumps(record, ensure_ascii=False) + "\n" for record in exports.records(call, wing, reveal)
        )
        sink.writelines(map(str.encode, markdown.pages(call, wing, reveal) if is_markdown else as_json_lines))
    if str(file) != "-":
        note = _HOLDS_SECRETS if reveal else "Credentials are masked in it; --reveal keeps them."
        _report("Wrote", file, {} if wing else held, note)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="Where to write it.")],
    force: Force = False,
    palace: Palace = None,
    as_json: AsJson = False,
) -> None:
    """Copy the palace into one zip file, as it is at one moment. Callers can go on writing."""
    from mempalace.store.files import write_backup

    own_folder(palace, needs_files=True)
    held = _checked_holdings(file, palace, force, _BACKUP)
    with beside_the_keeper(palace) as call, _private_file(file) as sink:
        write_backup(call.palace.folder, sink)
    if str(file) != "-":
        _report("Wrote", file, held, _HOLDS_SECRETS)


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
    note = None
    if any(former.iterdir()):
        note = f"The palace's former files are in {former}; `mempalace purge` removes them."
    else:
        former.rmdir()
    _report("Restored", file, _holdings(palace), note)


@contextmanager
def beside_the_keeper(palace: str | None, to_import: bool = False) -> Iterator["Call"]:
    from mempalace.palace.palace import Palace as Stores

    own_folder(palace)  # refuses a team server
    with connected(palace) as session:
        session.call("kg_stats", {})  # the keeper alone creates and migrates the files
        if (unfinished := session.call("status", {})[0].get("adopting")) and not to_import:
            raise PalaceError(
                "palace_busy", unfinished, "It would be missing from the copy. Try again when that is done."
            )
        with closing(Stores(Path(session.palace))) as stores:
            yield stores.call(os.environ.get("MEMPALACE_AGENT") or "cli")
        session.call("status", {})  # which has it embed what has come in


def _holdings(palace: str | None) -> dict[str, int]:
    with connected(palace) as session:
        status, stats = session.call("status", {})[0], session.call("kg_stats", {})[0]
    return {"drawers": status["total_drawers"], "facts": stats["triples"]}


def _report(done: str, file: Path, held: dict[str, int], note: str | None) -> None:
    counts = f": {held['drawers']:,} drawers, {held['facts']:,} facts" if held else ""
    result = {"success": True, "file": str(file), **held, **({"note": note} if note else {})}
    output.present(result, lambda _: output.say(f"{done} {file}{counts}."))


def _checked_holdings(file: Path, palace: str | None, force: bool, kind: str) -> dict[str, int]:
    """What the palace holds, once it is clear that writing it to the file loses nothing."""
    if not (folder := own_folder(palace)).is_dir():
        raise PalaceError("not_found", f"There is no palace at {folder}.", "Name it with --palace.")
    held = _holdings(palace)
    if str(file) == "-":
        return held
    if file.resolve().is_relative_to(folder) or file.suffix == ".sqlite3":
        raise invalid(f"{file} is inside the palace, or is named like one of its databases.", "Write it elsewhere.")
    if os.path.exists(file) and not file.is_file():
        raise invalid(f"{file} is a folder or a device.", "Name a file, or - for stdout.")
    if os.path.exists(file) and file.stat().st_size and not force:
        if _kind_of_copy(file) != kind:
            raise invalid(f"{file} exists, and is not an earlier {kind}.", "Name another, or give --force.")
        if not any(held.values()):
            message = f"The palace {folder} is empty, and would replace the earlier {kind} in {file}."
            raise invalid(message, "Check --palace, or give --force.")
    return held


def _kind_of_copy(file: Path) -> str | None:
    from mempalace.palace.transfer import export_format, markdown
    from mempalace.store.files import MANIFEST

    with suppress(OSError, ValueError, KeyError, TypeError, RecursionError), file.open("rb") as stream:
        if MANIFEST.encode() in stream.read(100):  # the first member of the zip file
            return _BACKUP
        stream.seek(0)
        head = stream.readline(1 << 20)
        if head.startswith(markdown.FIRST_LINE.encode()):
            return _MARKDOWN
        if (header := json.loads(head))["type"] == export_format.FORMAT:
            return _export_of(header["wing"])
    return None


def _export_of(wing: str | None) -> str:
    return f"export of the wing {name_key(wing)}" if wing else "export of a whole palace"


@contextmanager
def _private_file(file: Path) -> Iterator[IO[bytes]]:
    """Mode 0600, and under its name only once it is whole."""
    if str(file) == "-":
        yield sys.stdout.buffer
        return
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
