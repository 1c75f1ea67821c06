"""Runs the methods that a dataclass or a pydantic model calls once its fields are set."""

from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.interp.classes import derives_from, member
from compactlint.interp.invocation import invoke
from compactlint.interp.machine import Machine
from compactlint.interp.scopes import ClassValue, Closure, Instance
from compactlint.interp.values import Arguments, Record, Value, record
from compactlint.semantic import outline
from compactlint.syntax import ir
from compactlint.syntax.navigation import children

_VALIDATORS = frozenset({"validator", "field_validator", "model_validator"})


def validate(machine: Machine, instance: Instance, order: list[ClassValue], given: set[str], span: Span) -> None:
    """A field that is not `given` usually keeps its default unvalidated. What a validator raises ends that path."""
    before = machine.when
    if derives_from(machine, instance.of, "Settings") or any(_validates_default(of.node) for of in order):
        given = {key for key in instance.entries if isinstance(key, str)}

    def run(method: Closure, *positional: Value) -> Value:
        return invoke(machine, method, Arguments(list(positional), Record(None), span, is_open=True))

    methods = {method.name: (method, of) for of in reversed(order) for method in outline.methods(of.node)}
    hooks, fields = list(outline.AFTER_FIELDS), Record(None)
    fields.entries = instance.entries
    for method, of in methods.values():
        for decorator in _validators_of(method):
            if outline.last_name(decorator) == "model_validator":
                hooks += [method.name] if "after" in _strings_in(decorator) else []
                continue
            for name in (name for name in _strings_in(decorator) if name in given):
                entry, info = instance.entries[name], record(None, data=fields)
                instance.entries[name] = replace(entry, value=run(Closure(method, of.scope, of, of), entry.value, info))
    for name in hooks:
        if type(hook := member(machine, order, name, instance, span)) is Closure:
            run(hook)
    machine.when = machine.when or before


def _validates_default(node: ir.Node) -> bool:
    """Whether a class sets this option anywhere outside its methods."""
    if isinstance(node, ir.Constant | ir.Name):
        return (node.name if isinstance(node, ir.Name) else node.value) == "validate_default"
    return not isinstance(node, ir.Function) and any(map(_validates_default, children(node)))


def runs_on_construction(method: ir.Function) -> bool:
    return method.name in outline.AFTER_FIELDS or bool(_validators_of(method))


def _validators_of(method: ir.Function) -> list[ir.Call]:
    if _VALIDATORS.isdisjoint(outline.decorator_names(method)):  # asking for the decorators would parse it
        return []
    calls = (node for node in method.parts.decorators if isinstance(node, ir.Call))
    return [call for call in calls if outline.last_name(call) in _VALIDATORS]


def _strings_in(call: ir.Call) -> list[str]:
    given = (*call.arguments, *(keyword.value for keyword in call.keywords))
    return [node.value for node in given if isinstance(node, ir.Constant) and isinstance(node.value, str)]
