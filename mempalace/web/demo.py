"""An invented year of a campus and a data centre, up to today, recorded as it would have been at the time."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from mempalace.palace.palace import Palace
from mempalace.server.link import held_alone
from mempalace.tools import TOOLS
from mempalace.tools.table import PREFIX

_CAMPUS = {"dist-lib": ["acc-lib-1", "acc-lib-2"], "dist-eng": ["acc-eng-1", "acc-eng-2"], "dist-old": ["acc-old-1"]}
_CONFIG = """hostname edge-2
!
interface TenGigabitEthernet0/0/1
 description transit to AS64502
 mtu 9000
 ip address 198.51.100.2 255.255.255.252
!
router bgp 64496
 neighbor 198.51.100.1 remote-as 64502
 neighbor 198.51.100.1 password 7 0822455D0A16
!
snmp-server community Wint3rGreen RO"""


class Step(NamedTuple):
    day: int
    tool: str
    arguments: dict[str, Any]
    label: str = ""
    """A later step names this one's id as `@label`."""


def build_demo(folder: Path) -> None:
    ids: dict[str, str] = {}
    with held_alone(str(folder)), closing(Palace(folder)) as palace:
        for number, (day, tool, arguments, label) in enumerate(sorted(_year(), key=lambda step: step.day)):
            call = palace.call("netops")
            clock = replace(call.clock, now=call.clock.parse(f"{_date(day)}T09:00", "day").first + number * 10**7)
            given = {
                name: ids.get(value, value) if isinstance(value, str) else value for name, value in arguments.items()
            }
            result = TOOLS[PREFIX + tool].run(replace(call, clock=clock), given)
            ids[f"@{label}"] = result.get("drawer_id") or result.get("triple_id") or ""


def _date(day: int) -> str:
    return (datetime.now(UTC) + timedelta(days=day - 365)).date().isoformat()


def _add(day: int, fact: str, label: str = "", **more: str) -> Step:
    triple = dict(zip(("subject", "predicate", "object"), fact.split(maxsplit=2), strict=True))
    return Step(day, "kg_add", {**triple, "valid_from": _date(day), **more}, label)


def _end(day: int, fact: str, **more: str) -> Step:
    triple = dict(zip(("subject", "predicate", "object"), fact.split(maxsplit=2), strict=True))
    return Step(day, "kg_invalidate", {**triple, "ended": _date(day), **more})


def _swap(day: int, fact: str, new: str, **more: str) -> Step:
    triple = dict(zip(("subject", "predicate", "old_object"), fact.split(maxsplit=2), strict=True))
    return Step(day, "kg_supersede", {**triple, "new_object": new, "at": _date(day), **more})


def _note(day: int, place: str, content: str, label: str = "", **more: str) -> Step:
    wing, room = place.split("/")
    return Step(
        day, "add_drawer", {"wing": wing, "room": room, "content": content, "added_by": "netops", **more}, label
    )


def _diary(day: int, entry: str) -> Step:
    return Step(day, "diary_write", {"agent_name": "netops", "entry": f"SESSION:{_date(day)}|{entry}"})


def _device(day: int, name: str, version: str, site: str, *uplinks: str) -> Iterator[Step]:
    yield _add(day, f"{name} runs_version {version}")
    yield _add(day, f"{name} located_in {site}")
    yield from (_add(day, f"{name} connects_to {uplink}") for uplink in uplinks)


def _year() -> Iterator[Step]:
    for chapter in (_beginning, _upgrades, _outage, _growth):
        yield from chapter()


def _beginning() -> Iterator[Step]:
    for n in (1, 2):
        yield from _device(0, f"core-{n}", "17.9.4a", "Main Hall", *(["core-1"] if n == 2 else []))
        yield from _device(0, f"edge-{n}", "17.9.4a", "Main Hall", f"core-{n}")
        yield from _device(0, f"spine-{n}", "10.3.4", "Data Centre", f"core-{n}")
        yield _add(0, f"edge-{n} bgp_peer AS6450{n - 1}")
    for block, switches in _CAMPUS.items():
        yield from _device(0, block, "17.6.5", "Campus", "core-1", "core-2")
        for switch in switches:
            yield from _device(0, switch, "17.6.5", "Campus", block)
    for n in (1, 2):
        yield from _device(0, f"leaf-{n}", "10.3.4", "Data Centre", "spine-1", "spine-2")
    yield _add(0, "leaf-1 hosts dns-1")
    yield _add(0, "leaf-2 hosts storage-1")
    yield _note(
        2,
        "campus/routing",
        "OSPF area 10 is a stub, because the access switches behind dist-lib have little memory.",
        kind="decision",
    )
    yield _note(
        3,
        "datacentre/routing",
        "The fabric runs eBGP, with one private AS for each leaf and one shared by spine-1 and spine-2.",
        kind="decision",
    )
    yield _note(5, "campus/changes", "core-1 runs 17.9.4a, and its memory use grows by about 2% a week.")
    yield _diary(5, "inventory.done|⚠core-1.memory.growing|★★★")


def _upgrades() -> Iterator[Step]:
    for n, device in enumerate(("core-2", "core-1", "edge-2", "edge-1")):
        day, wing = 60 + 14 * n, "campus" if "core" in device else "wan"
        text = f"CHG00410{n}: upgraded {device} from 17.9.4a to 17.12.1 to stop the memory leak. No alarms."
        yield _note(day, f"{wing}/changes", text, device)
        yield _swap(
            day, f"{device} runs_version 17.9.4a", "17.12.1", source_drawer_id=f"@{device}", reason="memory leak"
        )
    yield _diary(102, "core+edge→17.12.1|leak.gone|*calm*|★★★")
    for n, device in enumerate(("dist-lib", "acc-lib-1", "acc-lib-2", "dist-eng", "acc-eng-1")):
        yield _swap(205 + 9 * n, f"{device} runs_version 17.6.5", "17.12.1")


def _outage() -> Iterator[Step]:
    yield _end(150, "edge-2 bgp_peer AS64501", reason="INC0012345")
    yield _note(
        150,
        "wan/incidents",
        "INC0012345: edge-2 lost its BGP session to AS64501. The root cause was a faulty optic.",
        "optic",
    )
    yield _diary(150, "edge-2.bgp.down→replaced.optic|⚠still.flapping.12x|★★★★★")
    yield _add(153, "edge-2 bgp_peer AS64501")
    yield _note(
        153,
        "wan/incidents",
        "INC0012345: the optic was fine. The root cause on edge-2 was an MTU of 9000 against the provider's 1500.",
        kind="correction",
        supersedes="@optic",
    )
    yield Step(345, "recall", {"prompt": "What was the root cause of INC0012345?"})
    yield _note(
        270,
        "wan/routing",
        "edge-2 moves from AS64501 to AS64502, which supports jumbo frames.",
        "transit",
        kind="decision",
    )
    yield _swap(270, "edge-2 bgp_peer AS64501", "AS64502", source_drawer_id="@transit")
    yield _note(271, "wan/configs", _CONFIG, source_file="edge-2.cfg")
    yield Step(350, "recall", {"prompt": "Why did edge-7 lose its BGP session?"})


def _growth() -> Iterator[Step]:
    for day, n in ((120, 3), (185, 4)):
        yield from _device(day, f"leaf-{n}", "10.4.2", "Data Centre", "spine-1", "spine-2")
        yield _note(day, "datacentre/changes", f"Racked leaf-{n} and cabled it to spine-1 and spine-2.")
    yield _add(190, "leaf-4 hosts gpu-1", "gpu")
    yield _add(200, "leaf-4 hosts backup-1")
    yield Step(
        260, "kg_correct", {"fact_id": "@gpu", "retract": True, "reason": "The cable audit found gpu-1 on leaf-3"}
    )
    yield _add(260, "leaf-3 hosts gpu-1", valid_from=_date(190), source_file="cable-audit.csv")
    yield _note(
        260, "datacentre/incidents", "The cable audit shows that gpu-1 has been on leaf-3 all along, not on leaf-4."
    )
    yield _diary(260, "cable.audit|gpu-1.on.leaf-3.not.leaf-4|records.corrected|★★★★")
    yield from _device(300, "dist-sci", "17.12.1", "Campus", "core-1", "core-2")
    for n in (1, 2):
        yield from _device(295 + 12 * n, f"acc-sci-{n}", "17.12.1", "Campus", "dist-sci")
    yield _note(
        300, "campus/changes", "The science building is live on dist-sci. Once its users have moved, dist-old goes."
    )
    for fact in ("acc-old-1 connects_to dist-old", "dist-old connects_to core-1", "dist-old connects_to core-2"):
        yield _end(335, fact, reason="The old wing has closed")
    for device in ("acc-old-1", "dist-old"):
        yield from (_end(335, f"{device} {fact}") for fact in ("runs_version 17.6.5", "located_in Campus"))
    yield _diary(335, "dist-old.retired|acc-eng-2.still.on.17.6.5|★★")
