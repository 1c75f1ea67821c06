"""Runs the editor recipes exactly as the docs give them."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from platforms import posix_only
from workspace.samples import CLEARING, FAULTY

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


@posix_only
@pytest.mark.skipif(not shutil.which("vim"), reason="Vim is not installed")
def test_vims_error_format(checkout, installed):
    checkout.write({"my app/a.py": "\n", "recipe.vim": recipe("vim")})
    listing = "map(getqflist(), {_, e -> join([bufname(e.bufnr), e.lnum, e.type, e.valid], '|')})"
    commands = [f"call append(1, '{FAULTY.strip()}')", "Compactlint", f"call writefile({listing}, 'list.txt')", "qa!"]
    arguments = [word for command in commands for word in ("-c", command)]
    vim = ["vim", "-N", "-n", "-es", "-i", "NONE", "-u", "recipe.vim", *arguments, "my app/a.py"]
    subprocess.run(vim, stdin=subprocess.DEVNULL, timeout=60)
    assert checkout.read("list.txt").lower() == "my app/a.py|2|w|1\n"
