"""What is wrong with a palace's stores, in plain words, and the mending of it."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mempalace.core.errors import PalaceError
from mempalace.palace.drawers import filing
from mempalace.palace.palace import Call
from mempalace.store import checks, drawers
from mempalace.store.checks import Check
from mempalace.store.database import Database


class Finding(NamedTuple):
    part: str
    problem: str
    is_mendable: bool


def examine(call: Call, repair: bool) -> list[Finding]:
    """With `repair`, each mendable finding has been mended."""
    findings: list[Finding] = []
    for part, look in {
        "files": _permissions,
        "drawers": _drawers,
        "facts": _facts,
        "vectors": _vectors,
        "model": _model,
    }.items():
        try:
            findings += (Finding(part, *found) for found in look(call, repair))
        except PalaceError as error:
            if not any(error.message in finding.problem for finding in findings):
                findings.append(Finding(part, f"{error.message} {error.hint}", False))
    return findings


def _permissions(call: Call, repair: bool) -> Iterator[tuple[str, bool]]:
    folder = call.palace.folder
    ours = [path for pattern in ("drawers.*", "facts.*", "keeper.*", "vectors") for path in folder.glob(pattern)]
    if exposed := [path for path in ours if os.name == "posix" and path.stat().st_mode & 0o077]:
        for path in exposed if repair else ():
            path.chmod(path.stat().st_mode & 0o700)
        yield f"Other users may read {', '.join(path.name for path in exposed)}.", True


def _drawers(call: Call, repair: bool) -> Iterator[tuple[str, bool]]:
    with call.palace.drawers.write() as tx:
        if not tx.engine.index_is_sound(tx):
            if repair:
                checks.rebuild_keyword_index(tx)
            yield "The keyword index does not match the drawers.", True
        if missing := checks.without_keywords(tx):
            for seq in missing if repair else ():
                for drawer in drawers.by_seq(tx, [seq]).values():
                    filing.index_keywords(tx, drawer, filing.cut_into_passages(drawer.masked, drawer.kind))
            yield f"{len(missing)} drawers cannot be found by keyword.", True
    found = list(_run(call.palace.drawers, checks.DRAWER_CHECKS, repair))
    if found and repair:
        with call.palace.drawers.write() as tx:
            checks.rebuild_keyword_index(tx)
        call.palace.meaning.wake()
    yield from found


def _facts(call: Call, repair: bool) -> Iterator[tuple[str, bool]]:
    yield from _run(call.palace.facts, checks.FACT_CHECKS, repair)


def _vectors(call: Call, repair: bool) -> Iterator[tuple[str, bool]]:
    if wrong := call.palace.meaning.passages_out_of_step():
        if repair:
            call.palace.meaning.rebuild()
        yield f"{wrong} passages are missing from Chroma, or should not be in it.", True


def _model(call: Call, repair: bool) -> Iterator[tuple[str, bool]]:
    call.palace.meaning.embed(["a trial"])
    if call.settings.reranker:
        call.palace.meaning.rerankers.get(call.settings.reranker)
    if failure := call.palace.meaning.failure:
        yield failure, False


def _run(database: Database, list_of_checks: Sequence[Check], repair: bool) -> Iterator[tuple[str, bool]]:
    with database.read() as tx:
        if damage := tx.engine.damage(tx):
            yield f"{database} is damaged ({damage}). Restore a backup with `mempalace restore`.", False
            return
        failed = [(check, count) for check in list_of_checks if (count := checks.count(tx, check))]
    for check, count in failed:
        if repair and check.mend:
            with database.write() as tx:
                check.mend(tx)
        yield check.problem.format(count) + ("." if check.mend else ". Restore a backup."), check.mend is not None
