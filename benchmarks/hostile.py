"""Whether time grows in line with size on hostile text: each reader, on 2 MB of one piece repeated and on an eighth."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import aaak
from benchmarks.harness import milliseconds, row
from mempalace.core import assertions, credentials, differences, hosts, instructions, quoting
from mempalace.core.errors import PalaceError
from mempalace.palace import filing
from mempalace.sources.facts import Layout, read_facts
from mempalace.sources.mining.files import File, find_files
from mempalace.sources.mining.reading import Reading

_SIZE = 2_000_000
_PIECES = [
    *' \na1.-:/"*[{<`#|,→',
    *(
        "a.",
        "1.",
        "a-",
        "1:",
        "a ",
        "Aa ",
        "\n ",
        "\r",
        '"a',
        "<a>",
        "a:\n",
        "```\n",
        "1,",
        "vlan 1,",
        "Gi0/",
        "10.1.1.1 ",
    ),
    *("password ", "key=", "-----BEGIN PRIVATE KEY-----", "http://a:", "2026-03-", "no, ", "a,b,c\n"),
]


def _from_file(suffix: str, read: Callable[[Path], object], text: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, suppress(PalaceError):
        (path := Path(scratch, f"file{suffix}")).write_text(text)
        read(path)


def _mine(path: Path) -> None:
    for file in (each for each in find_files(path, path / "palace") if isinstance(each, File)):
        list(Reading(file, None, {}).pieces())


READERS: dict[str, Callable[[str], object]] = {
    "masking and indexing": lambda text: filing.prepared(credentials.mask(text), "knowledge"),
    "aaak.expand": aaak.expand,
    "aaak.compress": lambda text: aaak.compress(text, aaak.Codebook()),
    "containment": lambda text: differences.contains(text, text[: len(text) // 2] + "x"),
    "recall's readers": lambda text: (assertions.sentences(text), list(hosts.host_names(text)), quoting.quoted(text)),
    **{
        f"import {s}": partial(_from_file, s, lambda path: list(read_facts(path, Layout()).rows))
        for s in (".csv", ".yaml")
    },
    **{f"mine {s}": partial(_from_file, s, _mine) for s in (".md", ".json")},
}

if __name__ == "__main__":
    row("reader", "slowest piece", "seconds at 2 MB", "worst growth for 8 times the size")
    for name, read in READERS.items():
        times = {
            p: [milliseconds(partial(read, p * (size // len(p.encode())))) for size in (_SIZE // 8, _SIZE)]
            for p in _PIECES
        }
        slowest = max(times, key=lambda piece: times[piece][1])
        growth = max((large / small for small, large in times.values() if large > 300), default=0.0)
        row(name, repr(slowest), times[slowest][1] / 1000, growth)
    longest = max(milliseconds(partial(instructions.instructions, (piece * 10_000)[:10_000])) for piece in _PIECES)
    row("capture, at its limit of 10,000 characters", "", longest / 1000, "")
