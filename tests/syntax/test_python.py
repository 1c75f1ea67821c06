from pathlib import Path

import libcst as cst
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider

from compactlint.base import memo
from compactlint.base.source import Span
from compactlint.syntax import ir
from compactlint.syntax.navigation import path_to
from compactlint.syntax.python import module as python_module
from compactlint.syntax.python.chunk import parse_chunk
from compactlint.syntax.python.outline import logical_lines
from syntax.trees import lower, read, show, texts, walk

LOWERED = [
    ("x = -60_000", "Assign(x -60000)"),
    ('x = 0x10, 1e3, b"a", 2j', "Assign(x Sequence([16, 1000.0, Opaque(), Opaque()] True))"),
    ('x = "a\\n" \'\\d\\u00e9\' r"\\n"', "Assign(x 'a\\n\\\\dé\\\\n')"),
    ('x = "a" f"{b}{{c}}{d!r}"', "Assign(x Template(['a', b, '{c}', Opaque([d])]))"),
    ('x = f"{y["#"]}"', "Assign(x Template([Index(y '#')]))"),
    ('x = f"""{"""\n# (\n""" if a else b}"""', "Assign(x Template([Conditional(a '\\n# (\\n' b)]))"),
    ("a = b = 1", "Assign(a Assign(b 1))"),
    ("a[1:] += c[0]", "Assign(Slice(a 1) Index(c 0) +)"),
    ('x: Optional["a.B[int]"] = None', "Assign(x None a.B)"),
    ("del a, b.c", "Delete(a); Delete(Attribute(b c))"),
    ("f(a, *b, c=1, **d)", "Call(f [a, Spread(b)] [Pair('c' 1), Spread(d)])"),
    ('{"a": 1, **b}', "Mapping([Pair('a' 1), Spread(b)])"),
    ("a < b is not c", "Logical(and Compare(< a b) Unary(not Compare(== b c)))"),
    ("not a or b and c", "Logical(or Unary(not a) Logical(and b c))"),
    ("a if (b := c) else d", "Conditional(Assign(b c) a d)"),
    ("[a for a in b if c for d in a]", "Comprehension(For(a b [If(c [For(d a [Yield(a)] BLOCK)])] BLOCK))"),
    ("{a: b for a, b in c}", "Comprehension(For(Sequence([a, b] True) c [Yield(Pair(a b))] BLOCK) True)"),
    ("lambda a, *, b=1: a", "Function([Parameter(a), Parameter(b 1 keyword-only)] [Return(a)])"),
    ("import a.b, c.d as e", "Import(a a); Import(c.d e)"),
    ("from ..a import b as c\nfrom . import *", "Import(..a b c); Import(. * *)"),
    ("from typing import cast as c\nc(T, x)", "Import(typing cast c); x"),
    ("from sqlalchemy import cast\ncast(x, T)", "Import(sqlalchemy cast cast); Call(cast [x, T])"),
    ("if a: b\nelif c: d\nelse: e", "If(a [b] [If(c [d] [e])])"),
    ("with a as b, c: d", "Block([Assign(b a), c, d])"),
    ("for a in b: break\nelse: c", "For(a b [Break()] [c])"),
    ("while a: continue", "While(a [Continue()])"),
    (
        "try: a\nexcept E as e: raise F\nelse: b\nfinally: c",
        "Try([a, b] [Block([Assign(e Opaque()), Raise(F)])] [c])",
    ),
    ("assert a, b", "If(Unary(not a) [Raise(b)])"),
    (
        '@d\nasync def f(a, /, *b, c: C = 1, **e) -> Awaitable[R]:\n    "Doc."'
        "\n    global g\n    g = h = await a\n    yield from b",
        "Assign(f Function(f [Parameter(a), Parameter(b rest), Parameter(c 1 keyword-only C), "
        "Parameter(e keywords)] [Assign(g Assign(h a) OUTER), Yield(Spread(b))] [d] True R))",
    ),
    (
        "class A(B, metaclass=M):\n    x: int\n    def m(self): ...",
        "Assign(A Class(A [B] [Assign(x int), Assign(m Function(m [Parameter(self)]))]))",
    ),
    ("class A: x = 1", "Assign(A Class(A [Assign(x 1)]))"),
    (
        "def f():\n    class A:\n        def m(self): return 1",
        "Assign(f Function(f [Assign(A Class(A [Assign(m Function(m [Parameter(self)] [Return(1)]))]))]))",
    ),
    (
        'match a.b:\n    case "x" | None: c\n    case T(k=1, j=d) if d: e\n    case {"k": str(f)}: g\n    case h: i',
        "If(Logical(or Compare(== Attribute(a b) 'x') Compare(== Attribute(a b) None)) [c] [Assign(d "
        "Attribute(Attribute(a b) j)), If(Logical(and Compare(instanceof Attribute(a b) T) "
        "Logical(and Compare(== Attribute(Attribute(a b) k) 1) d)) [e] [If(Compare(instanceof "
        "Index(Attribute(a b) 'k') str) [Assign(f Index(Attribute(a b) 'k')), g] [Assign(h "
        "Attribute(a b)), i])])])",
    ),
    (
        "match f():\n    case [a, *_, b]: c\n    case _: d",
        "Assign(<match 0> Call(f)); If(Opaque([<match 0>]) [Assign(a Index(<match 0> 0)), Assign(b "
        "Index(<match 0> -1)), c] [d])",
    ),
]


@pytest.mark.parametrize(("code", "tree"), LOWERED)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lowering(code, tree, newline):
    module = lower("a.py", code.replace("\n", newline))
    assert show(module) == tree
    assert not module.errors


@pytest.mark.parametrize(
    ("code", "kind", "expected"),
    [
        ("x = ((1)) + (2)", ir.Constant, ["1", "2"]),
        ("x = ((1, 2,)); y = 1, 2,  # c", ir.Sequence, ["(1, 2,)", "1, 2,"]),
        ("f(a = (1) , b=2,)\n{'c' : (3) ,}", ir.Pair, ["a = (1)", "b=2", "'c' : (3)"]),
        ("f(* a , **(b),)\n[*c, ]\n{**d, }", ir.Spread, ["* a", "**(b)", "*c", "**d"]),
        ("x = await f(1)", ir.Call, ["f(1)"]),
        ("x = f' {a} 😀'", ir.Constant, [" ", " 😀"]),
        ("try: a\nexcept B  : c", ir.Name, ["a", "c"]),
        ("\ufeffé = '😀'; 名 = \\\r\n  b\n\fc", ir.Name, ["é", "名", "b", "c"]),
        ("if a:\n\t@b\n\tdef f(): pass\n\t# c\n", ir.Function, ["@b\n\tdef f(): pass"]),
        ("@a\n\n# b\ndef f():\n  pass\n\n# c\n", ir.Function, ["@a\n\n# b\ndef f():\n  pass"]),
    ],
)
def test_spans(code, kind, expected):
    assert texts(lower("a.py", code), kind) == expected


@pytest.mark.parametrize("code", [Path(python_module.__file__).read_text("utf-8"), *(code for code, _ in LOWERED)])
def test_positions_agree_with_libcst(code):
    source = read("a.py", code)
    chunk = parse_chunk(source, logical_lines(code, 0, len(code)))
    wrapper = MetadataWrapper(cst.parse_module(code))
    expected = wrapper.resolve(PositionProvider)
    pending = list(zip(chunk.statements, wrapper.module.body, strict=True))
    while pending:
        ours, theirs = pending.pop()
        if isinstance(ours, cst.BaseExpression | cst.BaseStatement | cst.BaseSmallStatement | cst.Arg):
            start, end = expected[theirs].start, expected[theirs].end
            place = chunk.span(ours).location
            assert (place.line, place.column - 1) == (start.line, start.column)
            assert (place.end_line, place.end_column - 1) == (end.line, end.column)
        code_in = [
            [child for child in node.children if not isinstance(child, cst.EmptyLine)] for node in (ours, theirs)
        ]
        pending += zip(*code_in, strict=True)


def test_only_what_is_needed_is_parsed(monkeypatch):
    parsed, parse_module = [], cst.parse_module
    monkeypatch.setattr(cst, "parse_module", lambda text: parsed.append(text) or parse_module(text))
    code = "def f():\n  one\nclass A:\n  field = 1\n  def m(self):\n    two\n  def n(self):\n    three\n"
    module = lower("a.py", code)
    assert not parsed
    start = code.index("three")
    assert show(path_to(module.body, Span(module.source, start, start + 5))[-1]) == "three"
    assert [word for word in ("one", "two", "three", "field") if word in "".join(parsed)] == ["three", "field"]


def test_definitions_in_strings_and_continued_lines_cut_nothing():
    code = 'def f():\n  a = """\ndef g(): (\n"""\n# (\n  b = [\n1]\n  c = \\\n2\nd = 3'
    module = lower("a.py", code)
    assert [node.target.name for node in module.body] == ["f", "d"]
    assert len(module.body[0].value.parts.body) == 3


def test_many_adjacent_strings_are_one_constant():
    assert lower("a.py", "x = (" + "'a'\n" * 400 + ")").body[0].value.value == "a" * 400


@pytest.mark.parametrize(
    ("code", "tree", "line", "reason"),
    [
        ("a = 1\nb = = 2\nc = 3", "Assign(a 1); Assign(b Opaque()); Assign(c 3)", 2, "invalid syntax"),
        ("a\nf(1,\n  2\nb\nc()", "a; Opaque(); b; Call(c)", 2, "`(` is never closed"),
        ("\n  a\nb", "a; b", 2, "unexpected indentation"),
        ("class A:\n    a\n  b", "Assign(A Class(A [a, b]))", 3, "unexpected indentation"),
        ("a\nb 'c\nd", "a; Opaque(); d", 2, "invalid syntax"),
        ("def f():\n  a\n  b c\n  d\ne", "Assign(f Function(f [Return(Opaque())])); e", 3, "invalid syntax"),
        ("class A(:\n  pass\nb", "Assign(A Class(A [Opaque()])); b", 1, "`(` is never closed"),
        (
            "class A:\n  def m(): [\n  def n(): a",
            "Assign(A Class(A [Assign(m Function(m [Return(Opaque())])), Assign(n Function(n [a]))]))",
            2,
            "`[` is never closed",
        ),
    ],
)
def test_a_parse_error_stays_where_it_is(code, tree, line, reason):
    module = lower("a.py", code)
    walk(module)
    assert show(module) == tree
    assert [(error.span.location.line, error.reason) for error in module.errors] == [(line, reason)]


@pytest.mark.parametrize("code", [code for code, _ in LOWERED if "match " not in code])
def test_remembered_code_is_the_same_wherever_it_moves(code):
    def described(text):
        module = lower("a.py", text)
        return show(module), [(node.span.start, node.span.end) for node in walk(module)]

    with memo.using({}) as known:
        described(code)
    with memo.using(known) as added:
        recalled = described(f"# moved\n{code}")
    assert known
    assert not added
    assert recalled == described(f"# moved\n{code}")


def test_remembered_code_depends_on_what_cast_means():
    code = "def f(): return cast(int, x)"
    with memo.using({}):
        assert "Call" in show(lower("a.py", code))
        assert "Call" not in show(lower("a.py", f"from typing import cast\n{code}"))
