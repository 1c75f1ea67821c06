from msgspec.structs import replace

from compactlint.base.finding import Severity
from compactlint.base.outcome import Notice
from reports.samples import DROPPED, UNCHECKED, report, view_of

SAFE = replace(DROPPED, severity=Severity.WARNING, fix=replace(DROPPED.fix, is_safe=True))


def test_a_clean_run_says_what_it_checked():
    assert report("full", []) == "No findings.\nChecked 1 request in 3 files.\n"
    assert "found no request" in report("full", [], requests=0)


def test_everything_that_was_left_out_is_counted():
    output = report(
        "concise",
        [DROPPED, SAFE, SAFE],
        view_of(width=None),
        requests=4,
        unchecked=(UNCHECKED, replace(UNCHECKED, rule="other"), replace(UNCHECKED, severity=Severity.WARNING)),
        skipped=tuple(Notice(f"/repo/tests/{name}.py", "test code") for name in "abcd"),
        errors=(Notice("/repo/locked.py", "permission denied"),),
        suppressed=1,
        baselined=1200,
        stale_baseline=(Notice("/repo/old.py", "it is gone"),),
        fixed=(SAFE, SAFE),
    )
    assert output.splitlines()[3:] == [
        "Fixed 2 findings: syntax-error (2).",
        "Found 1 error and 2 warnings.",
        "`--fix` would fix 2, and with `--unsafe-fixes` 1 more.",
        "The run is incomplete: 1 job could not be done.",
        "Checked 4 requests in 3 files.",
        "Skipped 4 files that mention a feature:",
        "  - test code: tests/a.py, tests/b.py and 2 more",
        "Could not finish checking at 1 place, which fails a strict run:",
        "  - app/agent.py:5:5: the trail ends (syntax-error)",
        "Could not finish checking at 1 place:",
        "  - app/agent.py:5:5: the trail ends (other and syntax-error)",
        "Not shown: 1 finding silenced by comments and 1,200 findings in the baseline.",
        "The baseline has 1 stale entry; `--write-baseline` brings it up to date.",
        "  - old.py: it is gone",
    ]


def test_what_is_unchecked_is_no_all_clear_and_its_list_is_capped():
    many = tuple(replace(UNCHECKED, message=f"reason {number}") for number in range(12))
    lines = report("full", [], unchecked=many).splitlines()
    assert lines[0] == "No findings in what could be checked."
    assert lines[-1] == "  - and 2 more, which `--format json` lists"


def test_unsafe_fixes_are_counted_in_once_asked_for():
    assert "`--fix --unsafe-fixes` would fix 2." in report("concise", [DROPPED, SAFE], view_of(unsafe_fixes=True))
