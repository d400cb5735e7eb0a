"""AAAK, the shorthand of agents' diaries. The grammar is in `aaak.syntax`."""

from aaak.expansion import expand
from aaak.spec import SPEC
from aaak.syntax import Entry, Field, Kind, Token, parse

__all__ = ["SPEC", "Entry", "Field", "Kind", "Token", "expand", "parse"]
