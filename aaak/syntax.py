"""A parser that accepts any text: `str(parse(text)) == text`.

    entry  = field, { ("|" | newline), field }
    field  = [ key, ":" ], { token }
    token  = stars | warning | arrow | plus | marker | date | count | code | word | joint | other
    word   = a literal that keeps its dots (address, version, interface, host, file, URL)
           | letters, digits and inner - _ / : '
    joint  = "." between two tokens

Whatever fits no other rule is an `other` token, so there is no such thing as a syntax error.
"""

import re
from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    STARS = "stars"
    WARNING = "warning"
    ARROW = "arrow"
    PLUS = "plus"
    MARKER = "marker"
    DATE = "date"
    COUNT = "count"
    CODE = "code"
    WORD = "word"
    JOINT = "joint"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    text: str


@dataclass(frozen=True, slots=True)
class Field:
    key: tuple[Token, ...]
    """What stands before the colon; empty if the field has no key."""
    value: tuple[Token, ...]
    closer: str
    """The `|` or newline that ends the field; empty for the last."""

    def __str__(self) -> str:
        label = _join(self.key) + ":" if self.key else ""
        return label + _join(self.value) + self.closer


@dataclass(frozen=True, slots=True)
class Entry:
    fields: tuple[Field, ...]

    def __str__(self) -> str:
        return "".join(map(str, self.fields))

    @property
    def importance(self) -> int:
        """The longest run of stars, from 0 to 5."""
        runs = [len(token.text) for field in self.fields for token in field.value if token.kind is Kind.STARS]
        return min(max(runs, default=0), 5)

    def get(self, key: str) -> str | None:
        """The value of the first field with this key, as written."""
        return next((_join(field.value) for field in self.fields if _join(field.key).strip() == key), None)


# Only endings that are seldom words: "in", "it" or "no" would glue a sentence together.
_DOMAINS = "com|net|org|edu|gov|mil|io|lan|local|corp|internal|arpa|uk|de|fr|nl|jp|au|ca|eu|ch"
_FILE_TYPES = "cfg|conf|txt|md|py|json|yaml|yml|csv|bin|pcap|sh"
_END = r"(?!\w)"

# Every repeat that can fail is bounded, which keeps parsing linear in the length of the text.
_DOTTED_LITERALS = [
    r"[a-z]{2,10}://[^\s|→★⚠]+",
    r"\d{1,3}(?:\.\d{1,3}){3}(?:[/:]\d{1,5})?" + _END,
    r"[0-9a-fA-F]{4}(?:\.[0-9a-fA-F]{4}){2}" + _END,
    r"[0-9a-fA-F]{0,4}(?::[0-9a-fA-F]{0,4}){2,7}(?:(?:\.\d{1,3}){3})?(?:/\d{1,3})?" + _END,
    r"[A-Za-z][\w:-]{0,60}\d(?:/\d{1,4}){1,4}\.\d{1,5}(?!\w|\.\d++(?!x)|-\d)",
    r"(?i:(?:po|port-channel|ae|eth|et|lo|bond|reth|as)\d{1,5}|irb)\.\d{1,5}(?!\w|\.\d++(?!x)|-\d)",
    r"(?:[A-Za-z][A-Za-z-]{0,20}-|[vV])?\d{1,4}(?:\.(?!\d{1,6}x\b|\d{4}-\d\d)\d[\w()-]{0,16}){1,5}",
    rf"(?:(?=[A-Za-z-]{{0,62}}[\d-])[\w-]{{1,63}}\.(?:[A-Za-z-]{{1,63}}\.)?)?[\w-]{{1,63}}"
    rf"(?:\.(?:co|{_DOMAINS}))?\.(?:{_DOMAINS}|{_FILE_TYPES})(?![\w-])",
]
_RULES = {
    Kind.STARS: "★+",
    Kind.WARNING: "⚠\ufe0f?",
    Kind.ARROW: "→|->",
    Kind.PLUS: r"(?<!\+)\+(?!\+)",
    Kind.MARKER: r"(?<![\w*])\*[^\W\d][\w.-]{0,40}\*(?![\w*])",
    Kind.DATE: r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:\d\d)?)?" + _END,
    Kind.COUNT: r"\d{1,6}x" + _END,
    Kind.CODE: r"[A-Z]{3}(?![\w/-]|:\w)",
    Kind.WORD: "|".join([*_DOTTED_LITERALS, r"\w+(?:(?:[-/']|:(?!\d{1,3}\.))\w+)*"]),
    Kind.JOINT: r"(?<=[^\s.])\.(?=[^\s.])",
    Kind.OTHER: r"\s+|-+(?!>)|.",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in _RULES.items()), re.DOTALL)
_KINDS: dict[str | None, Kind] = {kind.value: kind for kind in Kind}
_KEY = re.compile(r"( {0,8}[^\W\d][\w.-]{0,60}):(?!//|[0-9a-fA-F]{0,4}:)")


def parse(text: str) -> Entry:
    pieces = [*re.split(r"([|\n])", text), ""]
    return Entry(tuple(map(_field, pieces[::2], pieces[1::2])))


def _field(body: str, closer: str) -> Field:
    if labelled := _KEY.match(body):
        return Field(_tokens(labelled[1]), _tokens(body[labelled.end() :]), closer)
    return Field((), _tokens(body), closer)


def _tokens(text: str) -> tuple[Token, ...]:
    return tuple(Token(_KINDS[match.lastgroup], match[0]) for match in _TOKEN.finditer(text))


def _join(tokens: tuple[Token, ...]) -> str:
    return "".join(token.text for token in tokens)
