"""The command that files what is in files."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from mempalace.cli import output
from mempalace.cli.app import AsJson, Palace, app, connected
from mempalace.cli.miner import Account, Miner
from mempalace.cli.models import await_embedding
from mempalace.core.errors import PalaceError

_WATCH_SECONDS = 2


@app.command()
def mine(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zip archives.")],
    wing: Annotated[str | None, typer.Option(help="Default: the folder's name.")] = None,
    room: Annotated[
        str | None, typer.Option(help="Default: by the rules, a subfolder, a heading or the kind of file.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be filed, and file nothing.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Go on, and mine each file again when it changes.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Also file text that was deleted from the palace.")] = False,
    no_wait: Annotated[bool, typer.Option("--no-wait", help="Leave the embedding to the background.")] = False,
    palace: Palace = None,
    as_json: AsJson = False,
) -> None:
    """File notes, logs, configs and transcripts verbatim. Mining again adds only what is new."""
    if missing := next((path for path in paths if not path.exists()), None):
        raise PalaceError("unreadable_file", f"{missing} does not exist.", "Check the path. Nothing was filed.")
    with connected(palace) as session:
        miner = Miner(session, wing, room, dry_run, again)
        result = _summary(miner.mine(paths), dry_run)
        if not (dry_run or no_wait or watch):
            result |= await_embedding(session, may_fail=True)
        output.present(result, _show)
        while watch:
            time.sleep(_WATCH_SECONDS)
            if changed := [each for each in miner.mine(paths) if each.status != "unchanged"]:
                output.present(_summary(changed, dry_run), _show)


def _summary(accounts: Sequence[Account], dry_run: bool) -> dict[str, Any]:
    statuses, counts = Counter(each.status for each in accounts), sum((each.counts for each in accounts), Counter())
    return {
        "success": True,
        "dry_run": dry_run,
        **{status: statuses[status] for status in ("filed", "unchanged", "skipped")},
        "drawers": {kind: counts[kind] for kind in ("added", "replaced", "masked", "deleted_before")},
        "files": [
            {"file": each.source, "status": each.status, "reason": each.reason, **each.counts} for each in accounts
        ],
    }


def _show(result: Any) -> None:
    for each in result["files"]:
        counts = [f"{each[kind]} {kind.replace('_', ' ')}" for kind in result["drawers"] if each.get(kind)]
        details = "; ".join(filter(None, [", ".join(counts), each["reason"]]))
        output.say(
            f"{each['status']:9}  {each['file']}" + (f"  ({details})" if details else ""),
            "" if each["status"] == "filed" else "dim",
        )
    drawers = result["drawers"]
    output.say(
        ("A dry run. " if result["dry_run"] else "")
        + f"{result['filed']} files filed, {result['unchanged']} unchanged, {result['skipped']} skipped: "
        + f"{drawers['added']} drawers added, {drawers['replaced']} replaced.",
        "bold",
    )
    if drawers["masked"]:
        output.say(f"{drawers['masked']} of them hold credentials, which are masked.", "yellow")
