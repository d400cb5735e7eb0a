"""Finds credentials in configs, device output and prose, and takes them out of a text reversibly."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from mempalace.core.errors import PalaceError

MASK = "********"
Policy = Literal["mask", "redact", "refuse"]
Secret = tuple[int, str]
"""Where its mask stands in the masked text, and what it hides."""


class Masked(NamedTuple):
    text: str
    secrets: Sequence[Secret] | None = None
    """None if there was nothing to hide; empty if it was thrown away."""


_VALUE = r"""(?:"(?P<quoted>[^"\n]{1,4000})"|'(?P<single>[^'\n]{1,4000})'|(?P<bare>[^\s"']\S{0,4000}))"""
_GAP = r"[ \t]{1,20}"
_LINE = r"(?m:^)[ \t+>#-]{0,40}"
_ON_THE_LINE = rf"(?:{_GAP}\S{{1,80}}){{0,10}}?{_GAP}"
_ENCODING = r"(?:\d{1,2}|8a|sha512|sha256|md5|encrypted|clear|cipher|simple|irreversible-cipher|ENC|ascii-text|hexadecimal|ascii|hex)"
_ENCODED = rf"(?:{_ENCODING}{_GAP}){{0,2}}+"
_KEYWORDS = (
    r"(?:[a-z]{1,16}-){0,2}(?:password|passwd|passphrase|secret|pwd|psk)|p?psksecret|pre-shared-key|phash|key-string"
    r"|(?:authentication|privacy|private|preshared|auth|priv|md5|api|shared|encryption)-?key"
)
_NAMES = (
    r"(?:pass(?:word|wd|phrase)|secret|psk|pre[ -]?shared[ -]key|community[ _]string|snmp[ _-](?:r[ow][ _])?community"
    r"|(?:api|access|auth|private|secret|shared|tacacs\+?|radius|md5|authentication|ospf|bgp)[ _-]?key|token)"
)

# Each is a word that must be in the text, and a pattern. What follows these is a secret whatever it looks like.
_CERTAIN = [
    (
        "enable",
        rf"\benable{_GAP}(?:algorithm-type \S{{1,9}} )?(?:secret|password){_GAP}(?:level \d\d? )?{_ENCODING}{_GAP}{_VALUE}",
    ),
    (
        "enable",
        rf"{_LINE}enable{_GAP}(?:algorithm-type \S{{1,9}} )?(?:secret|password){_GAP}(?:level \d\d? )?{_ENCODED}{_VALUE}",
    ),
    ("username", rf"{_LINE}username{_ON_THE_LINE}(?:password|secret){_GAP}{_ENCODED}{_VALUE}"),
    (
        "password",
        rf"\b(?:neighbor \S{{1,80}}|chap|pap sent-username \S{{1,80}}|vtp|ftp|isis) password{_GAP}{_ENCODED}{_VALUE}",
    ),
    (
        "",
        rf"{_LINE}(?-i:{_KEYWORDS}){_GAP}{_ENCODED}{_VALUE}(?=;?[ \t\r]{{0,9}}(?:(?m:$)|##|encrypted|level-|authenticate))",
    ),
    ("set ", rf"{_LINE}(?-i:set)(?:{_ON_THE_LINE}|{_GAP})(?:{_KEYWORDS}){_GAP}(?:key )?{_ENCODED}{_VALUE}"),
    ("snmp", rf"\b(?:snmp-server|set snmp|snmp-agent){_GAP}community{_GAP}(?:(?:read|write|[07]) )?{_ENCODED}{_VALUE}"),
    ("snmp", rf"\bsnmp-community-string{_GAP}{_VALUE}"),
    (
        "snmp",
        rf"\bsnmp-server host \S{{1,80}}(?: (?:vrf \S{{1,40}}|traps|informs|version (?:1|2c)))*+ (?!version|use-vrf|source-|filter-){_VALUE}",
    ),
    ("snmp", rf"\bsnmp-server user{_ON_THE_LINE}auth (?:md5|sha\S{{0,6}})(?: (?:256|384|512))? {_ENCODED}{_VALUE}"),
    (
        "snmp",
        rf"\bsnmp-server user{_ON_THE_LINE}priv (?:(?:3?des|aes)\S{{0,4}} (?:(?:128|192|256) )?)?{_ENCODED}{_VALUE}",
    ),
    ("snmp", r'config system snmp community\s{1,40}edit \d{1,4}\s{1,40}set name "(?P<quoted>[^"\n]{1,200})"'),
    (
        "community",
        rf"{_LINE}community{_GAP}{_VALUE}(?= \{{\s{{1,40}}(?:authorization|clients|view|client-list|routing-instance))",
    ),
    ("community", rf"{_LINE}Community (?:Security)?name: {{1,20}}{_VALUE}"),
    (
        "key",
        rf"{_LINE}(?:tacacs-server|radius-server|server-private|client){_ON_THE_LINE}(?:server-)?key{_GAP}{_ENCODED}{_VALUE}",
    ),
    (
        "key",
        rf"{_LINE}(?<=[ \t])(?-i:(?:server-|pac )?key){_GAP}(?:[067]{_GAP}(?!\{{)|(?!\d+\b|chain|config-key))(?:{_VALUE})[ \t\r]{{0,9}}(?m:$)",
    ),
    ("key", rf"\bcrypto isakmp key{_GAP}{_ENCODED}{_VALUE}"),
    (
        "key",
        rf"{_LINE}(?:ikev[12] (?:\w{{5,6}}-authentication )?)?pre-shared-key (?:(?:address|hostname){_ON_THE_LINE}key |local |remote )?{_ENCODED}{_VALUE}",
    ),
    (
        "key",
        rf"\b(?:message-digest-key|authentication-key) \d{{1,10}} (?:md5|sha\S{{0,4}}|hmac-\S{{1,12}}) {_ENCODED}{_VALUE}",
    ),
    (
        "key",
        rf"\b(?:ospf authentication-key|key-string|wpa-psk|psk set-key|config-key password-encrypt){_GAP}{_ENCODED}{_VALUE}",
    ),
    ("authentication", rf"\b(?:(?:standby|vrrp|glbp)(?: \d{{1,4}})?|ip nhrp) authentication (?:text )?(?!md5){_VALUE}"),
    (
        "",
        r"<(?:phash|password|secret|key|private-key|authpwd|privpwd|snmp-community-string)>(?P<quoted>[^<\s][^<]{0,8000})</",
    ),
    ("=", rf"(?<![\w-])(?-i:(?:tcp-)?(?:{_KEYWORDS}))=(?!\"\"){_VALUE}"),
    ("authentication text", r'Authentication text(?:, string)? "(?P<quoted>[^"\n]{1,80})"'),
    ("ingestauth", r"-ingestauth=key,(?P<bare>\S{1,200})"),
    ("://", r"://[^\s:/@]{0,200}:(?P<quoted>[^\s/]{1,200})@[\w\[]"),
    ("authorization", r"\bAuthorization[\"']?: ?[\"']?(?:Bearer|Basic|Token) (?P<quoted>[\w.~+/=-]{8,4000})"),
    ("$", r"(?<!\w)(?P<quoted>\$(?:1|2[aby]|5|6|8|9|14|y|sha1)\$(?!\$)[\w./$+=-]{8,4000})"),
    ("-aq==", r"(?P<quoted>-AQ==[\w+/=]{10,8000})"),
    (
        "private key",
        r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n){0,9}(?P<quoted>(?:(?:[\w-]{3,20}: [^\n]{1,80}|[\w+/=]{4,4000}+(?! \w{1,15} ))(?:\s|\\n){0,40}+){1,400}+)",
    ),
    (
        "",
        r"(?-i:\b(?P<quoted>(?:AKIA|ASIA)[A-Z0-9]{16}\b|gh[pousr]_\w{30,255}|github_pat_\w{30,255}|glpat-[\w-]{20,80}"
        r"|xox[abeprs]-[\w-]{10,200}|sk-[\w-]{0,12}[A-Za-z0-9_]{20}[\w-]{0,300}|[sr]k_live_\w{16,200}|AIza[\w-]{35}"
        r"|hf_[A-Za-z]{30,60}|hvs\.[\w-]{20,200}|eyJ[\w-]{8,2000}+\.eyJ[\w-]{8,8000}+\.[\w-]{8,2000}"
        r"|(?<=hooks\.slack\.com/services/)[\w/]{20,200}))",
    ),
]
# What follows these is a secret only if it does not look like a word.
_LIKELY = [
    ("", rf"(?<![a-z])(?:{_KEYWORDS}|key){_GAP}(?:{_ENCODING}{_GAP}){{1,2}}+{_VALUE}"),
    (
        "",
        rf"(?<![a-z]){_NAMES}[\"']?(?: (?:\(\w{{1,12}}\)|(?:for|on|of|at)(?: \S{{1,40}}){{1,3}}?(?=:| is | was | to )))?"
        rf"(?:[ \t]{{0,9}}:[ \t]{{0,9}}|[ \t]{{1,9}}=[ \t]{{0,9}}|=|(?: (?:is|was|now|been|has|changed|set|reset|rotated|to)){{0,4}}:? ){_VALUE}",
    ),
]
_CUES = re.compile(
    r"pass|pwd|secret|key|psk|phash|token|community|snmp|authentication|authorization|://|\$|-aq==|akia|asia|gh[pousr]_"
    r"|github_pat|glpat-|xox|sk-|k_live|aiza|hf_|hvs\.|eyj"
)
_PLACEHOLDER = re.compile(
    r"[*x.#-]+|<.*>?|\[.*\]|\{.*|\$\{?[A-Z_]+\}?|\$\{.*|%\w+%|none|null|true|false|yes|no|enabled?|disabled?|removed|redacted"
    r"|sha\d{1,3}|sha-\d+|md5|aes-?\d+|required|encryption|policy|and|or|is|was|to|the|for|on|in|of|from|with|a|an|that|should|must|has|been",
    re.IGNORECASE,
)
_NOT_A_SECRET = re.compile(
    r"[(\[`]*(?:[^\W\d_]+(?:[-_./'][^\W\d_]+)*|[\d.:/T%-]{1,7}|\d{4}-\d\d-\d\d\S*|[\d.]+(?:/\d+)?|\d+(?:st|nd|rd|th|-\w+)"
    r"|(?:[a-z]+://|[/~]|\./|os\.|var\.)\S*|(?:CHG|INC|RITM)\d+|(?:[a-z]+-)+[a-z]*\d{1,3}|[\w.]+[(\[].*|[a-z]+=[^=]+|\w+\|https?:.*)[)\]`*]*[?:]?"
)
_SECRET_PREDICATE = re.compile(
    r"(?:^|_)(?:password|passwd|passphrase|secret|psk|token|snmp_?(?:v2c?_|r[ow]_)?community(?:_r[ow])?|community_string"
    r"|(?:pre_?shared|shared|api|private|auth|authentication|tacacs|radius|md5|ospf|bgp|isis|ntp)_key)(?:_is)?$"
)
_AAAK_JOINTS = str.maketrans(".|→+★", "     ")


def mask(text: str, is_aaak: bool = False) -> Masked:
    spans = list(_spans(text))
    if is_aaak:
        spans += _spans(text.translate(_AAAK_JOINTS))
    pieces, secrets, done, length = [], list[Secret](), 0, 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
            secrets.append((length + start - done, text[start:end]))
            length, done = length + start - done + len(MASK), end
        elif end > done:
            secrets[-1], done = (secrets[-1][0], secrets[-1][1] + text[done:end]), end
    return Masked("".join(pieces) + text[done:], secrets or None)


@lru_cache(1_000)
def is_secret_predicate(predicate: str) -> bool:
    return bool(_SECRET_PREDICATE.search(re.sub(r"[\s-]+", "_", predicate.lower())))


def mask_object(predicate: str, value: str) -> Masked:
    """The object of a predicate such as snmp_community is a secret as a whole."""
    if is_secret_predicate(predicate) and not _PLACEHOLDER.fullmatch(value):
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


@cache
def _patterns() -> list[tuple[str, re.Pattern[str], bool]]:
    rules = [(*rule, True) for rule in _CERTAIN] + [(*rule, False) for rule in _LIKELY]
    return [(cue, re.compile(pattern, re.IGNORECASE), is_certain) for cue, pattern, is_certain in rules]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    lowered = text.lower()
    if not _CUES.search(lowered):
        return
    for cue, pattern, is_certain in _patterns():
        for match in pattern.finditer(text) if cue in lowered else ():
            group = str(match.lastgroup)
            value = match[group].rstrip("\r\n \t" if group != "bare" else ";" if is_certain else ".,;)\"'")
            is_quoted = group != "bare" and " " not in value
            if value and not _PLACEHOLDER.fullmatch(value) and (is_certain or _looks_secret(value, is_quoted)):
                yield match.start(group), match.start(group) + len(value)


def _looks_secret(value: str, is_quoted: bool) -> bool:
    is_mixed_case = re.fullmatch(r"[A-Za-z]*[a-z][A-Z][a-z]+[A-Z][A-Za-z]*", value)
    return len(value) >= 5 and (
        is_quoted or bool(is_mixed_case) or (" " not in value and not _NOT_A_SECRET.fullmatch(value))
    )
