"""Recognises context edits and request bodies among values, in any client's spelling."""

import re

from compactlint.analysis.values import ABSENT, Container, Record, Unknown, Value, reachable, string_of, strings_in
from compactlint.api.features import Feature
from compactlint.flow.blocks import entry
from compactlint.syntax.source import Span

CONFIG_KEYS = ("context_management", "contextManagement", "anthropic_context_management")
_NAMES = frozenset(name for feature in Feature for name in (feature.beta, feature.type)) - {Feature.ON_DEMAND.type}
_EDIT_TYPE = re.compile(r"(compact|clear_t\w+)_\d{8}")


def is_edit(value: Value) -> bool:
    if not isinstance(value, Container) or "type" not in value.entries:
        return False
    is_report = "cleared_input_tokens" in value.entries  # of an edit that was applied
    return not is_report and any(_EDIT_TYPE.fullmatch(name) for name in strings_in(entry(value, "type")))


def is_on_demand(value: Value) -> bool:
    """Whether this mapping has the `compaction` parameter."""
    parameter = entry(value, "compaction")
    return parameter is not ABSENT and any(
        Feature.ON_DEMAND.type in strings_in(entry(held, "type")) for held in reachable(parameter)
    )


def configures(value: Value) -> bool:
    """Whether this mapping has a key that turns a feature on."""
    if not isinstance(value, Container) or (type(value) is Unknown and not value.is_changed):
        return False
    configs = [entry(value, key) for key in CONFIG_KEYS if key in value.entries]
    configs = [config for config in configs if entry(config, "applied_edits") is ABSENT]  # that is a reply
    parts = [held for config in configs for held in reachable(config)]
    return any(is_edit(held) or entry(held, "edits") is not ABSENT for held in parts) or is_on_demand(value)


def holds_config(*values: Value, depth: int = 3) -> bool:
    """Whether an edit, a beta, or a library's object that is configured with one is anywhere in these values."""
    built: list[Value] = []
    for held in reachable(*values):
        if is_edit(held) or string_of(held) in _NAMES or (isinstance(held, Record) and configures(held)):
            return True
        if type(held) is Unknown and held.name[0] != "?" and held.name.endswith("()"):
            built += [value for link in held.ancestry() if link.arguments for value in link.arguments.values]
        elif type(held) is Unknown and held.parent is None:  # `prompt | model`
            built += [source for source, _ in held.sources if type(source) is Unknown and source.name[0] != "?"]
    return bool(built and depth) and holds_config(*built, depth=depth - 1)


def edit_spans(*values: Value) -> frozenset[Span]:
    """Where the edits in some values were written. A copy of an edit has the span of its original."""
    spans = set()
    for held in reachable(*values):
        if isinstance(held, Container) and is_edit(held):
            spans.add(held.entries["type"].key_span or held.span)
        elif isinstance(held, Container) and is_on_demand(held):
            spans.add(held.entries["compaction"].key_span or held.span)
    return frozenset(span for span in spans if span)
