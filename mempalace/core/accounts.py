"""What was said under each name, kept inside a fact that joins several, so that an unmerge can part them again.

Invariant: a fact's accounts lie within its window, and together they cover it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from mempalace.core.windows import Window


class Evidence(NamedTuple):
    confidence: float | None = None
    source_file: str | None = None
    source_drawer_id: str | None = None
    correction: str | None = None
    """Why it was last corrected."""


class Account(NamedTuple):
    subject: int
    object: int
    """Both as they were named, before any alias."""
    window: Window
    evidence: Evidence
    fact: int | None = None
    """The id that it had by itself."""

    @property
    def entities(self) -> tuple[int, int]:
        return self.subject, self.object


def merged(preferred_first: Sequence[Evidence]) -> Evidence:
    if len(preferred_first) == 1:
        return preferred_first[0]
    columns = zip(*preferred_first, strict=True)
    return Evidence._make(next((value for value in values if value is not None), None) for values in columns)


def union(windows: Sequence[Window]) -> Window:
    last = max(windows, key=lambda window: (window.ends, window.firm))
    return replace(last, start=min(windows, key=lambda window: window.begins).start)


def overlapping(accounts: Iterable[Account]) -> list[list[Account]]:
    """In runs whose windows overlap, each with its oldest fact first."""
    runs: list[tuple[Window, list[Account]]] = []
    for account in sorted(accounts, key=lambda each: (each.window.begins, each.window.ends)):
        if runs and runs[-1][0].overlaps(account.window):
            runs[-1][1].append(account)
            runs[-1] = union([runs[-1][0], account.window]), runs[-1][1]
        else:
            runs.append((account.window, [account]))
    return [sorted(run, key=lambda each: (each.fact is None, each.fact or 0)) for _, run in runs]


def fitted(accounts: Sequence[Account], window: Window) -> list[Account]:
    """The accounts of a fact whose window is now this one."""
    if len({account.entities for account in accounts}) == 1:
        return [accounts[0]._replace(window=window)]
    inside = [account for account in accounts if account.window.overlaps(window)]
    if not inside:
        return [account._replace(window=window) for account in accounts]
    whole = union([account.window for account in inside])

    def fit(own: Window) -> Window:
        start = window.start if own.begins <= max(window.begins, whole.begins) else own.start
        return replace(window if own.ends >= min(window.ends, whole.ends) else own, start=start)

    return [account._replace(window=fit(account.window)) for account in inside]
