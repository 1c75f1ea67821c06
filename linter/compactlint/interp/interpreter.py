"""The evaluator, put together."""

from compactlint.base.source import Span
from compactlint.interp import (
    attributes,
    calls,
    classes,
    construction,
    statements,  # noqa: F401
)
from compactlint.interp.machine import Machine
from compactlint.interp.scopes import ClassValue, Closure, Instance
from compactlint.interp.stdlib import (  # noqa: F401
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
from compactlint.interp.values import Arguments, Unknown, Value, taints_in
from compactlint.syntax import ir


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
            return Unknown(span, taints_in(value)) if type(method) is not Closure else self.apply(method, span)
        return value

    def instance_of(self, declared: Value, otherwise: Unknown) -> Value:
        declared = attributes.followed(declared)
        if type(declared) is not ClassValue or not declared.node.parts.body or self.observer.matters(otherwise):
            return otherwise
        if any(base.name.endswith(("TypedDict", "Protocol", "Enum")) for base in classes.foreign_bases(self, declared)):
            return otherwise
        return construction.symbolic_instance(self, declared)
