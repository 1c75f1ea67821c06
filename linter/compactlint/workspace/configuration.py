"""Merges a settings file, those that it extends and the command line into `Settings`."""

import os
from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base.finding import Severity
from compactlint.base.paths import absolute, is_within
from compactlint.base.registry import rule_names
from compactlint.workspace.cache import Cache
from compactlint.workspace.disk import Disk
from compactlint.workspace.root import PYPROJECT_NAME, read_table, settings_file
from compactlint.workspace.settings import CustomModel, PathPattern, Settings, SettingsError

ALL_RULES = "all"


class Overrides(Struct, frozen=True):
    """What the command line says. Paths are absolute."""

    config: str | None = None
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    baseline: str | None = None
    uses_baseline: bool = True
    fail_on: str | None = None
    strict: bool | None = None


def load_settings(folder: str, overrides: Overrides, disk: Disk, cache: Cache) -> Settings:
    path = overrides.config or settings_file(folder, disk)
    chain = _inheritance(path, disk, cache) if path else {}
    settings = Settings(files=tuple(chain))
    for file, table in reversed(chain.items()):
        # A pattern counts from its own file. One that is kept to the side can only be meant for this folder.
        is_above = file != overrides.config and is_within(folder, os.path.dirname(file))
        settings = _merged(settings, table, file, os.path.dirname(file) if is_above else folder)
    return replace(
        settings,
        rules=_choose(settings.rules, overrides.select, overrides.extend_select, overrides.ignore),
        exclude=(*settings.exclude, *(_pattern(folder, text) for text in overrides.exclude)),
        baseline=overrides.baseline or settings.baseline,
        fail_on=_level(overrides.fail_on) if overrides.fail_on else settings.fail_on,
        strict=settings.strict if overrides.strict is None else overrides.strict,
    )


def _inheritance(path: str, disk: Disk, cache: Cache) -> dict[str, dict[str, Any]]:
    """The table of a file, then of the file that it extends, and so on."""
    chain = {path: _valid_table(path, disk, cache)}
    while "extend" in chain[path]:
        parent = absolute(os.path.expanduser(chain[path]["extend"]), os.path.dirname(path))
        if parent in chain or not disk.exists(parent):
            problem = "leads back to itself" if parent in chain else "does not exist"
            raise SettingsError(f"{path}: `extend` names {parent}, which {problem}")
        chain[path := parent] = _valid_table(parent, disk, cache)
    return chain


def _merged(inherited: Settings, table: dict[str, Any], file: str, folder: str) -> Settings:
    """Rules are chosen in turn, tables are merged by key, and any other value replaces the inherited one."""
    models = {name: _model(name, entry) for name, entry in table.get("models", {}).items()}
    severities = {name: Severity(level) for name, level in table.get("severity", {}).items()}
    ignores = {_pattern(folder, text): _expand(names) for text, names in table.get("per-path-ignores", {}).items()}
    return replace(
        inherited,
        rules=_choose(inherited.rules, table.get("select"), table.get("extend-select", ()), table.get("ignore", ())),
        max_trigger_ratio=table.get("max-trigger-ratio", inherited.max_trigger_ratio),
        models=tuple(({model.name: model for model in inherited.models} | models).values()),
        severities=tuple((dict(inherited.severities) | severities).items()),
        per_path_ignores=tuple((dict(inherited.per_path_ignores) | ignores).items()),
        exclude=tuple(_pattern(folder, text) for text in table["exclude"]) if "exclude" in table else inherited.exclude,
        baseline=absolute(table["baseline"], os.path.dirname(file)) if "baseline" in table else inherited.baseline,
        fail_on=_level(table["fail-on"]) if "fail-on" in table else inherited.fail_on,
        strict=table.get("strict", inherited.strict),
    )


def _level(name: str) -> Severity | None:
    return None if name == "never" else Severity(name)


def _valid_table(path: str, disk: Disk, cache: Cache) -> dict[str, Any]:
    table: Any = read_table(path, disk)
    if table is None:
        raise SettingsError(f"{path}: there is no [tool.compactlint] table")
    # Importing jsonschema takes longer than a small run, so settings that passed once are not validated again.
    key = f"valid settings in {path}"
    if table and cache.load(key) != repr(table):
        from compactlint.workspace.validation import problem_with

        prefix = ("tool", "compactlint") if os.path.basename(path) == PYPROJECT_NAME else ()
        if problem := problem_with(table, prefix):
            raise SettingsError(f"{path}: {problem}")
        cache.save(key, repr(table))
    return dict(table or {})


def _model(name: str, entry: dict[str, Any]) -> CustomModel:
    window = entry.get("context-window")
    return CustomModel(name, entry.get("like"), window and int(window))


def _pattern(folder: str, text: str) -> PathPattern:
    """People write `./legacy` where `.gitignore` wants `/legacy`."""
    return PathPattern(folder, text[1:] if text.startswith("./") else text)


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
