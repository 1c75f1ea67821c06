"""The evaluator, put together."""

from compactlint.analysis import attributes, calls, classes, construction, statements  # noqa: F401  (each registers its handlers)
from compactlint.analysis.library import (  # noqa: F401
    assertions,
    copies,
    events,
    files,
    functions,
    iteration,
    list_changes,
    lists,
    lodash,
    numbers,
    options,
    patterns,
    promises,
    react,
    records,
    reflection,
    serialising,
    strings,
    views,
)
from compactlint.analysis.machine import Machine
from compactlint.analysis.scopes import ClassValue, Closure, Instance
from compactlint.analysis.values import Arguments, Unknown, Value, marks_in
from compactlint.syntax import ir
from compactlint.syntax.source import Span


class Interpreter(Machine):
    def assign(self, target: ir.Node, value: Value, binding: ir.Binding) -> None:
        attributes.assign(self, target, value, binding)

    def call(self, callee: Value, arguments: Arguments) -> Value:
        return calls.call(self, callee, arguments)

    def iterable(self, value: Value, span: Span) -> Value:
        if type(value) is ClassValue:
            return classes.enum_members(self, value, span)
        if type(value) is Instance:
            method = classes.member(self, classes.ancestors(self, value.of), "__iter__", value, span)
            return Unknown(span, marks_in(value)) if type(method) is not Closure else self.apply(method, span)
        return value

    def instance_of(self, declared: Value, otherwise: Unknown) -> Value:
        declared = attributes.followed(declared)
        if type(declared) is not ClassValue or not declared.node.parts.body or self.observer.matters(otherwise):
            return otherwise
        if any(base.name.endswith(("TypedDict", "Protocol", "Enum")) for base in classes.foreign_bases(self, declared)):
            return otherwise
        return construction.stand_in(self, declared)
