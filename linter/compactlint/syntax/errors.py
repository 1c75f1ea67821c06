"""Whether a place lies in text that cannot be parsed."""

from bisect import bisect_right
from functools import partial
from itertools import takewhile

from compactlint.base.source import Language, ParseError, Source, Span, language_of
from compactlint.syntax import ir
from compactlint.syntax.ir import Module
from compactlint.syntax.navigation import path_to

_HOLDS_STATEMENTS = (ir.Function, ir.Class, ir.If, ir.Switch, ir.Case, ir.For, ir.While, ir.Block, ir.Try)


def error_over(place: Span, module: Module) -> ParseError | None:
    """A parse error marks only where the parser gave up. It spoils the lines, and the whole statement, there."""
    statement = _statement_at(place, module)  # this loads the function, whose errors show only then
    line = partial(bisect_right, module.source.line_starts)
    for error in tuple(module.errors):
        if line(error.span.start) <= line(place.end) and line(place.start) <= line(error.span.end):
            return error
        if statement and statement.span.covers(error.span) and _statement_at(error.span, module) is statement:
            return error
    return None


def _statement_at(span: Span, module: Module) -> ir.Node | None:
    inward = path_to(module.body, span)
    outward = list(takewhile(lambda node: not isinstance(node, _HOLDS_STATEMENTS), reversed(inward)))
    return outward[-1] if outward else None


def whole_file_error(path: str, reason: str, line: int = 1) -> ParseError:
    source = Source(path, language_of(path) or Language.PYTHON, "", first_line=line)
    return ParseError(Span(source, 0, 0), reason)
