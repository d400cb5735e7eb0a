"""The team's tokens. Only a hash of each is kept; they are random, so it needs no salt."""

import hashlib
import json
from typing import Any, NamedTuple

from mempalace.core.names import name_key
from mempalace.core.rights import Rights
from mempalace.store.database import Transaction


class Holder(NamedTuple):
    name: str
    rights: Rights
    created: int


def insert(tx: Transaction, token: str, holder: Holder) -> bool:
    """False if the name is taken."""
    row = (
        _hash(token),
        name_key(holder.name),
        holder.created,
        json.dumps({"name": holder.name, **holder.rights._asdict()}),
    )
    return tx.execute("INSERT INTO tokens VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", row).rowcount == 1


def delete(tx: Transaction, name: str) -> bool:
    return tx.execute("DELETE FROM tokens WHERE name_key = ?", (name_key(name),)).rowcount == 1


def holder_of(tx: Transaction, token: str) -> Holder | None:
    return next(map(_holder, tx.execute("SELECT rights, created FROM tokens WHERE hash = ?", (_hash(token),))), None)


def listed(tx: Transaction) -> list[Holder]:
    return list(map(_holder, tx.execute("SELECT rights, created FROM tokens ORDER BY name_key")))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _holder(row: Any) -> Holder:
    rights = json.loads(row[0])
    return Holder(rights.pop("name"), Rights(**rights), row[1])
