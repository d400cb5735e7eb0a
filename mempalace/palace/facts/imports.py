"""Many facts at once: as they are, or as a snapshot, which is the whole truth from its source on one date."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from mempalace.core.accounts import Account, Evidence, merged, union
from mempalace.core.errors import located
from mempalace.core.moments import Moment
from mempalace.core.windows import Window
from mempalace.palace.facts import changes
from mempalace.palace.facts.claims import Claim
from mempalace.palace.facts.ledger import Ledger
from mempalace.store import imports
from mempalace.store.facts import Statement, Triple

_CONFLICTS_SHOWN = 10


class Row(NamedTuple):
    place: str
    """How an error names it, such as `line 7`."""
    subject: str
    predicate: str
    object: str
    valid_from: str | None
    valid_to: str | None
    confidence: float | None
    source_file: str | None

    @property
    def claim(self) -> Claim:
        return Claim(self.subject, self.predicate, self.object)


@dataclass
class Summary:
    rows: int = 0
    added: int = 0
    ended: int = 0
    conflict_count: int = 0
    conflicts: list[tuple[Statement, Statement]] = field(default_factory=list)
    is_first_snapshot: bool = False

    def count(self, change: changes.Change) -> None:
        self.added += change.changed
        self.ended += len(change.superseded)
        self.conflict_count += len(change.conflicts)
        if change.conflicts and len(self.conflicts) < _CONFLICTS_SHOWN:
            self.conflicts.append((change.statement, change.conflicts[0]))


def add_rows(ledger: Ledger, rows: Iterable[Row], source: str | None, into: Summary) -> None:
    date = lru_cache(10_000)(ledger.clock.optional)
    for row in rows:
        with located(row.place):
            window = Window(date(row.valid_from, "valid_from"), date(row.valid_to, "valid_to"))
            evidence = Evidence(row.confidence, row.source_file or source)
            into.count(changes.add(ledger, row.claim, window, evidence))
        into.rows += 1


def take_snapshot(ledger: Ledger, rows: Sequence[Row], source: str, date: Moment, into: Summary) -> None:
    """It speaks for the time up to the source's next snapshot, so they may be imported in any order."""
    taken = [ledger.clock.parse(text, "snapshot") for text in imports.snapshot_dates(ledger.tx, source)]
    span = Window(
        date, min((each for each in taken if each.first > date.first), key=lambda each: each.first, default=None)
    )
    listed = {ledger.told(row.claim): row for row in rows}
    identities = set(map(ledger.identity, listed))
    for told in imports.listed_by(ledger.tx, source, only_latest=span.end is None):
        if ledger.identity(told) not in identities and not imports.is_listed_elsewhere(ledger.tx, told, source):
            into.ended += _drop(ledger, told, span, source)
    dated = [row for row in rows if row.valid_from or row.valid_to]
    add_rows(ledger, dated, source, into)
    for told, row in listed.items():
        if not (row.valid_from or row.valid_to):
            _hold(ledger, told, row, span, Evidence(row.confidence, row.source_file or source), into)
    imports.record_snapshot(ledger.tx, source, date.text, listed, is_latest=span.end is None)
    into.rows, into.is_first_snapshot = len(rows), not taken


def _drop(ledger: Ledger, told: Triple, span: Window, source: str) -> bool:
    holding = next((each for each in ledger.stored(told) if each.window.holds(span.begins)), None)
    if holding is None:
        return False
    if holding.begins < span.begins:
        ledger.move(holding, Window(holding.window.start, span.start, firm=True))
    else:
        ledger.retract(holding, f"missing from the snapshot of {source}")
    if span.ends < holding.ends:
        ledger.resume(holding, Window(span.end, holding.window.end, bool(holding.firm)))
    return True


def _hold(ledger: Ledger, told: Triple, row: Row, span: Window, evidence: Evidence, into: Summary) -> None:
    stored = ledger.stored(told)
    if any(each.window.holds(span.begins) for each in stored):
        return None
    if not stored:
        return into.count(changes.add(ledger, row.claim, span, evidence))
    # A snapshot on each side of a day says that nothing happened on it, so windows that touch are joined.
    before = [each for each in stored if each.ends == span.begins]
    before += [each for each in stored if span.begins < each.begins <= span.ends][:1]
    if before and before[-1].begins > span.begins:
        span = Window(span.start, before[-1].window.start)
    window = union([span, *(each.window for each in before)])
    told_so = [*ledger.accounts_of(before), Account(told.subject, told.object, window, evidence)]
    statement = ledger.write(told.predicate, window, merged([each.evidence for each in told_so]), told_so, before)
    conflicts = [rival for rival in ledger.rivals(told) if changes.clash(rival, statement)]
    return into.count(changes.Change(statement, True, [], conflicts=conflicts))
