"""Parses TypeScript and JavaScript, and works around the grammars' known faults."""

import re
from functools import cache

import tree_sitter
from tree_sitter import Node, Parser

from compactlint.syntax import sitter
from compactlint.syntax.source import Language, Source, Span

_END_OF_TYPE_ARGUMENTS = re.compile(rb">(?<!=>)\(")
_OPERATIONS = frozenset({"await_expression", "unary_expression", "binary_expression"})


@cache
def grammar(language: Language) -> tree_sitter.Language:
    if language is Language.JAVASCRIPT:
        import tree_sitter_javascript

        return tree_sitter.Language(tree_sitter_javascript.language())
    import tree_sitter_typescript as typescript

    return tree_sitter.Language(
        typescript.language_tsx() if language is Language.TSX else typescript.language_typescript()
    )


def parse_tree(source: Source) -> Node:
    parser, data = Parser(grammar(source.language)), sitter.one_byte_each(source.text)
    root = parser.parse(data).root_node
    if source.language is Language.JAVASCRIPT or not (misread := _misread_type_arguments(root, data)):
        return root
    mended = bytearray(data)
    for node in misread:
        mended[node.start_byte : node.end_byte] = b" " * (node.end_byte - node.start_byte)
    return parser.parse(bytes(mended)).root_node


def _misread_type_arguments(root: Node, data: bytes) -> list[Node]:
    """The grammar takes `await f<T>(x)` for `(await f)<T>(x)`. Without the `<T>` it reads the call right."""
    misread = []
    for match in _END_OF_TYPE_ARGUMENTS.finditer(data):
        node = root.named_descendant_for_byte_range(match.start(), match.start() + 1)
        if node and node.type == "type_arguments" and (callee := node.prev_sibling) and callee.type in _OPERATIONS:
            misread.append(node)
    return misread


def find_comments(source: Source) -> list[Span]:
    return [Span(source, start, end) for start, end in sitter.comment_ranges(parse_tree(source), source.text)]
