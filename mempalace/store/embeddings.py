"""Each drawer's vectors, and the queue of what Chroma has still to be told.

Vectors are kept here as well as in Chroma: any drawer can then be scored against a query, however it was
found, and a lost `vectors/` folder is rebuilt without running the model again.
"""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mempalace.store.database import Transaction, get_meta, marks, set_meta
from mempalace.store.drawers import Scope
from mempalace.store.encoders import Vectors

_EMPTY = "empty-"


class Task(NamedTuple):
    id: int
    step: str
    seq: int
    wing: int
    passages: int


def enqueue(tx: Transaction, seq: int, wing: int, passages: int) -> None:
    _enqueue(tx, "embed", seq, wing, passages)


def save(tx: Transaction, seq: int, vectors: Vectors, fingerprint: str) -> None:
    """Does nothing if, since the vectors were made, the drawer has gone or the palace's model has changed."""
    if fingerprint != model_fingerprint(tx):
        return
    if tx.execute("UPDATE index_queue SET step = 'upsert' WHERE seq = ? AND step = 'embed'", (seq,)).rowcount:
        tx.execute("INSERT INTO embeddings VALUES (?, ?, ?)", (seq, len(vectors), vectors.astype("<f2").tobytes()))


def delete(tx: Transaction, seq: int, wing: int) -> None:
    tx.execute("DELETE FROM index_queue WHERE seq = ? AND step != 'remove'", (seq,))
    for (passages,) in tx.execute("DELETE FROM embeddings WHERE seq = ? RETURNING passages", (seq,)).fetchall():
        _enqueue(tx, "remove", seq, wing, passages)


def load(tx: Transaction, seqs: Sequence[int]) -> dict[int, Vectors]:
    """A row for each passage. A drawer that is not yet embedded is left out."""
    rows = tx.execute(f"SELECT seq, passages, vectors FROM embeddings WHERE seq IN ({marks(seqs)})", seqs)
    return {seq: np.frombuffer(blob, "<f2").reshape(passages, -1).astype(np.float32) for seq, passages, blob in rows}


def nearest_among(tx: Transaction, seqs: Sequence[int], vector: Vectors) -> dict[int, float]:
    """The cosine of each drawer's best passage."""
    select = f"SELECT seq, passages, vectors FROM embeddings WHERE seq IN ({marks(seqs)})"
    rows = tx.execute(select, seqs).fetchall()
    if not rows:
        return {}
    found, passages, blobs = zip(*rows, strict=True)
    cosines = np.frombuffer(b"".join(blobs), "<f2").reshape(-1, len(vector)).astype(np.float32) @ vector
    return dict(zip(found, np.maximum.reduceat(cosines, np.cumsum([0, *passages[:-1]])).tolist(), strict=True))


def few_in(tx: Transaction, scope: Scope, most_passages: int) -> list[int] | None:
    """The embedded drawers of a scope, or None if they are too many to compare one by one."""
    condition, values = scope.condition()
    select = f"SELECT seq, passages FROM drawers d CROSS JOIN embeddings USING (seq) WHERE {condition} LIMIT ?"
    rows = tx.execute(select, [*values, most_passages + 1]).fetchall()
    return [seq for seq, _ in rows] if sum(passages for _, passages in rows) <= most_passages else None


def awaiting_chroma(tx: Transaction, scope: Scope, most_passages: int) -> list[int]:
    """The newest drawers of a scope that are embedded, and that Chroma has not been told of."""
    seqs = [task.seq for task in next_tasks(tx, "upsert", most_passages)]
    condition, values = scope.condition()
    select = f"SELECT seq FROM drawers d NOT INDEXED WHERE seq IN ({marks(seqs)}) AND {condition}"
    return [seq for (seq,) in tx.execute(select, [*seqs, *values])]


def next_tasks(tx: Transaction, step: str, most_passages: int) -> list[Task]:
    """The newest first, so that an agent's write does not wait behind a bulk load. At least one, if any."""
    tasks: list[Task] = []
    select = "SELECT id, step, seq, wing, passages FROM index_queue WHERE step = ? ORDER BY id DESC LIMIT ?"
    for task in map(Task._make, tx.execute(select, (step, most_passages)).fetchall()):
        most_passages -= task.passages
        if tasks and most_passages < 0:
            break
        tasks.append(task)
    return tasks


def finish(tx: Transaction, tasks: Sequence[Task], stamp_before: str) -> str:
    """Records that Chroma has been told, and returns the stamp that it must now carry."""
    stamp = secrets.token_hex(8)
    if index_stamp(tx) == stamp_before:  # or else the index was given up meanwhile
        tx.executemany("DELETE FROM index_queue WHERE id = ?", [(task.id,) for task in tasks])
        set_meta(tx, "index_stamp", stamp)
    return stamp


def queued(tx: Transaction, step: str) -> int:
    """How many drawers wait for a step."""
    return int(tx.execute("SELECT count(*) FROM index_queue WHERE step = ?", (step,)).fetchone()[0])


def backlog(tx: Transaction, step: str, enough: int) -> int:
    """How many passages wait for a step, counted no further than `enough` tasks."""
    first = "SELECT passages FROM index_queue WHERE step = ? LIMIT ?"
    return int(tx.execute(f"SELECT coalesce(sum(passages), 0) FROM ({first})", (step, enough)).fetchone()[0])


def index_stamp(tx: Transaction) -> str:
    """Names the state in which SQL believes Chroma to be."""
    return get_meta(tx, "index_stamp") or _EMPTY


def means_empty(stamp: str) -> bool:
    return stamp.startswith(_EMPTY)


def start_index_again(tx: Transaction) -> None:
    """Gives up what Chroma holds, and queues every stored vector for it."""
    tx.execute("DELETE FROM index_queue WHERE step IN ('upsert', 'remove')")
    tx.execute(
        """INSERT INTO index_queue (step, seq, wing, passages)
           SELECT 'upsert', seq, wing, passages FROM embeddings JOIN drawers USING (seq)"""
    )
    set_meta(tx, "index_stamp", _EMPTY + secrets.token_hex(8))


def model_name(tx: Transaction) -> str:
    return get_meta(tx, "model")


def model_fingerprint(tx: Transaction) -> str:
    return get_meta(tx, "model_fingerprint")


def use_model(tx: Transaction, name: str, fingerprint: str) -> None:
    """Vectors of two models are never mixed: if this one is new, every drawer is embedded again."""
    set_meta(tx, "model", name)
    if fingerprint != model_fingerprint(tx):
        set_meta(tx, "model_fingerprint", fingerprint)
        forget_vectors(tx)


def forget_vectors(tx: Transaction) -> None:
    start_index_again(tx)
    tx.execute("UPDATE index_queue SET step = 'embed'")
    tx.execute("DELETE FROM embeddings")


def _enqueue(tx: Transaction, step: str, seq: int, wing: int, passages: int) -> None:
    insert = "INSERT INTO index_queue (step, seq, wing, passages) VALUES (?, ?, ?, ?)"
    tx.execute(insert, (step, seq, wing, passages))
