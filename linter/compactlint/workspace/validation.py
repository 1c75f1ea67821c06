"""Checks settings against their JSON Schema, and against the names that a schema cannot list."""

import json
import math
import re
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, TypeAlias

from jsonschema import Draft7Validator, ValidationError

from compactlint.base.registry import rule_names
from compactlint.spec.data import load
from compactlint.spec.models import Catalogue
from compactlint.workspace.configuration import ALL_RULES
from compactlint.workspace.spelling import unknown, unknown_rule

_Keys: TypeAlias = tuple[str | int, ...]
_TOML_TYPES = {
    "array": "an array",
    "boolean": "true or false",
    "integer": "an integer",
    "number": "a number",
    "object": "a table",
    "string": "a string",
}


def settings_schema() -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(files("compactlint.workspace").joinpath("settings.schema.json").read_bytes())
    return schema


def problem_with(table: Any, prefix: _Keys) -> str | None:
    """The first thing that is wrong, behind the key that holds it."""
    errors = sorted(Draft7Validator(settings_schema()).iter_errors(table), key=lambda error: error.json_path)
    problems = ((tuple(error.path), _describe(error)) for error in errors) if errors else _beyond_the_schema(table)
    for keys, problem in problems:
        dotted = ".".join(_as_toml(key) for key in (*prefix, *keys) if isinstance(key, str))
        return f"{dotted}: {problem}" if dotted else problem
    return None


def _as_toml(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key) else json.dumps(key, ensure_ascii=False)


def _describe(error: ValidationError) -> str:
    schema: Any = error.schema
    value: Any = error.instance
    match str(error.validator):
        case "additionalProperties":
            known = schema["properties"]
            return unknown("setting", next(key for key in value if key not in known), known)
        case "enum":
            return unknown("value", str(value), schema["enum"])
        case "type":
            return f"expected {_TOML_TYPES[schema['type']]}, found {json.dumps(value, default=str)}"
        case "minProperties":
            return f"expected {' or '.join(schema['properties'])}"
    return error.message


def _beyond_the_schema(table: dict[str, Any]) -> Iterator[tuple[_Keys, str]]:
    lists: dict[_Keys, list[str]] = {(key,): table.get(key, []) for key in ("select", "extend-select", "ignore")}
    lists |= {("per-path-ignores", pattern): names for pattern, names in table.get("per-path-ignores", {}).items()}
    for keys, names in lists.items():
        yield from ((keys, unknown_rule(name)) for name in names if name not in (ALL_RULES, *rule_names()))
    yield from ((("severity",), unknown_rule(name)) for name in table.get("severity", {}) if name not in rule_names())
    if math.isnan(table.get("max-trigger-ratio", 0)):
        yield ("max-trigger-ratio",), "expected a number, found nan"
    for name, entry in table.get("models", {}).items():
        # With a window of its own, `like` may name a model that is newer than our data.
        if "context-window" not in entry and Catalogue().find(entry["like"]) is None:
            known = [model["id"] for model in load("models")["models"]]
            problem = unknown("model", entry["like"], known, "give its `context-window`")
            yield ("models", name, "like"), problem
