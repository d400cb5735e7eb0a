"""Each drawer's vectors, and the queue of what Chroma has still to be told.

Vectors are kept here as well as in Chroma: any drawer can then be scored against a query, however it was
found, and a lost `vectors/` folder is rebuilt without running the model again.
"""

import secrets
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from mempalace.store.database import Database, Transaction, get_meta, marks, set_meta
from mempalace.store.encoders import Vectors
from mempalace.store.scope import Scope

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


def refile(tx: Transaction, scope: Scope, new_wing: int | None) -> None:
    """Queues for Chroma the drawers of a scope that is about to be moved or renamed."""
    condition, values = scope.condition()
    moved = f"FROM drawers d CROSS JOIN embeddings USING (seq) WHERE {condition}"
    queued = f"seq IN (SELECT seq FROM drawers d WHERE {condition})"
    insert = "INSERT INTO index_queue (step, seq, wing, passages) SELECT"
    tx.execute(f"DELETE FROM index_queue WHERE step = 'upsert' AND {queued}", values)
    tx.execute(f"{insert} 'remove', seq, wing, passages {moved} AND wing != ?", [*values, new_wing])
    tx.execute(f"{insert} 'upsert', seq, coalesce(?, wing), passages {moved}", [new_wing, *values])


def load(tx: Transaction, seqs: Sequence[int]) -> dict[int, Vectors]:
    """A row for each passage. A drawer that is not yet embedded is left out."""
    rows = tx.execute(f"SELECT seq, passages, vectors FROM embeddings WHERE seq IN ({marks(seqs)})", seqs)
    return {seq: np.frombuffer(blob, "<f2").reshape(passages, -1).astype(np.float32) for seq, passages, blob in rows}


def nearest_among(tx: Transaction, seqs: Sequence[int], vector: Vectors) -> dict[int, float]:
    """The cosine of each drawer's best passage."""
    return _best_cosines(tx, f"seq IN ({marks(seqs)})", seqs, vector) if seqs else {}


def has_few_passages(tx: Transaction, scope: Scope, drawers: int, most: int) -> bool:
    condition, values = scope.condition()
    select = f"SELECT coalesce(sum(passages), 0) FROM drawers d CROSS JOIN embeddings USING (seq) WHERE {condition}"
    return drawers <= most and tx.execute(select, values).fetchone()[0] <= most


def nearest_in(tx: Transaction, scope: Scope, vector: Vectors) -> dict[int, float]:
    condition, values = scope.condition()
    return _best_cosines(tx, f"seq IN (SELECT seq FROM drawers d WHERE {condition})", values, vector)


def _best_cosines(tx: Transaction, where: str, values: Sequence[object], vector: Vectors) -> dict[int, float]:
    best: dict[int, float] = {}
    found = tx.stream(f"SELECT seq, passages, vectors FROM embeddings WHERE {where}", values)
    while rows := list(islice(found, 256)):
        seqs, passages, blobs = zip(*rows, strict=True)
        cosines = np.frombuffer(b"".join(blobs), "<f2").reshape(-1, len(vector)).astype(np.float32) @ vector
        best.update(zip(seqs, np.maximum.reduceat(cosines, np.cumsum([0, *passages[:-1]])).tolist(), strict=True))
    return best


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
    return int(tx.execute(f"SELECT coalesce(sum(passages), 0) FROM ({first}) tasks", (step, enough)).fetchone()[0])


def index_stamp(tx: Transaction) -> str:
    """Names the state in which SQL believes Chroma to be."""
    return get_meta(tx, "index_stamp") or _EMPTY


def palace_id(database: Database) -> str:
    """Tells its collections from those of other palaces on one Chroma server."""
    with database.write() as tx:
        set_meta(tx, "palace_id", found := get_meta(tx, "palace_id") or secrets.token_hex(6))
    return found


def has_tasks(tx: Transaction) -> bool:
    return tx.execute("SELECT 1 FROM index_queue LIMIT 1").fetchone() is not None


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
