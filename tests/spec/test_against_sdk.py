"""The data against the installed official SDK. After an upgrade, a failure here says what to update."""

from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import pytest
from anthropic.types import AnthropicBetaParam, Model
from anthropic.types.beta import BetaCompactionConfigParam, BetaContextManagementConfigParam
from typing_extensions import is_typeddict

from compactlint.spec.data import load
from compactlint.spec.features import Feature, is_misspelling
from compactlint.spec.models import Catalogue

DATA = "linter/compactlint/spec/data"
JSON_TYPES = {str: "string", int: "integer", bool: "boolean", NoneType: "null"}


def alternatives(hint):
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def literals(hint):
    return [value for option in alternatives(hint) if get_origin(option) is Literal for value in get_args(option)]


def sdk_shapes(hint, path=""):
    """Every (path, JSON type or allowed `type`) that a type hint admits."""
    for option in alternatives(hint):
        if is_typeddict(option):
            yield path, "object"
            for key, inner in get_type_hints(option).items():
                if key == "type":
                    yield from ((f"{path}.type", value) for value in literals(inner))
                else:
                    yield from sdk_shapes(inner, f"{path}.{key}")
        else:
            yield path, "string" if get_origin(option) is Literal else JSON_TYPES.get(option, "array")


def schema_shapes(schema, path=""):
    kinds = schema.get("enum", schema.get("type"))
    yield from ((path, kind) for kind in ([kinds] if isinstance(kinds, str) else kinds))
    for key, inner in schema.get("properties", {}).items():
        yield from schema_shapes(inner, f"{path}.{key}")


[EDIT_HINT] = get_args(get_type_hints(BetaContextManagementConfigParam)["edits"])
SDK_TYPES = {
    literals(get_type_hints(hint)["type"])[0]: hint for hint in (*alternatives(EDIT_HINT), BetaCompactionConfigParam)
}


def test_every_feature_is_known():
    ours = {feature.type for feature in Feature}
    assert set(SDK_TYPES) == ours, f"Update Feature, {DATA}/features.json and the schemas for {ours ^ set(SDK_TYPES)}."


@pytest.mark.parametrize("name", ["context_management", *(feature.type for feature in Feature)])
def test_schemas_agree(name):
    hint = {"context_management": BetaContextManagementConfigParam, **SDK_TYPES}[name]
    theirs = set(sdk_shapes(hint))
    ours = set(schema_shapes(load(f"{name}.schema"))) - {("", "null")}
    assert ours == theirs, f"In {DATA}/{name}.schema.json, add {theirs - ours} and remove {ours - theirs}."


def test_every_model_is_known():
    ids = literals(Model)
    missing = [model for model in ids if Catalogue().find(model) is None]
    assert ids
    assert not missing, f"Add a row to {DATA}/models.json for each of {missing}."


def test_betas_agree():
    theirs = {beta for beta in literals(AnthropicBetaParam) if beta.startswith(("compact", "context-management"))}
    ours = {feature.beta for feature in Feature}
    assert ours == theirs, f"Update {DATA}/features.json: only one side has {ours ^ theirs}."


def test_no_real_beta_is_taken_for_a_misspelling():
    assert [name for name in literals(AnthropicBetaParam) for one in Feature if is_misspelling(name, one.beta)] == []
