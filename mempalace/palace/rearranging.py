"""Deletes, replaces and moves drawers, and renames wings and rooms."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mempalace.core.credentials import MASK, reveal
from mempalace.core.errors import PalaceError, invalid, quote
from mempalace.core.names import DIARY_KIND, name_key
from mempalace.core.standing import Details
from mempalace.palace import filing, links
from mempalace.palace.filing import NewDrawer
from mempalace.palace.finding import existing, live_or_last_version
from mempalace.palace.palace import Call
from mempalace.store import drawers, embeddings, journal, keywords, provenance, tokens, tunnels
from mempalace.store.database import Transaction
from mempalace.store.drawers import Drawer
from mempalace.store.names import ROOMS, WINGS, Named, NameTable
from mempalace.store.scope import Scope


class Renamed(NamedTuple):
    drawers: int
    merged: bool
    changed: bool


def delete_drawer(call: Call, drawer_id: str) -> None:
    with call.palace.drawers.write() as tx:
        found, _ = live_or_last_version(tx, drawer_id)
        of_its_file = (
            drawers.each(tx, Scope(source_file=found.source_file)) if provenance.piece_of(tx, found.id) else ()
        )
        others = (each for each, _ in of_its_file if each.id != found.id)
        _delete(tx, call, found, {line for each in others for line in each.content.split("\n")})
    call.palace.meaning.wake()


def delete_source(call: Call, source_file: str) -> int:
    with call.palace.drawers.write() as tx:
        ids = drawers.ids_in(tx, Scope(source_file=source_file))
        for drawer_id in ids:
            _delete(tx, call, existing(tx, drawer_id), set())
        for version in list(provenance.versions(tx, source_file=source_file)):
            _delete(tx, call, version.drawer, set())
    call.palace.meaning.wake()
    return len(ids)


def retire(tx: Transaction, call: Call, drawer: Drawer) -> None:
    """Takes it out of every count and search, and keeps it as an earlier version."""
    provenance.keep_version(tx, drawer, journal.next_instant(tx, call.clock.now))
    _remove(tx, drawer)


def update(call: Call, drawer_id: str, changes: Mapping[str, Any], details: Details) -> tuple[Drawer, bool]:
    """`changes` are fields of a `NewDrawer`. The id stays, and a replaced text is kept as an earlier version."""
    with call.palace.drawers.write() as tx:
        old = existing(tx, drawer_id)
        if old.masked.secrets and MASK in changes.get("content", "") and changes["content"] != reveal(old.masked):
            message = f"content holds {MASK}, which would take the place of the drawer's credential."
            raise invalid(message, "Read the drawer with reveal and edit that text, or remove the masked line.")
        masked = filing.guarded(call, changes["content"], old.kind) if "content" in changes else old.masked
        text, occurred = filing.prepared(masked, old.kind), call.clock.optional(old.occurred_at, "occurred_at")
        details = {name: getattr(old, name) for name in filing.DETAILS} | details
        as_it_is = NewDrawer(
            old.wing, old.room, "", old.added_by, old.source_file, occurred, old.kind, old.topic, old.lines, details
        )
        new = filing.drafted(tx, call, replace(as_it_is, **changes), text, old.filed)._replace(id=old.id, seq=old.seq)
        if old.kind == DIARY_KIND != new.kind:
            raise invalid(f"{quote(old.id)} is a diary entry, whose kind cannot change.", "File the text as a drawer.")
        if new == old:
            return old, False
        if new.text_hash == old.text_hash:
            filing.restate(tx, old, new, text)
        else:
            piece = provenance.piece_of(tx, old.id)
            retire(tx, call, old)
            new = filing.store(tx, new, text)
            if piece:  # or else mining would file the uncorrected text again
                provenance.set_piece(tx, WINGS.ensure(tx, piece[1]).id, piece[0], piece[2], new.id, run="")
        filing.record(tx, call, "update_drawer", new)
    call.palace.meaning.wake()
    return new, True


def rename(call: Call, wing: str | None, room: str | None, new_name: str) -> Renamed:
    """Renames the room if one is named, in that wing or everywhere; else the wing. Onto a name in use, it merges."""
    with call.palace.drawers.write() as tx:
        in_wing, in_room = _in_use(tx, WINGS, "wing", wing), _in_use(tx, ROOMS, "room", room)
        table, old = (ROOMS, in_room) if in_room else (WINGS, in_wing)
        scope = Scope(in_wing.id if in_wing else None, in_room.id if in_room else None)
        if not (count := drawers.count(tx, scope)):
            raise PalaceError("not_found", f"The wing {wing} has no room {quote(room)}.", "See mempalace_list_rooms.")
        is_taken, new = table.find_in_use(tx, new_name) is not None, table.ensure(tx, new_name)
        if old == (new.id, new_name):
            return Renamed(count, False, False)
        if in_wing and not in_room and in_wing != new:
            _hand_over(tx, in_wing.name, new_name)
        if old == new or not is_taken:
            table.respell(tx, new.id, new_name)
        place = (None, new.id) if in_room else (new.id, None)
        merged = old != new and drawers.count(tx, Scope(place[0] or scope.wing, place[1])) > 0
        embeddings.refile(tx, scope, place[0])
        drawers.move(tx, scope, *place)
        tunnels.move(tx, scope.wing, scope.room, *place)
        if in_wing and not in_room:
            provenance.move_wing(tx, in_wing.id, new.id)
        call.record(tx, "rename", wing=wing, room=room, to=new_name)
    call.palace.meaning.wake()
    return Renamed(count, merged, True)


def _hand_over(tx: Transaction, wing: str, new_name: str) -> None:
    """A wing's history goes with it. Its tokens cannot: in a merge they would gain another wing."""
    if any(name_key(wing) in map(name_key, holder.rights.wings) for holder in tokens.listed(tx)):
        hint = "Revoke those tokens, rename it, and make them again."
        raise invalid(f"Some tokens are limited to the wing {quote(wing)}, and would lose it.", hint)
    journal.move_wing(tx, wing, new_name)


def source_in_wing(source: str, wing: int) -> str:
    """What a limited token deletes from a mined file is kept out of its own wing only."""
    return f"{wing}\n{source}"


def _in_use(tx: Transaction, table: NameTable, argument: str, name: str | None) -> Named | None:
    if name is None or (found := table.find_in_use(tx, name)):
        return found if name else None
    message = f"{argument} {quote(name)} is not in the palace."
    raise PalaceError("not_found", message, "Take one of the suggestions.", suggestions=table.near(tx, name))


def _delete(tx: Transaction, call: Call, drawer: Drawer, lines_kept: set[str]) -> None:
    """A file that grows is cut anew, so mining is told which of its lines, not which pieces, are to stay out."""
    if piece := provenance.piece_of(tx, drawer.id):
        source = piece[0] if tx.wing_keys is None else source_in_wing(piece[0], drawer.wing_id)
        provenance.mark(tx, "deleted from", source)
        for line in set(drawer.content.split("\n")) - lines_kept:
            provenance.mark(tx, "deleted line", source, line)
    if live := drawers.by_id(tx, drawer.id):
        _remove(tx, live)
    provenance.drop_versions(tx, drawer_id=drawer.id)
    links.detach(tx, drawer.id)
    provenance.mark(tx, "deleted", drawer.id)
    filing.record(tx, call, "delete_drawer", drawer)


def _remove(tx: Transaction, drawer: Drawer) -> None:
    drawers.delete(tx, drawer)
    keywords.delete(tx, drawer.seq)
    embeddings.delete(tx, drawer.seq, drawer.wing_id)
    provenance.forget_piece(tx, drawer.id)
