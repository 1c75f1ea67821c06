"""Lowers a TypeScript or JavaScript module."""

from compactlint.base.source import ParseError, Source
from compactlint.syntax import ir, sitter
from compactlint.syntax.javascript import definitions, expressions, imports, literals, statements
from compactlint.syntax.javascript.lowering import Lowering
from compactlint.syntax.javascript.tree import parse_tree
from compactlint.syntax.limits import stack_room

_EXPRESSIONS = literals.EXPRESSIONS | expressions.EXPRESSIONS | definitions.EXPRESSIONS
_STATEMENTS = statements.STATEMENTS | imports.STATEMENTS | definitions.STATEMENTS

# The grammar lags behind TypeScript's types, and nothing within a type can change a value.
_TYPES = frozenset(
    {
        "ambient_declaration",
        "interface_declaration",
        "type_alias_declaration",
        "type_annotation",
        "type_arguments",
        "type_parameters",
    }
)


@stack_room()
def lower(source: Source) -> ir.Module:
    root, lowering = parse_tree(source), Lowering(source, _EXPRESSIONS, _STATEMENTS)
    lowering.errors += (ParseError(lowering.span(node), sitter.describe(node)) for node in sitter.errors(root, _TYPES))
    return ir.Module(source, lowering.block(root.named_children), lowering.errors)
