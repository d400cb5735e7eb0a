"""Adds and ends facts. The rules are in `core.windows`; this stores their outcome and says what stands."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from rapidfuzz import fuzz

from mempalace.core import windows
from mempalace.core.errors import PalaceError
from mempalace.core.moments import Moment
from mempalace.core.windows import Effect, Outcome, Window
from mempalace.palace.facts.views import fact_id, follow_zone
from mempalace.palace.palace import Call
from mempalace.store import facts, journal
from mempalace.store.database import Transaction
from mempalace.store.facts import Evidence, Selection, Statement, Triple
from mempalace.store.names import ENTITIES, PREDICATES

_TO_MOVE_AN_END = "mempalace_kg_invalidate ends it earlier; mempalace_kg_add from its end continues it."


class Claim(NamedTuple):
    """A triple as a caller spelt it."""

    subject: str
    predicate: str
    object: str

    def __str__(self) -> str:
        return " → ".join(self)


class Change(NamedTuple):
    statement: Statement
    """What stands afterwards."""
    changed: bool
    reopened: bool
    notes: list[str]


@contextmanager
def editing(call: Call) -> Iterator["Editor"]:
    """Whatever is done with the editor is stored together, or not at all."""
    follow_zone(call)
    with call.palace.facts.write() as tx:
        yield Editor(call, tx)


class Editor:
    def __init__(self, call: Call, tx: Transaction) -> None:
        self._call, self._tx, self._clock = call, tx, call.clock
        self._recorded = journal.next_instant(tx, call.clock.now)

    def add(self, claim: Claim, start: Moment | None, end: Moment | None, evidence: Evidence) -> Change:
        if start and end and end.first < start.first:
            message = f"valid_to {end.text} is before valid_from {start.text}."
            raise PalaceError("invalid_date", message, "Swap them, or correct one. A day means its first instant.")
        subject, target = (ENTITIES.ensure(self._tx, name).id for name in (claim.subject, claim.object))
        triple = Triple(subject, PREDICATES.ensure(self._tx, claim.predicate).id, target)
        stored = self._stored(triple)
        known = [statement.window for statement in stored]
        asked = Window(start, end)
        is_replay = (start or end) and not facts.remember_call(self._tx, triple, f"add {asked}") and known
        if is_replay:
            outcome = Outcome(Effect.ALREADY_KNOWN, windows.standing(known, asked.begins if start else asked.ends - 1))
        else:
            outcome = windows.add(known, start, end, self._clock)
        change = self._store("kg_add", triple, stored, outcome, evidence)
        return change._replace(notes=_notes_on_add(asked, outcome) + change.notes)

    def end(self, claim: Claim, when: Moment) -> Change:
        triple = self._find(claim)
        stored = self._stored(triple) if triple else []
        if not triple or not stored:
            raise self._never_stored(claim)
        known = [statement.window for statement in stored]
        outcome = windows.end(known, when, self._clock)
        if outcome.effect is Effect.NOT_YET_BEGUN:
            raise PalaceError(
                "invalid_date",
                f"ended {when.text} is before {claim} began: it is stored {outcome.window}.",
                "Give an end at or after that start.",
            )
        # "Today" names a later instant each time it is said, so it is never a replay.
        is_first = facts.remember_call(self._tx, triple, f"end {when.text}")
        if outcome.changed and not is_first and not when.covers(self._clock.now):
            standing = Outcome(Effect.ALREADY_KNOWN, outcome.replaces[0])
            note = (
                f"This end was applied before, and the fact has been added again since: it stands {standing.window}. "
                "To end it there once more, give the end with a time of day."
            )
            return self._store("kg_invalidate", triple, stored, standing, Evidence())._replace(notes=[note])
        change = self._store("kg_invalidate", triple, stored, outcome, Evidence())
        if not outcome.changed:
            change.notes.append(f"It had ended by then: it stands {outcome.window}. {_TO_MOVE_AN_END}")
        return change

    def _find(self, claim: Claim) -> Triple | None:
        subject, target = (ENTITIES.find(self._tx, name) for name in (claim.subject, claim.object))
        predicate = PREDICATES.find(self._tx, claim.predicate)
        return Triple(subject.id, predicate.id, target.id) if subject and predicate and target else None

    def _stored(self, triple: Triple) -> list[Statement]:
        return facts.select(self._tx, Selection(*triple))

    def _store(
        self, action: str, triple: Triple, stored: Sequence[Statement], outcome: Outcome, given: Evidence
    ) -> Change:
        touched = outcome.replaces if outcome.changed else [outcome.window]
        before = [statement for statement in stored if statement.window in touched]
        earlier = [statement.evidence for statement in before]
        # New dates bring their own evidence. A mere repeat only supplies what was missing.
        evidence = _merged([given, *earlier] if outcome.changed else [*earlier, given])
        notes = [
            f"The stored {name} ({kept}) is kept, and {value} was not stored."
            for name, value, kept in zip(Evidence._fields, given, evidence, strict=True)
            if value is not None and value != kept
        ]
        if not outcome.changed and [evidence] == earlier:
            return Change(before[0], False, False, notes)
        facts.replace(self._tx, before, self._recorded)
        oldest = min((statement.fact for statement in before), default=None)
        statement = facts.insert(self._tx, oldest, triple, outcome.window, evidence, self._recorded)
        detail = {"fact_id": fact_id(statement), "fact": statement.names, "window": str(outcome.window)}
        journal.record(self._tx, self._recorded, self._call.actor, action, detail)
        if outcome.window.begins == outcome.window.ends:
            notes.append("It ends where it starts, so it shows only in timelines and under ended_that_day.")
        return Change(statement, True, outcome.effect is Effect.REOPENED, notes)

    def _never_stored(self, claim: Claim) -> PalaceError:
        names = [claim.subject, claim.object]
        if not ENTITIES.find(self._tx, claim.subject):
            names += ENTITIES.near(self._tx, claim.subject)
        entities = filter(None, (ENTITIES.find(self._tx, name) for name in names))
        around = {s.id: s for entity in entities for s in facts.select(self._tx, Selection(entity=entity.id), 500)}

        def likeness(statement: Statement) -> float:
            return sum(map(fuzz.ratio, map(str.lower, claim), (name.lower() for name in statement.names)))

        nearest = [f"{Claim(*s.names)} ({s.window})" for s in sorted(around.values(), key=likeness, reverse=True)[:3]]
        return PalaceError(
            "not_found",
            f"The fact {claim} was never stored" + (f"; the nearest is {nearest[0]}." if nearest else "."),
            "End the fact as it is stored, or record a past one with mempalace_kg_add and valid_to.",
            nearest=nearest,
        )


def _merged(preferred_first: Sequence[Evidence]) -> Evidence:
    columns = zip(*preferred_first, strict=True)
    return Evidence._make(next((value for value in values if value is not None), None) for values in columns)


def _notes_on_add(asked: Window, outcome: Outcome) -> list[str]:
    """Whenever what stands is not what was asked for, the reply says so."""
    stands = outcome.window
    if outcome.effect is Effect.REOPENED:
        return []
    if stands.ends < asked.ends:
        return [f"It stands {stands}: this add does not move that end. {_TO_MOVE_AN_END}"]
    if not outcome.changed:
        return [f"It stands {stands}. An earlier valid_from widens it; mempalace_kg_invalidate ends it."]
    if (asked.start and stands.begins != asked.begins) or stands.ends != asked.ends:
        return [f"It overlaps a stored window, and together they stand {stands}."]
    return []
