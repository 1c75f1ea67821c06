from msgspec.structs import replace

from compactlint.base.finding import Severity
from compactlint.base.outcome import Notice
from reports.samples import DROPPED, report, view_of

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
        partly_checked=2,
        skipped=tuple(Notice(f"/repo/tests/{name}.py", "test code") for name in "abcd"),
        cut_short=(Notice("/repo/big.py", "too many branches"),),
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
        "Checked 4 requests in 3 files, 2 only in part (see `compactlint inspect`).",
        "Skipped 4 files that mention a feature:",
        "  - test code: tests/a.py, tests/b.py and 2 more",
        "The analysis of 1 file was cut short:",
        "  - big.py: too many branches",
        "Not shown: 1 finding silenced by comments and 1,200 findings in the baseline.",
        "The baseline has 1 stale entry; `--write-baseline` brings it up to date.",
        "  - old.py: it is gone",
    ]


def test_unsafe_fixes_are_counted_in_once_asked_for():
    assert "`--fix --unsafe-fixes` would fix 2." in report("concise", [DROPPED, SAFE], view_of(unsafe_fixes=True))
