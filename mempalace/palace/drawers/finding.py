"""Finds one drawer by the id that a caller gave."""

from mempalace.core.errors import PalaceError, quote
from mempalace.store import drawers, versions
from mempalace.store.database import Transaction
from mempalace.store.drawers import Drawer


def live_or_last_version(tx: Transaction, drawer_id: str, argument: str = "drawer_id") -> tuple[Drawer, int | None]:
    """The drawer, or else its last version with when that was replaced."""
    if live := drawers.by_id(tx, drawer_id):
        return live, None
    if version := next(versions.listed(tx, drawer_id=drawer_id), None):
        return version
    raise _no_such_drawer(drawer_id, argument)


def existing(tx: Transaction, drawer_id: str, argument: str = "drawer_id") -> Drawer:
    if drawer := drawers.by_id(tx, drawer_id):
        return drawer
    raise _no_such_drawer(drawer_id, argument)


def _no_such_drawer(drawer_id: str, argument: str) -> PalaceError:
    hint = "Take the id from a search result. It may have been deleted already."
    return PalaceError("not_found", f"{argument} {quote(drawer_id)} is not in the palace.", hint)
