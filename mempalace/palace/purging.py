"""Removes every trace of deleted text. Only for the holder of the palace's lock, with no keeper running."""

from pathlib import Path
from typing import NamedTuple

from mempalace.palace.drawers.links import detach
from mempalace.palace.palace import Palace
from mempalace.palace.transfer.adoption import adopted_files
from mempalace.sources.peer import find_peer_files
from mempalace.store import checks, decisions, dump, files, index_queue, journal, links, versions


class Purged(NamedTuple):
    versions: int
    folders: list[str]
    peer_files: list[Path]
    """MemPalace's own, which we never change."""


def purge(folder: Path, actor: str) -> Purged:
    palace = Palace(folder)
    try:
        call = palace.call(actor)
        with palace.facts.write() as tx:
            dump.clear(tx, "staged")
        with palace.drawers.write() as tx:
            dropped = versions.drop(tx)
            for gone in links.loose_ends(tx):
                detach(tx, gone)
            decisions.forget_words(tx)
            journal.forget_names_of_the_deleted(tx)
            checks.rebuild_keyword_index(tx)  # it keeps the words of deleted rows until it is rewritten
            index_queue.start_again(tx)
            call.record(tx, "purge", earlier_versions=dropped)
        theirs = {*adopted_files(palace), *find_peer_files(folder).holding_text}
    finally:
        palace.close()
    return Purged(dropped, files.scrub(folder), sorted(path for path in theirs if path.exists()))
