import subprocess

import pytest

from compactlint.base.registry import rule_names
from platforms import posix_only
from rules.cases import CASES, Case

SAMPLE = """judges: one, two
-- a.py --
first  @@ one/either
second  @@ one/either, two
"""


@pytest.mark.parametrize("name", CASES)
def test_the_findings_are_the_marked_ones(name, checkout):
    case = CASES[name]
    checkout.write(case.files)
    report = checkout.report(*case.options)
    assert report["summary"]["errors"] == []
    assert case.problems(report["findings"]) == []
    assert case.unmet(report) == []


@posix_only
@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.commands])
def test_the_commands_of_a_case_succeed(name, checkout, installed):
    checkout.write(CASES[name].files)
    for command in CASES[name].commands:
        done = subprocess.run(["bash", "-c", command], input="", capture_output=True, encoding="utf-8", timeout=120)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


def test_cases_name_real_rules_and_every_rule_has_one():
    marked = {expected.rule for case in CASES.values() for expected in case.expected}
    judged = {name for case in CASES.values() for name in case.judges}
    assert marked == set(rule_names())
    assert judged <= {"all", *rule_names()}
    assert {name for case in CASES.values() for name in case.unchecked} <= {"none", *rule_names()}


def found(rule, line, *related):
    return {"rule": rule, "path": "a.py", "line": line, "end_line": line, "related": [found("", n) for n in related]}


@pytest.mark.parametrize(
    ("findings", "problems"),
    [
        ([found("one", 1), found("two", 2)], []),
        ([found("one", 2), found("two", 9, 2), found("unjudged", 1)], []),
        ([found("one", 1)], ["missed two at a.py:2"]),
        ([found("one", 1), found("one", 2), found("two", 2)], ["false alarm one at a.py:2"]),
        ([found("one", 1), found("two", 9, 2), found("two", 2)], ["false alarm two at a.py:9"]),
    ],
)
def test_the_judge(findings, problems):
    case = Case.parse(SAMPLE)
    assert case.files == {"a.py": "first\nsecond\n"}
    assert case.problems(findings) == problems


@pytest.mark.parametrize(
    ("line", "unmet"),
    [("one, two", []), ("one three", ["three passes in silence"]), ("none", ["two is left unchecked"])],
)
def test_the_unchecked_line(line, unmet):
    report = {"findings": [found("one", 1)], "summary": {"unchecked": [found("two", 2)]}}
    assert Case.parse(f"unchecked: {line}\n{SAMPLE}").unmet(report) == unmet


@pytest.mark.parametrize("name", [name for name in CASES if "fetch" in name or "sse" in name.split("-")])
def test_findings_do_not_depend_on_where_objects_lie_in_memory(name, checkout):
    checkout.write(CASES[name].files)
    reports = [checkout.report("--no-cache") for _ in range(3)]
    assert reports[0] == reports[1] == reports[2]
