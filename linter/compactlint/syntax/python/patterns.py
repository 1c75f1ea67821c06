"""Lowers a `match` pattern to tests of its subject, and assignments from it."""

import libcst as cst
from msgspec import Struct, field

from compactlint.syntax import build, ir
from compactlint.syntax.python.expressions import expression
from compactlint.syntax.python.scope import Scope

# The positional pattern of these classes matches the subject itself.
_SELF_MATCHING = frozenset({"bool", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple"})


class Matcher(Struct):
    scope: Scope
    tests: list[ir.Node] = field(default_factory=list)
    captures: list[ir.Assign] = field(default_factory=list)

    def match(self, pattern: cst.CSTNode, subject: ir.Node) -> None:
        match pattern:
            case cst.MatchValue() | cst.MatchSingleton():
                value = expression(pattern.value, self.scope)
                self.tests.append(ir.Compare(value.span, "==", subject, value))
            case cst.MatchAs():
                if pattern.pattern:
                    self.match(pattern.pattern, subject)
                self._capture(pattern.name, subject)
            case cst.MatchOr():
                self._match_any(pattern, subject)
            case cst.MatchClass():
                self._match_class(pattern, subject)
            case cst.MatchMapping():
                self._match_mapping(pattern, subject)
            case cst.MatchList() | cst.MatchTuple():
                self._match_sequence(pattern, subject)

    def _capture(self, name: cst.Name | None, value: ir.Node) -> None:
        if name and name.value != "_":
            self.captures.append(self.scope.assign(self.scope.span(name), expression(name, self.scope), value))

    def _match_any(self, pattern: cst.MatchOr, subject: ir.Node) -> None:
        span, tests = self.scope.span(pattern), []
        for element in pattern.patterns:
            alternative = Matcher(self.scope)
            alternative.match(element.pattern, subject)
            tests.append(build.joined(span, "and", alternative.tests))
        self.tests.append(build.joined(span, "or", tests))
        # Every alternative binds the same names, each to a part of its own.
        for capture in alternative.captures:
            self.captures.append(self.scope.assign(capture.span, capture.target, ir.Opaque(span, (subject,))))

    def _match_class(self, pattern: cst.MatchClass, subject: ir.Node) -> None:
        span, kind = self.scope.span(pattern), expression(pattern.cls, self.scope)
        self.tests.append(ir.Compare(span, "instanceof", subject, kind))
        for element in pattern.patterns:
            self.match(element.value, subject if kind.span.text in _SELF_MATCHING else ir.Opaque(span, (subject,)))
        for keyword in pattern.kwds:
            self.match(keyword.pattern, ir.Attribute(self.scope.span(keyword.key), subject, keyword.key.value))

    def _match_mapping(self, pattern: cst.MatchMapping, subject: ir.Node) -> None:
        unknown = ir.Opaque(self.scope.span(pattern), (subject,))
        if not pattern.elements:
            self.tests.append(unknown)
        for element in pattern.elements:
            key, count = expression(element.key, self.scope), len(self.tests)
            self.match(element.pattern, ir.Index(key.span, subject, key))
            if len(self.tests) == count:  # a test of the value implies the key
                self.tests.append(ir.Compare(key.span, "in", key, subject))
        self._capture(pattern.rest, unknown)

    def _match_sequence(self, pattern: cst.MatchList | cst.MatchTuple, subject: ir.Node) -> None:
        span, index = self.scope.span(pattern), 0
        self.tests.append(ir.Opaque(span, (subject,)))  # its type and its length
        for element in pattern.patterns:
            if isinstance(element, cst.MatchStar):
                after = index + 1 - len(pattern.patterns)
                upper = ir.Constant(span, after) if after else None
                self._capture(element.name, ir.Slice(span, subject, ir.Constant(span, index), upper, None))
                index = after
            else:
                self.match(element.value, ir.Index(span, subject, ir.Constant(span, index)))
                index += 1
