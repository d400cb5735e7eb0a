"""Puts drawers into the palace, and takes them out."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from mempalace.core.errors import PalaceError, quote
from mempalace.core.keywords import index_terms
from mempalace.core.moments import Moment
from mempalace.core.names import DEFAULT_KIND, DIARY_KIND, name_key
from mempalace.core.passages import split_passages
from mempalace.core.periods import heading_date
from mempalace.palace.meaning import Embedded, plain_passages
from mempalace.palace.palace import Call
from mempalace.store import drawers, embeddings, journal, keywords
from mempalace.store.database import Transaction
from mempalace.store.drawers import Drawer
from mempalace.store.names import ROOMS, WINGS

EMBEDDED_AT_ONCE = 128
"""A call embeds this many passages itself, about a second's work. More are left to the background."""


@dataclass(frozen=True, slots=True)
class NewDrawer:
    wing: str
    room: str
    content: str
    added_by: str
    source_file: str | None = None
    occurred: Moment | None = None
    kind: str = DEFAULT_KIND
    topic: str | None = None


class Filed(NamedTuple):
    drawer: Drawer
    is_new: bool
    embedded: Embedded | None


Earlier = Callable[[Transaction, Drawer], Drawer | None]
"""Finds the stored drawer of which a new one is only a retry."""


def text_hash(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:32]


def file_drawers(call: Call, batch: Sequence[NewDrawer], earlier: Earlier = drawers.same_filing) -> list[Filed]:
    """All of them or none. The slow work is done before the write lock is taken."""
    spans = [split_passages(new.content) for new in batch]
    passages = [plain_passages(new.content, cuts, new.kind) for new, cuts in zip(batch, spans, strict=True)]
    terms = [[index_terms(passage) for passage in each] for each in passages]
    embedded: Sequence[Embedded | None] = [None] * len(batch)
    meaning = call.palace.meaning
    if sum(map(len, passages)) <= EMBEDDED_AT_ONCE:
        with suppress(PalaceError):  # without the model a drawer is still kept, and counted as pending
            embedded = [meaning.embed(each) for each in passages]
    filed = []
    with call.palace.drawers.write() as tx:
        for new, its_spans, its_terms, vectors in zip(batch, spans, terms, embedded, strict=True):
            drawer = _drawer(tx, call, new)
            if stored := earlier(tx, drawer):
                filed.append(Filed(stored, False, vectors))
                continue
            drawer = drawers.insert(tx, drawer)
            keywords.insert(tx, drawer.seq, its_spans, its_terms)
            embeddings.enqueue(tx, drawer.seq, drawer.wing_id, len(its_spans))
            if vectors:
                embeddings.save(tx, drawer.seq, *vectors)
            _journal(tx, call, "diary_write" if new.kind == DIARY_KIND else "add_drawer", drawer)
            filed.append(Filed(drawer, True, vectors))
    meaning.wake()
    return filed


def delete_drawer(call: Call, drawer_id: str) -> None:
    meaning = call.palace.meaning
    with call.palace.drawers.write() as tx:
        drawer = existing(tx, drawer_id)
        drawers.delete(tx, drawer)
        keywords.delete(tx, drawer.seq)
        embeddings.delete(tx, drawer.seq, drawer.wing_id)
        _journal(tx, call, "delete_drawer", drawer)
    meaning.wake()


def existing(tx: Transaction, drawer_id: str) -> Drawer:
    if drawer := drawers.by_id(tx, drawer_id):
        return drawer
    hint = "Take the id from a search result. It may have been deleted already."
    raise PalaceError("not_found", f"drawer_id {quote(drawer_id)} is not in the palace.", hint)


def _drawer(tx: Transaction, call: Call, new: NewDrawer) -> Drawer:
    wing, room = WINGS.ensure(tx, new.wing), ROOMS.ensure(tx, new.room)
    filed = journal.next_instant(tx, call.clock.now)
    happened = new.occurred or heading_date(new.content, call.clock)
    content_hash = text_hash(new.content)
    when = filed if new.kind == DIARY_KIND else new.occurred.first if new.occurred else None
    identity = [name_key(new.wing), name_key(new.room), content_hash, new.source_file, when]
    place = f"diary_{wing.name}" if new.kind == DIARY_KIND else f"drawer_{wing.name}_{room.name}"
    return Drawer(
        seq=0,
        id=f"{place}_{text_hash(json.dumps(identity))[:16]}",
        wing_id=wing.id,
        room_id=room.id,
        kind=new.kind,
        topic=new.topic,
        source_file=new.source_file,
        added_by=new.added_by,
        filed=filed,
        occurred_at=new.occurred.text if new.occurred else None,
        occurred=new.occurred.first if new.occurred else filed,
        happened=happened.first if happened else filed,
        text_hash=content_hash,
        wing=wing.name,
        room=room.name,
        content=new.content,
    )


def _journal(tx: Transaction, call: Call, action: str, drawer: Drawer) -> None:
    detail = {"drawer_id": drawer.id, "wing": drawer.wing, "room": drawer.room, "added_by": drawer.added_by}
    journal.record(tx, call.clock.now, call.actor, action, detail)
