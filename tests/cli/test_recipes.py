"""Runs the editor recipes exactly as the docs give them, and the hook as its manifest does."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from compactlint.syntax.source import SUFFIXES
from project.samples import CLEARING, FAULTY

REPOSITORY = Path(__file__).parents[2]


def recipe(language):
    page = (REPOSITORY / "docs/editors.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)[0]


def test_the_vs_code_task(checkout):
    checkout.write({"my app/a.py": f"\n{FAULTY}"})
    (task,) = json.loads(recipe("json"))["tasks"]
    pattern = task["problemMatcher"]["pattern"]
    matches = [re.match(pattern["regexp"], line) for line in checkout.run(*task["args"]).stdout.splitlines()]
    (match,) = filter(None, matches)
    (finding,) = checkout.report()["findings"]
    fields = [match[pattern[field]] for field in ("file", "line", "column", "severity", "code", "message")]
    assert fields == ["my app/a.py", "2", str(finding["column"]), "warning", CLEARING, finding["message"]]


@pytest.mark.skipif(not shutil.which("vim"), reason="Vim is not installed")
def test_vims_error_format(checkout, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    checkout.write({"my app/a.py": "\n", "recipe.vim": recipe("vim")})
    listing = "map(getqflist(), {_, e -> join([bufname(e.bufnr), e.lnum, e.type, e.valid], '|')})"
    commands = [f"call append(1, '{FAULTY.strip()}')", "Compactlint", f"call writefile({listing}, 'list.txt')", "qa!"]
    arguments = [word for command in commands for word in ("-c", command)]
    vim = ["vim", "-N", "-n", "-es", "-i", "NONE", "-u", "recipe.vim", *arguments, "my app/a.py"]
    subprocess.run(vim, stdin=subprocess.DEVNULL, timeout=60)
    assert checkout.read("list.txt").lower() == "my app/a.py|2|w|1\n"


def test_the_pre_commit_hook(checkout):
    (hook,) = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_bytes())
    assert all(re.search(hook["files"], f"a{suffix}") for suffix in SUFFIXES)
    checkout.write({"a.py": FAULTY, "tests/test_a.py": FAULTY})
    _, *arguments = shlex.split(hook["entry"])
    assert [checkout.run(*arguments, name).exit_code for name in ("a.py", "tests/test_a.py")] == [1, 0]
