import json
import os
import sys
from pathlib import Path

import pytest

from compactlint import __version__
from compactlint.analysis import jobs
from compactlint.base.registry import rule_names
from compactlint.engine import workers
from compactlint.reports.render import FORMATS
from platforms import linux_only, posix_only
from workspace.samples import CLEARING, FAULTY, SOUND, SPREAD_OUT, WRONG_BETA


@pytest.mark.parametrize("format_name", FORMATS)
def test_the_format_never_changes_the_exit_status(checkout, format_name):
    checkout.write({"bad.py": FAULTY, "good.py": SOUND})
    statuses = [checkout.run("--format", format_name, name).exit_code for name in ("good.py", "bad.py", "absent.py")]
    assert statuses == [0, 1, 2]


@pytest.mark.parametrize(("level", "status"), [("advice", 1), ("warning", 1), ("error", 0), ("never", 0)])
def test_fail_on(checkout, level, status):
    checkout.write({"a.py": FAULTY})
    assert checkout.run("check", "--fail-on", level).exit_code == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.py"], "absent.py: the system cannot find" if sys.platform == "win32" else "absent.py: no such file"),
        (["notes.txt"], "notes.txt: not a kind of file"),
        (["--select", "sintax-error"], "did you mean `syntax-error`?"),
        (["explain", "sintax-error"], "did you mean `syntax-error`?"),
        (["--formt", "json"], "--format"),
        (["-", "a.py"], "stdin cannot be checked together"),
        (["--baseline", "absent.json"], "cannot read the baseline"),
        (["--write-baseline", "--fix"], "--write-baseline cannot be used"),
        (["--write-baseline", "--baseline", "a.py/b.json"], "cannot write the baseline"),
        (["--output-file", "a.py/report"], "cannot write to a.py/report"),
        (["\x1b[2J.py"], "\\x1b[2J.py"),
    ],
)
def test_bad_input_gets_one_line(checkout, arguments, message):
    checkout.write({"a.py": "", "notes.txt": ""})
    result = checkout.run(*arguments)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 2
    assert message in line


def test_a_missing_path_does_not_stop_the_others(checkout):
    checkout.write({"a.py": FAULTY})
    assert checkout.findings("absent.py", "a.py") == [("a.py", CLEARING)]


def test_a_hook_handed_one_file_agrees_with_a_full_run(checkout):
    checkout.write({**SPREAD_OUT, "edit.py": FAULTY, "quiet.py": "", "tests/test_a.py": FAULTY})
    everything = checkout.report("--no-cache")["findings"]
    for name in ("limits.py", "agent.py", "edit.py", "quiet.py", "tests/test_a.py"):
        there = [found for found in everything if name in [place["path"] for place in (found, *found["related"])]]
        assert checkout.report("--no-cache", "--force-exclude", name)["findings"] == there
    assert [rule for _, rule in checkout.findings("limits.py")] == ["trigger-near-window"]


def test_paths_are_shown_from_the_working_directory(checkout, monkeypatch):
    checkout.write({"a/x.py": FAULTY, "b/y.py": FAULTY})
    monkeypatch.chdir("a")
    assert checkout.findings() == [("x.py", CLEARING)]
    assert checkout.findings("../b") == [("../b/y.py", CLEARING)]


def test_stdin_is_judged_in_its_project(checkout):
    checkout.write(SPREAD_OUT)
    assert checkout.findings("--stdin-filename", "limits.py", stdin='MODEL = "small-window"\nTRIGGER = 90_000') == []
    assert len(checkout.findings("--stdin-filename", "limits.py", "-", stdin=SPREAD_OUT["limits.py"])) == 1


def test_stdin_needs_no_file(checkout):
    assert checkout.findings("-", stdin=FAULTY) == [("<stdin>.py", CLEARING)]
    assert checkout.findings("--stdin-filename", "new/a.py", stdin=FAULTY) == [("new/a.py", CLEARING)]
    assert checkout.findings("--stdin-filename", "tests/a.py", "--force-exclude", stdin=FAULTY) == []


def test_output_file(checkout):
    checkout.write({"a.py": FAULTY})
    result = checkout.run("--format", "json", "--output-file", "reports/lint.txt")
    assert (result.exit_code, result.stdout) == (1, "")
    assert json.loads(checkout.read("reports/lint.txt"))["findings"][0]["rule"] == CLEARING


def test_fix_applies_safe_fixes_in_the_named_paths(checkout):
    checkout.write({"a.py": WRONG_BETA, "b.py": WRONG_BETA, "c.py": FAULTY})
    report = checkout.report("--fix", "a.py", "c.py")
    assert [finding["rule"] for finding in report["summary"]["fixed"]] == ["beta-header-mismatch"]
    assert checkout.findings() == [("b.py", "beta-header-mismatch"), ("c.py", CLEARING)]
    assert checkout.run("--fix", "--unsafe-fixes").exit_code == 0
    assert checkout.findings() == []


def test_diff_changes_nothing(checkout):
    checkout.write({"a.py": WRONG_BETA})
    result = checkout.run("--diff")
    assert '+    betas=["context-management-2025-06-27"],' in result.stdout.splitlines()
    assert (result.exit_code, checkout.read("a.py")) == (1, WRONG_BETA)


@pytest.mark.parametrize("text", [WRONG_BETA, "\ufeff" + WRONG_BETA.replace("\n", "\r\n"), "x = (", ""])
def test_fixing_stdin_prints_the_text_and_leaves_the_file(checkout, text):
    checkout.write({"a.py": FAULTY})
    result = checkout.run("--fix", "--stdin-filename", "a.py", stdin=text.encode())
    assert result.stdout_bytes == text.replace("06-72", "06-27").encode()
    assert checkout.read("a.py") == FAULTY


@pytest.mark.parametrize("count", [2, pytest.param(12, marks=linux_only)], ids=["in-process", "forked"])
def test_an_internal_error_names_its_file_and_spares_the_rest(checkout, monkeypatch, count):
    examine = jobs.examine
    monkeypatch.setattr(workers, "worker_count", lambda: 2)
    monkeypatch.setattr(jobs, "examine", lambda path, *rest: 1 / 0 if path.endswith("/1.py") else examine(path, *rest))
    checkout.write({f"{number}.py": FAULTY for number in range(count)})
    result = checkout.run("--format", "json")
    assert result.exit_code == 2
    assert result.stderr.startswith("error: 1.py: internal error")
    assert len(json.loads(result.stdout)["findings"]) == count - 1
    assert checkout.run("--write-baseline").exit_code == 2
    assert not Path("compactlint-baseline.json").exists()


@linux_only
def test_a_dying_worker_costs_one_file():
    results = dict(workers.run_jobs(lambda path: os._exit(1) if path == "c" else path.upper(), "abcdef", workers=2))
    assert isinstance(results.pop("c"), workers.JobFailure)
    assert list(results.values()) == list("ABDEF")


@pytest.mark.skipif(
    sys.platform == "win32" and sys.version_info >= (3, 12), reason="Python has a lower limit of its own"
)
def test_jobs_can_recurse_deeply_through_c():
    def descend(depth):
        return depth and sum(map(descend, [depth - 1])) + 1

    assert dict(workers.run_jobs(lambda path: descend(4000), ["a"], workers=1)) == {"a": 4000}


def test_inspect(checkout):
    checkout.write({**SPREAD_OUT, "broken.py": FAULTY[:-2]})
    result = checkout.run("inspect", "--format", "json")
    (request,) = json.loads(result.stdout)["requests"]
    assert (result.exit_code, request["path"], request["models"]) == (0, "agent.py", ["small-window"])
    assert result.stderr.startswith("skipped: broken.py")
    assert "compact_20260112" in checkout.run("inspect", "agent.py").stdout
    assert "compact_20260112" not in checkout.run("inspect", "broken.py").stdout


def test_explain_and_version(checkout):
    listing = checkout.run("explain").stdout
    assert all(name in listing for name in rule_names())
    assert "Why it matters" in checkout.run("explain", "syntax-error").stdout
    assert checkout.run("--version").stdout == f"compactlint {__version__}\n"


def test_quiet_prints_only_the_findings(checkout):
    checkout.write({"a.py": FAULTY, "b.py": ""})
    assert len(checkout.run("--quiet", "--format", "concise").output.splitlines()) == 1
    assert checkout.run("-q", "b.py").output == checkout.run("-q", "--write-baseline").output == ""


def test_statistics_count_by_rule(checkout):
    checkout.write({"a.py": FAULTY, "b.py": FAULTY, "c.py": WRONG_BETA})
    result = checkout.run("--statistics", "--quiet")
    rows = [f"2  {CLEARING}  2 with an unsafe fix", "1  beta-header-mismatch    1 with a safe fix"]
    assert (result.exit_code, result.stdout.splitlines()) == (1, rows)
    first, _ = checkout.report("--statistics")["statistics"]
    assert first == {"rule": CLEARING, "findings": 2, "safe_fixes": 0, "unsafe_fixes": 2}
    assert checkout.run("--statistics", "--format", "sarif").exit_code == 2


@pytest.mark.parametrize(
    "options",
    [["--select", "no-such-rule"], ["--no-such-option"], ["--baseline", "gone.json"], ["--write-baseline"], ["b.py"]],
)
def test_fix_gives_stdin_back_whatever_goes_wrong(checkout, options):
    result = checkout.run("--fix", "--stdin-filename=a.py", *options, stdin=WRONG_BETA.encode())
    assert (result.exit_code, result.stdout_bytes) == (2, WRONG_BETA.encode())


def test_a_fix_that_brings_out_another_fault_is_counted_sensibly(checkout):
    checkout.write({"a.py": FAULTY.replace("tool_uses", "tool_use")})
    assert checkout.run("--diff", "--unsafe-fixes").stderr == "Would fix 2 findings and leave none.\n"


def test_a_finding_is_not_followed_by_a_claim_that_nothing_was_found(checkout):
    checkout.write({"a.py": FAULTY.replace("}", "")})
    assert checkout.run("--format", "concise").stdout.endswith("Found 1 warning.\nChecked 1 file.\n")


@posix_only
@pytest.mark.parametrize("format_name", ["full", "concise", "github"])
@pytest.mark.parametrize("name", ["::error::x.py", " ::stop-commands::x.py", "a##[error]x.py"])
def test_a_files_name_starts_no_workflow_command(checkout, format_name, name):
    checkout.write({name: FAULTY})
    lines = checkout.run("--format", format_name).output.splitlines()
    commands = [line for line in lines if line.lstrip().startswith("::") or "##[" in line]
    assert all(line.startswith(("::warning title=compactlint", "::notice title=compactlint")) for line in commands)


@posix_only
@pytest.mark.parametrize("descriptor", [0, 1, 2])
def test_a_closed_stream_changes_no_status(checkout, descriptor):
    checkout.write({"a.py": FAULTY})
    done = checkout.spawn(preexec_fn=lambda: os.close(descriptor))
    assert (done.returncode, done.stderr) == (1, b"")
