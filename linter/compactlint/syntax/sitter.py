"""What the front ends on tree-sitter share."""

import re
from collections.abc import Container, Iterator

from tree_sitter import Node

_AWKWARD = re.compile(r"[^\x01-\x7f]|\r(?!\n)")


def _stand_in(match: re.Match[str]) -> str:
    character = match[0]
    if character == "\r":
        return "\n"
    if character.isspace() or character == "\ufeff":
        return " "
    return "_" if f"_{character}".isidentifier() else "?"


def one_byte_each(text: str) -> bytes:
    """ASCII that parses as the text does, so that tree-sitter's byte offsets are offsets in characters.

    Names and values must therefore be read from the source, never from a node's own text.
    """
    is_plain = text.isascii() and "\r" not in text and "\0" not in text
    return (text if is_plain else _AWKWARD.sub(_stand_in, text)).encode()


def named_children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def errors(root: Node, ignored: Container[str] = ()) -> Iterator[Node]:
    """The outermost places that did not parse, in order, apart from those within some kinds of node."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [child for child in reversed(node.children) if child.has_error]
        if node.is_error or not inner:
            yield node
        elif node.type not in ignored:
            pending += inner


def describe(error: Node) -> str:
    return f"expected `{error.type}`" if error.is_missing and not error.is_named else "invalid syntax"


def comment_ranges(root: Node, text: str, shift: int = 0) -> Iterator[tuple[int, int]]:
    """Where the `//` and `/* */` comments lie. Looking each opener up is much quicker than walking the tree."""
    for opener in re.finditer(r"/(?=[/*])", text):
        start = opener.start() + shift
        node = root.descendant_for_byte_range(start, start + 1)
        if node and node.type == "comment" and node.start_byte == start:
            yield opener.start(), min(node.end_byte - shift, len(text))
