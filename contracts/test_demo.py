"""The demo agent's fixes change what the real SDK sends."""

import shutil
import subprocess
import sys
from pathlib import Path

from views import on_the_wire

DEMO = Path(__file__).parents[1] / "fixtures" / "demo"
CLEARING_BETA, COMPACT_BETA = "context-management-2025-06-27", "compact-2026-01-12"


def compaction_blocks(recording):
    contents = [turn["content"] for turn in recording.body["messages"] if isinstance(turn["content"], list)]
    return [block["content"] for content in contents for block in content if block["type"] == "compaction"]


def test_once_fixed_the_demo_sends_the_compaction_block_and_both_betas(runner, tmp_path):
    agent = shutil.copytree(DEMO, tmp_path / "demo") / "agent.py"

    _, faulty = runner.run(agent)
    assert compaction_blocks(faulty) == []
    assert on_the_wire(faulty).betas == {CLEARING_BETA}

    command = [sys.executable, "-m", "compactlint", "--fix", "--unsafe-fixes", "--no-cache"]
    fixing = subprocess.run(command, cwd=agent.parent, capture_output=True, text=True, timeout=120)
    assert fixing.returncode == 0, fixing.stdout + fixing.stderr

    _, fixed = runner.run(agent)
    assert compaction_blocks(fixed) == ["The story so far."]
    assert on_the_wire(fixed).betas == {CLEARING_BETA, COMPACT_BETA}
