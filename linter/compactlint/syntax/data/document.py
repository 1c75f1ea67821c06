"""What the data formats share: a file is read whole or not at all."""

from compactlint.base.source import ParseError, Source, Span, UnreadableError
from compactlint.syntax import ir
from compactlint.syntax.limits import MAX_NESTING, TOO_NESTED


class InvalidDataError(Exception):
    def __init__(self, offset: int, reason: str) -> None:
        self.offset = offset
        self.reason = reason


def check_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnreadableError(TOO_NESTED)


def unparsable(source: Source, offset: int, reason: str, documents: ir.Body = ()) -> ir.Module:
    """A module that is opaque after its last whole document."""
    end = len(source.text)
    start = max(0, min(offset, end))
    rest = ir.Opaque(Span(source, documents[-1].span.end if documents else 0, end))
    return ir.Module(source, (*documents, rest), [ParseError(Span(source, start, min(start + 1, end)), reason)])
