"""Every case with a fix is run before and after it, with the real libraries, and is type-checked before and after."""

import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from compactlint.cli.group import compactlint
from rules.cases import CASES

HERE = Path(__file__).parent
STAGES = {"safe": ["--fix"], "unsafe": ["--fix", "--unsafe-fixes"]}
CODE = (".py", ".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs")
PROGRAMS = {name: case for name, case in CASES.items() if any(path.endswith(CODE) for path in case.files)}
# Fewer would mean that the drivers, and not the fixes, have stopped working.
FEWEST_THAT_SEND, FEWEST_THAT_CHECK = 95, 70


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    """Each case that a fix changes: its folder as written, and after each stage that changes it further."""
    root, found = tmp_path_factory.mktemp("projects"), {}
    (root / "node_modules").symlink_to(HERE / "node_modules")
    (root / "package.json").write_text('{"type": "module"}')
    for name, case in PROGRAMS.items():
        if not case.expected:
            continue
        stages = {"before": (latest := root / name.replace("/", "-") / "before")}
        for path, text in case.files.items():
            (latest / path).parent.mkdir(parents=True, exist_ok=True)
            (latest / path).write_text(text, encoding="utf-8")
        for stage, options in STAGES.items():
            with chdir(folder := Path(shutil.copytree(latest, latest.with_name(stage)))):
                CliRunner().invoke(compactlint, [*options, *case.options, "--no-cache"], catch_exceptions=False)
            if contents(folder) == contents(latest):
                shutil.rmtree(folder)
            else:
                stages[stage] = latest = folder
        if len(stages) > 1:
            found[name] = stages
        else:
            shutil.rmtree(latest.parent)
    return root, found


def harm(before, after, *, is_safe):
    """What worked and no longer does. After a safe fix, also what gives or prints something else."""
    for label, old in before.items():
        new = after.get(label, {"error": "it was not reached"})
        if "error" not in old and ("error" in new or (is_safe and new != old)):
            yield f"{label}: {old} became {new}"


def test_what_ran_before_a_fix_runs_after_it(projects, runner):
    problems, sending = [], set()
    for name, stages in projects[1].items():
        outcomes, requests = runner.drive(stages["before"])
        for stage in stages.keys() & STAGES.keys():
            fixed_outcomes, fixed_requests = runner.drive(stages[stage])
            # A feature that now arrives changes the mock's reply, and so what is printed of that.
            is_same_reply = [one.compacts for one in requests] == [one.compacts for one in fixed_requests]
            found = harm(outcomes, fixed_outcomes, is_safe=stage == "safe" and is_same_reply)
            problems += [f"{name}, {stage}: {problem}" for problem in found]
            sending |= {name} if fixed_requests else set()
    assert not problems, "\n".join(problems)
    print(f"{len(sending)} of {len(projects[1])} projects send a request")
    assert len(sending) >= FEWEST_THAT_SEND


def typescript_errors(root):
    options = dict.fromkeys(["strict", "noEmit", "skipLibCheck", "allowImportingTsExtensions"], True)
    options |= {"target": "es2023", "module": "preserve", "jsx": "preserve", "moduleDetection": "force"}
    (root / "tsconfig.json").write_text(json.dumps({"compilerOptions": {**options, "types": ["node"]}}))
    command = [HERE / "node_modules/.bin/tsc", "--pretty", "false"]
    report = subprocess.run(command, cwd=root, capture_output=True, text=True)
    return [(line.partition("(")[0], line) for line in report.stdout.splitlines() if "): error TS" in line]


def python_errors(root):
    environments = [{"root": str(folder.relative_to(root))} for folder in root.glob("*-*/*")]
    (root / "pyrightconfig.json").write_text(json.dumps({"executionEnvironments": environments}))
    command = [HERE / "node_modules/.bin/pyright", "--outputjson", "--pythonpath", sys.executable]
    found = json.loads(subprocess.run(command, cwd=root, capture_output=True).stdout)["generalDiagnostics"]
    return [(os.path.relpath(one["file"], root), one["message"]) for one in found if one["severity"] == "error"]


def test_what_type_checked_before_a_fix_does_so_after_it(projects):
    root, found = projects
    errors = defaultdict(list)
    for path, message in (*typescript_errors(root), *python_errors(root)):
        errors[root.joinpath(*Path(path).parts[:2])].append(message)
    checked = [stages for stages in found.values() if not errors[stages["before"]]]
    assert {str(folder): errors[folder] for stages in checked for folder in stages.values() if errors[folder]} == {}
    print(f"{len(checked)} of {len(found)} projects type-check")
    assert FEWEST_THAT_CHECK <= len(checked) < len(found)
