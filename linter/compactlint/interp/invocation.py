"""Runs one of the project's functions on given arguments."""

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base import budgets
from compactlint.base.source import Span
from compactlint.interp.guards import NEVER, any_of
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import new_record, stored
from compactlint.interp.modules import ModuleScope, follow_or_defer, value_in
from compactlint.interp.operations import present
from compactlint.interp.scopes import Closure, Frame, Instance, Scope, Super
from compactlint.interp.sequences import elements, new_items
from compactlint.interp.taints import PARAMETER, Taint
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Item,
    Items,
    Known,
    Record,
    Unknown,
    Value,
    choose,
    either,
    listing,
    narrow,
    now,
    overridable,
    passing,
    unknown_from,
)
from compactlint.semantic import outline
from compactlint.syntax import ir


class Given(Struct, frozen=True):
    value: Value
    is_uncertain: bool = False  # it comes from an unresolved spread, which may not hold it


def unknown_arguments(span: Span, like: Unknown | None = None) -> Arguments:
    """Arguments from a caller that we have not seen."""
    keywords = Record(span)
    keywords.rest.append((keywords.born, like or Unknown(span, frozenset({Taint(PARAMETER)}))))
    return Arguments([], keywords, span, is_open=True)


def bind_arguments(machine: Machine, parameters: tuple[ir.Parameter, ...], arguments: Arguments) -> list[Given]:
    positional, keywords = list(arguments.positional), arguments.keywords
    bound, named = [], set()
    for index, parameter in enumerate(parameters):
        name = parameter.target.name if isinstance(parameter.target, ir.Name) else f"#{index}"
        if parameter.kind == "rest":
            rest = listing(parameter.span, *positional)
            if arguments.is_open:
                rest.items.append(Item(rest.born, Unknown(parameter.span), is_many=True))
            bound.append(Given(rest))
            positional = []
        elif parameter.kind == "keywords":
            others = new_record(machine, keywords.span)
            others.entries = {key: entry for key, entry in keywords.entries.items() if key not in named}
            others.rest = list(keywords.rest)
            bound.append(Given(others))
        elif positional and parameter.kind == "plain":
            bound.append(Given(positional.pop(0)))
        else:
            named.add(name)
            value = stored(keywords, name, parameter.span)
            if value is ABSENT and arguments.is_open:
                value = Unknown(parameter.span)
            bound.append(Given(value, value is not ABSENT and name not in keywords.entries))
    return bound


def typed(machine: Machine, value: Unknown, annotation: str, scope: Scope, key: ir.Node) -> Value:
    """An unknown value that is declared to be of one of the project's classes is an instance of it."""
    value.declared = annotation
    first, *others = annotation.split(".")
    if (holder := scope.find(first)) is None:  # a built-in type
        return value
    origin = outline.imports(holder.module).get(first) if type(holder) is ModuleScope else None
    if origin and machine.program.imports.is_library(origin.module):
        value.declared = ".".join(filter(None, (origin.module, origin.member, *others)))
        return value

    def follow() -> Value:
        node: ir.Node = ir.Name(key.span, first)
        for name in others:
            node = ir.Attribute(key.span, node, name)
        with machine.elsewhere(scope):
            return machine.instance_of(machine.evaluate(node), value)

    if annotation in machine.focus:
        return follow()
    result = follow_or_defer(machine, key, follow, key.span, value.taints, budgets.FILE_STEPS)
    if type(result) is Unknown and result.thunk.follow:
        value.taints, value.thunk = result.taints, replace(value.thunk, follow=result.thunk.follow)
        return value
    return result


def invoke(machine: Machine, closure: Closure, arguments: Arguments) -> Value:
    function = closure.function
    if _retries_itself(machine, closure):
        machine.when = NEVER  # in the end it returns what a first attempt that succeeds does
        return ABSENT
    if len(machine.frames) > budgets.CALL_DEPTH or _recurses_blindly(machine, closure, arguments):
        return unknown_from(arguments.span, *arguments.values)
    parts, family = function.parts, function.span.family
    machine.entered.add(function)
    scope = Scope(closure.scope, machine.when)
    if closure.receiver is not None:
        if not family.has_this:
            arguments = replace(arguments, positional=[closure.receiver, *arguments.positional])
        elif not function.is_arrow or closure.owner:
            scope.variables["this"] = closure.receiver
        if closure.owner:
            scope.variables["super"] = Super(closure.owner, closure.receiver)
    frame = Frame(closure, now(), machine.when, len(machine.failures))
    if parts.is_generator:
        frame.yields = new_items(machine, function.span)
        frame.is_context_manager = any(name.endswith("contextmanager") for name in outline.decorator_names(function))
    outer, machine.scope = machine.scope, scope
    machine.frames.append(frame)
    for parameter, given in zip(parts.parameters, bind_arguments(machine, parts.parameters, arguments), strict=True):
        machine.assign(parameter.target, _parameter_value(machine, closure, parameter, given), ir.Binding.FUNCTION)
    machine.execute(parts.body)
    machine.frames.pop()
    machine.scope = outer
    if machine.when is not NEVER:
        frame.returns.append((machine.when, ABSENT if family.has_undefined else Known(None)))
    # A function that never returns ends its path, unless it is a generator, whose values still count.
    machine.when = frame.entered if frame.yields else any_of(guard for guard, _ in frame.returns)
    if frame.yields is None:
        return choose((guard.given(machine.when), value) for guard, value in frame.returns)
    if frame.is_context_manager:
        return choose((item.guard, item.value) for item in elements(frame.yields)[:1])
    return frame.yields


def _retries_itself(machine: Machine, closure: Closure) -> bool:
    own = (frame for frame in machine.frames if frame.closure and frame.closure.function is closure.function)
    return machine.observer.is_tracking() and any(machine.is_retrying(frame.attempts) for frame in own)


def _recurses_blindly(machine: Machine, closure: Closure, arguments: Arguments) -> bool:
    """Recursion is followed only down data that is written out, as when it is copied or merged."""
    running = (frame.closure for frame in machine.frames if frame.closure)
    if not any(other.function is closure.function and other.scope is closure.scope for other in running):
        return False
    return not (arguments.positional and all(map(_is_written_out, arguments.positional[-2:])))


def _is_written_out(value: Value) -> bool:
    return type(value) in (Known, Record, Items, Instance) and value.span is not None


def invoke_decorated(machine: Machine, closure: Closure, arguments: Arguments) -> Value:
    """Call a function through those of its decorators that the project itself defines."""
    function = closure.function
    if closure.is_undecorated or not function.decorated_with:
        return invoke(machine, closure, arguments)
    if not function.span.family.decorators_wrap:
        return invoke(machine, closure, _with_supplied(machine, closure, arguments))
    if function not in machine.decorated:
        machine.decorated[function] = None
        machine.decorated[function] = _decorate(machine, closure)
    if (wrapper := machine.decorated[function]) is None:
        return invoke(machine, closure, arguments)
    return invoke(machine, wrapper.bound_to(closure.receiver) if closure.receiver else wrapper, arguments)


def _with_supplied(machine: Machine, closure: Closure, arguments: Arguments) -> Arguments:
    """Where decorators do not wrap, the project's own is not run, and may pass the arguments that a call leaves out."""
    parts = closure.function.parts
    names = filter(None, map(outline.root_name, parts.decorators))
    holders = ((name, holder) for name in names if (holder := closure.scope.find(name)))
    decorators = (value_in(holder, name) for name, holder in holders)
    if not any(type(one) is Closure or (type(one) is Unknown and one.thunk.follow) for one in decorators):
        return arguments
    taints = frozenset({Taint(PARAMETER)})
    supplied = [Unknown(parameter.span, taints) for parameter in parts.parameters[len(arguments.positional) :]]
    return replace(arguments, positional=[*arguments.positional, *supplied])


def _decorate(machine: Machine, closure: Closure) -> Closure | None:
    current = bare = Closure(closure.function, closure.scope, closure.owner)
    with machine.elsewhere(closure.scope):
        for node in reversed(closure.function.parts.decorators):
            if closure.scope.find(outline.root_name(node) or ""):
                machine.allowance = max(machine.allowance, budgets.HELPER_STEPS)
                current.is_undecorated = True
                if type(decorator := machine.evaluate(node)) is Closure:
                    result = invoke(machine, decorator, passing(node.span, current))
                    current = result if type(result) is Closure else current
    return current if current is not bare else None


def _parameter_value(machine: Machine, closure: Closure, parameter: ir.Parameter, given: Given) -> Value:
    value = narrow(given.value, machine.when)
    if type(value) is Unknown and parameter.annotation and value.name[0] == "?" and not value.is_changed:
        value = typed(machine, value, parameter.annotation, closure.scope, parameter)
    default = parameter.default or (_option_default(closure.function, parameter) if given.is_uncertain else None)
    if default is None:
        is_required = value is ABSENT and not parameter.span.family.has_undefined
        return Unknown(parameter.span) if is_required else value
    if given.is_uncertain:
        if (parameter, given.value) not in machine.defaults:
            machine.defaults[parameter, given.value] = overridable(machine.evaluate(default), value)
        return machine.defaults[parameter, given.value]
    supplied = present(value)
    return value if machine.when.implies(supplied) else either(supplied, value, machine.evaluate(default))


def _option_default(function: ir.Function, parameter: ir.Parameter) -> ir.Node | None:
    """The default that a command-line decorator, such as click's `option`, gives a parameter."""
    name = outline.last_name(parameter.target)
    for decorator in function.parts.decorators:
        if isinstance(decorator, ir.Call) and outline.last_name(decorator) == "option":
            flags = [str(flag.value) for flag in decorator.arguments if isinstance(flag, ir.Constant)]
            if name in [option_name(flag) for flag in flags]:
                pairs = [pair for pair in decorator.keywords if isinstance(pair, ir.Pair)]
                return next((pair.value for pair in pairs if outline.keyword(pair) == "default"), None)
    return None


def option_name(flag: str) -> str:
    return flag.lstrip("-").replace("-", "_")
