"""Parses TypeScript and JavaScript, and works around the grammars' known faults."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TypeAlias

import tree_sitter
from tree_sitter import Node, Parser

from compactlint.base.source import Language, Source, Span
from compactlint.syntax import sitter

_Change: TypeAlias = tuple[int, int, bytes]  # a range, and what to write over it

_IMPORTED_TYPE = re.compile(rb"""(?<=typeof )import\(["'][^"'\s]+["']\)|import\(["'][^"'\s]+["']\)(?=\.[A-Z])""")
_RAW_ESCAPE = re.compile(rb"(?<=\\)(?:u(?!\{|[0-9a-fA-F]{4})|x(?![0-9a-fA-F]{2}))")  # valid in a tagged template
_EXPORT_ALL_TYPES = re.compile(rb"(?<=export )type(?= \*)")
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
    """Text that the grammar stumbles over, and that cannot change a value, is overwritten in place."""
    parser, data = Parser(grammar(source.language)), sitter.one_byte_each(source.text)
    root = parser.parse(data).root_node
    mends: list[Callable[[Node, bytes], Iterator[_Change]]] = [_misread_type_arguments]
    if root.has_error:
        mends[:0] = [_unknown_syntax, partial(_ampersands_in_jsx, parser)]
    for mend in mends:
        if changes := list(mend(root, data)):
            mended = bytearray(data)
            for start, end, text in changes:
                mended[start:end] = text.ljust(end - start)
            data = bytes(mended)
            root = parser.parse(data).root_node
    return root


def _misread_type_arguments(root: Node, data: bytes) -> Iterator[_Change]:
    """The grammar takes `await f<T>(x)` for `(await f)<T>(x)`. Without the `<T>` it reads the call right."""
    for match in _END_OF_TYPE_ARGUMENTS.finditer(data):
        node = root.named_descendant_for_byte_range(match.start(), match.start() + 1)
        if node and node.type == "type_arguments" and (callee := node.prev_sibling) and callee.type in _OPERATIONS:
            yield node.start_byte, node.end_byte, b""


def _unknown_syntax(root: Node, data: bytes) -> Iterator[_Change]:
    for match in _IMPORTED_TYPE.finditer(data):
        yield *match.span(), b"_"
    for match in _RAW_ESCAPE.finditer(data):
        yield *match.span(), b"_"
    for match in _EXPORT_ALL_TYPES.finditer(data):
        yield *match.span(), b""


def _ampersands_in_jsx(parser: Parser, root: Node, data: bytes) -> Iterator[_Change]:
    """The grammar rejects a bare `&` in JSX. `|` is valid wherever `&` is, so a tree with it shows which are text."""
    if b"&" in data:
        root = parser.parse(data.replace(b"&", b"|")).root_node
    for match in re.finditer(rb"&", data):
        node = root.descendant_for_byte_range(*match.span())
        if node and node.type in ("jsx_text", "string_fragment"):
            yield *match.span(), b""


def find_comments(source: Source) -> list[Span]:
    return [Span(source, start, end) for start, end in sitter.comment_ranges(parse_tree(source), source.text)]
