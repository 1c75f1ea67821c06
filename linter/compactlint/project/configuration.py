"""Merges a settings file and the command line into `Settings`."""

import os
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from compactlint.findings.finding import Severity
from compactlint.findings.registry import rule_names
from compactlint.project.cache import Cache
from compactlint.project.paths import absolute
from compactlint.project.root import PYPROJECT_NAME, read_table, settings_file
from compactlint.project.settings import CustomModel, Settings, SettingsError, default_rules

ALL_RULES = "all"


class Overrides(Struct, frozen=True):
    """What the command line says. Paths are absolute."""

    config: str | None = None
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    baseline: str | None = None
    fail_on: str | None = None


def load_settings(root: str, overrides: Overrides, cache: Cache) -> Settings:
    path = overrides.config or settings_file(root)
    table = _valid_table(path, cache) if path else {}
    rules = _choose(default_rules(), table.get("select"), table.get("extend-select", ()), table.get("ignore", ()))
    fail_on = overrides.fail_on or table.get("fail-on", "warning")
    baseline = absolute(table["baseline"], os.path.dirname(path)) if path and "baseline" in table else None
    return Settings(
        rules=_choose(rules, overrides.select, overrides.extend_select, overrides.ignore),
        max_trigger_ratio=table.get("max-trigger-ratio", Settings().max_trigger_ratio),
        models=tuple(_model(name, entry) for name, entry in table.get("models", {}).items()),
        severities=tuple((name, Severity(level)) for name, level in table.get("severity", {}).items()),
        per_path_ignores=tuple(
            (_from_root(pattern), _expand(names)) for pattern, names in table.get("per-path-ignores", {}).items()
        ),
        exclude=tuple(map(_from_root, (*table.get("exclude", ()), *overrides.exclude))),
        baseline=overrides.baseline or baseline,
        fail_on=None if fail_on == "never" else Severity(fail_on),
    )


def _valid_table(path: str, cache: Cache) -> dict[str, Any]:
    table: Any = read_table(path)
    if table is None:
        raise SettingsError(f"{path}: there is no [tool.compactlint] table")
    # Importing jsonschema takes longer than a small run, so settings that passed once are not validated again.
    key = f"valid settings in {path}"
    if table and cache.load(key) != repr(table):
        from compactlint.project.validation import problem_with

        prefix = ("tool", "compactlint") if os.path.basename(path) == PYPROJECT_NAME else ()
        if problem := problem_with(table, prefix):
            raise SettingsError(f"{path}: {problem}")
        cache.save(key, repr(table))
    return dict(table or {})


def _model(name: str, entry: dict[str, Any]) -> CustomModel:
    window = entry.get("context-window")
    return CustomModel(name, entry.get("like"), window and int(window))


def _from_root(pattern: str) -> str:
    """People write `./legacy` where `.gitignore` wants `/legacy`."""
    return pattern[1:] if pattern.startswith("./") else pattern


def _expand(names: Iterable[str]) -> frozenset[str]:
    return frozenset(rule_names() if ALL_RULES in names else names)


def _choose(
    rules: frozenset[str], select: Iterable[str] | None, extend: Iterable[str], ignore: Iterable[str]
) -> frozenset[str]:
    """A rule's own name outranks `all`, and between equals `ignore` wins."""
    added = frozenset((*(select or ()), *extend))
    if ALL_RULES in ignore:
        return added - set(ignore)
    return ((rules if select is None else frozenset()) | _expand(added)) - set(ignore)
