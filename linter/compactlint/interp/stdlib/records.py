"""Built-ins that make, read and change mappings."""

from compactlint.base.families import PYTHON
from compactlint.base.source import Span
from compactlint.interp.attributes import attribute, index, store
from compactlint.interp.guards import ALWAYS, Guard
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import (
    add_rest,
    has_key,
    index_fields,
    key_of,
    merge,
    new_record,
    note_change,
    put,
    stored,
)
from compactlint.interp.operations import boolean, concatenate, present
from compactlint.interp.sequences import elements
from compactlint.interp.stdlib.registry import MAPPINGS, function, method
from compactlint.interp.trace import Action
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Container,
    Entry,
    Items,
    Known,
    Native,
    Record,
    Unknown,
    Value,
    choose,
    is_nothing,
    listing,
    options,
    overridable,
    string_of,
    unknown_from,
)


@function("dict", "Map", "WeakMap", "Headers", "Object.fromEntries", "collections.OrderedDict", "httpx.Headers")
@function("types.SimpleNamespace", "types.MappingProxyType")
def _dict(machine: Machine, arguments: Arguments) -> Value:
    made = new_record(machine, arguments.span)
    _merge_arguments(machine, made, arguments)
    return made


def _merge_arguments(machine: Machine, target: Container, arguments: Arguments) -> None:
    """Merge in a mapping or a list of pairs, and then the keywords."""
    when = machine.when.given(target.born)
    for guard, source in options(arguments.get(0), when):
        if type(source) is Items:
            for item in source.items:
                _put_pair(machine, target, item.value, guard & item.guard, arguments.span)
        else:
            merge(target, source, guard)
    merge(target, arguments.keywords, when)


def _put_pair(machine: Machine, target: Container, pair: Value, guard: Guard, span: Span) -> None:
    key = index(machine, pair, Known(0), span)
    value = index(machine, pair, Known(1), span)
    if type(key) is Known:
        put(target, key.value, Entry(value, key.span, key_taints=key.taints), guard)
    else:
        add_rest(target, unknown_from(span, pair), guard)


@function("collections.ChainMap")
def _chain_map(machine: Machine, arguments: Arguments) -> Value:
    made = new_record(machine, arguments.span)
    for layer in reversed(arguments.positional):
        merge(made, layer)
    return made


@function("collections.namedtuple")
def _named_tuple(machine: Machine, declaration: Arguments) -> Value | None:
    declared = declaration.get(1, "field_names")
    names = [string_of(item.value) for item in elements(declared)] if type(declared) is Items else [string_of(declared)]
    fields = " ".join(filter(None, names)).replace(",", " ").split()

    def construct(arguments: Arguments) -> Value:
        made = new_record(machine, arguments.span, string_of(declaration.get(0)) or "tuple")
        for position, name in enumerate(fields):
            value = arguments.get(position, name)
            made.entries[name] = Entry(Unknown(arguments.span) if value is ABSENT else value)
        index_fields(made)
        return made

    return Native(construct) if all(names) else None


@function("collections.defaultdict", "collections.Counter")
def _default_dict(machine: Machine, arguments: Arguments) -> Value:
    return Unknown(arguments.span)


@method(MAPPINGS, "update")
def _update(machine: Machine, target: Container, arguments: Arguments) -> Value | None:
    if arguments.span.family is not PYTHON or len(arguments.positional) > 1:
        return None
    _merge_arguments(machine, target, arguments)
    machine.log(Action.WRITE, target, listing(None, *arguments.values), arguments.span)
    note_change(machine, target)
    return Unknown(arguments.span)


@function("Object.assign")
def _assign(machine: Machine, arguments: Arguments) -> Value:
    for source in arguments.positional[1:]:
        for guard, target in options(arguments.get(0)):
            if isinstance(target, MAPPINGS):
                merge(target, source, (machine.when & guard).given(target.born))
                note_change(machine, target)
    return arguments.get(0)


@method(MAPPINGS, "get")
def _get(machine: Machine, source: Container, arguments: Arguments) -> Value | None:
    if len(arguments.positional) not in (1, 2) or set(arguments.keywords.entries) - {"default"}:
        return None
    with machine.only(ALWAYS):  # a miss is expected here, and ends no path
        value = index(machine, source, arguments.get(0), arguments.span)
    return with_default(value, arguments.get(1, "default"), none_if_absent=not arguments.span.family.has_undefined)


def with_default(value: Value, default: Value, *, none_if_absent: bool = True) -> Value:
    """A value that was looked up, with a default wherever it is or may be missing."""
    fallback = Known(None) if default is ABSENT and none_if_absent else default

    def resolve(option: Value) -> Value:
        may_be_missing = type(option) is Unknown and option.origin.parent is not None and option.name != "?string"
        if may_be_missing and not is_nothing(default):
            return overridable(default, option)
        return fallback if option is ABSENT else option

    return choose((guard, resolve(option)) for guard, option in options(value))


@function("os.getenv", "Deno.env.get")
def _getenv(machine: Machine, arguments: Arguments) -> Value | None:
    environment = attribute(machine, machine.library("os"), "environ", arguments.span)
    return _get(machine, environment, arguments) if type(environment) is Unknown else None


@method(MAPPINGS, "setdefault")
def _set_default(machine: Machine, target: Container, arguments: Arguments) -> Value:
    key, default = arguments.get(0), arguments.get(1)
    if type(target) is Unknown and key_of(key) not in target.entries:
        store(machine, target, key, overridable(default, stored(target, key_of(key))), arguments.span)
    else:
        with machine.only(~has_key(target, key)):
            store(machine, target, key, default, arguments.span)
    return index(machine, target, key, arguments.span)


@method(MAPPINGS, "set")
def _set(machine: Machine, target: Container, arguments: Arguments) -> Value | None:
    is_from_library = type(target) is Unknown and not target.name.startswith("?")
    if len(arguments.positional) != 2 or is_from_library:
        return None
    store(machine, target, arguments.get(0), arguments.get(1), arguments.span)
    return target


@method((Record,), "append")
def _append_header(machine: Machine, target: Record, arguments: Arguments) -> Value:
    old = stored(target, key_of(arguments.get(0)))
    joined = concatenate([(present(old), old), (ALWAYS, Known(",")), (ALWAYS, arguments.get(1))], arguments.span)
    store(machine, target, arguments.get(0), joined, arguments.span)
    return ABSENT


@method(MAPPINGS, "pop", "delete")
def _pop(machine: Machine, target: Container, arguments: Arguments) -> Value | None:
    if type(target) is Unknown and string_of(arguments.get(0)) is None:
        return None
    value = _get(machine, target, arguments)
    store(machine, target, arguments.get(0), ABSENT, arguments.span)
    return value


@method((Record,), "clear")
def _clear(machine: Machine, target: Record, arguments: Arguments) -> Value:
    for key in list(target.entries):
        put(target, key, Entry(ABSENT), machine.when.given(target.born))
    return Known(None)


@method((Record,), "has", "hasOwnProperty")
def _has(machine: Machine, source: Record, arguments: Arguments) -> Value:
    return boolean(has_key(source, arguments.get(0)), arguments.span)
