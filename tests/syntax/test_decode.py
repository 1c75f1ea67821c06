import json

import pytest

from compactlint.base.source import UnreadableError
from compactlint.syntax.decode import decode
from compactlint.syntax.limits import MAX_FILE_BYTES
from syntax.trees import lower, read, show


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Title"}, *code]})


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.py", "é = 1\r\n", "utf-8"),
        ("a.py", "é = 1", "utf-8-sig"),
        ("a.py", "# coding: gbk\nx = '中'", "gbk"),
        ("a.json", '"é"', "utf-8-sig"),
    ],
)
def test_text_and_bytes_round_trip(name, text, encoding):
    source = decode(name, text.encode(encoding))
    assert source.text == text
    assert source.text.encode(source.encoding) == text.encode(encoding)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.py", b"\x7fELF\0", "binary"),
        ("a.ts", "x".encode("utf-16"), "UTF-16"),
        ("a.ts", b"a\n\xe9", r"not valid UTF-8 \(line 2\)"),
        ("a.py", b"x = '\xe9'", "not valid UTF-8"),
        ("a.py", b"# coding: nope", "nope"),
        ("a.py", b"# coding: hex", "coding line"),
        ("a.ipynb", b"{", "not valid JSON"),
        ("a.ipynb", b'{"cells": [1]}', "not a notebook"),
        ("a.txt", b"", "kind of file"),
    ],
)
def test_unreadable_files_name_the_cause(name, data, cause):
    with pytest.raises(UnreadableError, match=cause):
        decode(name, data)


def test_size_limit():
    with pytest.raises(UnreadableError, match="limit of 32 MB"):
        decode("a.py", b" " * (MAX_FILE_BYTES + 1))


@pytest.mark.parametrize(
    ("cell", "tree"),
    [
        ("%pip install a(\n!echo 'b \\\n c\npip install d\ne?\nf", "f"),
        ("if a:\n    !ls\nb = !ls\nc", "If(a [_]); Assign(b _); c"),
        ("%%time\na = 1", "Assign(a 1)"),
        ("%time a = f()", "_; Assign(a Call(f))"),
        ("%%writefile a.py\nb = (", ""),
        ("a = (b\n  % c\n  != d)", "Assign(a Unary(not Compare(== Binary(% b c) d)))"),
        ("a = '''\n!b\n'''", "Assign(a '\\n!b\\n')"),
    ],
)
def test_magics(cell, tree):
    module = lower("a.ipynb", notebook(cell))
    assert show(module) == tree
    assert not module.errors
    assert list(map(len, module.source.text.split("\n"))) == [*map(len, cell.split("\n")), 0]


@pytest.mark.parametrize("broken", ["f(", "a = '''", "def f():", "@a", "a = \\"])
def test_an_unparsable_cell_spoils_only_itself(broken):
    module = lower("a.ipynb", notebook(broken, "!ls\nb = '''c''' + d(e)"))
    show(module)
    place = module.body[-1].value.right.span.location
    assert (place.cell, place.line, place.column) == (3, 2, 15)
    assert [error.span.location.cell for error in module.errors] == [2]


def test_a_notebook_without_code_is_empty():
    assert read("a.ipynb", notebook()).text == ""


def test_a_zero_byte_in_a_string_does_not_make_a_script_binary():
    assert show(lower("a.js", "f('\0')" + "\n" * 100)) == "Call(f ['\\x00'])"
