"""How often recall gives the right drawer, how often it and walk keep silent, and what recall costs."""

import json
import statistics
from functools import partial
from pathlib import Path

from benchmarks import notes
from benchmarks.harness import Product, Session, milliseconds, parser, product, row, run_cli

_SETS = Path(__file__).parent / "data"


def label_of(session: Session, drawer_id: str) -> str:
    return Path(session.call("get_drawer", drawer_id=drawer_id)["source_file"]).name.partition("-")[0]


def fill(made: Product, session: Session, corpus: str, own_notes: dict[str, str], data: Path) -> None:
    if corpus == "mined decision records":
        run_cli("mine", *sorted(data.glob("adrs/0*.md")), "--palace", made.palace)
        return
    records = {path.name: path.read_text() for path in sorted(data.glob("adrs/0*.md"))}
    texts = own_notes if corpus == "network notes" else records
    made.load(
        session, [{"wing": "w", "room": "r", "content": text, "source_file": name} for name, text in texts.items()]
    )


def cost(session: Session, prompts: list[str]) -> str:
    """Taken in turns, so that the machine's moods hit both alike."""
    pairs = [
        (
            milliseconds(partial(session.call, "search", query=p)),
            milliseconds(partial(session.call, "recall", prompt=p)),
        )
        for p in prompts
    ]
    search, recall = map(statistics.median, zip(*pairs, strict=True))
    return f"{recall:.1f} ms, {recall / search:.2f} searches"


if __name__ == "__main__":
    arguments = parser(__doc__, data=True)
    arguments.add_argument("--sets", nargs="+", default=["retailer", "provider", "held-out"])
    arguments.add_argument("--misses", action="store_true", help="print each question that went wrong")
    options = arguments.parse_args()
    row("set", "corpus", "questions", "recalled", "abstained", "walk found", "walk refused", "recall costs")
    for name in options.sets:
        labelled = json.loads((_SETS / f"judgment-{name}.json").read_bytes())
        for corpus in ("network notes", "decision records", "mined decision records"):
            asked = labelled["network" if corpus == "network notes" else "adrs"]
            outcomes: dict[tuple[str, bool], list[bool]] = {
                (t, a): [] for t in ("recall", "walk") for a in (True, False)
            }
            with product() as made, made.open() as session:
                fill(made, session, corpus, labelled["notes"], options.data)
                for question, answers in asked:
                    recalled, walked = session.call("recall", prompt=question), session.call("walk", query=question)
                    for tool, ids in (("recall", recalled["used"]), ("walk", [e["id"] for e in walked["events"]])):
                        is_right = any(label_of(session, each) in answers for each in ids) if answers else not ids
                        outcomes[tool, bool(answers)].append(is_right)
                        if options.misses and tool == "recall" and not is_right:
                            print("   ", question, answers, recalled.get("reason", ""))
                shares = (100 * statistics.mean(each) for each in outcomes.values())
                row(name, corpus, len(asked), *map(float, shares), cost(session, [q for q, _ in asked]))
    with product() as made, made.open() as session:
        made.load(session, notes.notes(10_000))
        row("generated", "10,000 notes", 120, "", "", "", "", cost(session, notes.questions(120)))
