"""Lowers a Python module, leaving each function and class unparsed until it is needed."""

import re
from functools import partial

from compactlint.base.source import ParseError, Source, Span
from compactlint.syntax import build, ir
from compactlint.syntax.limits import stack_room
from compactlint.syntax.python import outline
from compactlint.syntax.python.chunk import UnparsableError, parse_chunk
from compactlint.syntax.python.outline import Definition, Line
from compactlint.syntax.python.parser import cst
from compactlint.syntax.python.scope import File, Scope
from compactlint.syntax.python.statements import block, class_parts, function_parts

_ASSIGNED_NAME = re.compile(r"(\w+)[ \t]*(?::[^=\r\n]+)?=")


@stack_room()
def lower(source: Source) -> ir.Module:
    file = File(source)
    body: list[ir.Node] = []
    for start, end in outline.regions(source):
        # IPython takes a cell that is indented as a whole.
        body += _block(file, outline.logical_lines(source.text, start, end), may_be_indented=bool(source.cells))
    return ir.Module(source, tuple(body), file.errors)


def _span(file: File, lines: list[Line]) -> Span:
    return Span(file.source, lines[0].code, lines[-1].end)


def _block(file: File, lines: list[Line], *, may_be_indented: bool = True) -> ir.Body:
    body: list[ir.Node] = []
    run: list[list[Line]] = []  # the statements since the last definition
    statements = outline.statements(file.source.text, lines)
    indent = lines[0].indent if lines and may_be_indented else 0
    if stray := next((statement[0] for statement in statements if statement[0].indent != indent), None):
        file.errors.append(ParseError(_span(file, [stray]), "unexpected indentation"))
    for statement in statements:
        if definition := outline.definition(file.source, statement):
            body += [*_statements(file, run), _define(file, definition, _span(file, statement))]
            run = []
        else:
            run.append(statement)
    return (*body, *_statements(file, run))


def _statements(file: File, run: list[list[Line]]) -> ir.Body:
    """Parses statements together. If that fails, halving the run finds the unparsable ones."""
    if not run:
        return ()
    try:
        chunk = parse_chunk(file.source, [line for statement in run for line in statement])
    except UnparsableError as failure:
        if middle := len(run) // 2:
            return _statements(file, run[:middle]) + _statements(file, run[middle:])
        file.errors.append(failure.error)
        return (_unparsable_statement(_span(file, run[0])),)
    return block(chunk.statements, Scope(file, chunk))


def _unparsable_statement(span: Span) -> ir.Node:
    """An unparsable assignment still binds its name, so that an earlier value is not taken for the current one."""
    if match := _ASSIGNED_NAME.match(span.source.text, span.start, span.end):
        return ir.Assign(span, ir.Name(Span(span.source, *match.span(1)), match[1]), ir.Opaque(span))
    return ir.Opaque(span)


def _define(file: File, definition: Definition, span: Span) -> ir.Node:
    name = definition.name.text
    value: ir.Node
    if definition.is_class:
        value = ir.Class(span, name, partial(_load_class, file, definition, span))
    else:
        names = tuple(build.first_name(_span(file, [line])) for line in definition.header[:-1])
        value = ir.Function(span, name, partial(_load_function, file, definition, span), decorated_with=names)
    return ir.Assign(span, ir.Name(definition.name, name), value)


@stack_room()
def _load_function(file: File, definition: Definition, span: Span) -> ir.FunctionParts:
    try:
        chunk = parse_chunk(file.source, definition.header + definition.block)
    except UnparsableError as failure:
        file.errors.append(failure.error)
        return ir.FunctionParts((), (ir.Return(span, ir.Opaque(span)),))
    return function_parts(cst.ensure_type(chunk.statements[0], cst.FunctionDef), Scope(file, chunk))


@stack_room()
def _load_class(file: File, definition: Definition, span: Span) -> ir.ClassParts:
    header = definition.header[-1]
    ending = f"\n{file.source.text[header.start : header.code]} pass" if definition.block else ""
    try:
        chunk = parse_chunk(file.source, definition.header, ending)
        parts = class_parts(cst.ensure_type(chunk.statements[0], cst.ClassDef), Scope(file, chunk))
    except UnparsableError as failure:
        file.errors.append(failure.error)
        parts = ir.ClassParts((ir.Opaque(_span(file, definition.header)),), ())
    parts.body += _block(file, definition.block)
    return parts
