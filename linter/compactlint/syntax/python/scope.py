"""What lowering must remember while it reads one function, class or module."""

import libcst as cst

from compactlint.base.source import Span
from compactlint.syntax import ir
from compactlint.syntax.annotations import class_named_by
from compactlint.syntax.build import bound_names
from compactlint.syntax.python.chunk import Chunk


class Scope:
    def __init__(self, casts: list[str], chunk: Chunk) -> None:
        self.casts = casts
        self.chunk = chunk
        self.span = chunk.span
        self.outer_names: set[str] = set()
        self.is_generator = False

    def inner(self) -> "Scope":
        return Scope(self.casts, self.chunk)

    def binding(self, target: ir.Node) -> ir.Binding:
        is_outer = self.outer_names and any(name.name in self.outer_names for name in bound_names(target))
        return ir.Binding.OUTER if is_outer else ir.Binding.FUNCTION

    def assign(self, span: Span, target: ir.Node, value: ir.Node | None) -> ir.Assign:
        return ir.Assign(span, target, value, self.binding(target))

    def annotation(self, node: cst.Annotation | None) -> tuple[str | None, Span | None]:
        """The class that a type names, and where the type is."""
        span = self.span(node.annotation) if node else None
        return class_named_by(span.text) if span else None, span
