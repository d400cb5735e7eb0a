"""Reads the two journals as one, and keeps episodes in them: a piece of work is the changes that name it."""

import heapq
import secrets
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from mempalace.core.errors import PalaceError, quote
from mempalace.core.keywords import index_terms
from mempalace.core.standing import about_key
from mempalace.palace.facts.ledger import fact_id
from mempalace.palace.facts.views import reading
from mempalace.palace.palace import Call
from mempalace.store import aliases, drawers, facts, journal, keywords
from mempalace.store.database import Transaction
from mempalace.store.journal import Change, Wanted
from mempalace.store.names import ENTITIES
from mempalace.store.scope import Scope

OPENING, CLOSING = "episode_open", "episode_close"
_MOST_SUBJECTS = 5_000


class Episode(NamedTuple):
    opened: Change
    closed: Change | None

    @property
    def id(self) -> str:
        return str(self.opened.episode)

    @property
    def title(self) -> str:
        return str(self.opened.detail["title"])

    @property
    def outcome(self) -> str | None:
        return self.closed.detail["outcome"] if self.closed else None


class Concerning(NamedTuple):
    subjects: list[str]
    instants: list[int]
    suggestions: list[str] | None


def changes(call: Call, wanted: Wanted, limit: int, offset: int = 0) -> tuple[list[Change], int]:
    """A page, the latest first, and how many there are."""
    with call.palace.drawers.read() as of_drawers, call.palace.facts.read() as of_facts:
        both = [journal.changes(tx, wanted, offset + limit) for tx in (of_drawers, of_facts)]
        total = sum(journal.count(tx, wanted) for tx in (of_drawers, of_facts))
    return list(islice(heapq.merge(*both, key=lambda change: -change.at), offset, offset + limit)), total


def concerning(call: Call, entity: str) -> Concerning:
    """Its facts under any of its names, and the drawers that are about it or mention it."""
    with reading(call) as view:
        number = view.entity(entity)
        group = [] if view.suggestions is not None else aliases.group(view.tx, ENTITIES.by_id(view.tx, number or 0))
        stated = facts.ever_stated(view.tx, [each.id for each in group], _MOST_SUBJECTS)
    names = [entity, *(each.name for each in group)]
    with call.palace.drawers.read() as tx:
        ids = drawers_naming(tx, names)
    subjects = list(dict.fromkeys([*(fact_id(fact) for fact, _, _ in stated), *ids]))[: 2 * _MOST_SUBJECTS]
    instants = {instant for _, *pair in stated for instant in pair if instant}
    return Concerning(subjects, sorted(instants), None if subjects else view.suggestions)


def drawers_naming(tx: Transaction, names: Sequence[str]) -> list[str]:
    ids = drawers.ids_in(tx, Scope(labels=(tuple(map(about_key, names)),)))[-_MOST_SUBJECTS:]
    for name in dict.fromkeys(names):
        ids += drawers.ids_of(tx, keywords.best_matches(tx, index_terms(name), Scope(), _MOST_SUBJECTS, "AND"))
    return list(dict.fromkeys(ids))[: 2 * _MOST_SUBJECTS]


def open_episode(call: Call, title: str) -> tuple[Episode, bool]:
    """One that the same agent has open under the same title is that one, so that a retry is safe."""
    with call.palace.drawers.write() as tx:
        for each in episodes(tx, call.actor):
            if each.title == title and not each.closed:
                return each, False
        episode_id = f"episode_{secrets.token_hex(4)}"
        replace(call, episode=episode_id).record(tx, OPENING, title=title)
        return episode(tx, episode_id), True


def close_episode(call: Call, episode_id: str, outcome: str | None) -> tuple[Episode, bool]:
    with call.palace.drawers.write() as tx:
        found = episode(tx, episode_id)
        if found.closed and outcome in (None, found.outcome):
            return found, False
        _refuse_if_closed(found)
        replace(call, episode=episode_id).record(tx, CLOSING, outcome=outcome)
        return episode(tx, episode_id), True


def within(call: Call, episode_id: str | None, reason: str | None) -> Call:
    """The call, with what the journal is to say of its changes."""
    if episode_id:
        with call.palace.drawers.read() as tx:
            _refuse_if_closed(episode(tx, episode_id))
    return replace(call, episode=episode_id, reason=reason)


def episode(tx: Transaction, episode_id: str) -> Episode:
    marks = {each.action: each for each in journal.changes(tx, Wanted(episode=episode_id, actions=[OPENING, CLOSING]))}
    if OPENING not in marks:
        hint = "Open one with mempalace_episode, or find it with the action `list`."
        raise PalaceError("not_found", f"episode_id {quote(episode_id)} is not an episode.", hint)
    return Episode(marks[OPENING], marks.get(CLOSING))


def episodes(tx: Transaction, agent: str | None = None) -> list[Episode]:
    """The latest first."""
    closings = {each.episode: each for each in journal.changes(tx, Wanted(actions=[CLOSING], in_an_episode=True))}
    openings = journal.changes(tx, Wanted(agent=agent, actions=[OPENING], in_an_episode=True))
    return [Episode(each, closings.get(each.episode)) for each in openings]


def _refuse_if_closed(found: Episode) -> None:
    if found.closed:
        raise PalaceError("episode_closed", f"{found.id} is closed.", "Nothing was changed. Open another episode.")
