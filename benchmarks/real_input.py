"""Correctness on real input: YAGO11k against a naive model of the rules of time; records and configs by the shim."""

import datetime
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Product, ToolFailed, parser, product, row

Day = tuple[int, ...]
Triple = tuple[str, str, str]
EVER, NEVER, NOW = (0,), (99_999,), (2026, 1, 1)


def yago_rows(folder: Path) -> Iterator[tuple[Triple, str | None, str | None]]:
    def table(name: str) -> list[list[str]]:
        return [line.split("\t") for line in (folder / name).read_text().splitlines()]

    entities, relations = ({r[1]: r[0][1:-1] for r in table(f"{kind}2id.txt")} for kind in ("entity", "relation"))
    for subject, relation, target, *dates in table("train.txt") + table("valid.txt") + table("test.txt"):
        start, end = (known[0] if (known := re.match(r"\d{3,4}(?!#)\b(-\d\d){0,2}", each)) else None for each in dates)
        yield (entities[subject], relations[relation], entities[target]), start, end


def first_day(date: str) -> Day:
    return datetime.date(*(*map(int, date.split("-")), 1, 1)[:3]).timetuple()[:3]


def naive_add(windows: list[list[Day]], start: str | None, end: str | None) -> bool:
    """The rules, written apart from the product and for clarity alone. False if the row is to be refused."""
    try:
        begins, ends = first_day(start) if start else EVER, first_day(end) if end else NEVER
    except ValueError:
        return False
    if ends < begins:
        return False
    if not start and not end and windows and not any(low <= NOW < high for low, high in windows):
        begins = NOW
    for window in windows:
        repeats_start = start and window[0] == begins and NEVER in (ends, window[1])
        if repeats_start or (not start and window[0] <= (ends if end else NOW) <= window[1]):
            window[1] = min(window[1], ends)
            return True
    joined = [window for window in windows if window[0] == begins or (window[0] < ends and begins < window[1])]
    union = [min([begins, *(low for low, _ in joined)]), max([ends, *(high for _, high in joined)])]
    windows[:] = [*(window for window in windows if window not in joined), union]
    return True


def facts(ours: Product, folder: Path) -> None:
    model: dict[Triple, list[list[Day]]] = defaultdict(list)
    rows = refused = disagreements = 0
    with ours.open() as session:
        for triple, start, end in yago_rows(folder):
            expected, accepted = naive_add(model[triple], start, end), True
            try:
                session.call(
                    "kg_add", subject=triple[0], predicate=triple[1], object=triple[2], valid_from=start, valid_to=end
                )
            except ToolFailed:
                accepted = False
            rows, refused, disagreements = rows + 1, refused + (not accepted), disagreements + (accepted != expected)
        row("YAGO11k rows", rows, f"{refused} refused", f"{disagreements} disagreements with the model")
        chance, wrong = random.Random(1), 0
        for asked in chance.sample([triple for triple in model if model[triple]], 3_000):
            edges = [day[0] for window in model[asked] for day in window if day not in (EVER, NEVER)] or [2000]
            year, entity = chance.choice(edges) + chance.choice([-1, 0, 0, 1]), chance.choice(asked[::2])
            near = (triple for triple in model if entity in triple[::2])
            holding = [t for t in near for low, high in model[t] if low <= (year, 12, 31) < high]
            answer = session.call("kg_query", entity=entity, as_of=f"{year:04}")["facts"]
            wrong += sorted(holding) != sorted((f["subject"], f["predicate"], f["object"]) for f in answer)
        row("questions by date", 3_000, f"{wrong} answers differ from the model's")


def drawers(ours: Product, data: Path) -> None:
    kinds = {
        "adrs": ("0*.md", r"(?m)^# *(?:\d+\. *)?(.+)"),
        "batfish-configs": ("**/configs/**/*", r"host-?name (\S+)"),
    }
    for wing, (pattern, title) in kinds.items():
        texts = {str(path): path.read_text() for path in sorted((data / wing).glob(pattern)) if path.is_file()}
        for path, text in texts.items():
            ours.shim("add_drawer", wing=wing, room="files", content=text, source_file=path)
        titles = {path: found[1] for path, text in texts.items() if (found := re.search(title, text))}
        first = verbatim = 0
        for wanted in titles.values():
            best = ours.shim("search", query=wanted, wing=wing, reveal=True)["results"][0]
            first += titles.get(best["source_file"]) == wanted
            verbatim += best["text"] in texts[best["source_file"]]
        row(
            wing, f"{len(texts)} filed", f"{first} of {len(titles)} first by title or host name", f"{verbatim} verbatim"
        )


if __name__ == "__main__":
    options = parser(__doc__, data=True).parse_args()
    with product() as made:
        facts(made, options.data / "yago11k")
        drawers(made, options.data)
