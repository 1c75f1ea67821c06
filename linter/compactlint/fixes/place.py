"""Finds the node that an intent points at, and the nodes around it."""

from collections import deque
from collections.abc import Iterator
from types import UnionType

from msgspec import Struct

from compactlint.base.source import Span
from compactlint.fixes.splices import UncertainError
from compactlint.syntax import ir
from compactlint.syntax.navigation import children, path_to


class Place(Struct, frozen=True):
    module: ir.Module
    path: tuple[ir.Node, ...]  # outermost first

    @property
    def node(self) -> ir.Node:
        return self.path[-1]

    @property
    def parent(self) -> ir.Node | None:
        return self.path[-2] if len(self.path) > 1 else None

    @property
    def outer(self) -> "Place":
        if self.parent is None:
            raise UncertainError
        return Place(self.module, self.path[:-1])

    def inner(self, *nodes: ir.Node) -> "Place":
        return Place(self.module, (*self.path, *nodes))

    @property
    def function(self) -> ir.Function | None:
        """The innermost one around the node."""
        return next((node for node in reversed(self.path) if isinstance(node, ir.Function)), None)

    def enclosing(self, *kinds: type[ir.Node]) -> list["Place"]:
        """The nodes of some kinds around this one, nearest first."""
        depths = reversed(range(1, len(self.path)))
        return [Place(self.module, self.path[:depth]) for depth in depths if isinstance(self.path[depth - 1], kinds)]

    @property
    def scope(self) -> Span:
        source = self.module.source
        return self.function.span if self.function else Span(source, 0, len(source.text))

    def neighbours(self) -> Iterator[ir.Node]:
        """The nodes around, nearest first. No function or class is loaded for it."""
        seen: set[ir.Node] = set()
        for roots in (*(children(node) for node in reversed(self.path)), self.module.body):
            queue = deque(roots)
            while queue:
                node = queue.popleft()
                if node not in seen and not isinstance(node, ir.Function | ir.Class):
                    seen.add(node)
                    yield node
                    queue.extend(children(node))


def place_of(module: ir.Module, span: Span) -> Place:
    """The innermost node around a span."""
    return Place(module, tuple(path_to(module.body, span)))


def locate(module: ir.Module, span: Span, kind: type[ir.Node] | UnionType = ir.Node) -> Place:
    """The innermost node of a kind that has exactly this span."""
    path = list(place_of(module, span).path)
    while path and not (path[-1].span == span and isinstance(path[-1], kind)):
        path.pop()
    if not path or any(error.span.start < span.end and span.start < error.span.end for error in module.errors):
        raise UncertainError
    return Place(module, tuple(path))


def value_at(module: ir.Module, span: Span) -> Place:
    """The expression that has exactly this span."""
    place = locate(module, span)
    pair = place.parent
    if isinstance(place.node, ir.Pair):  # a YAML mapping with one entry has that entry's span
        return locate(module, span, ir.Mapping)
    if isinstance(pair, ir.Pair) and pair.key is place.node:
        if pair.value.span != span:
            raise UncertainError
        return place.outer.inner(pair.value)  # `{ a }`
    return place


def members(container: ir.Node) -> tuple[ir.Node, ...]:
    match container:
        case ir.Mapping(entries=entries):
            return entries
        case ir.Sequence(items=items):
            return items
        case ir.Call(arguments=arguments, keywords=keywords):
            return tuple(sorted((*arguments, *keywords), key=lambda node: node.span.start))
    raise UncertainError


def pair_named(container: ir.Node, name: str) -> ir.Pair | None:
    """The last entry with this key, which is the one that counts."""
    for member in reversed(members(container)):
        if isinstance(member, ir.Pair) and isinstance(member.key, ir.Constant) and member.key.value == name:
            return member
    return None


def is_string(node: ir.Node | None) -> bool:
    return isinstance(node, ir.Template) or (isinstance(node, ir.Constant) and isinstance(node.value, str))
