"""What the README and the generated pages say is so."""

import re
import runpy

import pytest

from rules.cases import REPOSITORY

CORE_RULES = [
    "beta-header-mismatch",
    "compaction-block-dropped",
    "instructions-allow-tools",
    "missing-clear-at-least",
    "thinking-keep-unset",
    "trigger-near-window",
]


@pytest.fixture
def repository(checkout, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    return checkout


@pytest.mark.parametrize("script", ["scripts/rules_page.py", "scripts/screenshot.py"])
def test_a_generated_file_is_current(script):
    generator = runpy.run_path(str(REPOSITORY / script))
    assert generator["TARGET"].read_text(encoding="utf-8") == generator["render"](), f"run `python {script}`"


def test_the_demo_shows_each_core_rule_once_with_a_fix(repository):
    findings = repository.report("fixtures/demo")["findings"]
    assert sorted(finding["rule"] for finding in findings) == CORE_RULES
    assert all(finding["fix"] for finding in findings)


def test_this_repository_is_clean(repository):
    assert (repository.findings(), repository.run().exit_code) == ([], 0)


def test_links_between_pages_lead_to_files():
    pages = [page for pattern in ("*.md", "*/*.md") for page in REPOSITORY.glob(pattern)]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8"))]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
