"""Runs the GitHub Action's checking step as a runner would."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

from platforms import posix_only

ACTION = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_bytes())
STEPS = [step for step in ACTION["runs"]["steps"] if "run" in step]


def check(folder, **inputs):
    values = {name: inputs.get(name, spec["default"]) for name, spec in ACTION["inputs"].items()}
    step = STEPS[-1]
    env = {name: values.get(text.removeprefix("${{ inputs.")[:-3]) for name, text in step["env"].items()}
    env |= {"COMPACTLINT": str(Path(sys.executable).with_name("compactlint")), "XDG_CACHE_HOME": str(folder)}
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True, encoding="utf-8")


def test_no_expression_is_expanded_into_a_script():
    assert STEPS
    assert not any("${{" in step["run"] for step in STEPS)


@posix_only
def test_inputs_become_arguments(tmp_path):
    (tmp_path / "my $(app)").mkdir()
    (tmp_path / "my $(app)/broken.json").write_bytes(b'{"edits": [{"type": "compact_20260112" ]')
    (tmp_path / "clean").mkdir()
    failed = check(tmp_path, paths="clean\nmy $(app)\n")
    assert (failed.returncode, failed.stdout[:9]) == (1, "::warning")
    assert check(tmp_path, paths="clean").returncode == 0
    assert check(tmp_path, args="--fail-on never\n--no-cache", **{"output-file": "a b.txt"}).returncode == 0
    assert "broken.json" in (tmp_path / "a b.txt").read_text("utf-8")
