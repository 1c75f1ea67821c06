"""What lowering must remember while it reads one function, class or module."""

import re
from functools import cached_property

from msgspec import Struct, field

from compactlint.base.source import ParseError, Source, Span
from compactlint.syntax import ir
from compactlint.syntax.annotations import class_named_by
from compactlint.syntax.build import bound_names
from compactlint.syntax.python.chunk import Chunk
from compactlint.syntax.python.parser import cst

_TYPING_IMPORT = re.compile(r"typing(?:_extensions)? +(?:as +(?P<alias>\w+)|import *(?P<names>\([^()]*|[^\r\n]*))")
_CAST = re.compile(r"\bcast\b(?: +as +(\w+))?")


class File(Struct, dict=True):
    source: Source
    errors: list[ParseError] = field(default_factory=list)

    @cached_property
    def casts(self) -> set[str]:
        """How this file spells `typing.cast`. Other libraries have a `cast` that means something else."""
        spellings = {"typing.cast", "typing_extensions.cast"}
        for match in _TYPING_IMPORT.finditer(self.source.text):
            if match["alias"]:
                spellings.add(f"{match['alias']}.cast")
            elif cast := _CAST.search(match["names"]):
                spellings.add(cast[1] or "cast")
        return spellings


class Scope:
    def __init__(self, file: File, chunk: Chunk) -> None:
        self.file = file
        self.chunk = chunk
        self.span = chunk.span
        self.outer_names: set[str] = set()
        self.is_generator = False

    def inner(self) -> "Scope":
        return Scope(self.file, self.chunk)

    def binding(self, target: ir.Node) -> ir.Binding:
        is_outer = self.outer_names and any(name.name in self.outer_names for name in bound_names(target))
        return ir.Binding.OUTER if is_outer else ir.Binding.FUNCTION

    def assign(self, span: Span, target: ir.Node, value: ir.Node | None) -> ir.Assign:
        return ir.Assign(span, target, value, self.binding(target))

    def annotation(self, node: cst.Annotation | None) -> tuple[str | None, Span | None]:
        """The class that a type names, and where the type is."""
        span = self.span(node.annotation) if node else None
        return class_named_by(span.text) if span else None, span
