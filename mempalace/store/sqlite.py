"""The embedded engine. One SQLite file: transactions, migrations, FTS5, and failures told in our own words."""

import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any, Self

from mempalace.core.errors import PalaceError
from mempalace.store.database import Sql, Transaction
from mempalace.store.migrations import KEYWORD_INDEX_HERE, too_new

KEYWORD_INDEX = """CREATE VIRTUAL TABLE keyword_index USING fts5(
    terms, content = keywords, content_rowid = seq, tokenize = "ascii tokenchars ':./-()'"
)"""


class Sqlite:
    """Terms come ready-made from `core.keywords`, so FTS5 only splits at spaces."""

    def index_terms(self, tx: Transaction, seq: int, terms: str) -> None:
        tx.execute("INSERT INTO keyword_index (rowid, terms) VALUES (?, ?)", (seq, terms))

    def unindex_terms(self, tx: Transaction, seq: int, terms: str) -> None:
        tx.execute("INSERT INTO keyword_index (keyword_index, rowid, terms) VALUES ('delete', ?, ?)", (seq, terms))

    def rebuild_index(self, tx: Transaction) -> None:
        tx.execute("INSERT INTO keyword_index (keyword_index) VALUES ('rebuild')")

    def index_is_sound(self, tx: Transaction) -> bool:
        try:
            tx.execute("INSERT INTO keyword_index (keyword_index, rank) VALUES ('integrity-check', 1)")
        except sqlite3.DatabaseError:
            return False
        return True

    def damage(self, tx: Transaction) -> str | None:
        found = [line for (line,) in tx.execute("PRAGMA integrity_check(5)") if line != "ok" and "FTS5" not in line]
        return " ".join(found[0].split()) if found else None

    def columns(self, tx: Transaction, table: str) -> list[str]:
        return [row[1] for row in tx.execute(f"PRAGMA table_info({table})")]

    def holding(self, term: str) -> Sql:
        return "SELECT rowid AS seq FROM keyword_index WHERE keyword_index MATCH ?", [_phrase(term)]

    def scored(self, terms: Sequence[str], need: str) -> Sql:
        select = "SELECT rowid AS seq, -bm25(keyword_index) AS score FROM keyword_index WHERE keyword_index MATCH ?"
        return select, [f" {need} ".join(map(_phrase, terms))]


class Connection(sqlite3.Connection):
    engine, schema, wing_keys = Sqlite(), "main", None

    @property
    def whole(self) -> Self:
        return self

    def stream(self, sql: str, values: Sequence[Any] = (), /) -> Iterator[Any]:
        return self.execute(sql, values)


class SqliteFile:
    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self.path = path
        self._write_lock = threading.Lock()
        self._idle: LifoQueue[Connection] = LifoQueue()  # the last one used has the warmest cache
        with self._explained("open"):
            if not path.exists():
                self._create(migrations)
            self._upgrade(migrations)
            self._seen = path.stat()

    def __str__(self) -> str:
        return str(self.path)

    def is_in_place(self) -> bool:
        try:
            now = self.path.stat()
        except OSError:
            return False
        if not os.path.samestat(now, self._seen) or now.st_size < self._seen.st_size:
            return False
        self._seen = now
        return True

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._explained("read"), self._transaction("BEGIN") as tx:
            yield tx

    @contextmanager
    def write(self, flushed: bool = True) -> Iterator[Connection]:
        begin = f"PRAGMA synchronous = {'FULL' if flushed else 'NORMAL'}", "BEGIN IMMEDIATE"
        with self._write_lock, self._explained("write to"), self._transaction(*begin) as tx:
            yield tx

    def claim(self, job: str) -> AbstractContextManager[bool]:
        return nullcontext(True)  # the keeper is alone

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    @contextmanager
    def _transaction(self, *begin: str) -> Iterator[Connection]:
        if not self.is_in_place():
            message = f"{self.path} was deleted or replaced while it was open."
            raise PalaceError("palace_moved", message, "Nothing was changed. Call again.")
        try:
            connection = self._idle.get_nowait()
        except Empty:
            connection = _connect(self.path)
        try:
            for statement in begin:
                connection.execute(statement)
            yield connection
            connection.commit()
        finally:
            connection.rollback()
            self._idle.put(connection)

    def _create(self, migrations: Sequence[str]) -> None:
        # Built under another name, so that a file without a schema can only be a damaged one.
        draft = self.path.with_suffix(".new")
        for leftover in (draft, Path(f"{draft}-journal"), Path(f"{self.path}-wal"), Path(f"{self.path}-shm")):
            leftover.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with closing(_connect(draft)) as connection:
            _migrate(connection, migrations, done=0)
        os.replace(draft, self.path)

    def _upgrade(self, migrations: Sequence[str]) -> None:
        # SQLite would take an empty file for a new database, and discard the log beside it.
        if self.path.stat().st_size == 0:
            raise self._damaged("it is empty")
        with closing(_connect(self.path)) as connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version == 0:
                raise self._damaged("it holds no palace")
            if version > len(migrations):
                raise too_new(self.path, version, migrations)
            if self.path.stat().st_size % connection.execute("PRAGMA page_size").fetchone()[0]:
                raise self._damaged("its end is cut off")
            connection.execute("PRAGMA journal_mode = WAL")
            _migrate(connection, migrations, done=version)

    @contextmanager
    def _explained(self, operation: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged(str(error)) from error
            if not isinstance(error, sqlite3.OperationalError) or code == sqlite3.SQLITE_ERROR:
                raise
            raise storage_failure(operation, self.path, error) from error
        except OSError as error:
            raise storage_failure(operation, self.path, error) from error

    def _damaged(self, cause: str) -> PalaceError:
        return PalaceError(
            "palace_damaged",
            f"{self.path} is damaged: {cause}.",
            "Run `mempalace stop`, keep a copy of the folder, and `mempalace restore` a backup. Without one, "
            f"`sqlite3 {self.path.name} .recover` salvages what is left.",
        )


def storage_failure(operation: str, path: Path, cause: Exception) -> PalaceError:
    full = "is full" in str(cause) or "No space left" in str(cause)
    with suppress(OSError):  # SQLite calls it an I/O error when it is the shared-memory file that cannot grow
        full = full or shutil.disk_usage(path.parent).free < 64 * 1024
    return PalaceError(
        "disk_full" if full else "storage_failed",
        f"Could not {operation} {path}: {'the disk is full' if full else cause}.",
        "Nothing was changed. Check that the disk has free space and the folder is writable, then call again.",
    )


def _connect(path: Path) -> Connection:
    connection = sqlite3.connect(
        f"{path.as_uri()}?mode=rw",
        uri=True,
        isolation_level=None,
        check_same_thread=False,
        timeout=10,
        factory=Connection,
    )
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA cache_size = -48000")
    connection.execute("PRAGMA journal_size_limit = 16000000")
    return connection


def _migrate(connection: sqlite3.Connection, migrations: Sequence[str], done: int) -> None:
    for version, script in enumerate(migrations[done:], done + 1):
        changes = script.replace(KEYWORD_INDEX_HERE, KEYWORD_INDEX)
        connection.executescript(f"BEGIN IMMEDIATE; {changes}; PRAGMA user_version = {version}; COMMIT;")


def _phrase(term: str) -> str:
    """Quoted, so that nothing a user types is read as FTS5 syntax."""
    quoted = '"' + term.removesuffix("*").replace('"', '""') + '"'
    return quoted + "*" if term.endswith("*") else quoted
