import pytest
from hypothesis import given
from hypothesis import strategies as st

import aaak


@given(st.text() | st.text("AZaz019.:|+→*★⚠x/-\n "))
def test_any_text_prints_back_unchanged(text):
    assert str(aaak.parse(text)) == text
    assert isinstance(aaak.expand(text), str)


@pytest.mark.parametrize(
    "literal",
    [
        "10.1.1.1",
        "10.1.1.0/24",
        "17.12.1",
        "17.9.4a",
        "Gi0/1.100",
        "core1.example.net",
        "aabb.cc00.0100",
        "2001:db8::1",
    ],
)
def test_dots_inside_an_identifier_do_not_split_it(literal):
    assert aaak.expand(f"checked.{literal}.twice") == f"checked {literal} twice"


@pytest.mark.parametrize(
    ("entry", "plain"),
    [
        ("SESSION:2026-04-08|health.check.R1.R2", "SESSION: 2026-04-08; health check R1 R2"),
        ("ALC.req:graph+diary", "Alice req: graph and diary"),
        ("OSPF→eBGP|⚠flap.12x|*calm*|★★★", "OSPF to eBGP; warning: flap 12 times; (calm); (importance 3 of 5)"),
        ("Plain words stay. They do!\nOn two lines.", "Plain words stay. They do!\nOn two lines."),
    ],
)
def test_expand(entry, plain):
    assert aaak.expand(entry, {"ALC": "Alice"}) == plain


def test_fields_and_importance():
    entry = aaak.parse("SESSION:2026-04-08|done|★★★★")
    assert (entry.get("SESSION"), entry.get("other"), entry.importance) == ("2026-04-08", None, 4)
