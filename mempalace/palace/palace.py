"""One palace folder, and the stores in it, each opened on first need."""

import threading
import time
from dataclasses import dataclass
from pathlib import Path

from mempalace.core.errors import PalaceError
from mempalace.core.moments import Clock
from mempalace.palace.meaning import MeaningIndex
from mempalace.store import journal
from mempalace.store.database import Database, Transaction
from mempalace.store.migrations import DRAWER_MIGRATIONS, FACT_MIGRATIONS
from mempalace.store.settings import Settings, SettingsFile


class Palace:
    """Safe across threads. Only the process that holds the palace's lock may make one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.settings = SettingsFile(folder)
        self._opening = threading.RLock()
        self._drawers: Database | None = None
        self._facts: Database | None = None
        self._meaning: MeaningIndex | None = None

    def call(self, actor: str) -> "Call":
        settings = self.settings.current()
        return Call(self, actor, settings, Clock(settings.zone, time.time_ns() // 1000))

    @property
    def drawers(self) -> Database:
        with self._opening:
            if self._drawers is None:
                path = self.folder / "drawers.sqlite3"
                if not path.exists() and (self.folder / "vectors").exists():
                    raise PalaceError(
                        "palace_damaged",
                        f"{path} is missing, though the palace has held drawers.",
                        f"Restore it from a backup, or move {self.folder / 'vectors'} away to start with none.",
                    )
                self._drawers = Database(path, DRAWER_MIGRATIONS)
            return self._drawers

    @property
    def facts(self) -> Database:
        with self._opening:
            if self._facts is None:
                self._facts = Database(self.folder / "facts.sqlite3", FACT_MIGRATIONS)
            return self._facts

    @property
    def meaning(self) -> MeaningIndex:
        with self._opening:
            if self._meaning is None:
                self._meaning = MeaningIndex(self.drawers, self.folder / "vectors", self.settings)
                self._meaning.resume()
            return self._meaning

    @property
    def is_busy(self) -> bool:
        return self._meaning is not None and self._meaning.is_busy

    def is_in_place(self) -> bool:
        return all(database.is_in_place() for database in (self._drawers, self._facts) if database)

    def close(self) -> None:
        for part in (self._meaning, self._drawers, self._facts):
            if part:
                part.close()


@dataclass(frozen=True, slots=True)
class Call:
    """What one tool call works with: who is asking, and one reading of the settings and the time."""

    palace: Palace
    actor: str
    settings: Settings
    clock: Clock
    profile: frozenset[str] | None = None
    """The families of tools that the caller loaded, if it chose any."""
    episode: str | None = None
    reason: str | None = None

    def record(self, tx: Transaction, action: str, **detail: object) -> None:
        """Journals a change, in the transaction that makes it."""
        journal.record(tx, journal.Change(self.clock.now, self.actor, action, detail, self.episode, self.reason))
