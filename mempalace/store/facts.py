"""Statements: what was believed about each window of each triple, and from when until when."""

from collections.abc import Sequence
from typing import NamedTuple

from mempalace.core.moments import Clock, Moment
from mempalace.core.windows import FAR_FUTURE, FAR_PAST, Window
from mempalace.store.database import Transaction, get_meta, marks, set_meta


class Triple(NamedTuple):
    subject: int
    predicate: int
    object: int


class Evidence(NamedTuple):
    confidence: float | None = None
    source_file: str | None = None
    source_drawer_id: str | None = None


class Statement(NamedTuple):
    id: int
    fact: int
    subject_id: int
    predicate_id: int
    object_id: int
    valid_from: str | None
    valid_to: str | None
    begins: int
    ends: int
    firm: int
    confidence: float | None
    source_file: str | None
    source_drawer_id: str | None
    recorded: int
    replaced: int | None
    subject: str
    predicate: str
    object: str

    @property
    def triple(self) -> Triple:
        return Triple(self.subject_id, self.predicate_id, self.object_id)

    @property
    def names(self) -> tuple[str, str, str]:
        return self.subject, self.predicate, self.object

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.confidence, self.source_file, self.source_drawer_id)

    @property
    def window(self) -> Window:
        start = Moment(self.valid_from, self.begins, self.begins) if self.valid_from else None
        end = Moment(self.valid_to, self.ends, self.ends) if self.valid_to else None
        return Window(start, end, bool(self.firm))


class Selection(NamedTuple):
    """Which statements a read wants. None leaves a part open."""

    subject: int | None = None
    predicate: int | None = None
    object: int | None = None
    entity: int | None = None
    """As subject or as object."""
    holding_at: int | None = None
    ending_within: Moment | None = None

    def condition(self) -> tuple[str, list[int]]:
        tests, values = ["replaced IS NULL"], []
        for column in ("subject", "predicate", "object"):
            if (wanted := getattr(self, column)) is not None:
                tests.append(f"s.{column} = ?")
                values.append(wanted)
        if self.entity is not None:
            tests.append("(s.subject = ? OR s.object = ?)")
            values += [self.entity] * 2
        if self.holding_at is not None:
            tests.append("+begins <= ? AND +ends > ?")
            values += [self.holding_at] * 2
        if self.ending_within is not None:
            tests.append("valid_to IS NOT NULL AND +ends BETWEEN ? AND ?")
            values += [self.ending_within.first, self.ending_within.last]
        return " AND ".join(tests), values


class Totals(NamedTuple):
    entities: int
    facts: int
    expired: int
    future: int
    predicates: list[str]


def select(tx: Transaction, selection: Selection, limit: int = -1, offset: int = 0) -> list[Statement]:
    """Oldest first."""
    condition, values = selection.condition()
    page = f"SELECT * FROM statements s WHERE {condition} ORDER BY begins, id LIMIT ? OFFSET ?"
    return _named(tx, page, [*values, limit, offset])


def some(tx: Transaction, selection: Selection, most: int) -> list[Statement]:
    """Whichever are found first, which costs nothing to sort."""
    condition, values = selection.condition()
    return _named(tx, f"SELECT * FROM statements s WHERE {condition} LIMIT ?", [*values, most])


def _named(tx: Transaction, statements: str, values: Sequence[object]) -> list[Statement]:
    rows = tx.execute(
        f"""SELECT s.*, subjects.name, predicates.name, objects.name FROM ({statements}) s
            CROSS JOIN entities subjects ON subjects.id = s.subject
            CROSS JOIN predicates ON predicates.id = s.predicate
            CROSS JOIN entities objects ON objects.id = s.object ORDER BY begins, s.id""",
        values,
    )
    return [Statement(*row) for row in rows]


def count(tx: Transaction, selection: Selection) -> int:
    condition, values = selection.condition()
    return int(tx.execute(f"SELECT count(*) FROM statements s WHERE {condition}", values).fetchone()[0])


def insert(tx: Transaction, fact: int | None, triple: Triple, window: Window, evidence: Evidence, at: int) -> Statement:
    """Records a version of `fact`, or with None a new fact."""
    (row,) = tx.execute("SELECT coalesce(max(id), 0) + 1 FROM statements").fetchone()
    dates = (window.start and window.start.text, window.end and window.end.text, window.begins, window.ends)
    values = (row, fact or row, *triple, *dates, window.firm, *evidence, at, None)
    tx.execute(f"INSERT INTO statements VALUES ({marks(values)})", values)
    _tally(tx, triple.predicate, window, +1)
    return _named(tx, "SELECT * FROM statements WHERE id = ?", [row])[0]


def replace(tx: Transaction, statements: Sequence[Statement], at: int) -> None:
    for statement in statements:
        tx.execute("UPDATE statements SET replaced = ? WHERE id = ?", (at, statement.id))
        _tally(tx, statement.predicate_id, statement.window, -1)


def remember_call(tx: Transaction, triple: Triple, dates: str) -> bool:
    """False if this very call was accepted before."""
    insert = "INSERT INTO dated_calls VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
    return tx.execute(insert, (*triple, dates)).rowcount == 1


def totals(tx: Transaction, now: int) -> Totals:
    predicates = tx.execute("SELECT name, facts, closed FROM predicates WHERE facts > 0 ORDER BY key").fetchall()
    believed = "SELECT count(*) FROM statements WHERE replaced IS NULL AND"
    (ending_later,) = tx.execute(f"{believed} valid_to IS NOT NULL AND ends > ?", (now,)).fetchone()
    (future,) = tx.execute(f"{believed} begins > ?", (now,)).fetchone()
    (entities,) = tx.execute("SELECT coalesce(max(id), 0) FROM entities").fetchone()
    expired = sum(closed for _, _, closed in predicates) - ending_later
    return Totals(entities, sum(row[1] for row in predicates), expired, future, [row[0] for row in predicates])


def zone_name(tx: Transaction) -> str:
    return get_meta(tx, "timezone") or "UTC"


def move_to_zone(tx: Transaction, clock: Clock) -> None:
    """A date without an offset is in the palace's zone, so its instant follows when that setting changes."""
    rows = tx.execute("SELECT id, valid_from, valid_to FROM statements").fetchall()
    for row, valid_from, valid_to in rows:
        begins = clock.parse(valid_from, "valid_from").first if valid_from else FAR_PAST
        ends = clock.parse(valid_to, "valid_to").first if valid_to else FAR_FUTURE
        tx.execute("UPDATE statements SET begins = ?, ends = ? WHERE id = ?", (begins, max(begins, ends), row))
    set_meta(tx, "timezone", str(clock.zone))


def _tally(tx: Transaction, predicate: int, window: Window, change: int) -> None:
    update = "UPDATE predicates SET facts = facts + ?, closed = closed + ? WHERE id = ?"
    tx.execute(update, (change, change if window.end else 0, predicate))
