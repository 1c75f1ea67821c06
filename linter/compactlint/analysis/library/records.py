"""Built-ins on mappings and objects."""

from compactlint.analysis.attributes import attribute, index, store
from compactlint.analysis.classes import lacks_attribute
from compactlint.analysis.guards import ALWAYS
from compactlint.analysis.library.registry import function, is_python, method, only
from compactlint.analysis.machine import Machine
from compactlint.analysis.mappings import (
    add_rest,
    copy_record,
    has_key,
    key_of,
    key_value,
    merge,
    new_record,
    note_change,
    put,
    stored,
)
from compactlint.analysis.operations import boolean, concatenate, is_null, present
from compactlint.analysis.scopes import Instance
from compactlint.analysis.sequences import copy_items, elements, new_items
from compactlint.analysis.trace import Action
from compactlint.analysis.values import (
    ABSENT,
    Arguments,
    Container,
    Entry,
    Item,
    Items,
    Known,
    Record,
    Unknown,
    Value,
    choose,
    either,
    is_nothing,
    listing,
    options,
    overridable,
    reachable,
    string_of,
    strings_in,
    unknown_from,
)
from compactlint.syntax.source import Span

_MAPPINGS = (Record, Unknown)
_DUMPS = ("model_dump", "to_dict", "dict", "to_param", "toJSON", "_asdict")
_COPY_DEPTH = 8


@function("dict", "Map", "Headers", "Object.fromEntries", "collections.OrderedDict", "httpx.Headers")
@function("types.SimpleNamespace", "types.MappingProxyType")
def _dict(machine: Machine, arguments: Arguments) -> Value:
    made = new_record(machine, arguments.span)
    _merge_any(machine, made, arguments)
    return made


def _merge_any(machine: Machine, target: Container, arguments: Arguments) -> None:
    """Merge in a mapping or a list of pairs, and then the keywords."""
    when = machine.when.given(target.born)
    for guard, source in options(arguments.get(0), when):
        if type(source) is not Items:
            merge(target, source, guard)
            continue
        for item in source.items:
            key, value = (index(machine, item.value, Known(place), arguments.span) for place in (0, 1))
            if type(key) is Known:
                put(target, key.value, Entry(value, key.span), guard & item.guard)
            else:
                add_rest(target, unknown_from(arguments.span, item.value), guard & item.guard)
    merge(target, arguments.keywords, when)


@function("collections.defaultdict", "collections.Counter")
def _default_dict(machine: Machine, arguments: Arguments) -> Value:
    return Unknown(arguments.span)


@method(_MAPPINGS, "update")
def _update(machine: Machine, target: Container, arguments: Arguments) -> Value | None:
    if not is_python(arguments) or len(arguments.positional) > 1:
        return None
    _merge_any(machine, target, arguments)
    machine.log(Action.WRITE, target, listing(None, *arguments.values), arguments.span)
    note_change(machine, target)
    return Unknown(arguments.span)


@function("Object.assign")
def _assign(machine: Machine, arguments: Arguments) -> Value:
    for source in arguments.positional[1:]:
        for guard, target in options(arguments.get(0)):
            if isinstance(target, _MAPPINGS):
                merge(target, source, (machine.when & guard).given(target.born))
                note_change(machine, target)
    return arguments.get(0)


@method(_MAPPINGS, "get")
def _get(machine: Machine, source: Container, arguments: Arguments) -> Value | None:
    if not 1 <= len(arguments.positional) <= 2 or set(arguments.keywords.entries) - {"default"}:
        return None
    before = machine.when
    value = index(machine, source, arguments.get(0), arguments.span)
    machine.when = before  # a miss is expected here
    return with_default(value, arguments.get(1, "default"), is_python(arguments))


def with_default(value: Value, default: Value, none_if_absent: bool = True) -> Value:
    fallback = Known(None) if default is ABSENT and none_if_absent else default
    has_default = default is not ABSENT and not (type(default) is Known and default.value is None)

    def resolve(option: Value) -> Value:
        if type(option) is Unknown and has_default and option.name != "?string" and option.parent:
            return overridable(default, option)
        return fallback if option is ABSENT else option

    return choose((guard, resolve(option)) for guard, option in options(value))


@function("os.getenv", "Deno.env.get")
def _getenv(machine: Machine, arguments: Arguments) -> Value | None:
    environment = attribute(machine, machine.library("os"), "environ", arguments.span)
    return _get(machine, environment, arguments) if type(environment) is Unknown else None


@method(_MAPPINGS, "setdefault")
def _set_default(machine: Machine, target: Container, arguments: Arguments) -> Value:
    key = arguments.get(0)
    if type(target) is Unknown and key_of(key) not in target.entries:
        store(machine, target, key, overridable(arguments.get(1), stored(target, key_of(key))), arguments.span)
    else:
        with machine.only(~has_key(target, key)):
            store(machine, target, key, arguments.get(1), arguments.span)
    return index(machine, target, key, arguments.span)


@method(_MAPPINGS, "set")
def _set(machine: Machine, target: Container, arguments: Arguments) -> Value | None:
    if len(arguments.positional) != 2 or (type(target) is Unknown and target.name[0] != "?"):
        return None
    store(machine, target, arguments.get(0), arguments.get(1), arguments.span)
    return target


@method((Record,), "append")
def _append_header(machine: Machine, target: Record, arguments: Arguments) -> Value:
    old = stored(target, key_of(arguments.get(0)))
    joined = concatenate([(present(old), old), (ALWAYS, Known(",")), (ALWAYS, arguments.get(1))], arguments.span)
    store(machine, target, arguments.get(0), joined, arguments.span)
    return ABSENT


@method(_MAPPINGS, "pop", "delete")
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


def _view(machine: Machine, source: Value, span: Span, part: str) -> Value:
    made = new_items(machine, span, source)
    for when, container in options(source):
        if not isinstance(container, Record):
            made.items += [item._replace(guard=item.guard & when) for item in _unknown_view(container, part)]
            continue
        for key, entry in container.entries.items():
            name, there = key_value(key, entry), present(entry.value)
            held = choose(options(entry.value, there))
            value = {"keys": name, "values": held}.get(part) or listing(span, name, held)
            made.items.append(Item(when & there, value, isinstance(key, Value)))
        for guard, rest in container.rest:
            made.items += [item._replace(guard=item.guard & when & guard) for item in _unknown_view(rest, part)]
    return made


def _unknown_view(source: Value, part: str) -> list[Item]:
    return elements(source if type(source) is Items and part == "values" else unknown_from(source.span, source))


for _part, _names in {"keys": ("keys",), "values": ("values",), "pairs": ("items", "entries")}.items():
    method((Record,), *_names)(lambda machine, source, given, part=_part: _view(machine, source, given.span, part))
    function(f"Object.{_names[-1]}")(lambda machine, given, part=_part: _view(machine, given.get(0), given.span, part))


def deep_copy(machine: Machine, value: Value, span: Span, depth: int = _COPY_DEPTH) -> Value:
    """A copy as plain data: objects become mappings."""

    def copy(option: Value) -> Value:
        if not depth or not (isinstance(option, Record | Items) or (type(option) is Unknown and option.is_changed)):
            return option
        machine.steps += 1 + len(option.entries) + len(option.items)
        machine.check_steps()
        if isinstance(option, Items) or (type(option) is Unknown and option.items):
            items = copy_items(machine, option.span or span, option)
            items.items = [i._replace(value=deep_copy(machine, i.value, span, depth - 1)) for i in items.items]
            return items
        made = copy_record(machine, option, option.span)
        for key, entry in made.entries.items():
            made.entries[key] = entry._replace(value=deep_copy(machine, entry.value, span, depth - 1))
        return made

    return choose((guard, copy(option)) for guard, option in options(value))


@function("copy.deepcopy", "structuredClone", "dataclasses.asdict", "vars", "lodash.cloneDeep")
def _deep_copy(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    is_kept = type(source) is Instance and "copy" in arguments.span.text.partition("(")[0]
    return _replace(machine, only(arguments.span, source)) if is_kept else deep_copy(machine, source, arguments.span)


@method((Record,), *_DUMPS)
def _dump(machine: Machine, source: Record, arguments: Arguments) -> Value:
    dumped = deep_copy(machine, source, arguments.span)
    wanted = [name for item in elements(arguments.get(None, "include")) for name in strings_in(item.value)]
    unwanted = [name for item in elements(arguments.get(None, "exclude")) for name in strings_in(item.value)]
    if isinstance(dumped, Record):
        kept = [key for key in dumped.entries if key not in unwanted and (not wanted or key in wanted)]
        dumped.entries = {key: dumped.entries[key] for key in kept}
    if any(
        arguments.get(None, option) is not ABSENT for option in ("exclude_none", "exclude_unset", "exclude_defaults")
    ):
        for held in reachable(dumped):
            if isinstance(held, Record):
                for key, entry in held.entries.items():
                    values = [(when, ABSENT if is_nothing(value) else value) for when, value in options(entry.value)]
                    held.entries[key] = entry._replace(value=choose(values), is_certain=False)
    return dumped


@method((Record,), "copy", "model_copy")
@method((Unknown,), "copy")
def _copy(machine: Machine, source: Container, arguments: Arguments) -> Value:
    if type(source) is Unknown:
        made = Unknown(arguments.span, source.marks)
        made.sources, made.items, made.is_changed = [(source, True)], list(source.items), source.is_changed
        made.entries = dict(source.entries)
        return made
    copy = _replace(machine, only(arguments.span, source))
    if isinstance(copy, Record):
        merge(copy, arguments.get(None, "update"))
    return copy


@function("copy.copy", "dataclasses.replace")
def _replace(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    if type(source) is Items:
        return copy_items(machine, arguments.span, source)
    made = copy_record(machine, source, source.span)
    if type(source) is Instance:
        instance = Instance(source.of, arguments.span, machine.when)
        instance.entries, instance.rest = made.entries, made.rest
        made = instance
    made.class_name = source.class_name if isinstance(source, Record) else ""
    merge(made, arguments.keywords)
    return made


@function("getattr")
def _getattr(machine: Machine, arguments: Arguments) -> Value:
    def read(name: Value) -> Value:
        text = string_of(name)
        if text is None:
            return unknown_from(arguments.span, *arguments.values)
        owner = arguments.get(0)
        if (
            type(owner) is Instance
            and arguments.positional[2:]
            and lacks_attribute(machine, owner, text, arguments.span)
        ):
            machine.log(Action.COMPARE, name, owner, arguments.span)
            return arguments.get(2)
        if arguments.positional[2:] and is_nothing(arguments.get(2)):
            # Asking with a default of None is a test of the attribute, and assumes nothing.
            return machine.each(owner, lambda one: with_default(_if_there(machine, one, text, arguments.span), ABSENT))
        return with_default(attribute(machine, owner, text, arguments.span), arguments.get(2))

    return machine.each(arguments.get(1), read)


def _if_there(machine: Machine, owner: Value, name: str, span: Span) -> Value:
    is_missing = type(owner) is Record and name not in owner.entries and not owner.rest
    return ABSENT if is_missing else attribute(machine, owner, name, span)


@function("setattr", "object.__setattr__")
def _setattr(machine: Machine, arguments: Arguments) -> Value:
    store(machine, arguments.get(0), arguments.get(1), arguments.get(2), arguments.span)
    return Known(None)


@function("hasattr")
def _hasattr(machine: Machine, arguments: Arguments) -> Value:
    name = string_of(arguments.get(1))

    def has(owner: Value) -> Value:
        if name is None or (type(owner) is not Record and isinstance(owner, Container)):
            return boolean(~is_null(attribute(machine, owner, name or "", arguments.span)), arguments.span)
        if type(owner) is not Record:
            return Known(False)
        if not owner.class_name:
            return Known(name in ("get", "items", "keys", "values"))
        if "type" in owner.entries:
            machine.log(Action.COMPARE, owner.entries["type"].value, Known(name), arguments.span)
        return either(has_key(owner, Known(name)), Known(True), Known(name in _DUMPS))

    return machine.each(arguments.get(0), has)
