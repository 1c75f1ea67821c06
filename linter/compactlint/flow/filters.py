"""Finds a filter that earlier turns pass through on their way into a request, whatever they hold."""

from collections.abc import Iterator

from compactlint.base.source import Span
from compactlint.flow.blocks import BLOCK_TYPE
from compactlint.interp.guards import Guard
from compactlint.interp.mappings import type_is
from compactlint.interp.operations import equals_constant
from compactlint.interp.values import Items, Unknown, tested_by
from compactlint.model.fields import Field

_REPLY_BLOCKS = frozenset({"text", "tool_use", BLOCK_TYPE})


def filter_in(messages: Field) -> Span | None:
    """The type test that keeps a stored compaction block out of these messages, if nothing else lets it in."""
    found = None
    for content in _assistant_contents(messages):
        if type(content.value) is Unknown and content.value.name != "?string":
            if content.when & _may_be_list(content.value):  # stored blocks are sent as they are
                return None
        elif content.is_list and (tests := _type_fields(content)):
            if any(_lets_through(content, test) for test in tests):
                return None
            found = found or tests[0].span
    return found


def _assistant_contents(messages: Field) -> Iterator[Field]:
    for element in messages.elements():
        for turn in element.alternatives():
            if when := _as_assistant(turn):
                yield from turn.under(when).get("content").alternatives()


def _as_assistant(turn: Field) -> Guard:
    """When an element of the messages can be an assistant's turn."""
    role = turn.get("role")
    when = role.equals("assistant")
    for guard, value in role.options:
        if type(value) is Unknown:
            when |= guard & equals_constant(value, "assistant")
    return when


def _may_be_list(content: Unknown) -> Guard:
    """When the code's own tests leave it open that unknown content is a list."""
    is_not_text = ~type_is(content, "string")
    shapes = [shape for key, shape in content.facts.derived.items() if isinstance(key, tuple) and key[0] == "shape"]
    return is_not_text & type_is(shapes[0], "list") & type_is(content, "object") if shapes else is_not_text


def _type_fields(content: Field) -> list[Unknown]:
    """The `type` of each unknown block whose kind decides what this list holds."""
    guards = [guard.given(content.when) for block in content.elements() for guard, _ in block.options]
    # Once `if not blocks: continue` is passed, the filter's test is part of the condition of the list itself.
    guards += [item.guard for item in content.value.items] if type(content.value) is Items else []
    subjects = {subject for guard in guards for subject in tested_by(guard)}
    tests = [subject for subject in subjects if type(subject) is Unknown and _is_block_type(subject)]
    return sorted(tests, key=lambda test: test.created)


def _is_block_type(value: Unknown) -> bool:
    is_of_element = value.origin.parent is not None and value.origin.parent.origin.key == "[]"
    return value.origin.key == "type" and is_of_element and not _REPLY_BLOCKS.isdisjoint(value.facts.equals)


def _lets_through(content: Field, test: Unknown) -> bool:
    is_block = equals_constant(test, BLOCK_TYPE)
    for block in content.under(is_block).elements():
        for alternative in block.alternatives():
            kind = alternative.get("type")
            if alternative.may_be_set and kind.is_unknown | kind.equals(BLOCK_TYPE):
                return True
    return False
