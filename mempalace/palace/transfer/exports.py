"""Writes a palace as the records of an export, and takes them back."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from mempalace import __version__
from mempalace.core import credentials
from mempalace.core.hashes import text_hash
from mempalace.core.names import name_key
from mempalace.palace.drawers.scopes import existing_wing
from mempalace.palace.palace import Call
from mempalace.palace.transfer import intake
from mempalace.palace.transfer.export_format import FORMAT, OF_DRAWERS, VERSION
from mempalace.palace.transfer.intake import Record
from mempalace.store import drawers, dump, journal, links, mined, tunnels, versions
from mempalace.store.database import Transaction
from mempalace.store.drawers import Drawer
from mempalace.store.scope import Scope

_PORTABLE_SETTINGS = {"timezone", "predicates", "on_conflict", "secrets", "rooms"}


def records(call: Call, wing: str | None, reveal: bool) -> Iterator[Record]:
    """The palace as it is at one moment, whatever is written meanwhile. Facts belong to no wing."""
    settings = call.settings.model_dump(include=_PORTABLE_SETTINGS, exclude_defaults=True)
    with call.palace.facts.read() as of_facts, call.palace.drawers.read() as tx:
        journal.last_instant(of_facts)  # takes its snapshot first, since facts refer to drawers
        scope, wing, _ = existing_wing(tx, call.clock, wing)
        about = {"release": __version__, "exported_at": call.clock.timestamp(call.clock.now), "wing": wing}
        yield {"type": FORMAT, "version": VERSION, **about, "holds_secrets": reveal, "settings": settings}
        count = 0
        for count, record in enumerate(_body(tx, None if wing else of_facts, scope, wing, reveal), 1):  # noqa: B007
            yield record
        yield {"type": "end", "records": count}


def take(
    call: Call, header: Record, read: Callable[[], Iterable[Record]], after_batch: Callable[[], object]
) -> Counter[str]:
    """An empty palace becomes equal to the exported one. One in use gains its drawers and its present beliefs."""
    tally: Counter[str] = Counter()
    with call.palace.drawers.read() as tx, call.palace.facts.read() as of_facts:
        is_new, has_no_facts = dump.is_empty(tx, "journal"), dump.is_empty(of_facts, "entities")
    if is_new and has_no_facts:
        for key in _PORTABLE_SETTINGS & header.get("settings", {}).keys() - call.settings.model_fields_set:
            call.palace.settings.set(key, header["settings"][key])
        call = call.palace.call(call.actor)
    if not (has_no_facts and _restore_facts(call, read(), tally)):
        intake.take_facts(call, _beliefs(read(), tally), tally)
    if is_new:
        with call.palace.drawers.write() as tx:
            _restore_rows(tx, (record for record in read() if record["type"] != "mark"), dump.DRAWER_TABLES)
    intake.take_drawers(call, (record for record in read() if record["type"] in OF_DRAWERS), tally, after_batch)
    with call.palace.drawers.write() as tx:  # last, or the marks would keep out the very drawers above
        _restore_rows(tx, (record for record in read() if record["type"] == "mark"), dump.DRAWER_TABLES)
    return tally


def _body(
    tx: Transaction, of_facts: Transaction | None, scope: Scope, wing: str | None, reveal: bool
) -> Iterator[Record]:
    for drawer, position in drawers.each(tx, scope):
        yield {
            "type": "drawer",
            **_fields(drawer, reveal),
            "position": position,
            "piece": mined.piece_of(tx, drawer.id),
        }
    for drawer, replaced in versions.listed(tx):
        if not wing or name_key(drawer.wing) == name_key(wing):
            yield {"type": "version", **_fields(drawer, reveal), "replaced": replaced}
    for tunnel in tunnels.listed(tx):
        if not wing or tunnel.source_wing == tunnel.target_wing == wing:
            yield {"type": "tunnel", **tunnel._asdict()}
    inside = set(drawers.ids_in(tx, scope)) if wing else None
    for link in links.listed(tx):
        if inside is None or inside.issuperset(link.ends):
            yield {"type": "link", **link._asdict()}
    if of_facts:
        yield from dump.rows(tx, dump.DRAWER_TABLES)
        for row in dump.rows(of_facts, dump.FACT_TABLES):
            yield row if reveal or not row.get("original") else {**row, "original": None, "key": f"\n{row['id']}"}


def _fields(drawer: Drawer, reveal: bool) -> Record:
    kept = ("id", "wing", "room", "kind", "topic", "source_file", "lines", "added_by", "filed", "occurred_at")
    is_masked = drawer.secrets is not None and not (reveal and drawer.masked.secrets)
    content = credentials.reveal(drawer.masked) if reveal else drawer.content
    fields = {name: getattr(drawer, name) for name in (*kept, "confidence", "priority", "expires_at")}
    return {**fields, "tags": drawer.tag_list, "about": drawer.about_list, "content": content, "masked": is_masked}


def _restore_facts(call: Call, everything: Iterable[Record], tally: Counter[str]) -> bool:
    """False if the palace has gained a fact meanwhile."""

    def guarded(record: Record) -> Record:
        tally["facts"] += record["type"] == "statement" and record.get("replaced") is None
        if record.get("original") and call.settings.secrets != "mask":
            return {**record, "original": None, "key": f"\n{record['id']}"}
        return record

    with call.palace.facts.write() as tx:
        if not dump.is_empty(tx, "entities"):
            return False
        dump.clear(tx, "journal")  # without entities it can only hold changes of settings
        _restore_rows(tx, map(guarded, everything), dump.FACT_TABLES)
    return True


def _restore_rows(tx: Transaction, everything: Iterable[Record], tables: dict[str, str]) -> None:
    columns = {kind: tx.engine.columns(tx, table) for kind, table in tables.items()}
    for record in everything:
        if record["type"] in tables:
            dump.insert(tx, tables[record["type"]], columns[record["type"]], record)


def _beliefs(everything: Iterable[Record], tally: Counter[str]) -> Iterator[Record]:
    names: dict[tuple[str, int], str] = {}
    for record in everything:
        if record["type"] in ("entity", "predicate"):
            names[record["type"], record["id"]] = record.get("original") or record["name"]
        elif record["type"] == "alias" or (record["type"] == "statement" and record["replaced"] is not None):
            tally["earlier beliefs and aliases left out, as this palace has facts of its own"] += 1
        elif record["type"] == "statement":
            triple = {side: names["entity", record[side]] for side in ("subject", "object")}
            triple["predicate"] = names["predicate", record["predicate"]]
            yield {**record, **triple, "id": text_hash(json.dumps(triple))}
