"""The record of drawers, and the counts per wing and room that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mempalace.store.database import Transaction, marks


class Drawer(NamedTuple):
    seq: int
    id: str
    wing_id: int
    room_id: int
    kind: str
    topic: str | None
    source_file: str | None
    added_by: str
    filed: int
    occurred_at: str | None
    occurred: int
    happened: int
    text_hash: str
    wing: str
    room: str
    content: str


class Shelf(NamedTuple):
    """The drawers of one kind in one room of one wing."""

    wing: str
    room: str
    kind: str
    drawers: int
    newest: int


@dataclass(frozen=True, slots=True)
class Scope:
    """Which drawers a read may see. `since` and `until` bound when they happened, both included."""

    wing: int | None = None
    room: int | None = None
    source_file: str | None = None
    since: int | None = None
    until: int | None = None

    def condition(self) -> tuple[str, list[object]]:
        """SQL over the drawers table, named `d`, with its values."""
        tests = {
            "d.wing = ?": self.wing,
            "d.room = ?": self.room,
            "d.source_file = ?": self.source_file,
            "d.happened >= ?": self.since,
            "d.happened <= ?": self.until,
        }
        given = {test: value for test, value in tests.items() if value is not None}
        return " AND ".join(given) or "TRUE", list(given.values())


_COLUMNS = "id, wing, room, kind, topic, source_file, added_by, filed, occurred_at, occurred, happened, text_hash"
_SELECT = f"""
    SELECT d.seq, d.{_COLUMNS.replace(", ", ", d.")}, wings.name, rooms.name, content FROM drawers d
    CROSS JOIN wings ON wings.id = d.wing CROSS JOIN rooms ON rooms.id = d.room
    CROSS JOIN contents ON contents.seq = d.seq
"""


def insert(tx: Transaction, drawer: Drawer) -> Drawer:
    """Returns the drawer with the `seq` that it was given."""
    position = None
    if drawer.source_file is not None:
        last = "SELECT coalesce(max(position), 0) FROM drawers WHERE source_file = ? AND wing = ?"
        position = tx.execute(last, (drawer.source_file, drawer.wing_id)).fetchone()[0] + 1
    values = (*drawer[1:-3], position)
    (seq,) = tx.execute(
        f"INSERT INTO drawers ({_COLUMNS}, position) VALUES ({marks(values)}) RETURNING seq", values
    ).fetchone()
    tx.execute("INSERT INTO contents VALUES (?, ?)", (seq, drawer.content))
    tx.execute(
        """INSERT INTO shelves VALUES (?, ?, ?, 1, ?) ON CONFLICT (wing, room, kind) DO UPDATE
           SET drawers = shelves.drawers + 1, newest = max(shelves.newest, excluded.newest)""",
        (drawer.wing_id, drawer.room_id, drawer.kind, drawer.occurred),
    )
    return drawer._replace(seq=seq)


def delete(tx: Transaction, drawer: Drawer) -> None:
    tx.execute("DELETE FROM drawers WHERE seq = ?", (drawer.seq,))
    tx.execute("DELETE FROM contents WHERE seq = ?", (drawer.seq,))
    shelf, here = (drawer.wing_id, drawer.room_id, drawer.kind), "wing = ? AND room = ? AND kind = ?"
    tx.execute(f"DELETE FROM shelves WHERE {here} AND drawers = 1", shelf)
    newest = f"SELECT occurred FROM drawers WHERE {here} ORDER BY occurred DESC LIMIT 1"
    tx.execute(f"UPDATE shelves SET drawers = drawers - 1, newest = ({newest}) WHERE {here}", shelf * 2)


def by_id(tx: Transaction, drawer_id: str) -> Drawer | None:
    return next(iter(_select(tx, "d.id = ?", [drawer_id])), None)


def by_seq(tx: Transaction, seqs: Sequence[int]) -> dict[int, Drawer]:
    return {drawer.seq: drawer for drawer in _select(tx, f"d.seq IN ({marks(seqs)})", seqs)}


def with_text(tx: Transaction, text_hash: str, most: int) -> list[Drawer]:
    return _select(tx, "d.text_hash = ? ORDER BY d.seq LIMIT ?", [text_hash, most])


def same_filing(tx: Transaction, drawer: Drawer) -> Drawer | None:
    """The drawer that this one would only repeat: same place, text, source and given time."""
    same = """d.text_hash = ? AND +d.wing = ? AND +d.room = ? AND d.source_file IS ?
              AND CASE WHEN ? IS NULL THEN d.occurred_at IS NULL ELSE d.occurred_at IS NOT NULL AND d.occurred = ? END
              ORDER BY d.seq LIMIT 1"""
    place = [drawer.text_hash, drawer.wing_id, drawer.room_id, drawer.source_file]
    return next(iter(_select(tx, same, [*place, drawer.occurred_at, drawer.occurred])), None)


def last_filed(tx: Transaction, wing: int, room: int) -> Drawer | None:
    last = "d.seq = (SELECT max(seq) FROM drawers WHERE wing = ? AND room = ?)"
    return next(iter(_select(tx, last, [wing, room])), None)


def newest_first(tx: Transaction, scope: Scope, by: str, limit: int, offset: int) -> list[Drawer]:
    """`by` is the column of time to order by: occurred or happened."""
    condition, values = scope.condition()
    order = f"ORDER BY d.{by} DESC, d.seq DESC"
    page = f"SELECT seq FROM drawers d WHERE {condition} {order} LIMIT ? OFFSET ?"
    return _select(tx, f"d.seq IN ({page}) {order}", [*values, limit, offset])


def count(tx: Transaction, scope: Scope) -> int:
    condition, values = scope.condition()
    by_shelf = scope == Scope(scope.wing, scope.room)
    total = "coalesce(sum(drawers), 0) FROM shelves" if by_shelf else "count(*) FROM drawers"
    return int(tx.execute(f"SELECT {total} d WHERE {condition}", values).fetchone()[0])


def shelves(tx: Transaction) -> list[Shelf]:
    rows = tx.execute(
        """SELECT wings.name, rooms.name, kind, drawers, newest FROM shelves
           JOIN wings ON wings.id = wing JOIN rooms ON rooms.id = room ORDER BY wings.key, rooms.key"""
    )
    return [Shelf(*row) for row in rows]


def counts(tx: Transaction) -> list[tuple[str, str, int]]:
    """Wing, room and number of drawers."""
    return tx.execute(
        """SELECT wings.name, rooms.name, sum(drawers) FROM shelves
           JOIN wings ON wings.id = wing JOIN rooms ON rooms.id = room GROUP BY wing, room"""
    ).fetchall()


def per_wing(tx: Transaction) -> list[tuple[int, int]]:
    return tx.execute("SELECT wing, sum(drawers) FROM shelves GROUP BY wing").fetchall()


def within(tx: Transaction, seqs: Sequence[int], scope: Scope) -> list[int]:
    condition, values = scope.condition()
    select = f"SELECT seq FROM drawers d NOT INDEXED WHERE seq IN ({marks(seqs)}) AND {condition}"
    return [seq for (seq,) in tx.execute(select, [*seqs, *values])]


def _select(tx: Transaction, where: str, values: Sequence[object]) -> list[Drawer]:
    return [Drawer(*row) for row in tx.execute(f"{_SELECT} WHERE {where}", values)]
