"""Finds a filter that earlier turns pass through on their way into a request, whatever they hold."""

from compactlint.analysis.guards import NEVER, Guard
from compactlint.analysis.mappings import type_is
from compactlint.analysis.operations import equals_constant
from compactlint.analysis.values import Unknown
from compactlint.api.fields import Field
from compactlint.flow.blocks import BLOCK_TYPE
from compactlint.syntax.source import Span

_REPLY_BLOCKS = frozenset({"text", "tool_use", BLOCK_TYPE})


def sieve_in(messages: Field) -> Span | None:
    """The type test that keeps a stored compaction block out of these messages, if nothing else lets it in."""
    found = None
    for turn in (one for element in messages.elements() for one in element.alternatives()):
        when = _as_assistant(turn)
        if not when:
            continue
        for content in turn.under(when).get("content").alternatives():
            if type(content.value) is Unknown and content.value.name != "?string":
                if content.when & ~type_is(content.value, "string") & ~_tested_as_other(content):
                    return None
            elif content.is_list and (tests := _type_fields(content)):
                if any(_lets_through(content, test) for test in tests):
                    return None
                found = found or tests[0].span
    return found


def _as_assistant(turn: Field) -> Guard:
    """When an element of the messages can be an assistant's turn."""
    role = turn.get("role")
    when = role.equals("assistant")
    for guard, value in role.options:
        if type(value) is Unknown:
            when |= guard & equals_constant(value, "assistant")
    return when


def _tested_as_other(content: Field) -> Guard:
    """When unknown content has failed a test for being a list."""
    assert type(content.value) is Unknown
    shapes = [shape for key, shape in content.value.derived.items() if isinstance(key, tuple) and key[0] == "shape"]
    return ~(type_is(shapes[0], "list") & type_is(content.value, "object")) if shapes else NEVER


def _type_fields(content: Field) -> list[Unknown]:
    """The `type` of each unknown block whose kind decides what this list holds."""
    guards = [guard for block in content.elements() for guard, _ in block.options]
    subjects = {atom.subject for guard in guards for atom in guard.given(content.when).atoms()}
    tests = [one for one in subjects if type(one) is Unknown and one.key == "type" and _REPLY_BLOCKS & set(one.equals)]
    return sorted((test for test in tests if test.parent and test.parent.key == "[]"), key=lambda test: test.created)


def _lets_through(content: Field, test: Unknown) -> bool:
    is_block = equals_constant(test, BLOCK_TYPE)
    for block in content.under(is_block).elements():
        for alternative in block.alternatives():
            kind = alternative.get("type")
            if alternative.may_be_set and kind.is_unknown | kind.equals(BLOCK_TYPE):
                return True
    return False
