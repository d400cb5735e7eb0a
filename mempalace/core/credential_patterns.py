"""Finds credentials in configs, device output and prose."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from mempalace.core.identifiers import find_identifiers

_VALUE = r"""(?:"(?P<quoted>[^"\n]{1,4000})"|'(?P<single>[^'\n]{1,4000})'|(?P<bare>[^\s"']\S{0,4000}))"""
_GAP = r"[ \t]{1,20}"
# Where a command starts: a line, perhaps after a prompt, a line number, a mark of a diff or a label.
_LINE = r"(?:(?m:^)|(?<=[#>`\b])|(?<=command:))(?:[ \t+<>#-]{0,40}+|\S{1,40}:[ \t]{0,20}+|\d{1,6}[ \t]{1,20}+)(?:no )?"
_ON_THE_LINE = rf"(?:{_GAP}\S{{1,80}}){{0,10}}?{_GAP}"
_ENCODING = r"(?:\d{1,2}|8a|sha512|sha256|md5|encrypted|clear|cipher|simple|irreversible-cipher|ENC|ascii-text|hexadecimal|ascii|hex)"
_ENCODED = rf"(?:{_ENCODING}{_GAP}){{0,2}}+"
_KEYWORDS = (
    r"(?:[a-z]{1,16}-){0,2}(?:password|passwd|passphrase|secret|pwd|psk)|p?psksecret|pre-shared-key|phash|key-string"
    r"|(?:authentication|privacy|private|preshared|auth|priv|md5|api|shared|encryption)-?key"
)
_NAMES = (
    r"(?:pass(?:word|wd|phrase)|(?<=_)pass|(?<=_)pw|secret|psk|pre[ -]?shared[ -]key|community[ _]string|snmp[ _-](?:r[ow][ _])?community"
    r"|(?:api|access|auth|private|secret|shared|tacacs\+?|radius|md5|authentication|ospf|bgp)[ _-]?key|token)"
)

# Each is a word that must be in the text, and a pattern. What follows these is a secret, unless a sentence goes on.
_CERTAIN = [
    (
        "enable",
        rf"\benable{_GAP}(?:algorithm-type \S{{1,9}} )?(?:secret|password){_GAP}(?:level \d\d? )?{_ENCODED}{_VALUE}",
    ),
    ("username", rf"\busername (?!and |or )\S{{1,80}}{_ON_THE_LINE}(?:password|secret){_GAP}{_ENCODED}{_VALUE}"),
    (
        "password",
        rf"\b(?:neighbor \S{{1,80}}|chap|pap sent-username \S{{1,80}}|vtp|ftp|isis) password{_GAP}{_ENCODED}{_VALUE}",
    ),
    (
        "",
        rf"{_LINE}(?-i:{_KEYWORDS}){_GAP}{_ENCODED}{_VALUE}(?=;?[ \t\r]{{0,9}}(?:(?m:$)|##|encrypted|level-|authenticate))",
    ),
    (
        "set ",
        rf"{_LINE}(?-i:set)(?! up )(?:{_ON_THE_LINE}|{_GAP})(?:{_KEYWORDS}){_GAP}(?!\d+ type )(?:key )?{_ENCODED}{_VALUE}",
    ),
    ("key", rf"(?:{_LINE}set|\bfailover(?: ipsec)?|\bmd5 \d{{1,3}}) key{_GAP}{_ENCODED}(?!\d{{1,4}}\b){_VALUE}"),
    ("value", rf"\bauthentication-key \d{{1,10}} (?:type \S{{1,9}} )?value {_VALUE}"),
    ("pwd", rf"\b(?:auth|priv)-?pwd {_ENCODED}{_VALUE}"),
    ("snmp", rf"\b(?:snmp-server|set snmp|snmp-agent){_GAP}community{_GAP}(?:(?:read|write|[07]) )?{_ENCODED}{_VALUE}"),
    ("snmp", rf"\b(?:snmp-community-string|set snmp trap-group|snmp mib community-map){_GAP}{_VALUE}"),
    ("snmp", rf"\b(?:snmp-server host|snmptrap){_ON_THE_LINE}community {_ENCODED}{_VALUE}"),
    (
        "snmp",
        rf"\bsnmp-server host \S{{1,80}}(?: (?:vrf \S{{1,40}}|traps|informs|version (?:1|2c)))*+ (?!version|use-vrf|source-|filter-|[\d.]{{7,15}}\b){_VALUE}",
    ),
    ("snmp", rf"\bsnmp-server user{_ON_THE_LINE}auth (?:md5|sha\S{{0,6}})(?: (?:256|384|512))? {_ENCODED}{_VALUE}"),
    (
        "snmp",
        rf"\bsnmp-server user{_ON_THE_LINE}priv (?:(?:3?des|aes)\S{{0,4}} (?:(?:128|192|256) )?)?{_ENCODED}{_VALUE}",
    ),
    *(
        ("snmp", rf"\bsnmp(?:bulk)?(?:walk|get|set|getnext|table)\b{_ON_THE_LINE}(?-i:-{flag}) ?{_VALUE}")
        for flag in "cAX"
    ),
    (
        "community",
        rf"{_LINE}community{_GAP}{_VALUE}(?:(?<=;)[ \t\r]{{0,9}}(?m:$)|(?= \{{\s{{1,40}}(?:authorization|clients|view|client-list|routing-instance)))(?<!\d;)",
    ),
    ("community", rf"(?:{_LINE}Community (?:Security)?name:|\br[ow]community6?) {{1,20}}{_VALUE}"),
    (
        "key",
        rf"\b(?:tacacs-server|radius-server|server-private|client(?= \d)){_ON_THE_LINE}(?:server-)?key{_GAP}{_ENCODED}{_VALUE}",
    ),
    (
        "key",
        rf"{_LINE}(?<=[ \t#\b])(?-i:(?:server-|pac )?key){_GAP}(?:[067]{_GAP}(?!\{{)|(?!\d+\b|chain|config-key))(?:{_VALUE})[ \t\r]{{0,9}}(?m:$)",
    ),
    ("key", rf"\bcrypto isakmp key{_GAP}{_ENCODED}{_VALUE}"),
    ("key", rf"\bpre-shared-key (?:(?:address|hostname){_ON_THE_LINE}key |local |remote |key )?+{_ENCODED}{_VALUE}"),
    (
        "key",
        rf"\b(?:message-digest-key|authentication-key) \d{{1,10}} (?:md5|sha\S{{0,4}}|hmac-\S{{1,12}}) {_ENCODED}{_VALUE}",
    ),
    (
        "key",
        rf"\b(?:ospf authentication-key|key-string|wpa-psk|psk set-key|config-key password-encrypt){_GAP}{_ENCODED}{_VALUE}",
    ),
    (
        "authentication",
        rf"\b(?:(?:standby|vrrp|glbp)(?: \d{{1,4}})?(?: peer)?|ip nhrp) authentication (?:text )?(?!md5){_VALUE}",
    ),
    ("ipsec spi", rf"\bauthentication ipsec spi \d{{1,10}} (?:md5|sha1) {_ENCODED}{_VALUE}"),
    ("sshpass", rf"\bsshpass -p ?{_VALUE}"),
    ("curl", rf"\bcurl{_ON_THE_LINE}(?:-u|--user) [\"']?[^\s:]{{1,80}}:(?P<quoted>[^\s\"']{{1,200}})"),
    ("key=", r"[?&](?:api_?)?key=(?P<quoted>[\w%+/=-]{16,4000})"),
    (
        "",
        r"<(?:phash|password|secret|key|private-key|authpwd|privpwd|(?:snmp-)?community(?:-string)?)>(?P<quoted>[^<\s][^<]{0,8000})</",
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
        rf"(?<![a-z]){_NAMES}[\"'*]{{0,2}}(?: (?:\(\w{{1,12}}\)|(?:for|on|of|at)(?: \S{{1,40}}){{1,3}}?(?=:| is | was | to )))?"
        rf"(?:[ \t]{{0,9}}:(?:\*\* )?[ \t]{{0,9}}|[ \t]{{1,9}}=[ \t]{{0,9}}|=|(?: (?:is|was|now|been|has|changed|set|reset|rotated|to)){{0,4}}:? ){_VALUE}",
    ),
]
_CUES = re.compile(
    r"pass|pw|curl|secret|key|psk|phash|token|community|snmp|authentication|authorization|://|\$|-aq==|akia|asia|gh[pousr]_"
    r"|github_pat|glpat-|xox|sk-|k_live|aiza|hf_|hvs\.|eyj"
)
PLACEHOLDER = re.compile(
    r"[*x.#-]+|<.*>?|\[.*\]|\{.*|\$\{?[A-Z_]+\}?|\$\{.*|%\w+%|none|null|true|false|yes|no|enabled?|disabled?|removed|redacted"
    r"|sha\d{1,3}|sha-\d+|md5|aes-?\d+|required|encryption|policy|and|or|is|was|to|the|for|on|in|of|from|with|a|an|that|should|must|has|been",
    re.IGNORECASE,
)
_NOT_A_SECRET = re.compile(
    r"[(\[`]*(?:[^\W\d_]+(?:[-_./'][^\W\d_]+)*|[\d.:/T%-]{1,7}|\d{4}-\d\d-\d\d\S*|[\d.]+(?:/\d+)?|\d+(?:st|nd|rd|th|-\w+)"
    r"|(?:[a-z]+://|[/~]|\./|os\.|var\.)\S*|(?:CHG|INC|RITM)\d+|(?:[a-z]+-)+[a-z]*\d{1,3}|[\w.]+[(\[].*|[a-z]+=[^=]+|\w+\|https?:.*)[)\]`*]*[?:]?"
)
_SECRET_PREDICATE = re.compile(
    r"(?:^|_)(?:password|passwd|passphrase|pw|pwd|secret|psk|token|community_string|snmp_r[ow]"
    r"|snmp_?(?:v2c?_|r[ow]_)?community(?:_r[ow])?"
    r"|(?:pre_?shared|shared|api|priv|private|auth|authentication|tacacs|radius|md5|ospf|bgp|isis|ntp|wpa\d?)_key)(?:_is)?$"
)
_GOES_ON_AS_A_COMMAND = re.compile(
    r"[ \t]{0,20}(?:[^a-z \t]|$|(?:r[ow]|view|address|hostname|udp-port|role|privilege|encrypted|priv|timeout|authorization"
    r"|version|level-\d|group|use-\w+|pbkdf2|localized\w*|clients?|authenticate|port|single-connection|no-xauth|ipv[46]|acl"
    r"|default|context|engineid|targets|categories|authentication|accounting|privpwd|network-\w+)\b)"
)
# FortiOS gives a community as a mere name, in a block of its own.
_FORTIOS_BLOCK = re.compile(r"config system snmp community(?s:.{0,20000}?)(?:\nend|\Z)")
_FORTIOS_NAME = re.compile(r'set name "([^"\n*]{1,200})"')


@lru_cache(1_000)
def is_secret_predicate(predicate: str) -> bool:
    return bool(_SECRET_PREDICATE.search(re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", predicate).lower()))


@cache
def _patterns() -> list[tuple[str, re.Pattern[str], bool]]:
    rules = [(*rule, True) for rule in _CERTAIN] + [(*rule, False) for rule in _LIKELY]
    return [(cue, re.compile(pattern, re.IGNORECASE), is_certain) for cue, pattern, is_certain in rules]


def secret_spans(text: str) -> Iterator[tuple[int, int]]:
    lowered = text.lower()
    if not _CUES.search(lowered):
        return
    for block in _FORTIOS_BLOCK.finditer(text):
        yield from (name.span(1) for name in _FORTIOS_NAME.finditer(text, *block.span()))
    for cue, pattern, is_certain in _patterns():
        for match in pattern.finditer(text) if cue in lowered else ():
            group, start = str(match.lastgroup), match.start(str(match.lastgroup))
            is_bare = group == "bare"
            value = match[group].rstrip("\r\n \t" if not is_bare else ";,`\"']" if is_certain else ".,;)`\"'*")
            if is_certain:
                is_word = is_bare and value.rstrip(".").isalpha() and value[1:].islower()
                is_secret = not is_word or (value[-1] != "." and _GOES_ON_AS_A_COMMAND.match(text, start + len(value)))
            else:
                is_secret = looks_secret(value.lstrip("`"), is_quoted=not is_bare and " " not in value)
            if value and is_secret and not PLACEHOLDER.fullmatch(value):
                yield start, start + len(value)


def looks_secret(value: str, is_quoted: bool) -> bool:
    if len(value) < 5 or any(
        found.kind not in ("name", "mac") and found.end - found.start == len(value)
        for found in find_identifiers(value[:60])
    ):
        return False
    is_mixed_case = re.fullmatch(r"[A-Za-z]*[a-z][A-Z][a-z]+[A-Z][A-Za-z]*", value)
    return is_quoted or bool(is_mixed_case) or (" " not in value and not _NOT_A_SECRET.fullmatch(value))
