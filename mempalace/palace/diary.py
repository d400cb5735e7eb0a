"""An agent's diary: drawers in its own wing, in the room `diary`."""

import re
from typing import NamedTuple

from mempalace.core.moments import SECOND, Moment
from mempalace.core.names import DIARY_KIND, DIARY_ROOM, DIARY_WING_PREFIX, near_names
from mempalace.palace.filing import Filed, NewDrawer, file_drawers
from mempalace.palace.palace import Call
from mempalace.store import drawers
from mempalace.store.database import Transaction
from mempalace.store.drawers import Drawer, Scope
from mempalace.store.names import ROOMS, WINGS

RETRY_WITHIN = 600 * SECOND


class Diary(NamedTuple):
    agent: str
    entries: list[Drawer]
    total: int
    suggestions: list[str]


def write(call: Call, agent: str, entry: str, topic: str, occurred: Moment | None) -> Filed:
    new = NewDrawer(DIARY_WING_PREFIX + agent, DIARY_ROOM, entry, agent, None, occurred, DIARY_KIND, topic)
    return file_drawers(call, [new], _retried)[0]


def read(call: Call, agent: str, last_n: int, offset: int) -> Diary:
    with call.palace.drawers.read() as tx:
        wing, room = WINGS.find(tx, DIARY_WING_PREFIX + agent), ROOMS.find(tx, DIARY_ROOM)
        scope = Scope(room=room.id if room else 0, diarist=(wing.id if wing else 0, agent))
        if total := drawers.count(tx, scope):
            entries = drawers.newest_first(tx, scope, "occurred", last_n, offset)
            return Diary(agent_of(wing.name) if wing else agent, entries, total, [])
        agents = {agent_of(shelf.wing) for shelf in drawers.shelves(tx) if shelf.kind == DIARY_KIND}
        return Diary(agent, [], 0, near_names(agent, sorted(agents)))


def agent_of(wing: str) -> str:
    return re.sub("(?i)^wing[ _-]", "", wing)


def _retried(tx: Transaction, entry: Drawer) -> Drawer | None:
    last = drawers.last_filed(tx, entry.wing_id, entry.room_id)
    if last is None or entry.filed - last.filed > RETRY_WITHIN:
        return None
    is_same = (last.text_hash, last.topic, last.occurred_at) == (entry.text_hash, entry.topic, entry.occurred_at)
    return last if is_same else None
