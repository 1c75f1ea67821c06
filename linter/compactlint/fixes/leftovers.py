"""Removes the variables that only a replaced expression read."""

import re

from compactlint.base.families import PYTHON
from compactlint.fixes.lines import Lines
from compactlint.fixes.place import Place, place_of
from compactlint.fixes.splices import Splice
from compactlint.semantic import outline
from compactlint.syntax import ir
from compactlint.syntax.navigation import walk
from compactlint.syntax.words import occurrences

_DECLARATION = re.compile(r"(?P<indent>[ \t]*)(?:(?:const|let|var)\s+)?")
_UP_TO_VALUE = re.compile(r"[^=]*=\s*")
# Dropping these calls drops no effect: they compute a text, or wait for a stream as the new code does.
_HARMLESS = frozenset(
    {"join", "map", "flatMap", "filter", "find", "next", "strip", "trim", "finalText", "get_final_text"}
)


def remove_leftovers(replaced: Place, *, keeping: ir.Node) -> list[Splice]:
    """A variable goes with all the statements that fill it, or stays."""
    lines = Lines(replaced.module.source)
    names = {node.name for node in walk(replaced.node) if isinstance(node, ir.Name)} - {outline.last_name(keeping)}
    splices: list[Splice] = []
    for name in names:
        mentions = _other_mentions(name, replaced)
        removals = [removal for mention in mentions if (removal := _removal(mention, lines))]
        if len(removals) == len(mentions) and mentions and _declares(mentions[0]):
            splices += removals
    return splices


def _other_mentions(name: str, replaced: Place) -> list[Place]:
    words = (word for word in occurrences(name, replaced.scope) if not replaced.node.span.covers(word))
    places = (place_of(replaced.module, word) for word in words)
    return [place for place in places if place.path and _may_be_variable(place)]


def _may_be_variable(word: Place) -> bool:
    """Not an attribute, a key, a string or a comment with the same spelling."""
    is_shorthand = isinstance(word.parent, ir.Pair) and word.parent.key.span == word.parent.value.span
    return is_shorthand or isinstance(word.node, ir.Name | ir.Opaque | ir.Parameter)


def _declares(mention: Place) -> bool:
    """Whether the variable starts here, and so belongs to no outer scope."""
    assignment = mention.parent
    return isinstance(assignment, ir.Assign) and assignment.binding is not ir.Binding.OUTER


def _removal(mention: Place, lines: Lines) -> Splice | None:
    """Takes out the statement that writes to the variable. None if it is read here."""
    match mention.path:
        case (*_, ir.Assign(target=target, value=ir.Node() as value), name) if name is target:
            statement = mention.outer
        case (*_, ir.Call(arguments=(value,)), ir.Attribute(name="append" | "push"), _):
            statement = mention.outer.outer
        case _:
            return None
    start, end = statement.node.span.start, statement.node.span.end
    end += lines.text.startswith(";", end)
    opening = _DECLARATION.fullmatch(lines.before(start))
    if opening is None or lines.end(end) != end:
        return None
    is_harmless = all(outline.last_name(node) in _HARMLESS for node in walk(value) if isinstance(node, ir.Call))
    if is_harmless and _has_company(statement):
        return Splice(lines.start(start), end + len(lines.newline(end)), "")
    if isinstance(statement.node, ir.Assign) and isinstance(value, ir.Call):
        head = _UP_TO_VALUE.match(lines.text, start)
        return Splice(lines.start(start), head.end(), opening["indent"]) if head else None
    return None


def _has_company(statement: Place) -> bool:
    """Whether its block would still hold something."""
    match statement.parent:
        case ir.For(body=body) | ir.While(body=body) | ir.Block(body=body) | ir.If(then=body) | ir.Try(body=body):
            opened_with = isinstance(statement.parent, ir.Block) and statement.module.source.family is PYTHON
            return statement.node in body and len(body) > 1 + opened_with
        case ir.Function(parts=parts):
            return len(parts.body) > 1
    return statement.parent is None
