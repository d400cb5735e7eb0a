"""Takes the credentials out of a text, reversibly."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Literal, NamedTuple

from mempalace.core.credential_patterns import (
    PLACEHOLDER,
    is_secret_predicate,
    looks_secret,
    secret_spans,
)
from mempalace.core.errors import PalaceError

MASK = "********"
Policy = Literal["mask", "redact", "refuse"]
Secret = tuple[int, str]
"""Where its mask stands in the masked text, and what it hides."""


class Masked(NamedTuple):
    text: str
    secrets: Sequence[Secret] | None = None
    """None if there was nothing to hide; empty if it was thrown away."""

    @property
    def is_redacted(self) -> bool:
        return self.secrets == []


_MOST_ECHOES = 100
_AAAK_JOINTS = str.maketrans(".|→+★", "     ")


def mask(text: str, is_aaak: bool = False, known: Sequence[str] = ()) -> Masked:
    """`known` are secrets whose announcing words may no longer stand beside them."""
    spans = [*secret_spans(text), *(found.span() for secret in known for found in re.finditer(re.escape(secret), text))]
    if is_aaak:
        spans += secret_spans(text.translate(_AAAK_JOINTS))
    # A secret that is named once is often used again further down, with nothing to announce it.
    named = dict.fromkeys(text[start:end] for start, end in spans if 6 <= end - start <= 200)
    for secret in islice((each for each in named if looks_secret(each, is_quoted=False)), _MOST_ECHOES):
        spans += (
            echo.span()
            for echo in re.finditer(rf"{re.escape(secret)}(?!\w)", text)
            if not text[echo.start() - 1 : echo.start()].isalnum()
        )
    pieces, secrets, done, length = [], list[Secret](), 0, 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
            secrets.append((length + start - done, text[start:end]))
            length, done = length + start - done + len(MASK), end
        elif end > done:
            secrets[-1], done = (secrets[-1][0], secrets[-1][1] + text[done:end]), end
    return Masked("".join(pieces) + text[done:], secrets or None)


def mask_object(predicate: str, value: str) -> Masked:
    """The object of a predicate such as snmp_community is a secret as a whole."""
    if is_secret_predicate(predicate) and not PLACEHOLDER.fullmatch(value):
        return Masked(MASK, [(0, value)])
    return mask(value)


def under(policy: Policy, masked: Masked, argument: str) -> Masked:
    """What may be stored of it."""
    if masked.secrets and policy == "refuse":
        line = masked.text.count("\n", 0, masked.secrets[0][0]) + 1
        message = f"{argument} holds a credential on line {line}, and this palace has `secrets: refuse`."
        raise PalaceError("secret_refused", message, "Take it out, and call again.")
    return Masked(masked.text, []) if masked.secrets and policy == "redact" else masked


def reveal(masked: Masked, start: int = 0, end: int | None = None) -> str:
    """The original of the masked text, or of a part of it."""
    pieces, end = [], len(masked.text) if end is None else end
    for place, secret in masked.secrets or ():
        if start < place + len(MASK) and place < end:
            pieces += [masked.text[start:place], secret]
            start = place + len(MASK)
    return "".join(pieces) + masked.text[start:end]
