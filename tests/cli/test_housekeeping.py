"""Ignore comments, and files that cannot be parsed."""

import json

import pytest

from workspace.samples import CLEARING, FAULTY, FAULTY_EDIT, SOUND

IGNORE = f"compactlint: ignore[{CLEARING}] no prompt cache here"
UNUSED = "unused-suppression"


def notebook(*cells):
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": cell} for cell in cells]})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", f"EDIT = {FAULTY_EDIT}  # {IGNORE}\n"),
        ("a.py", f"EDIT = {FAULTY_EDIT}  # noqa: E501  # {IGNORE}"),
        ("a.py", f"\ufeff# {IGNORE}\r\n# and a second line of reasons\r\n{FAULTY}"),
        ("a.py", f'EDIT = {{\n    "type": "clear_tool_uses_20250919",  # {IGNORE}\n}}\n'),
        ("a.ts", f"// {IGNORE}\nexport const edit = {FAULTY_EDIT};"),
        ("a.ts", f"/**\n * {IGNORE}\n */\nexport const edit = {FAULTY_EDIT};"),
        ("a.ts", f"/* {IGNORE} */ export const edit = {FAULTY_EDIT};"),
        ("a.jsonc", f'{{"edits": [\n// {IGNORE}\n{FAULTY_EDIT}]}}'),
        ("a.yaml", f"edits:\n  # {IGNORE}\n  - type: clear_tool_uses_20250919\n"),
        ("a.toml", f'edits = [{{ type = "clear_tool_uses_20250919" }}]  # {IGNORE}\n'),
        ("a.ipynb", notebook("x = 1", f"# {IGNORE}\n{FAULTY}")),
    ],
)
def test_a_comment_silences_its_finding(checkout, name, text):
    checkout.write({name: text})
    report = checkout.report()
    assert (report["findings"], report["summary"]["suppressed"]) == ([], 1)


@pytest.mark.parametrize(
    ("name", "text", "rules"),
    [
        ("a.py", f"x = 1  # {IGNORE}\n{FAULTY}", [UNUSED, CLEARING]),
        ("a.py", f"# {IGNORE}\n\n{FAULTY}", [UNUSED, CLEARING]),
        ("a.py", f'NOTE = "# {IGNORE}"\n{FAULTY}', [CLEARING]),
        ("a.py", f"# compactlint: ignore\n{FAULTY}", [UNUSED, CLEARING]),
        ("a.py", f"# compactlint: ignore[invalid-config, {CLEARING}]\n{FAULTY}", [UNUSED]),
        ("a.py", f"# {IGNORE}\nx = 1\n", [UNUSED]),
        ("a.py", f"# compactlint: ignore[{CLEARING}, {UNUSED}]\n{SOUND}", []),
        ("a.py", f"# compactlint: ignore[aggressive-clearing]\n{SOUND}", []),
        ("a.py", f"# Write `{IGNORE}` to silence it.\nx = 1\n", []),
        ("a.ipynb", notebook(f"# {IGNORE}\nx = 1", f"y = 2\n{FAULTY}"), [UNUSED, CLEARING]),
    ],
)
def test_comments_that_silence_less(checkout, name, text, rules):
    checkout.write({name: text})
    assert checkout.findings() == [(name, rule) for rule in rules]


def test_a_comment_is_not_judged_when_its_rule_is_off(checkout):
    checkout.write({"a.py": f"# {IGNORE}\n{SOUND}"})
    assert checkout.findings("--ignore", CLEARING) == []


def test_a_misspelt_rule_is_pointed_at(checkout):
    checkout.write({"a.py": "# compactlint: ignore[sintax-error]\nx = 1\n"})
    (finding,) = checkout.report()["findings"]
    assert (finding["column"], finding["end_column"], finding["help"]) == (23, 35, "Did you mean `syntax-error`?")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", f"EDITS = [{FAULTY_EDIT}\n"),
        ("a.py", f"# 中文\ndef edits():\n    return {FAULTY_EDIT} +\n"),
        ("a.py", b"# \xff\n" + FAULTY.encode()),
        ("a.py", f"# {IGNORE}\nEDITS = [{FAULTY_EDIT}\n"),
        ("a.json", f'{{"edits": [{FAULTY_EDIT[:-1]}'),
        ("a.yaml", "edits: [{type: clear_tool_uses_20250919\n"),
        ("a.ipynb", FAULTY),
    ],
)
def test_a_parse_error_over_a_mention_is_reported(checkout, name, text):
    checkout.write({name: text, "b.py": FAULTY})
    assert checkout.findings() == [(name, "syntax-error"), ("b.py", CLEARING)]


def test_a_parse_error_elsewhere_is_not(checkout):
    checkout.write({"a.py": f"{FAULTY}\n\ndef other():\n    return 1 +\n", "b.py": "def ("})
    assert checkout.findings() == [("a.py", CLEARING)]


def test_cut_off_lines_of_a_log_are_one_finding(checkout):
    checkout.write({"a.jsonl": "{}\n" + f'{{"edits": [{FAULTY_EDIT[:-1]}\n' * 3})
    (finding,) = checkout.report("--select", "syntax-error")["findings"]
    assert (finding["line"], finding["count"]) == (2, 3)


def test_with_the_rule_off_an_unparsable_file_counts_as_skipped(checkout):
    checkout.write({"a.py": f"EDITS = [{FAULTY_EDIT}\n"})
    assert [notice["path"] for notice in checkout.report("--select", CLEARING)["summary"]["skipped"]] == ["a.py"]
