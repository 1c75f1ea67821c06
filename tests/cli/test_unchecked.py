"""What could not be checked: how it is shown, when it fails a run, and what accepts it."""

import json

import pytest

from compactlint.reports.render import FORMATS

RULE = "compaction-block-dropped"
BASELINE = "compactlint-baseline.json"
SETTINGS = f'select = ["{RULE}", "unused-suppression"]\n'
STRICT = f"{SETTINGS}strict = true\n"
AGENT = """\
import anthropic

from lib.store import remember


def turn(history):
    reply = anthropic.Anthropic().beta.messages.create(
        model="claude-opus-5",
        max_tokens=1024,
        messages=history,
        betas=["compact-2026-01-12"],
        context_management={"edits": [{"type": "compact_20260112"}]},
    )
    remember(history, reply)
"""
STORE = "import recallkit\n\ndef remember(history, reply):\n    recallkit.add(history, reply)\n"
COMMENT = f"  # compactlint: ignore[{RULE}]\n"


@pytest.fixture(autouse=True)
def _project(checkout):
    checkout.write({"agent.py": AGENT, "lib/store.py": STORE, "other.py": "", "compactlint.toml": SETTINGS})


def requests(checkout, *arguments):
    """The file of each unchecked verdict's request."""
    return [entry["request"]["path"] for entry in checkout.report(*arguments)["summary"]["unchecked"]]


def test_it_is_listed_and_fails_nothing(checkout):
    (entry,) = checkout.report()["summary"]["unchecked"]
    assert (entry["rule"], entry["path"], entry["line"]) == (RULE, "lib/store.py", 4)
    result = checkout.run("--fail-on", "advice")
    assert (result.exit_code, f"lib/store.py:4:5: {entry['reason']} ({RULE})" in result.stdout) == (0, True)


@pytest.mark.parametrize("options", [*(["--format", name] for name in FORMATS), ["--statistics"], ["--diff"]])
def test_a_strict_run_fails_and_says_why(checkout, options):
    strict, lenient = checkout.run("--strict", "--quiet", *options), checkout.run("--quiet", *options)
    assert (strict.exit_code, lenient.exit_code) == (1, 0)
    assert "lib/store.py" in strict.output
    assert "json" in options or "lib/store.py" not in lenient.output


@pytest.mark.parametrize(("root", "library", "status"), [(STRICT, "", 1), (SETTINGS, STRICT, 1), (SETTINGS, "", 0)])
def test_the_settings_of_the_request_or_of_the_trails_end_make_it_strict(checkout, root, library, status):
    checkout.write({"compactlint.toml": root, "lib/compactlint.toml": library})
    assert (checkout.run().exit_code, checkout.run("--no-strict").exit_code) == (status, 0)


@pytest.mark.parametrize(
    "files",
    [
        {"lib/store.py": STORE.rstrip() + COMMENT},
        {"agent.py": AGENT.replace("create(\n", f"create({COMMENT}")},
        {"compactlint.toml": f'{SETTINGS}ignore = ["{RULE}"]'},
        {"compactlint.toml": f'{SETTINGS}per-path-ignores.lib = ["{RULE}"]'},
        {"compactlint.toml": f'{SETTINGS}exclude = ["lib"]'},
    ],
)
def test_what_silences_a_finding_accepts_it(checkout, files):
    checkout.write(files)
    assert (requests(checkout), checkout.run("--strict").exit_code) == ([], 0)


def test_a_comment_on_one_request_accepts_no_other(checkout):
    checkout.write({"second.py": AGENT.replace("create(\n", f"create({COMMENT}"), "third.py": AGENT})
    assert requests(checkout) == ["agent.py", "third.py"]


def test_named_paths_choose_what_is_listed(checkout):
    assert [requests(checkout, name) for name in ("agent.py", "lib", "other.py")] == [["agent.py"], ["agent.py"], []]


def test_a_fault_that_another_file_reveals_takes_its_place(checkout):
    sending = AGENT.replace("(history):", "(history, edits):").replace('[{"type": "compact_20260112"}]', "edits")
    handing = 'import agent, recallkit\nrecallkit.add(agent.turn([], [{"type": "compact_20260112"}]))\n'
    chat = """\
from agent import turn
history = []
while True:
    reply = turn(history, [{"type": "compact_20260112"}])
    history.append({"role": "assistant", "content": reply.content[0].text})
"""
    checkout.write({"agent.py": sending.replace("remember(history, reply)", "return reply")})
    checkout.write({"other.py": handing})
    assert "other.py:2:1" in checkout.run().stdout
    checkout.write({"chat.py": chat})
    assert "other.py" not in checkout.run().stdout
    assert checkout.findings() == [("chat.py", RULE)]


def test_only_a_strict_baseline_records_it(checkout):
    checkout.run("--write-baseline")
    assert json.loads(checkout.read(BASELINE))["findings"] == []
    checkout.run("--write-baseline", "--strict")
    assert [entry["rule"] for entry in json.loads(checkout.read(BASELINE))["findings"]] == [f"unchecked:{RULE}"]
    assert (requests(checkout), checkout.run("--strict").exit_code) == ([], 0)
    assert requests(checkout, "--no-baseline") == ["agent.py"]


def test_a_faults_entry_does_not_accept_it(checkout):
    checkout.run("--write-baseline", "--strict")
    checkout.write({BASELINE: checkout.read(BASELINE).replace("unchecked:", "")})
    assert checkout.run("--strict").exit_code == 1


def test_its_entry_is_stale_only_under_strict(checkout):
    checkout.run("--write-baseline", "--strict")
    checkout.write({"agent.py": ""})
    assert [len(checkout.report(flag)["summary"]["stale_baseline"]) for flag in ("--strict", "--no-strict")] == [1, 0]
