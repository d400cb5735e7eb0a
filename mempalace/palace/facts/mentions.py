"""The facts about the entities that a piece of text names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mempalace.core.identifiers import find_identifiers
from mempalace.core.keywords import STOP_WORDS, index_terms, query_terms
from mempalace.core.names import entity_key
from mempalace.core.periods import named_periods
from mempalace.palace.facts.views import reading
from mempalace.palace.palace import Call
from mempalace.store import facts
from mempalace.store.facts import Selection, Statement
from mempalace.store.names import ENTITIES

_MOST_FACTS = 5
_MOST_ENTITIES = 4
_MOST_WORDS = 60
_LONGEST_NAME_WORDS = 4
_CONSIDERED = 50
_TRIMMINGS = re.compile(r"""^[("'“‘\[`]+|(?:['’]s)?[)"'”’\]`.,;:!?]*$""")


class Named(NamedTuple):
    statements: list[Statement]
    identifiers: set[str]
    """The keys of the identifiers in the names of the entities found."""

    def knows(self, written: str) -> bool:
        return any(found.key in self.identifiers for found in find_identifiers(written))


def facts_named_in(call: Call, text: str, as_of: str | None = None) -> Named:
    """A few that hold at the close of `as_of`, else of a date in the text, else now. The most to the point first."""
    periods = (period.moments[-1] for period in named_periods(text, call.clock, range(0)))
    moment = call.clock.optional(as_of, "until") or next(periods, None)
    with reading(call) as tx:
        if not ENTITIES.has_any(tx):
            return Named([], set())
        phrases = list(_phrases(text))
        known = ENTITIES.with_keys(tx, [key for key, _ in phrases])
        entities, taken = {}, set[int]()
        for key, words in phrases:
            if key in known and not taken.issuperset(words):
                entities[known[key].id] = known[key].name
                taken.update(words)
        instant = moment.last if moment else call.clock.now
        around = {
            statement.fact: statement
            for entity in list(entities)[:_MOST_ENTITIES]
            for side in (Selection(subject=entity), Selection(object=entity))
            for statement in facts.some(tx, side._replace(holding_at=instant), _CONSIDERED)
        }
    wanted = set(query_terms(text)) if around else set()

    def merit(statement: Statement) -> tuple[int, bool, int]:
        shared = wanted.intersection(index_terms(" , ".join(statement.names)))
        return len(shared), statement.subject_id in entities, statement.begins

    identifiers = {found.key for name in entities.values() for found in find_identifiers(name)}
    return Named(sorted(around.values(), key=merit, reverse=True)[:_MOST_FACTS], identifiers)


def _phrases(text: str) -> Iterator[tuple[str, range]]:
    """The key of each run of words that could be a name, longest first, and the places of its words."""
    raw = [word for word in text.split(maxsplit=_MOST_WORDS)[:_MOST_WORDS] if len(word) < 200]
    words = [_TRIMMINGS.sub("", word) or word for word in raw]
    for length in range(_LONGEST_NAME_WORDS, 0, -1):
        for start in range(len(words) - length + 1):
            run = words[start : start + length]
            if run[-1].lower() not in STOP_WORDS and (run[0].lower() not in STOP_WORDS or run[0] == "AS"):
                yield entity_key(" ".join(run)), range(start, start + length)
    # Without spaces around it, as in Chinese or in "R1/R2", only an identifier can be told apart.
    for place, found in enumerate(find_identifiers(" ".join(raw)), _MOST_WORDS):
        if (written := " ".join(raw)[found.start : found.end]) not in words:
            yield entity_key(written), range(place, place + 1)
