"""Writes docs/rules.md from the rules' docstrings."""

import re
from pathlib import Path

from compactlint.base.registry import all_rules
from compactlint.base.rule import Rule

TARGET = Path(__file__).parents[1] / "docs" / "rules.md"
TEMPLATE = """\
# Rules

<!-- Written by scripts/rules_page.py from the rules' docstrings. Edit those, then run it. -->

| Rule | Severity | Finds |
|---|---|---|
{rows}

Advice is off until it is [selected](settings.md). `compactlint explain RULE` shows a rule's section in the terminal.

## When a rule fires

- **The fault is on some path, and its cure is not.** An edit under an `if` counts as sent. A cure under an `if` counts
  too, except in the branch that excludes the edit, or where an edit that is always sent only sometimes has its beta or
  its thinking.
- **Unknown is quiet**, unless the rule says otherwise. A mapping with an unresolved spread may hold any key. A model or
  beta that compactlint has not heard of is no fault by itself.
- **A default is judged.** An environment variable or a parameter with a literal default may be that default or anything
  else, so a bad default fires.
- **A config counts even when no visible call sends it.** An exported constant or a config file is checked as a request
  whose other parts are unknown.
- **A mention is not a config.** Comments, docstrings, types, schemas and comparisons are quiet.
- **Token counting never compacts**, so it is checked only for whether the API accepts it.
- **One mistake is one finding**, on the text to change, however many requests share it. The places that explain it are
  its related locations.
- **An inferred finding is a warning at most.** A finding is inferred when the reply's trail ends at a store or an
  interface, and the connected code shows the fault.

{sections}
"""


def row(rule: Rule) -> str:
    summary = rule.summary.replace("|", r"\|")
    return f"| [`{rule.name}`](#{rule.name}) | {rule.severity} | {summary} |"


def section(rule: Rule) -> str:
    page = re.sub(r"^## ", "### ", rule.page, flags=re.MULTILINE)
    return f"## {rule.name}\n\n**{rule.severity.capitalize()}.** {page}"


def render() -> str:
    rules = sorted(all_rules(), key=lambda rule: (-rule.severity.rank, rule.name))
    return TEMPLATE.format(rows="\n".join(map(row, rules)), sections="\n\n".join(map(section, rules)))


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8", newline="\n")
