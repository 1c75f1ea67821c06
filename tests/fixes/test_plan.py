import pytest

from compactlint.base.intents import (
    AddElement,
    AppendText,
    MoveFirst,
    ReadAttribute,
    RenameKey,
    ReplaceValue,
    SetKey,
)
from fixes.marked import fixed


def cases(*rows):
    """Each row is a suffix, the marked text and the result. It is tried with LF and with CRLF."""
    crlf = [[text and text.replace("\n", "\r\n") for text in row] for row in rows if "\n" in row[1]]
    return pytest.mark.parametrize(("suffix", "before", "after"), [*rows, *crlf])


def tokens(value):
    return {"type": "tokens", "value": value}


@cases(
    ("py", "x = «{'a': 1}»", "x = {'a': 1, 'keep': 'all'}"),
    ("py", "x = «{}»", 'x = {"keep": "all"}'),
    ("py", 'x = «{"keep": None}»', 'x = {"keep": "all"}'),
    ("py", 'x = «{\n\t"a": (1)  # one\n}»\n', 'x = {\n\t"a": (1),  # one\n\t"keep": "all"\n}\n'),
    ("py", "x = «dict(a='b')»", "x = dict(a='b', keep='all')"),
    ("py", "«f(1, **rest)»", 'f(1, keep="all", **rest)'),
    ("py", "«EditParam(\n    a=1,\n)»", 'EditParam(\n    a=1,\n    keep="all",\n)'),
    ("py", "«f(a=1,\n  b=2)»", 'f(a=1,\n  b=2,\n  keep="all")'),
    ("py", "«f(x for x in y)»", None),
    ("py", "x = «[1]»", None),
    ("py", 'x = f"{«dict(a=1)»}"', None),
    ("ts", "x = «{ a: 'b' as Kind<A, B> }»;", "x = { a: 'b' as Kind<A, B>, keep: 'all' };"),
    ("ts", "x = «{\n  a, // one, two\n  ...b,\n}»;", 'x = {\n  a, // one, two\n  ...b,\n  keep: "all",\n};'),
    ("js", 'x = «{"a": /,}/}»', 'x = {"a": /,}/, "keep": "all"}'),
    ("js", "x = «{ 'a-b': 1 }»", "x = { 'a-b': 1, keep: 'all' }"),
    ("js", "x = «{ keep }»", 'x = { keep: "all" }'),
    ("js", "«f(a)»", None),
    ("json", '«{"a":1}»', '{"a":1,"keep":"all"}'),
    ("jsonc", '«{\n  "a": 1 /* one */\n}»', '{\n  "a": 1, /* one */\n  "keep": "all"\n}'),
    ("jsonl", '«{"a": 1}»', None),
    ("yaml", "- «a: 1»  # one\n- b\n", "- a: 1  # one\n  keep: all\n- b\n"),
    ("yaml", "e: «{ a: 'b' }»\n", "e: { a: 'b', keep: 'all' }\n"),
    ("yaml", "e:\n  «keep:\n  a: 1»\n", "e:\n  keep: all\n  a: 1\n"),
    ("yaml", "k: &k 3\ne:\n  «keep: *k\n  a: 1»\n", None),
    ("toml", "[a]\n[b]\n«[a.e]\nc = 1» # one\n", '[a]\n[b]\n[a.e]\nc = 1 # one\nkeep = "all"\n'),
    ("toml", "[«a».e]\nc = 1\n", None),
    ("toml", "e = «{ a = 'b' }»\n", "e = { a = 'b', keep = 'all' }\n"),
)
def test_setting_a_key(suffix, before, after):
    assert fixed(suffix, before, lambda span: SetKey(span, "keep", "all")) == after


@cases(
    (
        "py",
        'x = «{\n    "a": {"n": 100_000},\n}»',
        'x = {\n    "a": {"n": 100_000},\n    "least": {"type": "tokens", "value": 25_000},\n}',
    ),
    (
        "py",
        'x = [\n    «{"type": "clear_tool_uses_20250919", "trigger": 100000}»,\n]',
        'x = [\n    {\n        "type": "clear_tool_uses_20250919",\n        "trigger": 100000,\n'
        '        "least": {"type": "tokens", "value": 25000},\n    },\n]',
    ),
    (
        "ts",
        "x = «{\n\ta: {\n\t\tn: 'b'\n\t}\n}»",
        "x = {\n\ta: {\n\t\tn: 'b'\n\t},\n\tleast: {\n\t\ttype: 'tokens',\n\t\tvalue: 25000\n\t}\n}",
    ),
    (
        "json",
        '«{\n   "a": 1\n}»',
        '{\n   "a": 1,\n   "least": {\n      "type": "tokens",\n      "value": 25000\n   }\n}',
    ),
    ("yaml", "e:\n    «a: 1»\n", "e:\n    a: 1\n    least:\n        type: tokens\n        value: 25000\n"),
    ("yaml", "«a: {n: 1}»\n", "a: {n: 1}\nleast: {type: tokens, value: 25000}\n"),
)
def test_a_nested_value_follows_its_neighbours(suffix, before, after):
    assert fixed(suffix, before, lambda span: SetKey(span, "least", tokens(25_000))) == after


def test_additions_to_one_container_share_its_commas():
    result = fixed("json", '«{\n "a": 1\n}»', lambda span: (SetKey(span, "b", True), SetKey(span, "c", None)))
    assert result == '{\n "a": 1,\n "b": true,\n "c": null\n}'


@cases(
    ("py", "x = {«'old'»: 1}", "x = {'new': 1}"),
    ("py", "f(«old»=1)", "f(new=1)"),
    ("py", "x = {«old»: 1}", None),
    ("py", "f(«old»=1, new=2)", None),
    ("ts", "x = { «old» }", "x = { new: old }"),
    ("ts", "x = { old: «y» }", None),
    ("yaml", "«old»: 1\n", "new: 1\n"),
    ("toml", "«old» = 1\n", "new = 1\n"),
    ("toml", "[a.«old»]\nb = 1\n", "[a.new]\nb = 1\n"),
    ("toml", "«old».a = 1\nold.b = 2\n", "new.a = 1\nnew.b = 2\n"),
    ("toml", "[t.«old»]\na = 1\n[t.old.old]\nb = 2\n", "[t.new]\na = 1\n[t.new.old]\nb = 2\n"),
    ("toml", "[[«old»]]\na = 1\n[[old]]\na = 2\n", None),
)
def test_renaming_a_key(suffix, before, after):
    assert fixed(suffix, before, lambda span: RenameKey(span, "new")) == after


@cases(
    ("py", "x = «950_000»", "x = 600_000"),
    ("py", "x = «950 * 1000»", "x = 600000"),
    ("yaml", "a: &n «950000»\n", "a: &n 600000\n"),
    ("yaml", "a: &n «950000»\nb: *n\n", None),
    ("toml", "a = «950_000» # why\n", "a = 600_000 # why\n"),
)
def test_replacing_a_number(suffix, before, after):
    assert fixed(suffix, before, lambda span: ReplaceValue(span, 600_000)) == after


@cases(
    ("py", "f(trigger=«LIMIT»)", 'f(trigger={"type": "tokens", "value": LIMIT})'),
    ("ts", "x = { «trigger» }", 'x = { trigger: { type: "tokens", value: trigger } }'),
    ("ts", "f = () => «5»", 'f = () => ({ type: "tokens", value: 5 })'),
    ("yaml", "- trigger: «5»  # why\n", "- trigger:  # why\n    type: tokens\n    value: 5\n"),
    ("yaml", "- {trigger: «5»}\n", "- {trigger: {type: tokens, value: 5}}\n"),
    ("toml", "trigger = «5»\n", 'trigger = { type = "tokens", value = 5 }\n'),
)
def test_wrapping_a_number(suffix, before, after):
    assert fixed(suffix, before, lambda span: ReplaceValue(span, tokens(span))) == after


@cases(
    ("py", "f(betas=«'a'»)", "f(betas=['a'])"),
    ("yaml", "betas: «a,b»\n", "betas:\n  - a,b\n"),
    ("yaml", "betas: «a»\nother: [b]\n", "betas: [a]\nother: [b]\n"),
    ("yaml", "betas: «a»\nother:\n- b\n", "betas:\n- a\nother:\n- b\n"),
)
def test_wrapping_a_string(suffix, before, after):
    assert fixed(suffix, before, lambda span: ReplaceValue(span, [span])) == after


@cases(
    ("py", "f(c=«[a]»)", 'f(c={"edits": [a]})'),
    (
        "py",
        "f(\n    c=«[\n        a,  # one\n    ]»,\n)",
        'f(\n    c={\n        "edits": [\n            a,  # one\n        ],\n    },\n)',
    ),
    ("py", 'c = «[\n  """a\n  b""",\n]»', 'c = {\n  "edits": [\n  """a\n  b""",\n],\n}'),
    ("yaml", "c:\n  «- a: 1\n    b: 2»\nd: 3\n", "c:\n  edits:\n    - a: 1\n      b: 2\nd: 3\n"),
    ("yaml", "c:\n«- a: 1\n  b: 2»\n", "c:\n  edits:\n  - a: 1\n    b: 2\n"),
)
def test_wrapping_a_list(suffix, before, after):
    assert fixed(suffix, before, lambda span: ReplaceValue(span, {"edits": span})) == after


@cases(
    ("py", "x = «('a',)»", "x = ('a', 'z')"),
    ("py", "x = «()»", 'x = ("z",)'),
    ("py", "x = «(a), (b)»", None),
    ("py", "x = «[\n    # none yet\n]»", 'x = [\n    # none yet\n    "z",\n]'),
    ("ts", "x = «[ `a`, await b ]»", 'x = [ `a`, await b, "z" ]'),
    ("yaml", "x:\n«- a»", "x:\n- a\n- z"),
    ("yaml", "k: &k a\nx: «[it's, *k]»\n", "k: &k a\nx: [it's, *k, z]\n"),
    ("yaml", "k: &k a\nx:\n  «- b\n  - *k»\ny: 1\n", "k: &k a\nx:\n  - b\n  - *k\n  - z\ny: 1\n"),
    ("toml", 'x = «[\n  "a", # one\n]»\n', 'x = [\n  "a", # one\n  "z",\n]\n'),
)
def test_adding_an_element(suffix, before, after):
    assert fixed(suffix, before, lambda span: AddElement(span, "z")) == after


@cases(
    ("py", "x = [a, b, «c»]", "x = [c, a, b]"),
    (
        "py",
        "x = [\n  # A\n  a,  # one\n\n  # B\n  «b»  # two\n]",
        "x = [\n  # B\n  b,  # two\n\n  # A\n  a  # one\n]",
    ),
    ("ts", "x = [{\n  a\n}, «{\n  b\n}» as B]", "x = [{\n  b\n} as B, {\n  a\n}]"),
    ("ts", "x = [\n  a,\n  /**\n   * B\n   */\n  «b»,\n]", "x = [\n  /**\n   * B\n   */\n  b,\n  a,\n]"),
    ("ts", "x = [a, /* whose? */ «b»]", None),
    ("ts", "f(a, «b»)", None),
    ("yaml", "x:\n  # A\n  - a: 1\n  # B\n  - «b: 2» # two", "x:\n  # B\n  - b: 2 # two\n  # A\n  - a: 1"),
    ("yaml", "x:\n  - a: &k 1\n  - «b: *k»\n", None),
)
def test_moving_an_element_first(suffix, before, after):
    assert fixed(suffix, before, MoveFirst) == after


@cases(
    ("py", "x = «'Sum up.'»", "x = 'Sum up. Don\\'t call.'"),
    ("py", 'x = «"Sum up"»', 'x = "Sum up. Don\'t call."'),
    ("py", 'x = «"Sum up.\\n"»', 'x = "Sum up. Don\'t call.\\n"'),
    ("py", "x = «r'Sum up.'»", 'x = "Sum up. Don\'t call."'),
    ("py", 'x = «f"Sum {up}."»', 'x = f"Sum {up}. Don\'t call."'),
    ("py", 'x = (\n  «"Sum "\n  "up."»\n)', 'x = (\n  "Sum "\n  "up. "\n  "Don\'t call."\n)'),
    ("py", 'x = «"""\n  Sum up:\n  - all\n  """»', 'x = """\n  Sum up:\n  - all\n  Don\'t call.\n  """'),
    ("py", 'x = "".join(«["Sum up."]»)', 'x = "".join(["Sum up.", " Don\'t call."])'),
    ("py", "x = «5»", None),
    ("ts", "x = «`Sum ${up}.`»", "x = `Sum ${up}. Don't call.`"),
    ("ts", 'x =\n  «"Sum " +\n  "up."»;', 'x =\n  "Sum " +\n  "up. " +\n  "Don\'t call.";'),
    ("ts", 'x = «["Sum up."]».join("\\n")', 'x = ["Sum up.", "Don\'t call."].join("\\n")'),
    ("json", '[«"Sum\\nup."»]', '["Sum\\nup.\\nDon\'t call."]'),
    ("yaml", "x: «Sum up.» # why\n", "x: Sum up. Don't call. # why\n"),
    ("yaml", "x: «'Sum up.'»\n", "x: 'Sum up. Don''t call.'\n"),
    ("yaml", "x: «|\n  Sum up:\n    - all»\n\ny: 1\n", "x: |\n  Sum up:\n    - all\n  Don't call.\n\ny: 1\n"),
    ("toml", "x = «'Sum up.'»\n", 'x = "Sum up. Don\'t call."\n'),
    ("toml", 'x = «"""\nSum\nup.\n"""»\n', 'x = """\nSum\nup.\nDon\'t call.\n"""\n'),
)
def test_appending_a_sentence(suffix, before, after):
    assert fixed(suffix, before, lambda span: AppendText(span, "Don't call.")) == after


def test_text_is_escaped_for_the_encoding():
    header = "# coding: latin-1\n"
    result = fixed("py", header + "x = «'é.'»", lambda span: AppendText(span, "Ça 好"), "latin-1")
    assert result == header + "x = 'é. Ça \\u597d'"


@pytest.mark.parametrize(
    ("suffix", "before", "name", "subscript", "after"),
    [
        ("py", "«‹r›.content[0].text»", "content", False, "r.content"),
        ("py", "«‹r›['content'][0]['text']»", "content", True, "r['content']"),
        ("py", "«‹client›.messages».create()", "beta.messages", False, "client.beta.messages.create()"),
        ("py", "‹r›.id\nf(«text»)", "content", False, "r.id\nf(r.content)"),
        ("py", "‹ask()›\nf(«text»)", "content", False, None),
        ("ts", "x = «(await ‹ask()›)?.content[0].text»", "content", True, "x = (await ask())?.content"),
        ("ts", "‹r›.id; f({ «content» })", "content", False, "r.id; f({ content: r.content })"),
    ],
)
def test_reading_an_attribute(suffix, before, name, subscript, after):
    assert fixed(suffix, before, lambda target, owner: ReadAttribute(target, owner, name, subscript)) == after
