import doctest
import re

import pytest

from mempalace.store.settings import Settings
from scripts import reference
from tests.callers import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_is_current():
    for path, text in reference.pages().items():
        assert path.read_text() == text, "run: python scripts/reference.py"


def test_every_setting_is_documented():
    assert [
        key for key in Settings.model_fields if f"| `{key}` |" not in (ROOT / "docs/operating.md").read_text()
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_examples_print_what_is_shown(page, folder):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = (page.parent / (target or page.name)).read_text(errors="replace")
        assert not anchor or anchor in [title.lower().replace(" ", "-") for title in re.findall("#+ (.*)", linked)]
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", text, re.MULTILINE):
        assert run("sh", "-c", command, cwd=ROOT, env={"MEMPALACE_PALACE_PATH": str(folder)}).stdout == shown
