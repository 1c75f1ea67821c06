import json

import pytest

from compactlint.base.finding import Confidence, Finding, Fix, Severity, TextEdit
from compactlint.base.intents import AppendText, SetKey
from compactlint.fixes.settle import settle
from compactlint.fixes.write import write_change
from compactlint.syntax import ir
from compactlint.syntax.decode import decode
from compactlint.syntax.parse import parse
from fixes.marked import planned


def finding(rule, node, fix):
    return Finding(rule, Severity.WARNING, Confidence.HIGH, rule, "", "", node.span.location, "", fix=fix)


def assigned(module, kind):
    return [node.value for node in module.body if isinstance(node, ir.Assign) and isinstance(node.value, kind)]


def needs(*keys):
    """A rule that wants these keys in every mapping."""
    return lambda module: [
        finding(key, mapping, planned(module, SetKey(mapping.span, key, 1)))
        for mapping in assigned(module, ir.Mapping)
        for key in keys
        if key not in [pair.key.value for pair in mapping.entries]
    ]


def run(file, rule, *, unsafe=True, may_change=True):
    path = file.as_posix()
    original = decode(path, file.read_bytes())

    def check(overlay):
        return rule(parse(decode(path, overlay[path].encode(original.encoding)) if overlay else original))

    return settle(check, lambda path: original, lambda path: may_change, unsafe=unsafe)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "agent.py"
    path.write_bytes(b'edit = {"a": 1}\nprompt = "Sum up."\n')
    return path


def test_overlapping_fixes_settle_over_several_passes(file):
    settled = run(file, needs("b", "c"))
    assert [change.text for change in settled.changes] == ['edit = {"a": 1, "b": 1, "c": 1}\nprompt = "Sum up."\n']
    assert [fixed.rule for fixed in settled.fixed] == ["b", "c"]
    assert not settled.remaining


def test_the_same_edit_from_two_findings_is_made_once(file):
    (change,) = run(file, needs("b", "b")).changes
    assert change.text.count('"b"') == 1


@pytest.mark.parametrize("limit", [{"unsafe": False}, {"may_change": False}])
def test_what_may_not_be_fixed_remains(file, limit):
    settled = run(file, needs("b"), **limit)
    assert (settled.changes, len(settled.remaining), settled.refused) == ([], 1, [])


def test_a_fix_that_breaks_the_syntax_is_dropped_alone(file):
    def rule(module):
        (prompt,) = assigned(module, ir.Constant)
        breaking = Fix("Break", True, (TextEdit(prompt.span.location, "(("),))
        return [finding("bad", prompt, breaking), *needs("b")(module)]

    settled = run(file, rule)
    assert settled.changes[0].text == 'edit = {"a": 1, "b": 1}\nprompt = "Sum up."\n'
    assert [notice.message for notice in settled.refused] == ["bad not fixed: the result would not parse"]


@pytest.mark.parametrize(("name_of", "reason"), [(lambda text: "same", "would remain"), (str, "unsettled")])
def test_a_fix_that_cures_nothing_changes_nothing(file, name_of, reason):
    def rule(module):
        (prompt,) = assigned(module, ir.Constant)
        return [finding(name_of(prompt.value), prompt, planned(module, AppendText(prompt.span, "More.")))]

    settled = run(file, rule)
    assert (settled.changes, settled.fixed, len(settled.remaining)) == ([], [], 1)
    assert reason in settled.refused[0].message


@pytest.mark.parametrize("layout", [{"indent": 1}, {"indent": "\t", "ensure_ascii": False}, {"separators": ",:"}])
@pytest.mark.parametrize("as_saved", [lambda code: code.splitlines(keepends=True), str])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_notebook_changes_only_in_its_code(tmp_path, layout, as_saved, encoding):
    def notebook(*codes):
        cells = [{"cell_type": "code", "outputs": [{"source": "好"}], "source": as_saved(code)} for code in codes]
        document = {"metadata": {"cells": []}, "cells": [{"cell_type": "markdown", "source": []}, *cells]}
        return json.dumps(document, **layout).replace("\n", "\r\n").encode(encoding)

    file = tmp_path / "agent.ipynb"
    file.write_bytes(notebook("", "%pip install x\na = {\n    '好': 0,\n}", "b = {'a': 0}"))
    (change,) = run(file, needs("b", "c")).changes
    write_change(change)
    assert file.read_bytes() == notebook(
        "", "%pip install x\na = {\n    '好': 0,\n    'b': 1,\n    'c': 1,\n}", "b = {'a': 0, 'b': 1, 'c': 1}"
    )
