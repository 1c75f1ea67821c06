"""A file as people really save it gives the findings of the clean one."""

import json
import re

import pytest

from compactlint.base.source import Language, language_of
from rules.cases import CASES

COMMENTS = {".py": "#", ".yaml": "#", ".yml": "#", ".toml": "#", ".ts": "//", ".tsx": "//", ".js": "//", ".mjs": "//"}
CASES_PER_LANGUAGE = 4


def with_tabs(name, text):
    if language_of(name) is Language.YAML:  # YAML allows tabs between tokens, and not as indentation.
        return re.sub(r"(?m)^( *\w+): ", "\\1:\t", text)
    unit = "    " if name.endswith(".py") else "  "
    return re.sub(rf"(?m)^(?:{unit})+", lambda indent: "\t" * (len(indent[0]) // len(unit)), text)


def with_first_line(name, text, line):
    comment = COMMENTS.get(name[name.rfind(".") :])
    return f"{comment} {line}\n{text}" if comment else text


def with_coding_line(name, text):
    if not name.endswith(".py"):
        return text
    return with_first_line(name, text, "-*- coding: gb18030 -*-\n# 压缩").encode("gb18030")


VARIANTS = {
    "bom": lambda name, text: "\ufeff" + text,
    "crlf": lambda name, text: text.replace("\n", "\r\n"),
    "tabs": with_tabs,
    "other scripts": lambda name, text: with_first_line(name, text, "压缩 сжатие ضغط 😀"),
    "coding line": with_coding_line,
    "no final newline": lambda name, text: text.rstrip("\n"),
    "windows": lambda name, text: "\ufeff" + with_tabs(name, text).rstrip("\n").replace("\n", "\r\n"),
}


def cases_with_a_fault_in(language):
    names = [
        name
        for name, case in CASES.items()
        if any(language_of(path) is language for one in case.expected for path, _ in one.places)
    ]
    assert names, f"no case has a fault in {language.value}"
    return names[:: max(1, len(names) // CASES_PER_LANGUAGE)][:CASES_PER_LANGUAGE]


def findings_of(checkout, files):
    """Lines are counted from the end, since a variant may add one at the top."""
    checkout.write(files)
    report = checkout.report("--select", "all", "--no-cache")
    unchecked = [(one["path"], one["rule"], one["reason"]) for one in report["summary"]["unchecked"]]
    return report["summary"] | {"unchecked": unchecked}, [
        (
            one["path"],
            one["line"] - len((checkout.root / one["path"]).read_bytes().rstrip().splitlines()),
            *(one[key] for key in ("rule", "severity", "message", "count")),
            one["fix"] and one["fix"]["title"],
        )
        for one in report["findings"]
    ]


@pytest.mark.parametrize("name", sorted({name for language in Language for name in cases_with_a_fault_in(language)}))
def test_each_format(checkout, name):
    files = CASES[name].files
    clean = findings_of(checkout, files)
    assert clean[1]
    for label, variant in VARIANTS.items():
        varied = {path: variant(path, text) if language_of(path) else text for path, text in files.items()}
        assert findings_of(checkout, varied) == clean, label


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("name", "table"), [("compactlint.toml", ""), ("pyproject.toml", "[tool.compactlint]\n")])
def test_the_settings(checkout, name, table, variant):
    settings = f'{table}exclude = [\n  "旧/",\n]\nseverity.missing-clear-at-least = "error"\n'
    config = json.dumps({"edits": [{"type": "clear_tool_uses_20250919"}]})
    checkout.write({name: VARIANTS[variant](name, settings), "旧/a.json": config, "新/a.json": config})
    assert [(one["path"], one["severity"]) for one in checkout.report()["findings"]] == [("新/a.json", "error")]


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.py", 'X = {"§": [{"type": "clear_tool_uses_20250919"}]}'),
        ("a.ts", 'export const x = {"§": [{type: "clear_tool_uses_20250919"}]};'),
        ("a.json", '{"§": 1, "edits": [{"type": "clear_tool_uses_20250919"}]}'),
        ("a.jsonl", '{"§": 1, "edits": [{"type": "clear_tool_uses_20250919"}]}'),
        ("a.yaml", '{"§": 1, edits: [{type: clear_tool_uses_20250919}]}'),
        ("a.toml", 'x = {"§" = 1, edits = [{type = "clear_tool_uses_20250919"}]}'),
    ],
)
def test_columns_count_characters(checkout, name, template):
    def columns(text):
        checkout.write({name: text})
        return [(one["column"], one["end_column"]) for one in checkout.report()["findings"]]

    assert columns("\ufeff" + template.replace("§", "é压😀")) == columns(template.replace("§", "abc")) != []
