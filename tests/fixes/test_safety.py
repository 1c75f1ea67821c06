"""A fixed value is given a second reader. The program is run before and after, with a stand-in for the SDK."""

import json
import runpy
import sys
from unittest.mock import MagicMock, patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from platforms import posix_only
from workspace.samples import WRONG_BETA

BETAS = ["compact-2026-01-12", "context-management-2025-06-27"]
COMPACT = {"type": "compact_20260112"}
THINKING = {"type": "clear_thinking_20251015", "keep": "all"}
LEAST = {"type": "input_tokens", "value": 20000}

# The faulty value, the arguments that send it, and expressions that read it. `V` stands for the value.
FAULTS = {
    "bare trigger": (
        {**COMPACT, "trigger": 120000},
        f'betas={BETAS}, context_management={{"edits": [V]}}',
        ['V["trigger"] // 2', 'V.get("trigger", 0) > 5', "max(n for n in V.values() if n != V['type']) + 1"],
    ),
    "camel case": (
        {"type": "clear_tool_uses_20250919", "clear_at_least": LEAST, "excludeTools": ["notes"]},
        f'betas={BETAS[1:]}, context_management={{"edits": [V]}}',
        ['V["excludeTools"][0]', '"excludeTools" in V', "(lambda excludeTools, **rest: excludeTools)(**V)"],
    ),
    "order": (
        [{**COMPACT, "trigger": {**LEAST, "value": 90000}}, THINKING],
        f'betas={BETAS}, context_management={{"edits": V}}',
        ['V[0]["trigger"]', 'V[-1]["keep"]', '[edit["type"] for edit in V]', 'V[:1][0]["trigger"]'],
    ),
    "bare list": (
        [COMPACT],
        f"betas={BETAS}, context_management=V",
        ['V[0]["type"]', "len(V)", "V + []"],
    ),
    "missing beta": (
        ["context-1m-2025-08-07"],
        f'betas=V, context_management={{"edits": [{COMPACT}]}}',
        ["V[-1]", "len(V)", '",".join(V)', "(lambda only: only)(*V)", "[name for name in V]"],
    ),
    "misspelt beta": (
        "compact-2026-01-21",
        f'betas=[V], context_management={{"edits": [{COMPACT}]}}',
        ["V.upper()", 'V == "compact-2026-01-21"', "V[-2:]"],
    ),
}
READ_ANY = ["repr(V)", "json.dumps(V)", 'f"""{V} """', "str(copy.deepcopy(V))"]

# How `settings.py` keeps the value, and how it is then named.
HOMES = [
    ("VALUE = {}", "VALUE"),
    ('TABLE = {{"main": {}, "other": 1}}', 'TABLE["main"]'),
    ("_KEPT = {}\ndef value():\n    return _KEPT", "value()"),
    ("class Defaults:\n    value = {}", "Defaults.value"),
    ("class Holder:\n    def __init__(self):\n        self.value = {}\nholder = Holder()", "holder.value"),
    ("class Holder:\n    @property\n    def value(self):\n        return {}", "Holder().value"),
]
# Ways from another file to that name, `N`, where what stands between « and » is read.
ROUTES = [
    "from settings import *\ndef read():\n    return «N»",
    "import settings as s\ndef read():\n    return «s.N»",
    "def read():\n    import settings\n    alias = settings.N\n    return «alias»",
    "from relay import settings as s\ndef show(given):\n    return «given»\ndef read():\n    return show(given=s.N)",
    "import settings\nclass View:\n    def __init__(self, held):\n        self.held = held\n    def show(self):\n"
    "        return «self.held»\ndef read():\n    return View(settings.N).show()",
    "import settings\ndef read():\n    box = []\n    box.append(settings.N)\n    return [«one» for one in box]",
    "import importlib\ndef read():\n    return «importlib.import_module('settings').N»",
]


def program(fault, home, reading=None, route=None, reader="report.py"):
    value, arguments, _ = FAULTS[fault]
    definition, name = home
    files = {
        "settings.py": definition.format(json.dumps(value)) + "\n",
        "relay.py": "import settings\n",
        "agent.py": "import anthropic\nimport settings\n\ndef ask(messages):\n"
        "    return anthropic.Anthropic().beta.messages.create(\n"
        f'        model="claude-opus-5", messages=messages, {arguments.replace("V", "settings." + name)}\n    )\n',
    }
    if reading:
        head, _, tail = route.partition("«")
        subject, _, tail = tail.partition("»")
        code = (head + reading.replace("V", subject) + tail).replace("N", name)
        files[reader] = f"import copy, json\n{code}\n"
    return files


def run(checkout, reader):
    """What the second reader sees, once the request has been made."""
    with patch.dict(sys.modules, anthropic=MagicMock()), patch.object(sys, "path", [str(checkout.root), *sys.path]):
        sys.path_importer_cache.clear()
        runpy.run_path("agent.py")["ask"]([])
        return repr(runpy.run_path(reader)["read"]())


@settings(derandomize=True, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_a_second_reader_sees_no_safe_fix_and_survives_an_unsafe_one(checkout, monkeypatch, data):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    fault = data.draw(st.sampled_from(list(FAULTS)))
    reading = data.draw(st.sampled_from(FAULTS[fault][2] + READ_ANY))
    home, route = data.draw(st.sampled_from(HOMES)), data.draw(st.sampled_from(ROUTES))
    reader = data.draw(st.sampled_from(["report.py", "tests/report.py"]))
    checkout.write({"report.py": "", "tests/report.py": "", **program(fault, home, reading, route, reader)})
    seen = run(checkout, reader)
    report = checkout.report("--fix", "--no-cache")
    assert len(report["summary"]["fixed"] + report["findings"]) == 1
    assert run(checkout, reader) == seen
    checkout.run("--fix", "--unsafe-fixes", "--no-cache")
    run(checkout, reader)


@pytest.mark.parametrize("home", HOMES, ids=[name for _, name in HOMES])
@pytest.mark.parametrize("fault", FAULTS)
def test_with_no_second_reader_the_fix_is_safe(checkout, fault, home):
    checkout.write(program(fault, home))
    report = checkout.report("--fix")
    assert (len(report["summary"]["fixed"]), report["findings"]) == (1, [])


@pytest.mark.parametrize(
    ("fault", "reader", "expected"),
    [
        ("bare trigger", 'def f():\n match VALUE:\n  case {"trigger": int(n)}: return n + 1', None),
        ("bare trigger", 'def f():\n match VALUE["trigger"]:\n  case 120000: return 1', None),
        ("bare trigger", 'def f():\n match VALUE["type"]:\n  case "other": return 1', "safe"),
        ("missing beta", "match VALUE:\n case [only]: print(only)", "unsafe"),
        ("bare trigger", '"{:,}".format(VALUE["trigger"])', None),
        ("bare trigger", 'LINE = "{trigger:,}"\nLINE.format(**VALUE)', None),
        ("bare trigger", '"%(trigger)d" % VALUE', None),
        ("bare trigger", 'print("the trigger is in %s" % VALUE)', "unsafe"),
        ("camel case", '"{excludeTools}".format_map(VALUE)', None),
        ("camel case", 'import operator\noperator.itemgetter("excludeTools")(VALUE)', None),
        ("bare trigger", 'max([VALUE], key=lambda edit: -edit["trigger"])', None),
        ("bare trigger", 'def half(edit): return edit["trigger"] / 2\npool.submit(half, VALUE)', None),
        ("misspelt beta", "LABELS[VALUE]", None),
    ],
)
def test_readers_that_are_patterns_formats_or_callbacks(checkout, fault, reader, expected):
    files = {**program(fault, HOMES[0]), "report.py": f"from settings import VALUE\n{reader}\n"}
    assert safety_of(checkout, files) == expected


TYPESCRIPT = """import Anthropic from "@anthropic-ai/sdk";
export const EDIT%s = { type: "compact_20260112", trigger: 120000 }%s;
export const ask = (messages, options) => new Anthropic().beta.messages.create({
  model: "claude-opus-5", messages, betas: ["compact-2026-01-12"], context_management: { edits: [EDIT] },
});
"""


def safety_of(checkout, files):
    checkout.write(files)
    (finding,) = checkout.report()["findings"]
    return finding["fix"] and ("safe" if finding["fix"]["safe"] else "unsafe")


@pytest.mark.parametrize(
    ("reader", "expected"),
    [
        ('import { EDIT } from "./agent";\nconsole.log(EDIT.type);', "safe"),
        ("const EDIT = { trigger: 1 };\nconsole.log(EDIT.trigger * 2);", "safe"),
        ('import { EDIT } from "./agent";\nconsole.log(EDIT);', "unsafe"),
        ('import { EDIT as edit } from "./agent";\nconst { trigger } = edit;\ntrigger.toFixed();', None),
        ('import * as agent from "./agent";\n[agent.EDIT].map(({ trigger }) => trigger / 2);', None),
        ('const { EDIT } = require("./agent");\nfor (const one of [{ ...EDIT }]) one.trigger++;', None),
        ('import * as agent from "./agent";\nregister(agent);', None),
        ('import { EDIT } from "./agent";\nPromise.resolve(EDIT).then((edit) => edit.trigger / 2);', None),
        ('import { EDIT } from "./agent";\nnew Map([["a", EDIT]]).get("a").trigger / 2;', None),
        ('import { EDIT } from "./agent";\nfunction f() { return arguments[0].trigger / 2; }\nf(EDIT);', None),
        ('import { EDIT } from "./agent";\nconst o = { e: EDIT, get n() { return this.e.trigger / 2; } };', None),
        ('import { EDIT } from "./agent";\nswitch (EDIT.trigger) { case 120000: stop(); }', None),
        ('import { EDIT } from "./agent";\nconst typed: { trigger: number } = EDIT;', None),
        ('import { EDIT } from "./agent";\ntry { throw EDIT; } catch (e) { e.trigger / 2; }', None),
    ],
)
def test_readers_in_typescript(checkout, reader, expected):
    assert safety_of(checkout, {"agent.ts": TYPESCRIPT % ("", ""), "reader.ts": reader}) == expected


@pytest.mark.parametrize(
    ("annotation", "assertion", "expected"),
    [
        (": Record<string, unknown>", "", "safe"),
        ("", " as const", "safe"),
        (": Edit", "", None),
        ("", " satisfies Edit", None),
    ],
)
def test_a_declared_type_is_a_reader(checkout, annotation, assertion, expected):
    code = TYPESCRIPT % (annotation, assertion) + "interface Edit { type: string; trigger: number }\n"
    assert safety_of(checkout, {"agent.ts": code}) == expected


@pytest.mark.parametrize(
    ("caller", "expected"), [("ask([], stream=True)", "safe"), ("HANDLERS = [ask]\nask([])", None)]
)
def test_a_keyword_is_added_beside_a_spread_only_if_every_caller_is_seen(checkout, caller, expected):
    code = (
        "import anthropic\ndef ask(messages, **options):\n    return anthropic.Anthropic().beta.messages.create(\n"
        f'        messages=messages, context_management={{"edits": [{COMPACT}]}}, **options)\n{caller}\n'
    )
    assert safety_of(checkout, {"agent.py": code}) == expected


@pytest.mark.parametrize(
    ("definition", "use", "expected"),
    [
        ("LIMIT = 950_000", "LIMIT", "unsafe"),
        ('import os\nLIMIT = int(os.getenv("LIMIT", 950_000))\nprint(f"compacting at {LIMIT}")', "LIMIT", "unsafe"),
        ("LIMIT = 950_000\nreserve(LIMIT)", "LIMIT", None),
        ("LIMIT = 950_000\nis_full = lambda used: used > LIMIT", "LIMIT", None),
        ("LIMIT = 950_000\nQUOTA = {'daily': LIMIT}", "LIMIT", None),
        ("LIMITS = {'n': 950_000}\nreserve(LIMITS.get('n'))", "LIMITS['n']", None),
    ],
)
def test_a_number_changes_only_if_one_option_relies_on_it(checkout, definition, use, expected):
    edit = f'EDIT = {{"type": "compact_20260112", "trigger": {{"type": "input_tokens", "value": {use}}}}}'
    assert safety_of(checkout, {"agent.py": f"{definition}\n{edit}\n"}) == expected


CHAT = """import json, anthropic
def main():
    history = []
    reply = anthropic.Anthropic().beta.messages.create(
        messages=history, betas=["compact-2026-01-12"], context_management={"edits": [{"type": "compact_20260112"}]}
    )
    history.append({"role": "assistant", "content": reply.content[-1].text})
"""


@pytest.mark.parametrize(
    ("reader", "content"),
    [
        ("print(len(history), history[-1]['role'])", "reply.content"),
        ("json.dumps(history)", "[block.to_dict() for block in reply.content]"),
        ("return history", "[block.to_dict() for block in reply.content]"),
        ("print(history[-1]['content'].upper())", "reply.content[-1].text"),
        ("db.executemany('insert values (:role, :content)', history)", "reply.content[-1].text"),
        ("sorted(history, key=lambda turn: turn['content'].lower())", "reply.content[-1].text"),
        ("' '.join(turn['content'] for turn in history)", "reply.content[-1].text"),
        ("[db.execute('insert', (turn['content'],)) for turn in history]", "reply.content[-1].text"),
    ],
)
def test_the_whole_content_goes_into_a_history_only_in_a_form_that_its_readers_take(checkout, reader, content):
    checkout.write({"chat.py": f"{CHAT}    {reader}\n"})
    checkout.run("--fix", "--unsafe-fixes")
    assert f'"content": {content}}})' in checkout.read("chat.py")


def test_a_data_file_is_never_fixed_safely_and_not_against_its_loader(checkout):
    files = {"request.json": json.dumps({"context_management": {"edits": [FAULTS["bare trigger"][0]]}})}
    assert safety_of(checkout, files) == "unsafe"
    loader = (
        'import json\nconfig = json.load(open("request.json"))\nconfig["context_management"]["edits"][0]["trigger"] / 2'
    )
    assert safety_of(checkout, {"gauge.py": loader}) is None


@posix_only
@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_nothing_is_written_through_a_link_that_leaves_the_project(checkout, tmp_path, link):
    (outside := tmp_path / "outside.py").write_text(WRONG_BETA, "utf-8")
    getattr(checkout.root / "agent.py", link)(outside)
    result = checkout.run("--fix")
    assert (result.exit_code, outside.read_text("utf-8")) == (1, WRONG_BETA)
    assert "a link leads out of the project" in result.stderr
    assert checkout.run("--diff").stdout == ""


@posix_only
def test_nor_through_a_linked_folder_or_baseline(checkout, tmp_path):
    (tmp_path / "outside").mkdir()
    (outside := tmp_path / "outside/agent.py").write_text(WRONG_BETA, "utf-8")
    (checkout.root / "vendored").symlink_to(outside.parent)
    (checkout.root / "compactlint-baseline.json").symlink_to(outside)
    assert checkout.run("--fix", "--no-baseline", "vendored").exit_code == 1
    assert checkout.run("--write-baseline").exit_code == 2
    assert outside.read_text("utf-8") == WRONG_BETA
