"""Every intent, on one config in many layouts of every syntax."""

import ast
import copy
import json
import re
import tomllib
from dataclasses import dataclass, field
from itertools import count

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.base.intents import AddElement, AppendText, MoveFirst, RenameKey, ReplaceValue, SetKey
from compactlint.syntax import ir
from fixes.marked import applied, load, planned

CONFIG = {
    "name": "agent",
    "betas": ["one", "two"],
    "edits": [
        {"type": "clear", "trigger": {"unit": "tokens", "value": 100000}},
        {"type": "compact", "instructions": "Sum up.", "limit": 150000},
        {"type": "think", "tools": []},
    ],
}
TEXT = st.text(st.sampled_from("ab '\"\\`${}#:,[]-%\n\t好😀\u2028"), max_size=8)
VALUES = st.recursive(
    TEXT | st.integers(0, 10**6) | st.booleans() | st.sampled_from(["no", "1e3", "null", "12"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["p", "q-r", "on"]), inner),
    max_leaves=3,
)


@dataclass
class Layout:
    """Writes data, drawing each choice that an author has."""

    suffix: str
    random: object
    notes: count = field(default_factory=count)

    def __post_init__(self):
        self.quote = '"' if self.suffix == "json" else self.pick("'", '"')
        self.unit = self.pick("  ", "    ", *["\t"] * (self.suffix != "yaml"))
        self.padding = self.pick("", " ")
        self.bare_keys = self.suffix not in ("py", "json") and self.pick(True, False)
        self.trailing = "" if self.suffix == "json" else self.pick("", ",")

    def pick(self, *options):
        return self.random.choice(options)

    def note(self):
        mark = "//" if self.suffix in ("ts", "json") else "#"
        return self.pick("", "", f"  {mark} note {next(self.notes)}, it's ]")

    def key(self, name):
        return name if self.bare_keys else self.quote + name + self.quote

    def flow(self, data, indent, one_line=False):
        if isinstance(data, str):
            return self.quote + data + self.quote
        if isinstance(data, int):
            return str(data)
        is_dict = isinstance(data, dict)
        one_line = one_line or not data or (is_dict and self.suffix == "toml") or self.pick(True, False)
        inner, colon = indent + self.unit, " = " if self.suffix == "toml" else ": "
        labelled = [(self.key(k) + colon, v) for k, v in data.items()] if is_dict else [("", v) for v in data]
        parts = [label + self.flow(value, inner, one_line) for label, value in labelled]
        opener, closer = "{}" if is_dict else "[]"
        if one_line:
            return opener + self.padding + ", ".join(parts) + self.padding + closer
        commas = [","] * (len(parts) - 1) + [self.trailing]
        rows = "".join(f"\n{inner}{part}{comma}{self.note()}" for part, comma in zip(parts, commas, strict=True))
        return f"{opener}{rows}\n{indent}{closer}"

    def block(self, data, indent):
        if isinstance(data, list):
            return f"\n{indent}".join("- " + self.block(item, indent + "  ") for item in data)
        if isinstance(data, dict):
            return f"\n{indent}".join(f"{self.key(k)}:{self.after_key(v, indent)}" for k, v in data.items())
        return self.pick(str(data), self.flow(data, indent)) + self.note()

    def after_key(self, data, indent):
        if not data or not isinstance(data, list | dict) or self.pick(True, False, False):
            return " " + self.flow(data, indent + " ") + self.note()
        inner = indent + (self.unit if isinstance(data, dict) else self.pick("", self.unit))
        return f"{self.note()}\n{inner}{self.block(data, inner)}"

    def table(self, data, path):
        rows, below = [], []
        for name, value in data.items():
            form = self.pick("inline", "header", "dotted")
            if isinstance(value, dict) and form == "dotted":
                rows += [f"{self.key(name)}.{k} = {self.flow(v, '')}{self.note()}" for k, v in value.items()]
            elif isinstance(value, dict) and form == "header":
                below.append(f"\n[{path}{name}]\n{self.table(value, f'{path}{name}.')}")
            elif name == "edits" and form != "inline":
                below += [f"\n[[edits]]{self.note()}\n{self.table(item, 'edits.')}" for item in value]
            else:
                rows.append(f"{self.key(name)} = {self.flow(value, '')}{self.note()}")
        return "\n".join(rows + below)

    def document(self):
        if self.suffix in ("yaml", "toml"):
            text = self.block(CONFIG, "") if self.suffix == "yaml" else self.table(CONFIG, "")
        else:
            text = "config = " * (self.suffix != "json") + self.flow(CONFIG, "")
        return (text + self.pick("", "\n")).replace("\n", self.pick("\n", "\r\n"))


def root_of(module):
    (node,) = module.body
    return node.value if isinstance(node, ir.Assign) else node


def data_of(node):
    if isinstance(node, ir.Mapping):
        return {pair.key.value: data_of(pair.value) for pair in node.entries}
    return [data_of(item) for item in node.items] if isinstance(node, ir.Sequence) else node.value


def read(suffix, text):
    """Through an independent parser, where Python has one."""
    readers = {
        "py": lambda: ast.literal_eval(ast.parse(text).body[0].value),
        "json": lambda: json.loads(re.sub(r"// note[^\r\n]*", "", text)),
        "ts": lambda: data_of(root_of(load(suffix, text))),
        "yaml": lambda: yaml.safe_load(text),
        "toml": lambda: tomllib.loads(text),
    }
    return readers[suffix]()


def pair_at(node, name):
    return next(pair for pair in node.entries if pair.key.value == name)


def changes(root, value, sentence):
    """Each intent, with the same change made to plain data."""
    betas, edits = (pair_at(root, name).value for name in ("betas", "edits"))
    clear, compact, think = edits.items
    trigger, limit = pair_at(clear, "trigger").value, pair_at(compact, "limit")
    prompt = pair_at(compact, "instructions").value
    return [
        (SetKey(clear.span, "new", value), lambda c: c["edits"][0].update(new=value)),
        (SetKey(think.span, "new", value), lambda c: c["edits"][2].update(new=value)),
        (SetKey(trigger.span, "new", value), lambda c: c["edits"][0]["trigger"].update(new=value)),
        (SetKey(root.span, "new", value), lambda c: c.update(new=value)),
        (SetKey(compact.span, "limit", value), lambda c: c["edits"][1].update(limit=value)),
        (RenameKey(limit.key.span, "a-b"), lambda c: c["edits"][1].update({"a-b": c["edits"][1].pop("limit")})),
        (ReplaceValue(limit.value.span, {"n": limit.value.span}), lambda c: c["edits"][1].update(limit={"n": 150000})),
        (ReplaceValue(betas.span, {"all": betas.span}), lambda c: c.update(betas={"all": c["betas"]})),
        (AddElement(betas.span, value), lambda c: c["betas"].append(value)),
        (AddElement(edits.span, {"new": value}), lambda c: c["edits"].append({"new": value})),
        (AddElement(edits.span, {"new": value}, first=True), lambda c: c["edits"].insert(0, {"new": value})),
        (AddElement(pair_at(think, "tools").value.span, value), lambda c: c["edits"][2]["tools"].append(value)),
        (MoveFirst(think.span), lambda c: c["edits"].insert(0, c["edits"].pop())),
        (MoveFirst(compact.span), lambda c: c["edits"].insert(0, c["edits"].pop(1))),
        (AppendText(prompt.span, sentence), lambda c: c["edits"][1].update(instructions=f"Sum up. {sentence}")),
    ]


@pytest.mark.parametrize("suffix", ["py", "ts", "json", "yaml", "toml"])
@settings(derandomize=True, deadline=None, max_examples=40)
@given(random=st.randoms(use_true_random=True), value=VALUES, words=TEXT)
def test_the_result_holds_the_intended_data_and_the_rest_is_untouched(suffix, random, value, words):
    text = Layout(suffix, random).document()
    module = load(suffix, text)
    for intent, change in changes(root_of(module), value, f"No {words}."):
        fix = planned(module, intent)
        assert fix, (intent, text)
        result, expected = applied(module, fix), copy.deepcopy(CONFIG)
        change(expected)
        assert read(suffix, result) == expected, (intent, text, result)
        assert not load(suffix, result).errors, result
        assert sorted(re.findall(r"note \d+", result)) == sorted(re.findall(r"note \d+", text))
        assert set(re.findall(r"\r?\n", result)) <= set(re.findall(r"\r?\n", text) or "\n")
        if isinstance(intent, AddElement) or (isinstance(intent, SetKey) and intent.key == "new"):
            assert is_subsequence(re.sub(r"\s", "", text), result), result
        untouched = set(range(1, text.count("\n") + 2)) - {
            line for edit in fix.edits for line in range(edit.location.line, edit.location.end_line + 1)
        }
        lines = text.split("\n")
        assert is_subsequence([lines[number - 1] for number in sorted(untouched)], result.split("\n"))


def is_subsequence(parts, whole):
    rest = iter(whole)
    return all(part in rest for part in parts)
