import pytest

from compactlint.base.source import Span
from compactlint.syntax.words import changes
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
    ],
)
def test_what_a_change_sets(name, text, owners, paths):
    source = read(name, text)
    assert [change.path for change in changes("plan", Span(source, 0, len(text)), owners=owners)] == paths
