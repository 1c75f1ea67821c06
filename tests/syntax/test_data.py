import json
import tomllib

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.syntax import ir
from compactlint.syntax.navigation import path_to
from compactlint.syntax.parse import is_templated
from syntax.trees import lower, plain, read, texts, walk

TEXT = st.text("ab é中😀\"'\\\n#:,/", max_size=6)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)
TOML = """\
# top
name = "é😀"  # c
a.b = 1
a."c d" = [1_000, 'x', {e.f = true}]

[t.u]
v = 1e3  # c

[[t.list]]
w = 1
[other]
[[t.list]]
w = 2
[t.list.inner]
x = '''
y'''

[t]
z = 0x10
"""


@settings(derandomize=True, deadline=None)
@given(VALUES, st.booleans(), st.sampled_from(["\n", "\r\n"]))
def test_json_and_yaml_round_trip(value, is_compact, newline):
    as_json = json.dumps(value, ensure_ascii=is_compact, indent=None if is_compact else 2)
    as_yaml = yaml.safe_dump(value, allow_unicode=True, default_flow_style=is_compact)
    for name, text in (("a.json", as_json), ("a.yaml", as_yaml)):
        module = lower(name, text.replace("\n", newline))
        assert [plain(document) for document in module.body] == [value]
        for node in walk(module):
            assert node in path_to(module.body, node.span)
            if name == "a.json" and isinstance(node, ir.Constant):
                assert json.loads(node.span.text) == node.value


@pytest.mark.parametrize(
    ("name", "text", "documents"),
    [
        ("a.json", '// c\n{"a": [1e+5, -2,], /* d */ "b": "//",} // e', [{"a": [100000.0, -2], "b": "//"}]),
        ("a.json", " ", []),
        ("a.jsonl", '{"a": null}\r\n', [{"a": None}]),
        (
            "a.yaml",
            "a: 60_000\non: yes\nb:\nc: '1'\n---\n- 2024-01-02",
            [{"a": 60000, "on": True, "b": None, "c": "1"}, ["2024-01-02"]],
        ),
        (
            "a.yaml",
            "- !Ref a\n- !If [b]\n- !!str 1\n- !!int x\n- 1e5\n- {{ c }}",
            [[..., ..., "1", ..., ..., ...]],
        ),
        (
            "a.yaml",
            "- &a {x: 1, y: 1}\n- &b {x: 2, z: 2}\n- {y: 3, <<: [*a, *b]}",
            [[{"x": 1, "y": 1}, {"x": 2, "z": 2}, {"x": 1, "y": 3, "z": 2}]],
        ),
        ("a.yaml", "&a [1, *a]", [[1, ...]]),
        ("a.toml", TOML, [tomllib.loads(TOML)]),
        ("a.toml", TOML.replace("\n", "\r\n"), [tomllib.loads(TOML)]),
        ("a.toml", 'a = {\n  b = "},", # c\n  d = [\n    {e = 1,},\n  ],\n}', [{"a": {"b": "},", "d": [{"e": 1}]}}]),
        ("a.toml", "", [{}]),
    ],
)
def test_values(name, text, documents):
    module = lower(name, text)
    assert [plain(document) for document in module.body] == documents
    assert not module.errors


def test_an_alias_is_the_node_that_it_names():
    anchored, alias = lower("a.yaml", "- &a [1]\n- *a").body[0].items
    assert alias is anchored


def test_yaml_spans_leave_out_anchors_and_trailing_comments():
    module = lower("a.yaml", "é: &x\n  b: &y 1 # c\n  c: |\n    d\n\n  # e\n\nf: *y\n# g\n")
    assert texts(module, ir.Mapping) == [
        "é: &x\n  b: &y 1 # c\n  c: |\n    d\n\n  # e\n\nf: *y",
        "b: &y 1 # c\n  c: |\n    d",
    ]
    assert texts(module, ir.Constant) == ["é", "b", "1", "c", "|\n    d", "f", "1"]


def test_a_toml_table_spans_its_own_entries():
    tables = texts(lower("a.toml", TOML), ir.Mapping)
    assert {"[t.u]\nv = 1e3", "[[t.list]]\nw = 2", "[other]", "[t]\nz = 0x10"} <= set(tables)


def test_every_toml_node_can_be_found():
    module = lower("a.toml", TOML)
    for node in walk(module):
        path = path_to(module.body, node.span)
        assert path[0] is module.body[0]
        assert node in path


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.json", '{"a": 1\n "b": 2}', 1),
        ("a.json", '{\n"a": True}', 2),
        ("a.json", "{\n'a': 1}", 2),
        ("a.json", "1,\n2", 2),
        ("a.json", "1]; [2", 1),
        ("a.yaml", "a: 1\nb: c: d", 2),
        ("a.yaml", "a: 1\nb: *c", 2),
        ("a.yaml", "é: 1\nb: \x07", 2),
        ("a.toml", "a = 1\nb = = 2", 2),
        ("a.toml", "a = 1\na = 2", 2),
        ("a.toml", "[a]\n[a]", 2),
        ("a.toml", "a = 1\n[a.b]", 2),
    ],
)
def test_invalid_data_is_opaque_and_located(name, text, line):
    module = lower(name, text)
    assert [plain(document) for document in module.body] == [...]
    assert [error.span.location.line for error in module.errors] == [line]


def test_documents_before_an_unparsable_one_survive():
    assert [plain(document) for document in lower("a.yaml", "a: 1\n---\nb: c: d").body] == [{"a": 1}, ...]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: {{ .Values.a }}", True),
        ("a: 1\n{{- if .b }}\nc: 2\n{{- end }}", True),
        ("{% for a in b %}\n- c\n{% endfor %}", True),
        ("a: ${{ secrets.A }}", False),
        ("a: |\n  Hello {{ name }}\nb: 'Hi {{ name }}' # {{ c }}", False),
    ],
)
def test_templates(text, expected):
    assert is_templated(read("a.yaml", text)) is expected


def test_a_tab_in_yaml_is_named():
    assert [error.reason for error in lower("a.yaml", "a:\n\tb: 1").errors] == ["not valid YAML: indented with a tab"]
