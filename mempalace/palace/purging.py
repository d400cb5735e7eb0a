"""Removes every trace of deleted text. Only for the holder of the palace's lock, with no keeper running."""

from pathlib import Path
from typing import NamedTuple

from mempalace.palace.adoption import adopted_files
from mempalace.palace.links import detach
from mempalace.palace.palace import Palace
from mempalace.sources.peer import find_peer_files
from mempalace.store import checks, decisions, dump, embeddings, files, links, provenance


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
            versions = provenance.drop_versions(tx)
            for gone in links.loose_ends(tx):
                detach(tx, gone)
            decisions.forget_words(tx)
            provenance.forget_names_of_the_deleted(tx)
            checks.rebuild_keyword_index(tx)  # it keeps the words of deleted rows until it is rewritten
            embeddings.start_index_again(tx)
            call.record(tx, "purge", earlier_versions=versions)
        theirs = {*adopted_files(palace), *find_peer_files(folder).holding_text}
    finally:
        palace.close()
    return Purged(versions, files.scrub(folder), sorted(path for path in theirs if path.exists()))
