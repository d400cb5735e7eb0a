"""How often search finds the right drawer, through the MCP tools."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks import corpora
from benchmarks.corpora import Corpus, Question
from benchmarks.harness import Json, Product, Session, each_product, parser, row
from scripts.cluster import cluster

_PEERS_MOST_HITS = 100
WORK: dict[str, tuple[Callable[[Path], Corpus], Sequence[int]]] = {
    "turns": (partial(corpora.locomo, by_turn=True), [10]),
    "dated-turns": (partial(corpora.locomo, by_turn=True, dated=True), [10]),
    "sessions": (partial(corpora.locomo, by_turn=False), [5, 10]),
    "dated-sessions": (partial(corpora.locomo, by_turn=False, dated=True), [5, 10]),
    "hadoop": (partial(corpora.hadoop, query_chars=200), [10]),
    "hadoop-long": (partial(corpora.hadoop, query_chars=1_000), [10]),
    "identifiers": (corpora.identifiers, [1]),
}


def recall(question: Question, labels: Sequence[str], depth: int) -> float:
    """The share of the answers among the first hits. At a depth of 1, any answer will do."""
    top = [label for label in dict.fromkeys(labels) if label != question.own][:depth]
    found = len(question.answers.intersection(top))
    return found if depth == 1 else found / len(question.answers)


def hits(product: Product, corpus: Corpus, depth: int) -> list[list[str]]:
    drawers = list(corpus.drawers.values())
    labels = {f"drawer-{number}": label for number, label in enumerate(corpus.drawers)}
    if product.is_peer:  # it does best with a source for each drawer
        drawers = [{**drawer, "source_file": name} for drawer, name in zip(drawers, labels, strict=True)]
    by_filing = {(drawer["source_file"], drawer["content"]): label for label, drawer in corpus.drawers.items()}
    by_source = {drawer["source_file"]: label for label, drawer in corpus.drawers.items()}

    def label_of(hit: Json) -> str:
        source = hit["source_file"]
        return labels[source] if product.is_peer else by_filing.get((source, hit["text"]), by_source[source])

    def labels_found(session: Session, question: Question) -> list[str]:
        """The peer can return several chunks of one drawer, so it is asked for more until there are enough drawers."""
        limit = wanted = depth + bool(question.own)
        while True:
            found = [label_of(hit) for hit in product.search(session, question.text, wing=question.wing, limit=limit)]
            if len(set(found)) >= wanted or len(found) < limit or limit == _PEERS_MOST_HITS:
                return found
            limit = min(3 * limit, _PEERS_MOST_HITS)

    with product.open() as session:
        product.load(session, drawers)
        return [labels_found(session, question) for question in corpus.questions]


if __name__ == "__main__":
    arguments = parser(__doc__, data=True)
    arguments.add_argument("--only", nargs="+", choices=WORK, default=list(WORK))
    arguments.add_argument("--settings", default="", help="the text of our palace.yaml; default: none")
    arguments.add_argument("--shared", action="store_true", help="run ours on PostgreSQL and a Chroma server")
    options = arguments.parse_args()
    with cluster() if options.shared else nullcontext() as servers:
        for name in options.only:
            read, depths = WORK[name]
            made = read(options.data)
            for each in each_product(None if name.startswith("dated") else options.peer):
                if not each.is_peer:
                    each.palace.mkdir()
                    (each.palace / "palace.yaml").write_text((servers.settings() if servers else "") + options.settings)
                answered = list(zip(made.questions, hits(each, made, max(depths)), strict=True))
                figures = [f"top {n}: {100 * mean(recall(*pair, n) for pair in answered):.1f}" for n in depths]
                row(name, f"{len(answered)} questions", each.name, *figures)
