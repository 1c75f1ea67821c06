from textwrap import indent

import pytest

from compactlint.semantic.index import summary_of
from compactlint.syntax.parse import parse
from syntax.trees import read


@pytest.mark.parametrize(
    ("name", "text", "owners", "paths"),
    [
        ("a.py", 'plan["betas"] = x', (), [("betas",)]),
        ("a.py", "plan.betas.append(x)", (), [("betas", None)]),
        ("a.py", "plan[key] += x", (), [(None,)]),
        ("a.py", "setattr(plan, key, x)", (), [(None,)]),
        ("a.py", "plan = x", (), []),
        ("a.py", "global plan\nplan = x", (), [()]),
        ("a.py", "send(plan, x); plan == x; other.plan.a = x", (), []),
        ("a.ts", "Object.assign(plan.edits[0], x)", (), [("edits", None, None)]),
        ("a.py", 'for edit in plan["edits"]:\n    edit["keep"] = x', (), [("edits", None, "keep")]),
        ("a.py", "for edit in plan:\n    print(edit)", (), []),
        ("a.ts", "const [first, last] = plan; last.keep = x", (), [(None, "keep")]),
        ("a.py", 'edit = plan["edits"][0]\nedit["keep"] = x', (), [("edits", None, "keep")]),
        ("a.py", "edit: Edit = self.plan[0]  # first\r\nedit.update(x)", ("self",), [(None, None)]),
        ("a.ts", "const edit = this.plan[0]! as Edit; edit.keep = x", ("this",), [(None, "keep")]),
        ("a.py", "mine = plan.copy()\nmine.append(x)", (), []),
        ("a.py", "mine = plan[:]\nmine.append(x)", (), []),
        ("a.py", "mine = plan + more\nmine.append(x)", (), []),
        ("a.py", "mine = plan\nmine = list(mine)\nmine.append(x)", (), []),
        ("a.ts", "const plan = x", (), []),
        ("a.ts", "this.plan['anthropic-beta'] ??= x; plan.a = x", ("this",), [("anthropic-beta",)]),
        ("a.py", "(plan\n  .betas  # a comment\n  .append (x))", (), [("betas", None)]),
        ("a.ts", "plan?.betas?.push(x)", (), [("betas", None)]),
        ("a.ts", "plan.edits.forEach((edit) => { edit.keep = x })", (), [("edits", None, "keep")]),
        ("a.ts", "const { edits } = plan; (edits.find(test) ?? other).keep = x", (), [("edits", None, "keep")]),
        ("a.ts", "items.forEach((plan) => plan.push(x))", (), []),
        ("a.py", "# plan.append(x)\nprint('plan.append(x)')", (), []),
    ],
)
def test_what_a_change_sets(name, text, owners, paths):
    code = f"def f(self):\n{indent(text, '    ')}" if name == "a.py" else f"function f() {{ {text} }}"
    summary = summary_of(parse(read(name, code)).body[0].value)
    root = {"self": ("#0", "plan"), "this": ("this", "plan")}[owners[0]] if owners else ("plan",)
    assert [change.path for change in summary.changes_to(*root)] == paths
