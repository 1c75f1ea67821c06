"""Generated projects, as their files' texts by name."""

import json
from pathlib import Path
from typing import TypeAlias

Files: TypeAlias = dict[str, str]

REPOSITORY = Path(__file__).parents[1]
AGENT_LINES = 300

_HELPER = '''

def summarise_{0}(records, limit={0}):
    """Group the records by kind, largest first."""
    totals = {{}}
    for record in records:
        if record.get("size", 0) > limit:
            totals[record["kind"]] = totals.get(record["kind"], 0) + record["size"]
    ranked = sorted(totals.items(), key=lambda item: -item[1])
    return [f"{{kind}}: {{size:,}}" for kind, size in ranked]
'''
_CLIENT = "import anthropic\n\nclient = anthropic.Anthropic()\n"
_REQUEST = """

def ask_{0}(history):
    return client.beta.messages.create(
        model="claude-opus-4-6",
        max_tokens=1024,
        messages=history,
        betas=["context-management-2025-06-27"],
        context_management={{"edits": [{{"type": "clear_tool_uses_20250919"}}]}},
    )
"""


def helpers(count: int) -> str:
    return "".join(map(_HELPER.format, range(count)))


def agent(version: int = 0) -> str:
    """The demo agent with its six findings, grown to 300 lines. Each version differs in one value of its request."""
    demo = (REPOSITORY / "fixtures/demo/agent.py").read_text(encoding="utf-8")
    demo = demo.replace("max_tokens=8192", f"max_tokens={8192 + version}")
    count, spare = divmod(AGENT_LINES - demo.count("\n"), _HELPER.count("\n"))
    return demo + helpers(count) + "\n" * spare


def quiet_project(files: int = 20) -> Files:
    return {f"app/part{n // 100}/module{n}.py": helpers(10) for n in range(files)}


def small_project() -> Files:
    return {**quiet_project(), "agent.py": agent()}


def files_with_requests(count: int) -> Files:
    return {f"app/agent{n}.py": _CLIENT + _REQUEST.format(n) for n in range(count)}


def requests_in_one_file(count: int) -> Files:
    return {"agent.py": _CLIENT + "".join(map(_REQUEST.format, range(count)))}


def long_file(lines: int) -> Files:
    return {"agent.py": _CLIENT + helpers(lines // _HELPER.count("\n")) + _REQUEST.format(0)}


def long_typescript(lines: int) -> Files:
    functions = (f"export function scale{n}(a: number) {{\n  return a * {n};\n}}\n" for n in range(lines // 3))
    return {"agent.ts": "".join(functions) + 'export const edits = [{ type: "clear_tool_uses_20250919" }];\n'}


def log(lines: int) -> Files:
    shared = {"model": "claude-opus-4-6", "context_management": {"edits": [{"type": "clear_tool_uses_20250919"}]}}
    bodies = ({**shared, "messages": [{"role": "user", "content": f"Question {n}"}]} for n in range(lines))
    return {"requests.jsonl": "".join(json.dumps(body) + "\n" for body in bodies)}
