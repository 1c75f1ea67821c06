from compactlint.base.intents import Access, AppendText, JoinText, Prepend, ReadVariable, ReplaceName, SetNumber
from fixes.marked import fixed
from fixes.test_plan import cases


@cases(
    ("py", "LIMIT = «9»\nf(value=‹LIMIT›)\n", "LIMIT = 5\nf(value=LIMIT)\n"),
    ("py", "def g(n=«9»):\n    f(‹n›)\nn = 1\nf(n)\n", "def g(n=5):\n    f(n)\nn = 1\nf(n)\n"),
    ("ts", "const n = Number(env.N ?? «9»);\nf(‹n›);\n", "const n = Number(env.N ?? 5);\nf(n);\n"),
    ("py", "f(value=‹«WINDOW - 9»›)\n", None),
)
def test_a_number_changes_only_where_it_is_written_out(suffix, before, after):
    assert fixed(suffix, before, lambda number, option: SetNumber(number, option, 5)) == after


@cases(
    ("yaml", "- «old»\n", "- new\n"),
    ("py", "h = «'a, old'»", "h = 'a, new'"),
    ("py", "h = «'older'»", None),
    ("py", "h = «old»", None),
)
def test_replacing_a_name(suffix, before, after):
    assert fixed(suffix, before, lambda string: ReplaceName(string, "old", "new")) == after


@cases(
    ("py", "edits.append(«edit»)", "edits.insert(0, edit)"),
    ("py", "edits.append(\n    «edit»\n)", "edits.insert(\n    0,\n    edit\n)"),
    ("py", "edits.append(«make()»)", "edits.insert(0, make())"),
    ("ts", "edits.push(«edit»);", "edits.unshift(edit);"),
    ("ts", "edits.push(other, «edit»);", None),
)
def test_prepending(suffix, before, after):
    assert fixed(suffix, before, Prepend) == after


@cases(
    ("py", "f(«r.c[0].text», 'a')", "f(''.join(block.text for block in r.c if block.type == 'text'), 'a')"),
    ("ts", "f(«(await g()).c[0].text»);", None),
    ("py", 'f"{«r.c[0].text»}"', None),
)
def test_joining_the_text(suffix, before, after):
    assert fixed(suffix, before, JoinText) == after


@cases(
    ("py", "‹r› = f()\nt = r.text\ng(«t»)\n", "r = f()\ng(r.content)\n"),
    ("py", "‹r› = f()\nt = r.text\ng(«t»)\nshow(t)\n", "r = f()\nt = r.text\ng(r.content)\nshow(t)\n"),
    ("py", "‹r› = f()\nt = show(r)\ng(«t»)\n", "r = f()\nshow(r)\ng(r.content)\n"),
    (
        "py",
        "‹r› = f()\nt = []\nfor p in r:\n    show(p)\n    t.append(p)\ng(«t»)\n",
        "r = f()\nfor p in r:\n    show(p)\ng(r.content)\n",
    ),
    (
        "py",
        "‹r› = f()\nt = ''\nfor p in r:\n    t += p\ng(«t»)\n",
        "r = f()\nt = ''\nfor p in r:\n    t += p\ng(r.content)\n",
    ),
    ("ts", "const ‹r› = f();\nconst t = await show(r);\ng(«t»);\n", "const r = f();\nawait show(r);\ng(r.content);\n"),
    (
        "ts",
        "const ‹r› = f();\nconst t = r.text;\ng(«t», { t });\n",
        "const r = f();\nconst t = r.text;\ng(r.content, { t });\n",
    ),
    ("py", "‹r› = f()\nfor b in r:\n    g(«b.text»)\n", None),
    ("py", "for ‹r› in f():\n    g(«r.text»)\n", None),
)
def test_reading_a_variable(suffix, before, after):
    assert fixed(suffix, before, lambda target, variable: ReadVariable(target, variable, (Access("content"),))) == after


@cases(
    ("py", "with f() as ‹s›:\n    g(«1»)\n", "with f() as s:\n    g(s.end())\n"),
    (
        "ts",
        "async function h() { const ‹s› = f(); g(«1»); }",
        "async function h() { const s = f(); g((await s.end())); }",
    ),
    ("ts", "function h() { const ‹s› = f(); g(«1»); }", None),
    ("ts", "async function h() { const ‹s› = f(); s.on(async () => g(«1»)); }", None),
)
def test_a_stream_is_awaited_where_it_can_be(suffix, before, after):
    steps = (Access("end", is_call=True, waits=True),)
    assert fixed(suffix, before, lambda target, stream: ReadVariable(target, stream, steps)) == after


def test_a_python_string_that_outgrows_its_line_is_split():
    long = "Keep" + " it" * 24 + "."
    result = fixed("py", f'A = «"{long}"»\n', lambda string: AppendText(string, "Use no tools."))
    assert result == f'A = (\n    "{long} "\n    "Use no tools."\n)\n'
