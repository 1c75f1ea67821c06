"""Hands each syntax node to the function that lowers its kind."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from msgspec import Struct, field
from tree_sitter import Node

from compactlint.base.source import ParseError, Source, Span
from compactlint.syntax import ir
from compactlint.syntax.annotations import class_named_by
from compactlint.syntax.limits import MAX_CHAIN, TOO_CHAINED
from compactlint.syntax.sitter import named_children

Expressions: TypeAlias = dict[str, Callable[["Lowering", Node], ir.Node]]
Statements: TypeAlias = dict[str, Callable[["Lowering", Node], ir.Body]]


def has_own_error(node: Node) -> bool:
    """Whether the node's own syntax is broken, rather than that of something within it."""
    return node.has_error and any(child.is_error or child.is_missing for child in node.children)


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


class Lowering(Struct):
    source: Source
    expressions: Expressions
    statements: Statements
    errors: list[ParseError] = field(default_factory=list)
    _depth: int = 0

    def span(self, node: Node) -> Span:
        return Span(self.source, node.start_byte, node.end_byte)

    def text(self, node: Node | None) -> str:
        return self.source.text[node.start_byte : node.end_byte] if node else ""

    def expression(self, node: Node) -> ir.Node:
        if self._depth >= MAX_CHAIN:
            return self._too_deep(node)
        self._depth += 1
        lowered = self.expressions.get(node.type, Lowering.opaque)(self, node)
        self._depth -= 1
        # What is left of an unparsable literal must not pass for the whole of it.
        return ir.Opaque(self.span(node), (lowered,)) if node.has_error and has_own_error(node) else lowered

    def statement(self, node: Node) -> ir.Body:
        if not (lower := self.statements.get(node.type)):
            return (self.expression(node),)
        if self._depth >= MAX_CHAIN:
            return (self._too_deep(node),)
        self._depth += 1
        lowered = lower(self, node)
        self._depth -= 1
        return lowered

    def block(self, nodes: Iterable[Node]) -> ir.Body:
        """Statements in the order in which they take effect: functions first, and `export { a as b }` last."""
        first: list[ir.Node] = []
        middle: list[ir.Node] = []
        last: list[ir.Node] = []
        for node in nodes:
            inner = (node.child_by_field_name("declaration") or node) if node.type == "export_statement" else node
            if inner.type in ("function_declaration", "generator_function_declaration"):
                first += self.statement(node)
            elif inner.type == "export_statement" and has_token(inner, "export_clause"):
                (middle if inner.child_by_field_name("source") else last).extend(self.statement(node))
            else:
                middle += self.statement(node)
        return (*first, *middle, *last)

    def body(self, node: Node, name: str) -> ir.Body:
        """The statements in a field, with or without braces."""
        if (child := node.child_by_field_name(name)) is None:
            return ()
        is_list = child.type in ("statement_block", "else_clause")
        children = child.named_children if is_list else [child]
        if child.type == "else_clause" and children and children[-1].type == "statement_block":
            children = children[-1].named_children
        return self.block(children)

    def optional(self, node: Node, name: str) -> ir.Node | None:
        child = node.child_by_field_name(name)
        return self.expression(child) if child else None

    def required(self, node: Node, name: str) -> ir.Node:
        child = node.child_by_field_name(name)
        return self.expression(child) if child else ir.Opaque(self.span(node))

    def operand(self, node: Node) -> ir.Node:
        """The expression that a node wraps."""
        children = named_children(node)
        return self.expression(children[0]) if children else ir.Opaque(self.span(node))

    def annotation(self, node: Node, name: str = "type") -> tuple[str | None, Span | None]:
        """The class that a type names, and where the type is."""
        child = node.child_by_field_name(name)
        return (class_named_by(self.text(child).removeprefix(":")), self.span(child)) if child else (None, None)

    def opaque(self, node: Node) -> ir.Node:
        parts = self.block(node.named_children)
        return ir.Opaque(self.span(node), tuple(part for part in parts if type(part) is not ir.Opaque or part.parts))

    def _too_deep(self, node: Node) -> ir.Node:
        if not (self.errors and self.errors[-1].reason == TOO_CHAINED):
            self.errors.append(ParseError(self.span(node), TOO_CHAINED))
        return ir.Opaque(self.span(node))
