"""Where drawers came from and went: mined files and their pieces, earlier versions, and what must not come back."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mempalace.store.database import NO_LIMIT, Transaction, marks
from mempalace.store.drawers import Drawer


class Version(NamedTuple):
    drawer: Drawer
    replaced: int


def mined(tx: Transaction, sources: Sequence[str]) -> list[tuple[str, str, str]]:
    """Each time that one of these files was mined: its name, the wing, and its fingerprint then."""
    select = "SELECT source_file, name, fingerprint FROM mined_files JOIN wings ON wings.id = wing"
    return tx.execute(f"{select} WHERE source_file IN ({marks(sources)})", sources).fetchall()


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
    for table, key in (("mined_files", "source_file"), ("pieces", "source_file, key")) if old != new else ():
        tx.execute(
            f"DELETE FROM {table} WHERE wing = ? AND ({key}) IN (SELECT {key} FROM {table} WHERE wing = ?)", (new, old)
        )
    for table in ("mined_files", "pieces", "versions"):
        tx.execute(f"UPDATE {table} SET wing = ? WHERE wing = ?", (new, old))


def keep_version(tx: Transaction, drawer: Drawer, replaced: int) -> None:
    values = (drawer.id, replaced, drawer.source_file, json.dumps(drawer._asdict(), ensure_ascii=False))
    tx.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", (*values, drawer.wing_id))


def versions(tx: Transaction, limit: int = NO_LIMIT, offset: int = 0, /, **equal: str) -> Iterator[Version]:
    """The latest first. `equal` takes `drawer_id` or `source_file`."""
    select = f"SELECT drawer, replaced FROM versions {_where(equal)} ORDER BY replaced DESC, drawer_id LIMIT ? OFFSET ?"
    rows = tx.execute(select, [*equal.values(), limit, offset])
    return (Version(Drawer(**json.loads(drawer)), replaced) for drawer, replaced in rows)


def count_versions(tx: Transaction, **equal: str) -> int:
    return int(tx.execute(f"SELECT count(*) FROM versions {_where(equal)}", [*equal.values()]).fetchone()[0])


def drop_versions(tx: Transaction, **equal: str) -> int:
    return tx.execute(f"DELETE FROM versions {_where(equal)}", [*equal.values()]).rowcount


def mark(tx: Transaction, what: str, *about: object) -> bool:
    """Notes for good that something was taken in, or deleted. False if that was known."""
    return tx.execute("INSERT INTO marks VALUES (?) ON CONFLICT DO NOTHING", (_key(what, about),)).rowcount == 1


def is_marked(tx: Transaction, what: str, *about: object) -> bool:
    return tx.execute("SELECT 1 FROM marks WHERE key = ?", (_key(what, about),)).fetchone() is not None


def forget_names_of_the_deleted(tx: Transaction) -> None:
    """A mined heading becomes a room's name, and so part of an id."""
    is_gone = " OR ".join(
        f"{end} NOT IN (SELECT id FROM drawers) AND {end} IS NOT NULL" for end in ("subject", "target")
    )
    tx.execute(f"UPDATE journal SET detail = '{{}}', subject = NULL, target = NULL, reason = NULL WHERE {is_gone}")
    in_use = "SELECT room FROM shelves UNION SELECT source_room FROM tunnels UNION SELECT target_room FROM tunnels"
    tx.execute(f"DELETE FROM rooms WHERE id NOT IN ({in_use})")


def _where(columns: Iterable[str]) -> str:
    return "WHERE " + (" AND ".join(f"{column} = ?" for column in columns) or "TRUE")


def _key(what: str, about: Sequence[object]) -> str:
    """Hashed, since it outlives a purge, and MemPalace's ids can hold a fact's secret."""
    return f"{what}:{hashlib.sha256(json.dumps(about).encode()).hexdigest()[:24]}"
