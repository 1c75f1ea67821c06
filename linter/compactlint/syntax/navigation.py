"""Ways through the IR: down from a node, and inward to a place in the text."""

from collections.abc import Iterator
from functools import lru_cache

from compactlint.base.source import Language, Span
from compactlint.syntax.ir import Body, Class, Function, Node, Pair
from compactlint.syntax.ranges import Ranges

_FEW_SIBLINGS = 32  # quicker to try one by one than to index


def children(node: Node) -> Iterator[Node]:
    """The nodes directly below. This loads a function or a class."""
    if isinstance(node, Function):
        yield from (*node.parts.decorators, *node.parts.parameters, *node.parts.body)
    elif isinstance(node, Class):
        yield from (*node.parts.decorators, *node.parts.bases, *node.parts.keywords, *node.parts.body)
    else:
        names: tuple[str, ...] = node.__struct_fields__
        for name in names[1:]:  # the fields after `span`
            child = getattr(node, name)
            if isinstance(child, Node):
                yield child
            elif isinstance(child, tuple):
                yield from child


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def values_in(node: Node) -> list[Node]:
    """The values of a mapping, or the elements of a sequence."""
    return [child.value if isinstance(child, Pair) else child for child in children(node)]


def path_to(nodes: Body, span: Span) -> list[Node]:
    """The nodes that cover a span, outermost first. Only the functions and classes on the way are loaded.

    A TOML table need not cover its sub-tables, and is on the path to them all the same.
    """
    if span.source.language is Language.TOML:
        return _search(nodes, span)
    path: list[Node] = []
    while covering := [node for node in _near(nodes, span) if node.span.covers(span)]:
        # Lowering gives some siblings overlapping spans; the narrowest is the one that was written there.
        path.append(min(covering, key=lambda node: node.span.end - node.span.start))
        nodes = tuple(children(path[-1]))
    return path


def _search(nodes: Body, span: Span) -> list[Node]:
    """The path to the narrowest node that covers a span, wherever in the tree it is."""
    paths = []
    for node in _near(nodes, span):
        below = _search(tuple(children(node)), span)
        if below or node.span.covers(span):
            paths.append([node, *below])
    return min(paths, key=lambda path: path[-1].span.end - path[-1].span.start, default=[])


def _near(nodes: Body, span: Span) -> Body:
    """The siblings that may lead to a span. Trying them all for each finding would take quadratic time."""
    if len(nodes) <= _FEW_SIBLINGS:
        return nodes
    return tuple(nodes[number] for number in _extents(nodes).covering(span.start, span.end))


@lru_cache(maxsize=32)
def _extents(nodes: Body) -> Ranges:
    return Ranges(map(_extent, nodes))


def _extent(node: Node) -> tuple[int, int]:
    below = map(_extent, children(node)) if node.span.source.language is Language.TOML else ()
    starts, ends = zip((node.span.start, node.span.end), *below, strict=True)
    return min(starts), max(ends)
