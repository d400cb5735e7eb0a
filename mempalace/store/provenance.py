"""Where drawers came from and went: mined files and their pieces, earlier versions, and what must not come back."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mempalace.store.database import Transaction, marks
from mempalace.store.drawers import Drawer


class Version(NamedTuple):
    drawer: Drawer
    replaced: int


def fingerprints(tx: Transaction, wing: int, sources: Sequence[str]) -> dict[str, str]:
    select = f"SELECT source_file, fingerprint FROM mined_files WHERE wing = ? AND source_file IN ({marks(sources)})"
    return dict(tx.execute(select, [wing, *sources]))


def set_fingerprint(tx: Transaction, wing: int, source: str, fingerprint: str) -> None:
    tx.execute(
        """INSERT INTO mined_files VALUES (?, ?, ?)
           ON CONFLICT (source_file, wing) DO UPDATE SET fingerprint = excluded.fingerprint""",
        (source, wing, fingerprint),
    )


def piece(tx: Transaction, wing: int, source: str, key: str) -> tuple[str, str] | None:
    """Its drawer's id, and the run that last saw it."""
    select = "SELECT drawer_id, run FROM pieces WHERE (source_file, wing, key) = (?, ?, ?)"
    return next(tx.execute(select, (source, wing, key)), None)


def piece_of(tx: Transaction, drawer_id: str) -> tuple[str, str, str] | None:
    """Its file, the wing into which that was mined, and its key."""
    select = "SELECT source_file, name, pieces.key FROM pieces JOIN wings ON wings.id = wing WHERE drawer_id = ?"
    return next(tx.execute(select, (drawer_id,)), None)


def set_piece(tx: Transaction, wing: int, source: str, key: str, drawer_id: str, run: str) -> None:
    tx.execute("DELETE FROM pieces WHERE drawer_id = ?", (drawer_id,))
    tx.execute("INSERT INTO pieces VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", (source, wing, key, drawer_id, run))


def pieces_missed_by(tx: Transaction, wing: int, source: str, run: str) -> list[str]:
    select = "SELECT drawer_id FROM pieces WHERE source_file = ? AND wing = ? AND run != ?"
    return [drawer_id for (drawer_id,) in tx.execute(select, (source, wing, run))]


def forget_piece(tx: Transaction, drawer_id: str) -> None:
    tx.execute("DELETE FROM pieces WHERE drawer_id = ?", (drawer_id,))


def move_wing(tx: Transaction, old: int, new: int) -> None:
    for table in ("mined_files", "pieces"):
        tx.execute(f"UPDATE OR REPLACE {table} SET wing = ? WHERE wing = ?", (new, old))


def keep_version(tx: Transaction, drawer: Drawer, replaced: int) -> None:
    values = (drawer.id, replaced, drawer.source_file, json.dumps(drawer._asdict(), ensure_ascii=False))
    tx.execute("INSERT INTO versions VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", values)


def versions(tx: Transaction, **equal: str) -> Iterator[Version]:
    """The latest first. `equal` takes `drawer_id` or `source_file`."""
    condition = " AND ".join(f"{column} = :{column}" for column in equal) or "TRUE"
    select = f"SELECT drawer, replaced FROM versions WHERE {condition} ORDER BY replaced DESC, drawer_id"
    return (Version(Drawer(**json.loads(drawer)), replaced) for drawer, replaced in tx.execute(select, equal))


def drop_versions(tx: Transaction, **equal: str) -> int:
    condition = " AND ".join(f"{column} = :{column}" for column in equal) or "TRUE"
    return tx.execute(f"DELETE FROM versions WHERE {condition}", equal).rowcount


def mark(tx: Transaction, key: str) -> bool:
    """Notes for good that something was taken in, or deleted. False if that was known."""
    return tx.execute("INSERT INTO marks VALUES (?) ON CONFLICT DO NOTHING", (key,)).rowcount == 1


def is_marked(tx: Transaction, *keys: str) -> bool:
    return tx.execute(f"SELECT 1 FROM marks WHERE key IN ({marks(keys)})", keys).fetchone() is not None
