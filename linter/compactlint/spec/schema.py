"""Checks a config against the API's JSON Schemas, and words each fault once."""

import json
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from compactlint.base import memo
from compactlint.spec.data import load
from compactlint.spec.features import EDITS, Feature, is_newer, nearest

if TYPE_CHECKING:
    from jsonschema import ValidationError

Part = Literal["context_management", "edit", "compaction"]
Path = tuple[str | int, ...]

_TYPE_NAMES = {
    "object": "an object",
    "array": "a list",
    "string": "a string",
    "integer": "an integer",
    "boolean": "a boolean",
}
_LONGEST_QUOTE = 60
_FEWEST_LIKELY_TOKENS = 1_000  # a bare number below this counts tool uses, where it could count either


class Placeholder(Enum):
    UNKNOWN = auto()  # a value that could not be resolved
    OPEN = auto()  # as a key: the mapping may hold any other key


UNKNOWN = Placeholder.UNKNOWN
OPEN = Placeholder.OPEN


class Kind(Enum):
    UNKNOWN_KEY = auto()  # suggests the nearest valid key
    UNKNOWN_TYPE = auto()  # suggests the nearest edit type
    BARE_INTEGER = auto()  # suggests the inner `type`
    WRONG_VALUE = auto()  # suggests the right value, if only one is possible
    TOO_SMALL = auto()  # suggests the minimum
    MISSING_KEY = auto()  # suggests its value, if only one is possible
    NOT_UNDER_EDITS = auto()


class Problem(Struct, frozen=True):
    kind: Kind
    path: Path  # ends at the key, for a missing one too
    message: str
    suggestion: object | None = None


class _OpenMapping(dict[str, object]):
    """A mapping from which no key can be called missing."""


class _ByContent(str):
    """A config that is hashed and compared as its printed form."""

    data: object

    def __new__(cls, data: object) -> "_ByContent":
        printed = super().__new__(cls, repr(data))
        printed.data = data
        return printed


def problems(data: object, part: Part) -> list[Problem]:
    """One problem for each bad key or value. Of `context_management`, only the envelope is checked."""
    return list(_problems(_ByContent(data), part))


@lru_cache(maxsize=1024)
def _problems(config: _ByContent, part: Part) -> tuple[Problem, ...]:
    data = _as_json(config.data)
    if part == "edit":
        found = _edit_problems(data)
    elif part == "compaction":
        found = _validate(data, Feature.ON_DEMAND.schema, part)
    else:
        found = _envelope_problems(data)
    # Where a schema's branches object to the same place, the one that knows the answer speaks.
    by_path: dict[Path, Problem] = {}
    for problem in found:
        earlier = by_path.setdefault(problem.path, problem)
        if earlier.kind is problem.kind and earlier.suggestion is None:
            by_path[problem.path] = problem
    return tuple(by_path.values())


def _as_json(data: object) -> object:
    if isinstance(data, dict):
        entries = {str(key): _as_json(value) for key, value in data.items() if key is not OPEN}
        return _OpenMapping(entries) if OPEN in data else entries
    if isinstance(data, list | tuple):
        return [_as_json(element) for element in data]
    return data


def _envelope_problems(data: object) -> Iterator[Problem]:
    if isinstance(data, list):
        yield Problem(Kind.NOT_UNDER_EDITS, (), "`context_management` is a list, but the list belongs under `edits`.")
    elif isinstance(data, dict) and "type" in data and "edits" not in data:
        message = "`context_management` is a single edit, but edits belong in a list under `edits`."
        yield Problem(Kind.NOT_UNDER_EDITS, (), message)
    else:
        yield from _validate(data, load("context_management.schema"), "context_management")


def _edit_problems(edit: object) -> Iterator[Problem]:
    if not isinstance(edit, dict):
        if edit is not UNKNOWN:
            yield Problem(Kind.WRONG_VALUE, (), f"An edit must be an object with a `type`, not {_quote(edit)}.")
    elif "type" not in edit:
        if misspelt := next((key for key in edit if nearest(key, ["type"])), None):
            yield Problem(Kind.UNKNOWN_KEY, (misspelt,), f"An edit has no key `{misspelt}`.", "type")
        elif not isinstance(edit, _OpenMapping):
            yield Problem(Kind.MISSING_KEY, ("type",), "The edit lacks `type`.")
    elif not isinstance(name := edit["type"], str):
        if name is not UNKNOWN:
            yield Problem(Kind.WRONG_VALUE, ("type",), f"An edit's `type` must be a string, not {_quote(name)}.")
    elif name in EDITS:
        yield from _validate(edit, EDITS[name].schema, name)
    elif not is_newer(name):
        undated = {known.rpartition("_")[0]: known for known in EDITS}
        meant = nearest(name.rstrip("0123456789_-"), undated)
        message = f"There is no edit of type {_quote(name)}."
        yield Problem(Kind.UNKNOWN_TYPE, ("type",), message, meant and undated[meant])


def _validate(data: object, schema: dict[str, Any], name: str) -> Iterator[Problem]:
    # Importing jsonschema takes longer than a small run, so what passed once is not validated again.
    passed, data_key = memo.current.get(), memo.key_of(name, data)
    if passed is not None and data_key in passed:
        return
    from jsonschema import Draft202012Validator

    errors = [error for error in Draft202012Validator(schema).iter_errors(data) if error.instance is not UNKNOWN]
    if passed is not None and not errors:
        passed[data_key] = b""
    for error in errors:
        path: Path = tuple(error.absolute_path)
        subject = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)[1:] or name
        if error.validator == "additionalProperties":
            for key, meant in _unknown_keys(error.instance, _keywords(error)).items():
                yield Problem(Kind.UNKNOWN_KEY, (*path, key), f"`{subject}` has no key `{_shorten(key)}`.", meant)
        elif error.validator == "required":
            yield from _missing_keys(error, path, subject, _schema_at(schema, path))
        else:
            yield _bad_value(error, path, subject)


def _keywords(error: "ValidationError") -> dict[str, Any]:
    assert isinstance(error.schema, dict)
    return error.schema


def _schema_at(schema: dict[str, Any], path: Path) -> dict[str, Any]:
    """The schema that lists the keys of the object at `path`; a conditional branch lists only some."""
    for step in path:
        schema = schema["properties"][step]
    return schema


def _unknown_keys(mapping: Any, schema: dict[str, Any]) -> dict[str, str | None]:
    """Each key that the schema lacks, with the absent key that it may stand for."""
    absent = [key for key in schema["properties"] if key not in mapping]
    unknown = [key for key in mapping if key not in schema["properties"]]
    if absent == ["value"] and len(unknown) == 1 and _is_whole(mapping[unknown[0]]):
        return {unknown[0]: "value"}  # a count's only number, whatever it is called
    return {key: nearest(key, absent) for key in unknown}


def _missing_keys(error: "ValidationError", path: Path, subject: str, owner: dict[str, Any]) -> Iterator[Problem]:
    mapping: Any = error.instance
    if isinstance(mapping, _OpenMapping):
        return
    written = {*mapping, *_unknown_keys(mapping, owner).values()}
    for key in (key for key in _keywords(error)["required"] if key not in written):
        choices = _keywords(error).get("properties", {}).get(key, {}).get("enum", ())
        yield Problem(Kind.MISSING_KEY, (*path, key), f"`{subject}` lacks `{key}`.", _only(choices))


def _bad_value(error: "ValidationError", path: Path, subject: str) -> Problem:
    keywords = _keywords(error)
    value: Any = error.instance
    found = _quote(value)
    if error.validator == "minimum":
        least = keywords["minimum"]
        return Problem(Kind.TOO_SMALL, path, f"`{subject}` is {found}, below the minimum of {least:,}.", least)
    if error.validator == "maxLength":
        message = f"`{subject}` has {len(value):,} characters, above the limit of {keywords['maxLength']:,}."
        return Problem(Kind.WRONG_VALUE, path, message)
    if error.validator == "enum":
        message = f"`{subject}` must be {_either(map(_quote, keywords['enum']))}, not {found}."
        return Problem(Kind.WRONG_VALUE, path, message, _only(keywords["enum"]))
    if _is_whole(value) and "value" in keywords.get("properties", ()):
        units = keywords["properties"]["type"]["enum"]
        unit = "tool_uses" if "tool_uses" in units and value < _FEWEST_LIKELY_TOKENS else units[0]
        message = f"`{subject}` must be an object with `type` and `value`, not the bare number {found}."
        return Problem(Kind.BARE_INTEGER, path, message, unit)
    types = keywords["type"] if isinstance(keywords["type"], list) else [keywords["type"]]
    expected = _either(_TYPE_NAMES[name] for name in types if name != "null")
    return Problem(Kind.WRONG_VALUE, path, f"`{subject}` must be {expected}, not {found}.")


def _is_whole(value: object) -> bool:
    return type(value) is int or (isinstance(value, float) and value.is_integer())


def _only(choices: list[object]) -> object | None:
    return choices[0] if len(choices) == 1 else None


def _either(choices: Iterable[str]) -> str:
    return " or ".join(choices)


def _shorten(text: str) -> str:
    line = json.dumps(text[:_LONGEST_QUOTE], ensure_ascii=False)[1:-1]
    return line + "…" if len(text) > _LONGEST_QUOTE else line


def _quote(value: object) -> str:
    match value:
        case dict():
            return "an object"
        case list():
            return "a list"
        case str():
            return f'`"{_shorten(value)}"`'
        case bool() | None:
            return f"`{json.dumps(value)}`"
        case int() | float() if _is_whole(value):
            return f"{int(value):,}"
    return str(value)
