"""The hook, under real `git commit` runs: through pre-commit with our manifest, and as a bare script."""

import subprocess
from pathlib import Path

import pytest
import yaml

from rules.cases import CASES
from workspace.samples import CLEARING, FAULTY, SOUND, SOUND_EDIT, SPREAD_OUT, WRONG_BETA

(HOOK,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_bytes())
IDENTITY = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")

PAUSING = CASES["hook/hook-fails-on-the-caller-that-ignores-the-pause-py"].files["agent.py"]
RESUMING = """\
from agent import ask

def chat(history):
    reply = ask(history)
    while reply.stop_reason == "compaction":
        reply = ask(history)
"""
SENDING = "from a import EDIT\n" + WRONG_BETA.replace("06-72", "06-27").replace(SOUND_EDIT, "EDIT")
SAFE_TRIGGER = {**SPREAD_OUT, "limits.py": SPREAD_OUT["limits.py"].replace("190_000", "100_000")}
IGNORING = {"old.py": FAULTY, "compactlint.toml": f'ignore = ["{CLEARING}"]'}
ACCEPTING = {
    "old.py": FAULTY,
    "compactlint-baseline.json": f'{{"version": 1, "findings": '
    f'[{{"path": "old.py", "rule": "{CLEARING}", "anchor": "EDIT > type", "count": 1}}]}}',
}


class Repository:
    def __init__(self, checkout):
        self.checkout = checkout
        self.git("init", "--quiet")
        self.git("config", "core.hooksPath", ".git/hooks")
        self.git("config", "core.autocrlf", "false")  # Git for Windows turns it on.

    def git(self, *arguments, check=True):
        return subprocess.run(["git", *IDENTITY, *arguments], capture_output=True, encoding="utf-8", check=check)

    def stage(self, files):
        self.checkout.write({name: text for name, text in files.items() if text is not None})
        for name in (name for name, text in files.items() if text is None):
            Path(name).unlink()
        self.git("add", "--force", "--", *files)

    def start(self, files, hook="script", arguments=()):
        if hook == "pre-commit":
            local = {**HOOK, "language": "system", "args": list(arguments)}
            files = {**files, ".pre-commit-config.yaml": yaml.dump({"repos": [{"repo": "local", "hooks": [local]}]})}
        self.stage({"README.md": "", **files})
        self.git("commit", "--message=start")
        command = "pre-commit run" if hook == "pre-commit" else " ".join([HOOK["entry"], *arguments])
        self.checkout.write({".git/hooks/pre-commit": f"#!/bin/sh\nexec {command}\n"})
        Path(".git/hooks/pre-commit").chmod(0o755)

    def commit(self, files, *options):
        """What the hook said if it stopped the commit, and else nothing."""
        if files:
            self.stage(files)
        done = self.git("commit", "--message=change", *options, check=False)
        return done.stdout + done.stderr if done.returncode else ""


@pytest.fixture
def repository(checkout, installed, monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    return Repository(checkout)


each_hook = pytest.mark.parametrize("hook", ["pre-commit", "script"])

BREAKING = {
    "a constant changes": (SAFE_TRIGGER, {"limits.py": SPREAD_OUT["limits.py"]}, "trigger-near-window"),
    "a caller is deleted": ({"agent.py": PAUSING, "cli.py": RESUMING}, {"cli.py": None}, "unhandled-compaction-pause"),
    "a call is removed": ({"agent.py": PAUSING, "cli.py": RESUMING}, {"cli.py": ""}, "unhandled-compaction-pause"),
    "settings change": (IGNORING, {"compactlint.toml": ""}, CLEARING),
    "settings are deleted": (IGNORING, {"compactlint.toml": None}, CLEARING),
    "settings break": ({"a/compactlint.toml": ""}, {"a/compactlint.toml": "typo = 1"}, "unknown setting"),
    "the bar is lowered": (
        {"old.py": FAULTY, "compactlint.toml": 'fail-on = "error"'},
        {"compactlint.toml": None},
        CLEARING,
    ),
    "strict is turned on": ({"a.py": SOUND}, {"compactlint.toml": "strict = true"}, "fails a strict run"),
    "a strict project loses the call that sends a config": (
        {"compactlint.toml": "strict = true", "a.py": SOUND, "b.py": SENDING},
        {"b.py": None},
        "fails a strict run",
    ),
    "the baseline is deleted": (ACCEPTING, {"compactlint-baseline.json": None}, CLEARING),
    "test data becomes a package": ({"fixtures/a.py": FAULTY}, {"fixtures/__init__.py": ""}, CLEARING),
    "an ignored file is added": ({".gitignore": "lib/"}, {"lib/a.py": FAULTY}, CLEARING),
    "a script is added": ({}, {"bin/ask": f"#!/usr/bin/env python3\n{FAULTY}"}, CLEARING),
    "a comment dies elsewhere": (
        {
            **SPREAD_OUT,
            "limits.py": "from sizes import MODEL\nTRIGGER = 190_000  # compactlint: ignore[trigger-near-window]\n",
            "sizes.py": 'MODEL = "small-window"',
        },
        {"sizes.py": 'MODEL = "claude-opus-5"'},
        "unused-suppression",
    ),
}


@each_hook
@pytest.mark.parametrize("change", BREAKING)
def test_a_commit_after_which_a_full_run_fails_is_stopped(repository, checkout, hook, change):
    before, after, complaint = BREAKING[change]
    repository.start(before, hook)
    assert checkout.run().exit_code == 0
    assert complaint in repository.commit(after)
    assert checkout.run().exit_code != 0


@each_hook
def test_an_old_fault_stops_only_the_commits_that_touch_it(repository, hook):
    repository.start({**SPREAD_OUT, "notes.py": ""}, hook)
    assert repository.commit({"notes.py": None, "other.py": SOUND}) == ""
    assert "trigger-near-window" in repository.commit({"limits.py": SPREAD_OUT["limits.py"] + "RETRIES = 3\n"})


def test_an_old_gap_stops_no_other_commit_under_strict(repository):
    repository.start({"compactlint.toml": "strict = true", "a.py": SOUND})
    assert repository.commit({"b.py": ""}) == ""


@each_hook
def test_untracked_files_neither_stop_a_commit_nor_save_one(repository, checkout, hook):
    repository.start({}, hook)
    checkout.write({"scratch.py": FAULTY, "try/compactlint.toml": "typo = 1", "cli.py": RESUMING})
    assert repository.commit({"sound.py": SOUND}) == ""
    assert "unhandled-compaction-pause" in repository.commit({"agent.py": PAUSING})
    checkout.write({"compactlint-baseline.json": ACCEPTING["compactlint-baseline.json"]})
    assert CLEARING in repository.commit({"agent.py": None, "old.py": FAULTY})


@each_hook
def test_the_staged_text_counts_and_not_the_saved_one(repository, checkout, hook):
    repository.start({"a.py": ""}, hook)
    repository.stage({"a.py": FAULTY})
    checkout.write({"a.py": SOUND})
    assert CLEARING in repository.commit({})
    repository.stage({"a.py": SOUND})
    checkout.write({"a.py": FAULTY})
    assert repository.commit({}) == ""
    assert CLEARING in repository.commit({}, "--all")


@each_hook
def test_only_staged_files_are_fixed(repository, checkout, hook):
    repository.start({"old.py": WRONG_BETA}, hook, ["--fix"])
    checkout.write({"scratch.py": WRONG_BETA})
    repository.commit({"new.py": WRONG_BETA})
    assert [checkout.read(name) == WRONG_BETA for name in ("old.py", "scratch.py", "new.py")] == [True, True, False]


def test_unstaged_changes_are_not_overwritten_by_a_fix(repository, checkout):
    repository.start({}, arguments=["--fix"])
    repository.stage({"a.py": WRONG_BETA})
    checkout.write({"a.py": f"{WRONG_BETA}print(1)\n"})
    assert "changes that are not staged" in repository.commit({})
    assert checkout.read("a.py") == f"{WRONG_BETA}print(1)\n"


def test_all_files_are_checked_on_request(repository):
    repository.start({"old.py": FAULTY}, "pre-commit")
    done = subprocess.run(["pre-commit", "run", "--all-files"], capture_output=True, encoding="utf-8")
    assert (done.returncode, CLEARING in done.stdout) == (1, True)


def test_a_commit_that_only_deletes_says_that_the_repository_was_checked(repository, checkout):
    repository.start({"old.py": WRONG_BETA, "notes.py": ""})
    repository.stage({"notes.py": None})
    assert checkout.run("--staged").stdout.splitlines() == [
        "No findings.",
        "Checked 1 request in 1 file.",
        "Not shown: 1 finding that this commit does not touch.",
    ]


def test_the_first_commit(repository, checkout):
    repository.stage({"a.py": FAULTY})
    assert checkout.findings("--staged") == [("a.py", CLEARING)]


def test_a_renamed_file_keeps_its_baseline_entries(repository):
    repository.start(ACCEPTING)
    assert repository.commit({"old.py": None, "core/new.py": FAULTY}) == ""
    assert CLEARING in repository.commit({"copy.py": FAULTY})


def test_outside_a_working_repository_the_error_says_so(checkout):
    result = checkout.run("--staged")
    assert (result.exit_code, "not a git repository" in result.stderr) == (2, True)
