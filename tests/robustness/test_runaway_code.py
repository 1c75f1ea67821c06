"""Code that would never finish if the evaluator simply ran it."""

import pytest

from platforms import linux_only
from robustness.capped import is_accounted_for, report_on, rules_in

pytestmark = linux_only

CLEARING = "missing-clear-at-least"
# Each sends `x` in a request whose fault does not depend on it.
PYTHON = """import anthropic, json, os
{}
anthropic.Anthropic().beta.messages.create(
    model="claude-opus-4-6", max_tokens=1024, messages=[{{"role": "user", "content": x}}], system=x,
    betas=["context-management-2025-06-27"],
    context_management={{"edits": [{{"type": "clear_tool_uses_20250919", "exclude_tools": x}}]}},
)
"""
TYPESCRIPT = """import Anthropic from "@anthropic-ai/sdk";
{}
await new Anthropic().beta.messages.create({{
  model: "claude-opus-4-6", max_tokens: 1024, messages: [{{ role: "user", content: x }}], system: x,
  betas: ["context-management-2025-06-27"],
  context_management: {{ edits: [{{ type: "clear_tool_uses_20250919", exclude_tools: x }}] }},
}});
"""
PYTHON_GROWTH = [
    ('"ab"', "x = x + x"),
    ('"ab"', 'x = f"{x}{x}"'),
    ('"ab"', 'x = "%s%s" % (x, x)'),
    ('"ab"', 'x = "{0}{0}".format(x)'),
    ('"ab"', "x = x.join([x, x, x])"),
    ('"aa"', 'x = x.replace("a", x)'),
    ('"ab"', "x = json.dumps([x, x])"),
    ('os.environ["X"]', 'x = x + "-" + x'),
    ('["a"]', "x = x + x"),
    ('["a"]', "x += x"),
    ('["a"]', "x.extend(x)"),
    ('["a"]', "x = [*x, *x]"),
    ('["a"]', "x = [x, x]"),
    ('["a", "b"]', "x = [a for a in x for b in x]"),
    ("{}", 'x = {"a": x, "b": x}'),
    ("3", "x = x * x"),
    ('"a"', 'x = x + "a" if os.getenv(x) else x + "b"'),
]
TYPESCRIPT_GROWTH = [
    ('"ab"', "x += x;"),
    ('"ab"', "x = `${x}${x}`;"),
    ('"ab"', "x = x.repeat(9);"),
    ('"aa"', 'x = x.replaceAll("a", x);'),
    ('["a"]', "x = x.concat(x);"),
    ('["a"]', "x.push(...x);"),
    ('["a", "b"]', "x = x.flatMap(() => x);"),
    ("{}", "x = { a: x, b: x };"),
]
PYTHON_BOMBS = [
    "x = 2**10**9",
    "x = 1 << 10**12",
    "x = 10.0**400",
    'x = "a" * 10**12',
    "x = [0] * 10**12",
    "x = list(range(10**12))",
    'x = f"{1:>9999999999}"',
    'x = "%9999999999d" % 1',
    'x = "{:9999999999}".format(1)',
    'x = "a".ljust(10**12)',
    "x = round(5, -10**9)",
    f"x = {'9' * 5000}",
    f'x = int("{"9" * 5000}")',
    f"x = str(0x{'f' * 5000})",
    'x = json.loads("[" * 100_000)',
    "x = []\nx.append(x)\ny = json.dumps(x)",
    "x = {}\nx['x'] = x\nimport copy\nx = copy.deepcopy(x)",
    "y = [0]\nfor _ in range(60):\n    y = [y, y]\n" + "y = [y, y]\n" * 60 + "x = json.dumps(y) + str(y)",
    "x = [1]\nfor a in x:\n    x.append(a)",
    "x = 0\n" + "".join(f"{' ' * depth}for _ in range(30):\n" for depth in range(12)) + " " * 12 + "x += 1",
    "def f(n):\n    return f(n + 1)\nx = f(0)",
    "def f(n):\n    return n if n < 2 else f(n - 1) + f(n - 2)\nx = f(90)",
    "def f(n):\n    return [g(n), g(n), g(n)]\ndef g(n):\n    return [f(n), f(n), f(n)]\nx = f(0)",
    "x = (lambda f: f(f))(lambda f: f(f))",
    "class A:\n    def __init__(self):\n        self.a = A()\nx = A().a",
    "class A:\n    @property\n    def a(self):\n        return self.a\nx = A().a",
    "class A(B): pass\nclass B(A): pass\nx = B().a",
    "v0 = 1\n" + "".join(f"v{n + 1} = v{n}\n" for n in range(5000)) + "x = v5000",
]
TYPESCRIPT_BOMBS = [
    "const x = 2 ** 10 ** 9;",
    "const x = 2n ** 1000000000n;",
    'const x = "a".repeat(1e12);',
    'const x = "a".padStart(1e12);',
    "const x = Array.from({ length: 1e12 });",
    "const x = []; x[1e12] = 1; x.length = 1e12;",
    "const f = (n) => [f(n), f(n)]; const x = f(0);",
    "class A extends A {} const x = new A().a;",
]


def _short(value):
    return " ".join(str(value).split())[:40]


def assert_handled(checkout, files):
    report = report_on(checkout, files)
    for path in files:
        stopped = [notice["path"] for notice in report["summary"]["cut_short"]]
        assert {CLEARING, "syntax-error"} & {*rules_in(report, path)} or path in stopped, f"{path} passed in silence"


@pytest.mark.parametrize(("start", "step"), PYTHON_GROWTH, ids=_short)
def test_python_values_that_double(checkout, start, step):
    ways = [f"{step}\n" * 60, f"for _ in range(35):\n    {step}", f"while os.getenv('MORE'):\n    {step}"]
    assert_handled(checkout, {f"way{n}.py": PYTHON.format(f"x = {start}\n{way}") for n, way in enumerate(ways)})


@pytest.mark.parametrize(("start", "step"), TYPESCRIPT_GROWTH, ids=_short)
def test_script_values_that_double(checkout, start, step):
    ways = [f"{step}\n" * 60, f"for (const _ of [{'0,' * 35}]) {step}", f"for (let i = 0; i < 1e9; i++) {step}"]
    assert_handled(
        checkout, {f"way{n}.ts": TYPESCRIPT.format(f"let x = {start};\n{way}") for n, way in enumerate(ways)}
    )


@pytest.mark.parametrize("code", PYTHON_BOMBS, ids=_short)
def test_python_that_is_huge_or_endless(checkout, code):
    assert_handled(checkout, {"app.py": PYTHON.format(code)})


@pytest.mark.parametrize("code", TYPESCRIPT_BOMBS, ids=_short)
def test_a_script_that_is_huge_or_endless(checkout, code):
    assert_handled(checkout, {"app.ts": TYPESCRIPT.format(code)})


@pytest.mark.parametrize(
    "change",
    [
        'options["extra{n}"] = {n}',
        'options = {{**options, "max_tokens": {n} + 1000}}',
        'options["betas"].append("beta-{n}")',
        'options["betas"] = options["betas"] + ["beta-{n}"]',
        'options["system"] += "Rule {n}."',
        'edit["keep"] = {{"type": "tool_uses", "value": {n}}}',
        'edit["exclude_tools"] = [*edit["exclude_tools"], "tool{n}"]',
        "return None",
    ],
)
def test_a_fault_survives_twenty_conditionals(checkout, change):
    branches = "".join(f"    if flags.f{n}:\n        {change.format(n=n)}\n" for n in range(20))
    code = f"""import anthropic
def ask(flags, messages):
    edit = {{"type": "clear_tool_uses_20250919", "exclude_tools": []}}
    options = {{"model": "claude-opus-4-6", "max_tokens": 99, "system": "", "betas": ["context-management-2025-06-27"]}}
{branches}
    return anthropic.Anthropic().beta.messages.create(
        **options, messages=messages, context_management={{"edits": [edit]}}
    )
"""
    assert rules_in(report_on(checkout, {"app.py": code}), "app.py") == [CLEARING]


def test_a_fault_survives_twenty_conditional_spreads(checkout):
    spreads = "".join(f"...(process.env.F{n} ? {{ extra{n}: {n} }} : {{}}), " for n in range(20))
    code = TYPESCRIPT.format("const x = process.env.X;").replace("model:", f"{spreads}model:")
    assert rules_in(report_on(checkout, {"app.ts": code}), "app.ts") == [CLEARING]


def test_import_cycles(checkout):
    files = {
        "app.py": PYTHON.format("from a import x\nfrom app import *"),
        "a.py": "from b import *\nfrom b import y as x\n",
        "b.py": "from a import *\nfrom a import x as y\nimport app\n",
        "app.ts": TYPESCRIPT.format('import { x } from "./c";'),
        "c.ts": 'export * from "./d";\nexport { y as x } from "./d";\n',
        "d.ts": 'export * from "./c";\nexport { x as y } from "./c";\nimport "./app";\n',
        "tsconfig.json": '{"extends": "./tsconfig.json"}',
    }
    report = report_on(checkout, files)
    assert rules_in(report, "app.py") == rules_in(report, "app.ts") == [CLEARING]


def test_a_long_chain_of_imports(checkout):
    files = {f"m{n}.py": f"from m{n + 1} import x\n" for n in range(1500)}
    report = report_on(checkout, {**files, "app.py": PYTHON.format("from m0 import x")})
    assert is_accounted_for(report, "app.py")
