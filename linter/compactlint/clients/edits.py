"""Recognises context edits and request bodies among values, in any client's spelling."""

import re

from compactlint.base.source import Span
from compactlint.flow.blocks import entry
from compactlint.interp.values import ABSENT, Container, Record, Unknown, Value, reachable, string_of, strings_in
from compactlint.spec.features import Feature

WIRE_KEY = "context_management"
CAMEL_KEY = "contextManagement"  # the AI SDK's, and LangChain's for JavaScript
PREFIXED_KEY = "anthropic_context_management"  # Pydantic AI's
CONFIG_KEYS = (WIRE_KEY, CAMEL_KEY, PREFIXED_KEY)
_NAMES = frozenset(name for feature in Feature for name in (feature.beta, feature.type)) - {Feature.ON_DEMAND.type}
_EDIT_TYPE = re.compile(r"(compact|clear_t\w+)_\d{8}")


def is_edit(value: Value) -> bool:
    if not isinstance(value, Container) or "type" not in value.entries:
        return False
    is_report = "cleared_input_tokens" in value.entries  # of an edit that was applied
    return not is_report and any(_EDIT_TYPE.fullmatch(name) for name in strings_in(entry(value, "type")))


def _is_on_demand(value: Value) -> bool:
    """Whether this mapping has the `compaction` parameter."""
    parameter = entry(value, "compaction")
    return parameter is not ABSENT and any(
        Feature.ON_DEMAND.type in strings_in(entry(held, "type")) for held in reachable(parameter)
    )


def configures(value: Value) -> bool:
    """Whether this mapping has a key that turns a feature on."""
    if not isinstance(value, Container) or (type(value) is Unknown and not value.is_changed):
        return False
    return any(_has_edits(entry(value, key)) for key in CONFIG_KEYS if key in value.entries) or _is_on_demand(value)


def _has_edits(config: Value) -> bool:
    is_from_reply = entry(config, "applied_edits") is not ABSENT
    return not is_from_reply and any(is_edit(held) or entry(held, "edits") is not ABSENT for held in reachable(config))


def holds_config(*values: Value, depth: int = 3) -> bool:
    """Whether an edit, a beta, or a library's object that is configured with one is anywhere in these values."""
    ingredients: list[Value] = []
    for held in reachable(*values):
        if is_edit(held) or string_of(held) in _NAMES or (isinstance(held, Record) and configures(held)):
            return True
        if type(held) is Unknown:
            ingredients += _ingredients_of(held)
    return bool(ingredients and depth) and holds_config(*ingredients, depth=depth - 1)


def _ingredients_of(made: Unknown) -> list[Value]:
    """What a library's object was built from: the arguments of its calls, or the operands of `prompt | model`."""
    if _is_from_library(made) and made.name.endswith("()"):
        return [value for link in made.ancestry() if link.origin.arguments for value in link.origin.arguments.values]
    return [source for source, _ in made.sources if _is_from_library(source)] if made.origin.parent is None else []


def _is_from_library(value: Value) -> bool:
    return type(value) is Unknown and not value.name.startswith("?")


def edit_spans(*values: Value) -> frozenset[Span]:
    """Where the edits in some values were written. A copy of an edit has the span of its original."""
    spans = set()
    for held in reachable(*values):
        if isinstance(held, Container) and is_edit(held):
            spans.add(held.entries["type"].key_span or held.span)
        elif isinstance(held, Container) and _is_on_demand(held):
            spans.add(held.entries["compaction"].key_span or held.span)
    return frozenset(span for span in spans if span)
