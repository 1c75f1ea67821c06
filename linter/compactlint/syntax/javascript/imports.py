"""Lowers `import` and `export`."""

from collections.abc import Iterator

from tree_sitter import Node

from compactlint.syntax import ir
from compactlint.syntax.javascript.literals import named, word
from compactlint.syntax.javascript.lowering import Lowering, Statements, has_token
from compactlint.syntax.sitter import named_children


def _bindings(lowering: Lowering, node: Node) -> Iterator[tuple[Node, str | None, str]]:
    """Each name that a statement lists: where, the member that it stands for, and its alias."""
    for child in named_children(node):
        match child.type:
            case "import_clause" | "named_imports" | "export_clause":
                yield from _bindings(lowering, child)
            case "identifier" if node.type == "import_clause":
                yield child, "default", lowering.text(child)
            case "namespace_import" | "namespace_export":
                yield child, None, word(lowering, child.children[-1])
            case "import_specifier" | "export_specifier":
                member = word(lowering, child.child_by_field_name("name"))
                yield child, member, word(lowering, child.child_by_field_name("alias")) or member


def _imports(lowering: Lowering, node: Node, source: Node) -> ir.Body:
    span, module = lowering.span(node), word(lowering, source)
    if has_token(node, "*"):
        return (ir.Import(span, module, "*", "*"),)
    return tuple(ir.Import(span, module, member, alias) for _, member, alias in _bindings(lowering, node))


def _require(lowering: Lowering, node: Node) -> ir.Node:
    span = lowering.span(node)
    return ir.Call(span, ir.Name(span, "require"), (lowering.required(node, "source"),))


def _import(lowering: Lowering, node: Node) -> ir.Body:
    if source := node.child_by_field_name("source"):
        return _imports(lowering, node, source) or (_require(lowering, node),)
    clauses = (child for child in node.children if child.type == "import_require_clause")
    return tuple(
        ir.Assign(lowering.span(node), lowering.operand(child), _require(lowering, child)) for child in clauses
    )


def _import_alias(lowering: Lowering, node: Node) -> ir.Body:
    return (ir.Assign(lowering.span(node), lowering.operand(node), lowering.expression(named_children(node)[-1])),)


def _export(lowering: Lowering, node: Node) -> ir.Body:
    span = lowering.span(node)
    if source := node.child_by_field_name("source"):
        return _imports(lowering, node, source)
    default = next(
        (ir.Name(lowering.span(child), "default") for child in node.children if child.type == "default"), None
    )
    if declaration := node.child_by_field_name("declaration"):
        body = lowering.statement(declaration)
        if default and body and isinstance(body[0], ir.Assign):
            return (*body, ir.Assign(default.span, default, body[0].target))
        return body
    if default:
        return (ir.Assign(span, default, named(lowering.required(node, "value"), default)),)
    if has_token(node, "="):
        return (ir.Assign(span, ir.Attribute(span, ir.Name(span, "module"), "exports"), lowering.operand(node)),)
    renamed = ((item, alias) for item, member, alias in _bindings(lowering, node) if member != alias)
    return tuple(
        ir.Assign(lowering.span(item), ir.Name(lowering.span(item.children[-1]), alias), lowering.operand(item))
        for item, alias in renamed
    )


STATEMENTS: Statements = {"import_statement": _import, "import_alias": _import_alias, "export_statement": _export}
