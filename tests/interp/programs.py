"""Generates programs that build a config in varied ways, in Python and in JavaScript.

Each production is a pair of templates, one for each language, in which `$name` stands for another production. The
programs take their unknown inputs from the environment and from a module, `inputs`, that the linter cannot see.
"""

import re
import textwrap
from dataclasses import dataclass

from hypothesis import strategies as st

PYTHON, JAVASCRIPT = 0, 1
DEEPEST = 4  # below this, a production is always its first alternative, which ends the recursion

GRAMMAR = {
    "digit": [(digit, digit) for digit in "10237"],
    "key": [(key, key) for key in "xyz"],
    "record": [(name, name) for name in ("edit", "other", "alias", "edits[0]", "box.held", "SHARED")],
    "flag": [("A", "A"), ("B", "B"), ("not A", "!A"), ("not B", "!B")],
    "test": [
        ("$flag", "$flag"),
        ("($test and $test)", "($test && $test)"),
        ("($test or $test)", "($test || $test)"),
        ('SIZE == "small"', 'SIZE === "small"'),
        ('SIZE != "large"', 'SIZE !== "large"'),
        ('SIZE in ("small", "large")', '["small", "large"].includes(SIZE)'),
        ("$number > $number", "$number > $number"),
        ("$number == $number", "$number === $number"),
        ('"$key" in $record', '"$key" in $record'),
        ('$record.get("$key")', "$record.$key"),
        ('$record.get("$key") is None', "$record.$key == null"),
        ('$text.startswith("a")', '$text.startsWith("a")'),
        ("n", "n"),
        ("TIMES", "TIMES"),
    ],
    "number": [
        ("$digit", "$digit"),
        ("n", "n"),
        ("LIMIT", "LIMIT"),
        ("($number + $number)", "($number + $number)"),
        ("($number - $digit * $number)", "($number - $digit * $number)"),
        ("($number // 2)", "Math.floor($number / 2)"),
        ("($number % 3)", "($number % 3)"),
        ("int($number * 0.5)", "Math.trunc($number * 0.5)"),
        ("round($number / 2)", "Math.round($number / 2)"),
        ("max($number, $number)", "Math.max($number, $number)"),
        ("($number if $test else $number)", "($test ? $number : $number)"),
        ("($number or $number)", "($number || $number)"),
        ("TABLE.get(SIZE, $number)", "(TABLE[SIZE] ?? $number)"),
        ('TABLE["small" if $test else "large"]', 'TABLE[$test ? "small" : "large"]'),
        ("len(edits)", "edits.length"),
        ("len($text)", "$text.length"),
        ("len($record)", "Object.keys($record).length"),
        ("scaled($number)", "scaled($number)"),
        ("scaled($number, factor=$number)", "scaled($number, $number)"),
        ("capped($number)", "capped($number)"),
        ("box.size", "box.size"),
        ("box.doubled", "box.doubled"),
        ("Large().doubled", "new Large().doubled"),
        ('int(os.environ.get("LEVEL", "5"))', 'Number(process.env.LEVEL ?? "5")'),
        ("TIMES", "TIMES"),
    ],
    "text": [
        ('"ab"', '"ab"'),
        ("s", "s"),
        ('""', '""'),
        ("($text + $text)", "($text + $text)"),
        ('f"{s}-{n}"', "`${s}-${n}`"),
        ('", ".join([$text, $text])', '[$text, $text].join(", ")'),
        ("$text.upper()", "$text.toUpperCase()"),
        ('$text.replace("a", "b")', '$text.replace("a", "b")'),
        ("$text[1:]", "$text.slice(1)"),
        ("($text if $test else $text)", "($test ? $text : $text)"),
        ('(os.getenv("LEVEL") or $text)', "(process.env.LEVEL || $text)"),
        ("SIZE", "SIZE"),
    ],
    "value": [
        ("$number", "$number"),
        ("$text", "$text"),
        ("None", "null"),
        ("($number if $test else None)", "($test ? $number : undefined)"),
        ('{"value": $number}', "{ value: $number }"),
        ('$record.get("$key", $number)', "($record.$key ?? $number)"),
        ("[k * $digit for k in (1, 2, 3) if k > $number]", "[1, 2, 3].filter(k => k > $number).map(k => k * $digit)"),
    ],
    "mapping": [
        ('{"$key": $value}', "{ $key: $value }"),
        ("$record", "$record"),
        ("dict($record)", "Object.assign({}, $record)"),
        ("copy.deepcopy($record)", "structuredClone($record)"),
        ('{**$mapping, "$key": $value}', "{ ...$mapping, $key: $value }"),
        ('{"$key": $value, **$mapping}', "{ $key: $value, ...$mapping }"),
        ("($mapping | $mapping)", "{ ...$mapping, ...$mapping }"),
        ("{**($mapping if $test else {})}", "{ ...($test && $mapping) }"),
        ("($mapping if $test else $mapping)", "($test ? $mapping : $mapping)"),
        ("make($key=$value)", "make({ $key: $value })"),
        (
            "{k: v for k, v in $record.items() if v is not None}",
            "Object.fromEntries(Object.entries($record).filter(([, v]) => v != null))",
        ),
    ],
    "statement": [
        ('$record["$key"] = $value', "$record.$key = $value;"),
        ("if $test:$block", "if ($test) {$block\n}"),
        ("if $test:$block\nelse:$block", "if ($test) {$block\n} else {$block\n}"),
        ("n = $number", "n = $number;"),
        ("n += $number", "n += $number;"),
        ("s += $text", "s += $text;"),
        ("alias = $mapping", "alias = $mapping;"),
        ("alias, other = other, alias", "[alias, other] = [other, alias];"),
        ("$record.update($mapping)", "Object.assign($record, $mapping);"),
        ('$record.setdefault("$key", $value)', "$record.$key ??= $value;"),
        ('$record.pop("$key", None)', "delete $record.$key;"),
        ("edits.append($mapping)", "edits.push($mapping);"),
        ("edits.insert(0, $mapping)", "edits.unshift($mapping);"),
        ("edits = [*edits, $mapping]", "edits = [...edits, $mapping];"),
        ("edits += [$mapping]", "edits = edits.concat([$mapping]);"),
        ("edits[0] = $mapping", "edits[0] = $mapping;"),
        ("edits.reverse()", "edits.reverse();"),
        ("if len(edits) > 1:\n    edits.pop()", "if (edits.length > 1) edits.pop();"),
        ("box.size = $number", "box.size = $number;"),
        ("box.held = $mapping", "box.held = $mapping;"),
        ("box.grow()", "box.grow();"),
        ("stamp($record)", "stamp($record);"),
        ("stamp($record, $value)", "stamp($record, $value);"),
        ('if $test:\n    return {"edits": [$mapping]}', "if ($test) return { edits: [$mapping] };"),
        ("for _ in range(TIMES):$block", "for (let i = 0; i < TIMES; i++) {$block\n}"),
        ("for n in (1, 2):$block", "for (n of [1, 2]) {$block\n}"),
        ("for alias in list(edits):$block", "for (alias of [...edits]) {$block\n}"),
        (
            "for _ in range(3):\n    if $test:\n        $jump$block",
            "for (const _ of [0, 1, 2]) {\n    if ($test) $jump;$block\n}",
        ),
        (
            "try:\n    if $test:\n        raise ValueError$block\nexcept ValueError:$block",
            "try {\n    if ($test) throw new Error();$block\n} catch {$block\n}",
        ),
        (
            'match SIZE:\n  case "small":$block\n  case _:$block',
            'switch (SIZE) {\n  case "small":$block\n    break;\n  default:$block\n}',
        ),
    ],
    "jump": [("break", "break"), ("continue", "continue")],
}

FRAMES = (
    """\
import copy
import os

import anthropic
from inputs import A, B, SIZE, TIMES

LIMIT = 4 * 1_000
TABLE = {"small": 10, "large": 20}
SHARED = {"y": 5}

def scaled(value, factor=2):
    return value * factor

def capped(value):
    if value > 2:
        return 2
    return value

def make(x=9, **rest):
    return {"x": x, **rest}

def stamp(target, value=8):
    target["z"] = value

class Box:
    size = 3

    def __init__(self):
        self.held = {}

    @property
    def doubled(self):
        return self.size * 2

    def grow(self):
        self.size += 1

class Large(Box):
    size = 30

def build():
    edit, other = {"type": "clear_tool_uses_20250919", "x": 1}, {"type": "compact_20260112"}
    alias, edits, box, n, s = edit, [edit], Box(), 1, "a"BODY
    return {"edits": edits, "seen": [n, s, other, alias, box.held, box.size, SHARED]}

anthropic.Anthropic().beta.messages.create(
    betas=["compact-2026-01-12"],
    context_management=build(),
    metadata=[1 if A else 0, 1 if B else 0, 1 if SIZE == "small" else 0],
)
""",
    """\
const Anthropic = require("@anthropic-ai/sdk");
const { A, B, SIZE, TIMES } = require("inputs");

const LIMIT = 4 * 1_000;
const TABLE = { small: 10, large: 20 };
const SHARED = { y: 5 };

const scaled = (value, factor = 2) => value * factor;
function capped(value) {
    if (value > 2) return 2;
    return value;
}
const make = ({ x = 9, ...rest }) => ({ x, ...rest });
function stamp(target, value = 8) {
    target.z = value;
}

class Box {
    size = 3;
    constructor() { this.held = {}; }
    get doubled() { return this.size * 2; }
    grow() { this.size += 1; }
}
class Large extends Box {
    size = 30;
}

function build() {
    let edit = { type: "clear_tool_uses_20250919", x: 1 }, other = { type: "compact_20260112" };
    let alias = edit, edits = [edit], box = new Box(), n = 1, s = "a";BODY
    return { edits, seen: [n, s, other, alias, box.held, box.size, SHARED] };
}

new Anthropic().beta.messages.create({
    betas: ["compact-2026-01-12"],
    context_management: build(),
    metadata: [A ? 1 : 0, B ? 1 : 0, SIZE === "small" ? 1 : 0],
});
""",
)


@dataclass(frozen=True)
class Sample:
    """A program. Its request also holds the results of three tests, which ties each condition to the real inputs."""

    language: int
    body: str

    @property
    def text(self):
        return FRAMES[self.language].replace("BODY", self.body)

    def __repr__(self):
        return self.body


@st.composite
def samples(draw, language):
    def block(depth, longest):
        statements = [expand("statement", depth) for _ in range(draw(st.integers(1, longest)))]
        return "\n" + textwrap.indent("\n".join(statements), "    ")

    def expand(name, depth):
        if name == "block":
            return block(depth, 2)
        alternatives = GRAMMAR[name]
        is_word = not any("$" in template for template, _ in alternatives)
        template = (draw(st.sampled_from(alternatives)) if is_word or depth < DEEPEST else alternatives[0])[language]
        return re.sub(r"\$([a-z]+)", lambda hole: expand(hole[1], depth + 1), template)

    return Sample(language, block(1, 6))
