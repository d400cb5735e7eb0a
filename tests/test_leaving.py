"""Export and import, backup and restore, purge and doctor."""

import json
import sqlite3
import stat
import threading
from contextlib import closing

import pytest

from mempalace import Client
from tests.callers import Cli, Shim, bytes_under, refused
from tests.samples import REMARK, config

pytestmark = pytest.mark.slow

SECRET = "Zq7vexil9Tw"


@pytest.fixture
def lived_in(cli, shim, tmp_path):
    shim.status()
    (cli.folder / "palace.yaml").write_text("timezone: Asia/Tokyo\n")
    for text in ("first draft", "second draft"):
        (tmp_path / "note.txt").write_text(text)
        cli("mine", tmp_path / "note.txt", "--wing", "docs")
    with shim.open() as palace:
        palace.file(
            f"snmp-server community {SECRET} RO", "## 2026-03-15\n```\n<b>★</b>\r\n", config(30), source_file="r1"
        )
        palace.delete_drawer(palace.file("a mistake")[0])
        palace.diary_write("netops", "all.clear", occurred_at="2026-03-15")
        palace.create_tunnel("net", "notes", "wing_netops", "diary", "why")
        palace.kg_add("r1", "password", SECRET)
        palace.kg_correct(
            palace.kg_add("edge", "runs_version", "17.9", "2026-03-15")["triple_id"], object="17.10", reason="typo"
        )
        palace.kg_alias("merge", "r1", "edge")
    return shim


def body(cli):
    """An export without what an import adds to it."""
    records = [json.loads(line) for line in cli("export", "-").stdout.splitlines()]
    added = (r.get("action") == "import" or r.get("key", "").startswith("taken:") for r in records[1:-1])
    return [
        records[0]["settings"],
        *(record for record, is_added in zip(records[1:-1], added, strict=True) if not is_added),
    ]


def test_an_export_gives_back_an_equal_palace(cli, lived_in, tmp_path):
    file, other = tmp_path / "all.jsonl", Cli(tmp_path / "other")
    assert "credentials in clear" in cli("export", file).stderr
    assert (stat.S_IMODE(file.stat().st_mode), SECRET in file.read_text()) == (0o600, True)
    assert other.json("import", file)["counts"] == {"drawers": 5, "earlier versions": 1, "tunnels": 1, "facts": 2}
    assert body(other) == body(cli)
    with Shim(other.folder).open() as copy:
        for tool, *arguments in (("list_drawers",), ("kg_history", "fact_2"), ("traverse", "notes"), ("kg_stats",)):
            assert copy.named(tool, *arguments) == lived_in.named(tool, *arguments)
        copy.settle()
        assert "degraded" not in copy.search("draft")
    assert other.json("import", file)["changed"] is False
    assert other.json("mine", tmp_path / "note.txt", "--wing", "docs")["unchanged"] == 1
    assert other.json("doctor")["problems"] == []


def test_a_wing_and_markdown_are_masked_and_a_cut_export_is_refused_whole(cli, lived_in, tmp_path):
    cli("export", tmp_path / "read.md")
    page = (tmp_path / "read.md").read_text()
    assert "````\n## 2026-03-15\n```\n<b>★</b>" in page and "| r1 | runs_version | 17.10 |" in page
    wing = cli("export", "-", "--wing", "NET").stdout
    assert SECRET not in page + wing and "17.10" not in wing
    other = Cli(tmp_path / "other")
    for cut in (wing[:-30], wing[: wing.rindex('{"type": "end"')], wing.replace('"version": 1', '"version": 2')):
        (tmp_path / "cut.jsonl").write_text(cut)
        assert "line" in other.json("import", tmp_path / "cut.jsonl", check=False)["error"]
    assert not other.folder.exists()


def test_a_backup_taken_during_writes_restores_whole(cli, lived_in, tmp_path):
    done, acknowledged = threading.Event(), []

    def write():
        with Client(cli.folder) as client:
            while not done.is_set():
                drawer_id = client.add_drawer("busy", "log", f"note {len(acknowledged)}")["drawer_id"]
                acknowledged.append(client.kg_add("log", "has", drawer_id, source_drawer_id=drawer_id))

    (writer := threading.Thread(target=write)).start()
    try:
        before = len(acknowledged)
        assert "credentials" in cli("backup", tmp_path / "b.zip").stderr
        former = cli.json("restore", tmp_path / "b.zip")["note"]
    finally:
        done.set()
        writer.join()
    assert stat.S_IMODE((tmp_path / "b.zip").stat().st_mode) == 0o600 and "before-restore" in former
    assert cli.json("doctor")["problems"] == []

    other = Cli(tmp_path / "other")
    assert other.json("restore", tmp_path / "b.zip") == {"success": True}
    with Shim(other.folder).open() as copy:
        facts = copy.kg_query("log")["facts"]
        assert len(facts) >= before and all(copy.get_drawer(fact["source_drawer_id"]) for fact in facts)
        assert copy.list_drawers("net") == lived_in.list_drawers("net")


def test_a_damaged_backup_changes_nothing_and_a_sound_one_mends_a_damaged_palace(cli, shim, tmp_path):
    shim.file(REMARK)
    assert "inside the palace" in cli("backup", cli.folder / "palace.yaml", check=False).stderr
    cli("backup", good := tmp_path / "good.zip")
    (tmp_path / "bad.zip").write_bytes(good.read_bytes()[:-200])
    assert cli.json("restore", tmp_path / "bad.zip", check=False)["code"] == "unreadable_file"
    cli("stop")
    (cli.folder / "drawers.sqlite3").write_bytes(b"ruined" * 999)
    assert "damaged" in cli("doctor", "--repair", check=False).stdout
    cli("restore", good)
    assert shim.texts("replacement transceivers") == [REMARK]


def test_purge_leaves_no_byte_of_deleted_text(cli, shim, tmp_path):
    words = ["quokkaword", "numbatword", "dingoword", "wombatword"]
    for text in (f"# The {words[0]} draft", "the final text"):
        (tmp_path / "note.txt").write_text(text)
        cli("mine", tmp_path / "note.txt")
    with shim.open() as palace:
        ids = palace.file(config(40) + words[1], f"enable secret 0 {words[2]}", REMARK)
        palace.file(words[3], source_file="gone")
        cli("backup", tmp_path / "b.zip")
        cli("restore", tmp_path / "b.zip")
        cli("reindex")
        for drawer_id in ids[:2]:
            palace.delete_drawer(drawer_id)
        palace.delete_by_source("gone", confirm=True)
        assert cli("purge", check=False).returncode == 1
        assert all(word.encode() in bytes_under(cli.folder) for word in words)
        assert cli.json("purge", "--yes")["earlier_versions"] == 1
        assert palace.texts("replacement transceivers")[0] == REMARK
    cli("stop")
    assert [word for word in words if word.encode() in bytes_under(cli.folder)] == []
    assert cli.json("doctor")["problems"] == []


def test_doctor_finds_each_store_out_of_step_and_mends_it(cli, shim):
    shim.file(REMARK, "two", "three")
    shim.kg_add("a", "b", "c")
    cli("stop")
    harm = {
        "drawers": "UPDATE shelves SET drawers = 9; DELETE FROM keywords WHERE seq = 1;"
        "DELETE FROM embeddings WHERE seq = 2",
        "facts": "UPDATE predicates SET facts = 7",
    }
    for name, script in harm.items():
        with closing(sqlite3.connect(cli.folder / f"{name}.sqlite3")) as connection:
            connection.executescript(script)
    (cli.folder / "facts.sqlite3").chmod(0o644)
    found = cli("doctor", "--json", check=False)
    parts = [each["part"] for each in json.loads(found.stdout)["problems"]]
    assert (found.returncode, parts) == (1, ["files", *["drawers"] * 4, "facts", "vectors"])
    assert "Mended" in cli("doctor", "--repair").stdout
    shim.settle()
    assert cli.json("doctor")["problems"] == []
    assert (shim.status()["total_drawers"], shim.texts("blue cabinet")[0]) == (3, REMARK)


def test_a_drawer_moves_under_its_id_and_its_old_place_can_be_used_again(palace):
    (drawer_id,) = palace.file(REMARK)
    palace.settle()
    assert palace.update_drawer(drawer_id, "stores", "spares", occurred_at="2020")["changed"] is True
    assert palace.update_drawer(drawer_id, "stores")["changed"] is False
    assert palace.get_taxonomy()["taxonomy"] == {"stores": {"spares": 1}}
    assert palace.search("transceivers", wing="stores", until="2020")["results"][0]["drawer_id"] == drawer_id
    assert palace.file(REMARK) != [drawer_id]
    palace.update_drawer(drawer_id, content="The cabinet is red now.")
    assert palace.texts("cabinet", wing="stores") == ["The cabinet is red now."]
    assert [each["content"] for each in palace.list_versions(drawer_id=drawer_id)["drawers"]] == [REMARK]
    palace.settle()
    assert palace.check()["problems"] == []


def test_delete_by_source_only_counts_until_it_is_confirmed(palace):
    palace.file("one", "two", source_file="old.log")
    palace.file("three", source_file="new.log")
    assert [palace.delete_by_source("old.log")[key] for key in ("count", "changed", "dry_run")] == [2, False, True]
    assert "old.log" in palace.delete_by_source("old.lgo", confirm=True)["suggestions"]
    assert palace.delete_by_source("old.log", confirm=True)["count"] == 2
    assert palace.texts("one") == ["three"]


def test_rename_and_merge(palace):
    for wing, room in (("dc1", "bgp"), ("dc1", "routing"), ("dc-one", "bgp"), ("wan", "bgp")):
        palace.file(f"{wing} {room}", wing=wing, room=room)
    palace.create_tunnel("dc-one", "bgp", "dc1", "routing")
    palace.settle()
    assert palace.rename("DC1", wing="dc-one")["merged"] is True
    assert palace.rename("peering", wing="dc1", room="bgp") == {
        "success": True,
        "changed": True,
        "drawers": 2,
        "merged": False,
    }
    assert palace.rename("WAN", wing="wan")["changed"] is True
    assert palace.get_taxonomy()["taxonomy"] == {"dc1": {"routing": 1, "peering": 2}, "WAN": {"bgp": 1}}
    assert palace.list_tunnels()[0]["source"] == {"wing": "dc1", "room": "peering"}
    with refused("not_found", "dc-one"):
        palace.rename("x", wing="dc-one")
    palace.settle()
    assert palace.check()["problems"] == []
