"""Public data as drawers, with questions and the drawers that answer them."""

import csv
import ipaddress
import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Json


class Question(NamedTuple):
    text: str
    wing: str
    answers: set[str]
    """Labels of drawers."""
    own: str | None = None
    """The drawer that the question was taken from, which does not count as a hit."""


class Corpus(NamedTuple):
    drawers: dict[str, Json]
    """By label, in the order of filing."""
    questions: list[Question]


def locomo(data: Path, by_turn: bool, dated: bool = False) -> Corpus:
    """A wing for each conversation. Every question that has evidence counts, of all five categories."""
    corpus = Corpus({}, [])
    for sample in json.loads((data / "locomo" / "locomo-first5.json").read_bytes()):
        wing, talk, label_of = sample["sample_id"], sample["conversation"], {}
        for session in (key for key in talk if re.fullmatch(r"session_\d+", key)):
            place = {"wing": wing, "room": "talk", "source_file": f"{wing}/{session}"}
            if dated:
                when = datetime.strptime(talk[f"{session}_date_time"] + "Z", "%I:%M %p on %d %B, %Y%z")
                place["occurred_at"] = when.isoformat()
            for turn in talk[session]:
                label = label_of[turn["dia_id"]] = f"{wing}/{turn['dia_id'] if by_turn else session}"
                drawer = corpus.drawers.setdefault(label, {**place, "content": ""})
                drawer["content"] = f"{drawer['content']}\n{turn['speaker']}: {turn['text']}".strip()
        for asked in sample["qa"]:
            cited = re.findall(r"D\d+:\d+", " ".join(asked["evidence"]))
            if answers := {label_of[turn] for turn in cited if turn in label_of}:
                corpus.questions.append(Question(asked["question"], wing, answers))
    return corpus


def hadoop(data: Path, query_chars: int) -> Corpus:
    """The start of each report that has a known duplicate is a question."""
    csv.field_size_limit(10**7)
    with (data / "gitbugs-hadoop" / "hadoop_bugs.csv").open(newline="") as file:
        texts = {r["Issue id"]: f"{r['Summary']}\n\n{r['Description']}".strip() for r in csv.DictReader(file)}
    twins = defaultdict(set)
    with (data / "gitbugs-hadoop" / "hadoop_bugs-combined.csv").open(newline="") as file:
        for link in csv.DictReader(file):
            for other in re.findall(r"\d+", link["Duplicate id"]):
                if other in texts and link["Issue id"] in texts:
                    twins[link["Issue id"]].add(other)
                    twins[other].add(link["Issue id"])
    drawers = {
        label: {"wing": "bugs", "room": "all", "content": text, "source_file": label} for label, text in texts.items()
    }
    return Corpus(drawers, [Question(texts[label][:query_chars], "bugs", twins[label], label) for label in twins])


def _macs(text: str) -> Iterator[tuple[str, list[str]]]:
    for written in re.findall(
        r"(?i)(?<![\w.:-])(?:(?:[\da-f]{2}[:-]){5}[\da-f]{2}|(?:[\da-f]{4}[.-]){2}[\da-f]{4})(?![\w.:-])", text
    ):
        digits = re.sub(r"\W", "", written).lower()
        pairs, quads = re.findall("..", digits), re.findall("....", digits)
        yield digits, [":".join(pairs), "-".join(pairs).upper(), ".".join(quads)]


def _addresses(text: str) -> Iterator[tuple[str, list[str]]]:
    for written in re.findall(r"(?<![\w.:])(?:\d+(?:\.\d+){3}(?![\w.])|[\dA-Fa-f]{4}:[\dA-Fa-f:]+(?![\w.:]))", text):
        try:
            address = ipaddress.ip_address(written)
        except ValueError:
            continue
        yield str(address), [str(address), address.exploded.upper()]


def _interfaces(text: str) -> Iterator[tuple[str, list[str]]]:
    names = {"Gi": "GigabitEthernet", "Te": "TenGigabitEthernet", "Fa": "FastEthernet", "Et": "Ethernet"}
    names |= {"Po": "Port-channel", "Lo": "Loopback", "Tu": "Tunnel"}
    for medium, port in re.findall(r"(?<![\w-])([A-Za-z][A-Za-z-]+) ?(\d+(?:/\d+)*(?:\.\d+)?)(?![\w/:])", text):
        for short, full in names.items():
            if full.lower().startswith(medium.lower()):
                yield short + port, [short + port, full + port]


def _numbered(pattern: str, *spellings: str) -> Callable[[str], Iterator[tuple[str, list[str]]]]:
    return lambda text: ((n, [spelling + n for spelling in spellings]) for n in re.findall(pattern, text))


_KINDS = [
    (_macs, ["where is MAC {} learned?", "{}", "which port has the device {}"]),
    (_addresses, ["what do we know about {}?", "{}", "which device has the address {}"]),
    (_interfaces, ["what is the state of {}?", "{}", "any errors on interface {}"]),
    (
        _numbered(r"(?:remote-as|router bgp|\bAS(?: number)?) (\d+)\b(?!\.)", "AS", "ASN ", "AS "),
        ["who peers with {}?"],
    ),
    (_numbered(r"(?i)\bvl(?:an ?)?0*(\d+)\b", "VLAN ", "Vlan"), ["where is {} used?"]),
    (_numbered(r"(?i)version:? (\d+\.\d+[.(][\w.()]*[\w)])", ""), ["which device runs {}?"]),
    (_numbered(r"(?m)^hostname (\w\S*\d\S*)", ""), ["show me the config of {}"]),
]


def identifiers(data: Path, seed: int = 1, per_kind: int = 80) -> Corpus:
    """Questions on identifiers that at most three files hold, found by patterns that are not the product's."""
    paths = [*data.glob("ntc-show-outputs/**/*.raw"), *data.glob("batfish-configs/**/configs/**/*")]
    texts = {str(path.relative_to(data)): path.read_text() for path in sorted(paths) if path.is_file()}
    texts = {label: text for label, text in texts.items() if text.strip()}
    drawers = {
        label: {"wing": "net", "room": "all", "content": text, "source_file": label} for label, text in texts.items()
    }
    corpus, chance = Corpus(drawers, []), random.Random(seed)
    for find, templates in _KINDS:
        holders, spellings = defaultdict(set), {}
        for label, text in texts.items():
            for value, ways in find(text):
                spellings[value] = ways
                holders[value].add(label)
        rare = [value for value in holders if len(holders[value]) <= 3]
        for value in chance.sample(rare, min(per_kind, len(rare))):
            asked = chance.choice(templates).format(chance.choice(spellings[value]))
            corpus.questions.append(Question(asked, "net", holders[value]))
    return corpus
