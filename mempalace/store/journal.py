"""Who changed what, and when. Each database has its own journal, written in the change's transaction."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from mempalace.store.database import Transaction


class Change(NamedTuple):
    at: int
    actor: str
    action: str
    detail: dict[str, Any]


def next_instant(tx: Transaction, now: int) -> int:
    """An instant after every recorded change, even if the host's clock has stepped back."""
    return max(now, last_instant(tx) + 1)


def last_instant(tx: Transaction) -> int:
    row = tx.execute("SELECT at FROM journal ORDER BY id DESC LIMIT 1").fetchone()
    return int(row[0]) if row else 0


def record(tx: Transaction, now: int, actor: str, action: str, detail: Mapping[str, object]) -> None:
    tx.execute(
        "INSERT INTO journal (at, actor, action, detail) VALUES (?, ?, ?, ?)",
        (next_instant(tx, now), actor, action, json.dumps(detail, ensure_ascii=False)),
    )


def changes(tx: Transaction) -> list[Change]:
    rows = tx.execute("SELECT at, actor, action, detail FROM journal ORDER BY id")
    return [Change(at, actor, action, json.loads(detail)) for at, actor, action, detail in rows]
