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
from mempalace.server.link import held_alone
from mempalace.server.ownership import palace_path

if TYPE_CHECKING:
    from mempalace.palace.palace import Call

_HOLDS_SECRETS = "It holds the palace's credentials in clear, and only you can read it."


Force = Annotated[bool, typer.Option("--force", help="Overwrite a file even if it is no export or backup of ours.")]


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
    from mempalace.palace.transfer import export_format, exports, markdown

    is_markdown = form is Form.MARKDOWN or (form is None and file.suffix.lower() == ".md")
    reveal = reveal or not (wing or is_markdown)
    _check_target(file, palace, force, markdown.FIRST_LINE if is_markdown else export_format.FORMAT)
    with beside_the_keeper(palace) as call, _private_file(file) as sink:
        as_json_lines = (
            json.dumps(record, ensure_ascii=False) + "\n" for record in exports.records(call, wing, reveal)
        )
        sink.writelines(map(str.encode, markdown.pages(call, wing, reveal) if is_markdown else as_json_lines))
    if str(file) != "-":
        note = _HOLDS_SECRETS if reveal else "Credentials are masked in it; --reveal keeps them."
        output.present({"success": True, "file": str(file), "note": note}, lambda _: output.say(f"Wrote {file}."))


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="Where to write it.")],
    force: Force = False,
    palace: Palace = None,
    as_json: AsJson = False,
) -> None:
    """Copy the palace into one zip file, as it is at one moment. Callers can go on writing."""
    from mempalace.store.files import MANIFEST, write_backup

    own_folder(palace, needs_files=True)
    _check_target(file, palace, force, MANIFEST)
    with beside_the_keeper(palace) as call, _private_file(file) as sink:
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


@contextmanager
def beside_the_keeper(palace: str | None, may_be_new: bool = False) -> Iterator["Call"]:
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


def _check_target(file: Path, palace: str | None, force: bool, signature: str) -> None:
    """An earlier file of the same kind, which has the signature near its start, may be replaced."""
    if str(file) == "-":
        return
    if file.resolve().is_relative_to(own_folder(palace)) or file.suffix == ".sqlite3":
        raise invalid(f"{file} is inside the palace, or is named like one of its databases.", "Write it elsewhere.")
    if os.path.exists(file) and not file.is_file():
        raise invalid(f"{file} is a folder or a device.", "Name a file, or - for stdout.")
    head = b""
    with suppress(OSError), file.open("rb") as stream:
        head = stream.read(100)
    if os.path.exists(file) and file.stat().st_size and signature.encode() not in head and not force:
        raise invalid(f"{file} exists, and is not an earlier file of this kind.", "Name another, or give --force.")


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
