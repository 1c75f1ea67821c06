from msgspec.structs import replace

from compactlint.analysis import search
from compactlint.analysis.examine import examine
from compactlint.workspace.disk import Disk
from compactlint.workspace.settings import Settings, SettingsByFolder
from compactlint.workspace.workspace import RecordingFiles, Workspace

AGENT = b"""
import anthropic

def clearing():
    return {"type": "clear_tool_uses_20250919"}

def edits():
    return [clearing()]

EDITS = edits()

def ask(history):
    return anthropic.Anthropic().beta.messages.create(
        model="claude-opus-4-6",
        messages=history,
        context_management={"edits": [*EDITS, {"type": "compact_20260112"}]},
    )
"""


def test_a_rerun_that_runs_out_of_steps_loses_no_request(monkeypatch):
    real_run, entries = search.run, []

    def run_once(program, needs, task):
        result = real_run(program, needs, task)
        entries.append(task.entry.key)
        return result if entries.count(task.entry.key) == 1 else replace(result, exchanges=[])

    monkeypatch.setattr(search, "run", run_once)
    workspace = Workspace("/p")
    workspace.update({"/p/agent.py": None}, Disk({"/p/agent.py": AGENT}))
    findings = examine("/p/agent.py", RecordingFiles(workspace), SettingsByFolder({"/p": Settings()})).findings

    assert len(set(entries)) < len(entries)
    assert "beta-header-mismatch" in {finding.rule for finding in findings}
