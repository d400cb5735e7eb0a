"""The palace's files as wholes: backing them up, swapping them, and scrubbing them."""

import json
import os
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO

from mempalace.core.errors import PalaceError
from mempalace.store.migrations import DRAWER_MIGRATIONS, FACT_MIGRATIONS
from mempalace.store.sqlite import SqliteFile, storage_failure

DATABASES = {"facts.sqlite3": FACT_MIGRATIONS, "drawers.sqlite3": DRAWER_MIGRATIONS}
SETTINGS, MANIFEST = "palace.yaml", "mempalace-backup.json"
_READY = "restoring"
_MOST_EXPANSION = 200


def write_backup(folder: Path, sink: IO[bytes]) -> None:
    """Each database as of one moment, the facts first since they refer to drawers."""
    with ExitStack() as stack:
        databases = [stack.enter_context(closing(SqliteFile(folder / n, each))) for n, each in DATABASES.items()]
        snapshots = [stack.enter_context(database.read()) for database in databases]
        for tx in snapshots:
            tx.execute("SELECT count(*) FROM meta").fetchone()
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="backing-up-", dir=folder))
        archive = stack.enter_context(zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED, compresslevel=1))
        archive.writestr(MANIFEST, json.dumps({"version": 1, "note": "This holds the palace's credentials in clear."}))
        for database, tx in zip(databases, snapshots, strict=True):
            with closing(sqlite3.connect(copy := Path(scratch, database.path.name))) as target:
                tx.backup(target)
            archive.write(copy, copy.name)
        if (folder / SETTINGS).exists():
            archive.writestr(SETTINGS, (folder / SETTINGS).read_bytes())


def unpack_backup(backup: Path, into: Path) -> None:
    """Unpacks it, and makes sure that it is sound and not from a later release."""
    try:
        with zipfile.ZipFile(backup) as archive:
            wanted = [each for each in archive.infolist() if each.filename in (*DATABASES, SETTINGS)]
            if not {MANIFEST, *DATABASES} <= set(archive.namelist()):
                raise zipfile.BadZipFile("it lacks the files of a palace")
            if sum(each.file_size for each in wanted) > _MOST_EXPANSION * backup.stat().st_size + (1 << 24):
                raise zipfile.BadZipFile("it would unpack to far more than any palace of its size")
            for each in wanted:
                os.chmod(archive.extract(each, into), 0o600)
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        hint = "Nothing was changed. An export is read by `mempalace import`."
        raise PalaceError("unreadable_file", f"{backup} cannot be restored: {error}.", hint) from error
    for name, migrations in DATABASES.items():
        with closing(SqliteFile(into / name, migrations)) as database, database.read() as tx:
            if (verdict := tx.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                raise PalaceError(
                    "unreadable_file", f"{name} in {backup} is damaged: {verdict}.", "Nothing was changed."
                )


def swap_in(folder: Path, unpacked: Path) -> Path:
    """Returns where the palace's former files now are. After the first rename, a crash only delays the rest."""
    former = folder / time.strftime("before-restore-%Y%m%dT%H%M%SZ", time.gmtime())
    (unpacked / "former").write_text(former.name + unpacked.name[-4:])
    unpacked.rename(folder / _READY)
    finish_restore(folder)
    return former.with_name(former.name + unpacked.name[-4:])


def finish_restore(folder: Path) -> None:
    ready = folder / _READY
    if (note := ready / "former").exists():
        (former := folder / note.read_text()).mkdir(mode=0o700, exist_ok=True)
        for name in (*DATABASES, SETTINGS):
            if (ready / name).exists():
                for old in filter(Path.exists, (folder / f"{name}{suffix}" for suffix in ("-shm", "-wal", ""))):
                    old.replace(former / old.name)
                (ready / name).replace(folder / name)
        shutil.rmtree(folder / "vectors", ignore_errors=True)
    shutil.rmtree(ready, ignore_errors=True)


def scrub(folder: Path) -> list[str]:
    """Rewrites the closed databases without their free space, and removes every file that could hold old text."""
    for name in DATABASES:
        try:
            with closing(sqlite3.connect(folder / name, isolation_level=None, timeout=30)) as connection:
                connection.execute("VACUUM")
                if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    raise sqlite3.OperationalError("another process is reading it")
        except sqlite3.OperationalError as error:
            raise storage_failure("rewrite", folder / name, error) from error
    leftovers = ("before-restore-*", "unpacking-*", "backing-up-*", "adopting-*", "vectors")
    removed = [path for pattern in leftovers for path in folder.glob(pattern)]
    for path in removed:
        shutil.rmtree(path)
    (folder / "keeper.log").unlink(missing_ok=True)
    return [path.name for path in removed if path.name != "vectors"]
