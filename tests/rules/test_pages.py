"""Each rule's docstring is its page, and the examples on it are true."""

import re

import pytest

from compactlint.base.finding import Severity
from compactlint.base.registry import load_rule, rule_names

HEADINGS = ["What it finds", "Why it matters", "Bad", "Good"]

pytestmark = pytest.mark.parametrize("name", rule_names())


def rules_found_in(example, name, checkout):
    rule = load_rule(name)
    (code,) = re.findall(rf"^## {example}\n\n```python\n(.*?)^```", rule.page, re.MULTILINE | re.DOTALL)
    checkout.write({"example.py": code})
    options = ["--extend-select", name] if rule.severity is Severity.ADVICE else []
    return {found for _, found in checkout.findings(*options)}


def test_the_file_is_named_after_its_rule(name):
    assert load_rule(name).name == name


def test_the_page_has_a_summary_and_the_usual_sections(name):
    rule = load_rule(name)
    assert rule.summary.endswith(".")
    assert re.findall(r"^## (.+)", rule.page, re.MULTILINE) == HEADINGS


def test_the_bad_example_breaks_this_rule_alone(name, checkout):
    assert rules_found_in("Bad", name, checkout) == {name}


def test_the_good_example_is_clean(name, checkout):
    assert rules_found_in("Good", name, checkout) == set()
