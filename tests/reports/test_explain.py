import io

import pytest
from rich.text import Text

from compactlint.base.registry import all_rules
from compactlint.reports.explain import write_rule_list, write_rule_page
from reports.samples import view_of


def shown(write, subject, **view):
    stream = io.StringIO()
    write(subject, view_of(**view), stream)
    return Text.from_ansi(stream.getvalue()).plain


@pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.name)
def test_a_page_is_markdown_in_a_pipe_and_drawn_in_a_terminal(rule):
    assert rule.page in shown(write_rule_page, rule, width=None)
    drawn = shown(write_rule_page, rule, color=True)
    assert drawn.startswith(f"{rule.name} · {rule.severity}")
    assert "```" not in drawn
    assert max(map(len, drawn.splitlines())) <= 80


def test_the_list_has_every_rule_with_its_summary():
    words = " ".join(shown(write_rule_list, all_rules()).split())
    assert all(f"{rule.name} {rule.summary}" in words for rule in all_rules())
