"""What a caller may do."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Role = Literal["read-only", "read-write", "admin"]


class Rights(NamedTuple):
    role: Role
    wings: Sequence[str]
    """Empty for all of them."""
    facts: bool
    reveal: bool


OWNER = Rights("admin", (), facts=True, reveal=True)
"""Of whoever can open the palace's folder."""
