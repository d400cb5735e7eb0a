"""Three-letter codes for names. No code stands for two names, and none is a word that means something else."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, product
from string import ascii_uppercase

_TAKEN = frozenset(
    """AAA ACK ACL AES ALL AMP AND API ARP ASA ASN AWS BFD BGP BUT CAN CDN CDP CHG CLI COS CPE CPU CRC CVE DDI DEC
    DMZ DNS DOS DSL EAP EOL EOS ESP FAN FEB FEC FIB FIN FOR FPC FTP GET GRE GUI HUB IAM IDS IGP IKE INC IOS IPS
    ISE ISP JAN JUL JUN KEY LAB LAG LAN LDP LED LOG LSA LSP LTE MAC MAR APR MAY AUG SEP OCT NOV MED MFA MSS MST
    MTU NAC NAS NAT NET NEW NIC NMS NOC NOR NOT NOW NTP OFF OLD OOB OUT PAN PAT PDU PIM PKI POE POP PPP PSK PSU
    PTP QOS RAM RED RFC RIB RIP RMA RSA RST RTT RUN SAN SDN SET SFP SHA SIM SIP SLA SMB SOC SQL SRX SSH SSL SSO
    STP SVI SYN TAC TCP THE TLS TOR TTL UDP UPS URL USB UTC VIP VNI VPC VPN VRF VTP WAF WAN WEB WLC XML YES ZTP
    MON TUE WED THU FRI SAT SUN ONE TWO SIX TEN""".split()
)


class Codebook(Mapping[str, str]):
    """Maps each code to its name, as `expand` wants it."""

    def __init__(self, codes: Mapping[str, str] | None = None, is_in_use: Callable[[str], bool] | None = None) -> None:
        """`is_in_use` says of three letters whether they already mean something to the caller."""
        self._names = dict(codes or {})
        self._codes = {name: code for code, name in self._names.items()}
        self._is_in_use = is_in_use or (lambda _: False)

    def __getitem__(self, code: str) -> str:
        return self._names[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def code_of(self, name: str) -> str | None:
        return self._codes.get(name)

    def enter(self, name: str, context: str = "") -> str | None:
        """Its code, new if need be, and then no word of `context`. None once all codes are taken."""
        if name not in self._codes:
            words = set(re.findall(r"\b[A-Z]{3}\b", context.upper()))
            free = (code for code in _candidates(name) if code not in self._names and code not in _TAKEN | words)
            if code := next((code for code in free if not self._is_in_use(code)), None):
                self._names[code], self._codes[name] = name, code
        return self._codes.get(name)


def _candidates(name: str) -> Iterator[str]:
    """The most telling first: initials, then the name's own letters in their order, then any."""
    words = re.findall("[A-Z]+", name.upper()) or ["X"]
    letters = "".join(words)[:20]
    if len(initials := "".join(word[0] for word in words[:-1]) + words[-1]) >= 3:
        yield initials[:3]
    yield from (letters[0] + "".join(rest) for rest in combinations(letters[1:], 2))
    yield from map("".join, product(letters[0] + ascii_uppercase, ascii_uppercase, ascii_uppercase))
