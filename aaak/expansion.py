"""AAAK into plain words, for people and for the search index."""

import re
from collections.abc import Mapping

from aaak.syntax import Field, Kind, Token, parse

_FIXED_WORDS = {Kind.JOINT: " ", Kind.PLUS: " and ", Kind.ARROW: " to ", Kind.WARNING: " warning: "}
_MARKS = (Kind.JOINT, Kind.ARROW, Kind.WARNING, Kind.STARS)


def expand(text: str, codes: Mapping[str, str] | None = None) -> str:
    """Spell out the shorthand. `codes` gives the names behind three-letter codes; others stay as they are.

    >>> expand("R1.flapped.3x|OSPF→eBGP|★★")
    'R1 flapped 3 times; OSPF to eBGP; (importance 2 of 5)'
    """
    lines: list[list[str]] = [[]]
    for field in parse(text).fields:
        if words := _field_words(field, codes or {}):
            lines[-1].append(words)
        if field.closer == "\n":
            lines.append([])
    return "\n".join("; ".join(fields) for fields in lines)


def _field_words(field: Field, codes: Mapping[str, str]) -> str:
    key, value = ("".join(_words(token, codes) for token in part) for part in (field.key, field.value))
    return " ".join((f"{key}: {value}" if key else value).split())


def _words(token: Token, codes: Mapping[str, str]) -> str:
    match token.kind:
        case Kind.STARS:
            return f" (importance {min(len(token.text), 5)} of 5) "
        case Kind.MARKER:
            return f"({token.text[1:-1].replace('.', ' ')})"
        case Kind.COUNT:
            return "once" if token.text == "1x" else f"{token.text[:-1]} times"
        case Kind.CODE:
            return codes.get(token.text, token.text)
    return _FIXED_WORDS.get(token.kind, token.text)


def is_shorthand(text: str) -> bool:
    """Whether it has any of AAAK's marks. In plain English, `|` is a pipe and three capitals are not a code."""
    tokens = (token for field in parse(text).fields for token in (*field.key, *field.value))
    return bool(re.search(r"\S\|\S", text)) or any(token.kind in _MARKS for token in tokens)
