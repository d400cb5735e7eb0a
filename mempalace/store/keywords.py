"""The full-text index, on FTS5. Terms come ready-made from `core.keywords`, so FTS5 only splits at spaces."""

import json
from collections.abc import Iterable, Sequence
from itertools import islice

from mempalace.core.keywords import as_lines, term_count
from mempalace.core.passages import Span
from mempalace.store.database import Transaction, get_meta, set_meta
from mempalace.store.drawers import Scope

TOTAL_TERMS = "total_terms"


def insert(tx: Transaction, seq: int, spans: Sequence[Span], passage_terms: Sequence[Sequence[str]]) -> None:
    terms = as_lines(passage_terms)
    tx.execute("INSERT INTO keywords VALUES (?, ?, ?)", (seq, json.dumps([end for _, end in spans]), terms))
    tx.execute("INSERT INTO keyword_index (rowid, terms) VALUES (?, ?)", (seq, terms))
    _add_to_total(tx, term_count(terms))


def delete(tx: Transaction, seq: int) -> None:
    (terms,) = tx.execute("DELETE FROM keywords WHERE seq = ? RETURNING terms", (seq,)).fetchone()
    tx.execute("INSERT INTO keyword_index (keyword_index, rowid, terms) VALUES ('delete', ?, ?)", (seq, terms))
    _add_to_total(tx, -term_count(terms))


def spans(tx: Transaction, seq: int) -> list[Span]:
    ends = json.loads(tx.execute("SELECT passage_ends FROM keywords WHERE seq = ?", (seq,)).fetchone()[0])
    return list(zip([0, *ends], ends, strict=False))


def of_notes(tx: Transaction, scope: Scope) -> Iterable[tuple[int, int, str | None, str]]:
    """Of each drawer that is neither mined nor a diary entry: its seq, wing, given date and terms."""
    condition, values = scope.condition()
    notes = "kind != 'diary' AND lines IS NULL AND added_by != 'mine'"
    select = (
        f"SELECT seq, wing, occurred_at, terms FROM drawers d JOIN keywords USING (seq) WHERE {notes} AND {condition}"
    )
    return tx.execute(f"{select} ORDER BY seq", values)


def total_terms(tx: Transaction) -> int:
    return int(get_meta(tx, TOTAL_TERMS) or 0)


def drawers_with(tx: Transaction, term: str) -> int:
    """How many drawers hold the term. One that ends in `*` stands for every term that starts so."""
    count = "SELECT count(*) FROM keyword_index WHERE keyword_index MATCH ?"
    return int(tx.execute(count, (_phrase(term),)).fetchone()[0])


def present(tx: Transaction, terms: Iterable[str], most: int) -> list[str]:
    """The first few of the terms that some drawer holds."""
    any_drawer = "SELECT 1 FROM keyword_index WHERE keyword_index MATCH ? LIMIT 1"
    return list(islice((term for term in terms if tx.execute(any_drawer, (_phrase(term),)).fetchone()), most))


def best_matches(tx: Transaction, terms: Sequence[str], scope: Scope, most: int, need: str = "OR") -> list[int]:
    """The drawers with any (OR) or all (AND) of the terms, best first by BM25."""
    if not terms:
        return []
    condition, values = scope.condition()
    within = f"CROSS JOIN drawers d ON d.seq = keyword_index.rowid AND {condition}" if values else ""
    rows = tx.execute(
        f"""SELECT keyword_index.rowid FROM keyword_index {within} WHERE keyword_index MATCH ?
            ORDER BY bm25(keyword_index), keyword_index.rowid DESC LIMIT ?""",
        [*values, f" {need} ".join(map(_phrase, terms)), most],
    )
    return [seq for (seq,) in rows]


def _phrase(term: str) -> str:
    """Quoted, so that nothing a user types is read as FTS5 syntax."""
    quoted = '"' + term.removesuffix("*").replace('"', '""') + '"'
    return quoted + "*" if term.endswith("*") else quoted


def _add_to_total(tx: Transaction, terms: int) -> None:
    set_meta(tx, TOTAL_TERMS, str(total_terms(tx) + terms))
