"""Files that are very deep, very large or not files at all."""

import json
import os

import pytest

from platforms import linux_only
from robustness.capped import is_accounted_for, report_on, rules_in, run_capped

pytestmark = linux_only

CLEARING = "missing-clear-at-least"
EDIT = '{"type": "clear_tool_uses_20250919"}'
DEPTH = 50_000
NESTED = "[" * DEPTH + EDIT + "]" * DEPTH
DEEP = {
    "lists.py": f"X = {NESTED}\n",
    "unclosed.py": f"X = {'(' * DEPTH}{EDIT}\n",
    "sum.py": f"X = [{EDIT}]{' + []' * DEPTH}\n",
    "calls.py": f"X = f({EDIT}){'.a()' * DEPTH}\n",
    "signs.py": f"X = {'-' * DEPTH}f({EDIT})\n",
    "lambdas.py": f"X = {'lambda: ' * DEPTH}{EDIT}\n",
    "choices.py": f"X = {'1 if a else ' * DEPTH}{EDIT}\n",
    "blocks.py": "".join(f"{' ' * n}if a:\n" for n in range(2000)) + f"{' ' * 2000}X = {EDIT}\n",
    "branches.py": "if a:\n  pass\n" + "elif a:\n  pass\n" * 20_000 + f"else:\n  X = {EDIT}\n",
    "within-the-limit.py": f"X = {'[(' * 45}{EDIT}{')]' * 45}\n",
    "lists.ts": f"export const x = {NESTED};\n",
    "unclosed.ts": f"export const x = {'(' * DEPTH}{EDIT};\n",
    "arrows.ts": f"export const x = {'() => ' * DEPTH}({EDIT});\n",
    "elements.tsx": f"export const x = {'<a>' * DEPTH}{{f({EDIT})}}{'</a>' * DEPTH};\n",
    "lists.json": NESTED,
    "lists.jsonl": NESTED,
    "lists.ipynb": NESTED,
    "lists.yaml": NESTED,
    "dashes.yaml": f"{'- ' * DEPTH}{EDIT}\n",
    "lists.toml": f"x = {NESTED.replace(':', ' =')}\n",
    "keys.toml": f'{"a." * DEPTH}type = "clear_tool_uses_20250919"\n',
}


@pytest.mark.parametrize("name", DEEP)
def test_deep_nesting_is_reported_and_spares_other_files(checkout, name):
    report = report_on(checkout, {name: DEEP[name], "plain.json": f'{{"edits": [{EDIT}]}}'})
    assert is_accounted_for(report, name)
    assert rules_in(report, "plain.json") == [CLEARING]


@pytest.mark.parametrize("name", ["compactlint.toml", "pyproject.toml"])
def test_deep_settings_get_one_line(checkout, name):
    checkout.write({name: f"[tool.compactlint]\nexclude = {'[' * DEPTH}{']' * DEPTH}\n"})
    done = run_capped(checkout, "check")
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert name.encode() in done.stderr


@pytest.mark.parametrize("level", ["[*a{0}, *a{0}, *a{0}]", "{{x: *a{0}, y: *a{0}}}", "{{<<: [*a{0}, *a{0}]}}"])
@pytest.mark.parametrize("use", ["edits: *last", f"edits: [{EDIT[:-1]}, exclude_tools: *last}}]"])
@pytest.mark.parametrize("depth", [8, 40], ids=["within the limit", "past it"])
def test_an_alias_bomb(checkout, level, use, depth):
    levels = "".join(f"a{n + 1}: &a{n + 1} {level.format(n)}\n" for n in range(depth))
    text = f"a0: &a0 {EDIT}\n{levels}context_management:\n  {use.replace('last', f'a{depth}')}\n"
    assert is_accounted_for(report_on(checkout, {"bomb.yaml": text}), "bomb.yaml")


LARGE = {
    "functions.py": ("", "def f{0}(a, b):\n    return [a * {0} + b for _ in range(3)]\n\n", f"EDITS = [{EDIT}]\n"),
    "methods.py": ("class A:\n", "    def f{0}(self, a):\n        return a * {0}\n\n", f"    EDITS = [{EDIT}]\n"),
    "table.py": ("TABLE = {\n", '    "key{0}": {{"size": {0}, "tags": ["a", "b"]}},\n', f"}}\nEDITS = [{EDIT}]\n"),
    "functions.ts": ("", "function f{0}(a: number) {{\n  return a * {0};\n}}\n", f"export const edits = [{EDIT}];\n"),
    "table.json": ("{\n", '"key{0}": {{"size": {0}, "note": "{0:0100}"}},\n', f'"edits": [{EDIT}]}}'),
    "table.yaml": ("", "key{0}:\n  size: {0}\n  note: a{0:0100}\n", f"edits: [{EDIT}]\n"),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_fault_at_the_end_of_six_megabytes_is_found(checkout, name):
    head, item, tail = LARGE[name]
    text = head + "".join(map(item.format, range(6_000_000 // len(item.format(10_000))))) + tail
    assert rules_in(report_on(checkout, {name: text}), name) == [CLEARING]


def test_a_mention_in_a_statement_that_is_too_long_is_reported(checkout):
    (finding,) = report_on(checkout, {"table.py": f"TABLE = [{'0, ' * 2_000_000}{EDIT}]\n"})["findings"]
    assert finding["rule"] == "syntax-error"
    assert "longer than" in finding["message"]


def test_a_big_log_with_a_truncated_line(checkout):
    request = {
        "model": "claude-opus-4-6",
        "max_tokens": 1024,
        "context_management": {"edits": [json.loads(EDIT)]},
    }
    lines = [json.dumps({**request, "messages": [{"role": "user", "content": f"{n} " * 2000}]}) for n in range(4000)]
    report = report_on(checkout, {"log.jsonl": "\n".join([*lines, lines[0][:-500]])})  # past the limit for a file
    found = [(finding["rule"], finding["line"], finding["count"]) for finding in report["findings"]]
    assert found == [(CLEARING, 1, 4000), ("syntax-error", 4001, 1)]


@pytest.mark.parametrize("command", ["full", "concise", "json", "sarif", "github", "gitlab", "--fix", "--diff"])
def test_a_folder_of_oddities(checkout, command):
    imports = "from pipe import a\nfrom loop import b\nfrom here.here.here.loop import c\n"
    checkout.write({os.fsdecode(b"caf\xe9.py"): f"{imports}EDITS = [{EDIT[:-1]}, 'exclude_tools': [a, b, c]}}]\n"})
    for name in ("pipe.py", ".gitignore", "package.json"):
        os.mkfifo(name)
    os.symlink("loop.py", "loop.py")
    os.symlink(".", "here")
    options = [command, "--unsafe-fixes"] if command.startswith("--") else ["--format", command]
    done = run_capped(checkout, "check", *options)
    assert b"caf" in done.stdout or b"Fixed 1" in done.stdout
    assert done.returncode == 2
    assert b"pipe.py" in done.stdout + done.stderr
