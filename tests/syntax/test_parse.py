"""What holds for every language."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.base.source import UnreadableError
from compactlint.syntax.annotations import class_named_by
from compactlint.syntax.limits import TOO_CHAINED, TOO_NESTED
from compactlint.syntax.parse import comments
from syntax import test_data, test_javascript, test_python
from syntax.trees import lower, read, walk

MANY = 5_000
SAMPLES = [
    *(("a.py", code) for code, _ in test_python.LOWERED),
    *((name, code) for code, _ in test_javascript.LOWERED for name in ("a.ts", "a.js")),
    *[("a.toml", test_data.TOML)] * 10,
    *[("a.json", '{"a": [1, -2.5, "b"], /* c */ "d": {"e": null}}')] * 10,
    *[("a.yaml", "a: &x\n  - b: |\n      c\n  - {d: !!int '1'}\n<<: *x # e\n---\n? f\n: [g: h]")] * 10,
]
SPLICES = st.tuples(st.floats(0, 1), st.integers(0, 4), st.text("()[]{}<>'\"`\\\n\r\t\f #*@&!:;,.=-/a1é😀", max_size=3))


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.sampled_from(SAMPLES), st.lists(SPLICES, max_size=3))
def test_mangled_text_lowers_to_spans_within_it(sample, splices):
    name, text = sample
    for place, removed, added in splices:
        start = int(place * len(text))
        text = text[:start] + added + text[start + removed :]
    module = lower(name, text)
    spans = [item.span for item in (*walk(module), *module.errors)] + comments(module.source)
    assert all(0 <= span.start <= span.end <= len(text) for span in spans)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.py", "'😀#' # a\r\n'''\n# no\n''' + f'{b['#']}' #c", ["# a", "#c"]),
        ("a.ts", "'😀//' // a\r\n`/* no */${b /* c */}`; /\\/*/ // d // e", ["// a", "/* c */", "// d // e"]),
        ("a.tsx", "<a>// no {/* b */}</a>", ["/* b */"]),
        ("a.json", '// a\n{"😀": "//" /* b */} // c', ["// a", "/* b */", "// c"]),
        ("a.yaml", "# a\né: b#no # c\r\nd: ' # no'\ne: | # f\n  # no\n# g", ["# a", "# c", "# f", "# g"]),
        ("a.toml", 'é = \'#\' # a\r\nb = """\n# no""" # c', ["# a", "# c"]),
    ],
)
def test_comments(name, text, expected):
    assert [span.text for span in comments(read(name, text))] == expected


DEEP_CODE = {
    "brackets.py": ("(" * MANY + ")" * MANY, TOO_NESTED),
    "field.py": ("f'{" + "(" * MANY + ")" * MANY + "}'", TOO_NESTED),
    "operators.py": ("a" + " + a" * MANY, TOO_CHAINED),
    "signs.py": ("-" * MANY + "a", TOO_CHAINED),
    "calls.py": ("a" + "()" * MANY, TOO_CHAINED),
    "lambdas.py": ("lambda a, b: " * MANY + "a", TOO_CHAINED),
    "strings.py": ("'a' " * MANY, TOO_CHAINED),
    "branches.py": ("if a: b" + "\nelif a:\n  b" * MANY, TOO_CHAINED),
    "brackets.ts": ("[" * MANY + "]" * MANY, TOO_CHAINED),
    "operators.ts": ("a" + " + a" * MANY, TOO_CHAINED),
    "branches.ts": ("if (a) {} else " * MANY + "b", TOO_CHAINED),
}


@pytest.mark.parametrize("name", DEEP_CODE)
def test_code_that_is_too_deep_is_a_parse_error(name):
    code, reason = DEEP_CODE[name]
    module = lower(name, code + "\nafter")
    assert [error.reason for error in module.errors] == [reason]
    assert module.body[-1].name == "after"


@pytest.mark.parametrize("name", ["a.py", "a.ts"])
def test_long_chains_and_lists_within_the_limits_are_read(name):
    limit = sys.getrecursionlimit()
    assert not lower(name, "x = a" + " + a" * 900 + "\ny = [" + "a.b(), " * 2_000 + "]").errors
    assert sys.getrecursionlimit() == limit


DEEP_DATA = {
    "a.json": "[" * 200 + "]" * 200,
    "a.yaml": "- " * MANY,
    "aliases.yaml": "- &a []\n" + "".join(f"- &{'a' * (n + 1)} [*{'a' * n}]\n" for n in range(1, 200)),
    "a.toml": "a = " + "[" * MANY,
    "keys.toml": "a." * MANY + "a = 1",
}


@pytest.mark.parametrize("name", DEEP_DATA)
def test_data_that_is_too_deep_is_refused(name):
    with pytest.raises(UnreadableError, match=TOO_NESTED):
        lower(name, DEEP_DATA[name])


@pytest.mark.parametrize(
    ("annotation", "name"),
    [
        ("Union['a.B', None]", "a.B"),
        ("Annotated[B[int, str], Depends(f, g)]", "B"),
        ("Coroutine[Any, Any, B]", "B"),
        ("Promise<B | undefined>", "B"),
        ("A | B", None),
        ("B<C>[]", None),
        ("Final", None),
        ("{ a: B }", None),
    ],
)
def test_annotations(annotation, name):
    assert class_named_by(annotation) == name


def test_no_parser_is_imported_before_it_is_needed():
    code = "import sys, compactlint.syntax.decode, compactlint.syntax.parse; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True
    ).stdout.split()
    assert not {"libcst", "tree_sitter", "yaml"} & set(loaded)


def test_importing_libcst_leaves_dataclasses_as_they_were():
    code = """if True:
        import dataclasses
        original = dataclasses.dataclass
        from compactlint.syntax.python.parser import cst
        from libcst.metadata import CodePosition
        assert dataclasses.dataclass is original
        assert CodePosition(1, 2) == CodePosition(1, 2)
        assert cst.Name("a") != cst.Name("a") and cst.Name("a").deep_equals(cst.Name("a"))
    """
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
