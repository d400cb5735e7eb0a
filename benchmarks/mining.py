"""`mempalace mine` until all is searchable: beside the peer's, at ten times the input, and as other callers feel it."""

import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.harness import milliseconds, parser, peak_megabytes, product, row
from benchmarks.notes import notes


def bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def ours(label: str, folder: Path, with_caller: bool = False) -> None:
    with product() as made:
        began, waits = time.perf_counter(), []
        command = [Path(sys.executable).with_name("mempalace"), "mine", folder, "--palace", made.palace, "--json"]
        with tempfile.TemporaryFile() as printed, made.open() as session:
            miner = subprocess.Popen(list(map(str, command)), stdout=printed)
            while not (ended := os.wait4(miner.pid, os.WNOHANG if with_caller else 0))[0]:
                waits.append(milliseconds(partial(session.call, "search", query="which optic was replaced?")))
                time.sleep(0.2)
            seconds, keeper = time.perf_counter() - began, peak_megabytes(session.call("status")["server"]["pid"])
            printed.seek(0)
            assert json.load(printed)["filed"] and not session.call("status")["pending"]
    size = bytes_in(folder)
    row(
        label,
        "ours",
        f"{size:,} bytes",
        f"{seconds:.1f} s",
        f"{size / seconds:,.0f} B/s",
        f"peak MB: command {ended[2].ru_maxrss // 1000}, keeper {keeper:.0f}",
    )
    if waits:
        row("a search meanwhile, ms", "median", statistics.median(waits), "longest", max(waits))


def peer(command: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as palace:
        words = [*shlex.split(command.removesuffix("-mcp")), "--palace", palace, "mine", str(folder), "--wing", "files"]
        seconds = milliseconds(partial(subprocess.run, words, check=True, capture_output=True)) / 1000
    row("records and configs", "peer", f"{seconds:.1f} s", f"{bytes_in(folder) / seconds:,.0f} B/s")


if __name__ == "__main__":
    options = parser(__doc__, data=True).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (same := Path(scratch, "same")).mkdir()
        found = [*options.data.glob("adrs/0*.md"), *options.data.glob("batfish-configs/**/configs/**/*")]
        for number, path in enumerate(filter(Path.is_file, sorted(found))):
            shutil.copy(
                path, same / f"{number}{'.md' if path.suffix == '.md' else '.txt'}"
            )  # names that the peer reads
        ours("records and configs", same)
        if options.peer:
            peer(options.peer, same)
        for count in (5_000, 50_000):
            (logs := Path(scratch, str(count))).mkdir()
            (logs / "syslog").write_text("".join(f"Mar 15 10:00:00 {note['content']}\n" for note in notes(count)))
            ours("one log", logs)
        ours("with a caller", Path(scratch, "5000"), with_caller=True)
