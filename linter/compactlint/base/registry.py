"""Finds the rules by walking their package."""

import os
from functools import cache
from importlib import import_module

import compactlint_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from compactlint.base.rule import Rule


@cache
def rule_names() -> tuple[str, ...]:
    """Read from file names, so that a run with nothing to check imports no rule."""
    files = os.listdir(compactlint_rules.__path__[0])
    return tuple(sorted(name[:-3].replace("_", "-") for name in files if name.endswith(".py") and name[0] != "_"))


def load_rule(name: str) -> "Rule":
    found: Rule = import_module(f"compactlint_rules.{name.replace('-', '_')}").check
    return found


def all_rules() -> list["Rule"]:
    return [load_rule(name) for name in rule_names()]
