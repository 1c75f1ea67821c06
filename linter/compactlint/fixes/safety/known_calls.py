"""How a value that a fix would change passes through calls: the project's own, and those of libraries."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from compactlint.base.families import PYTHON
from compactlint.fixes.place import Place, members, pair_named
from compactlint.fixes.safety.changes import Effect, Member, Path, Reading, Step, key_of
from compactlint.fixes.safety.references import Definition, Library, is_method, receiver_of
from compactlint.semantic import outline
from compactlint.syntax import ir
from compactlint.syntax.navigation import children

if TYPE_CHECKING:
    from compactlint.fixes.safety.escapes import Escapes

GETTERS = frozenset({"property", "cached_property"})
PLAIN_DECORATORS = GETTERS | {"staticmethod", "classmethod", "cache", "lru_cache", "override", "dataclass"}
_PLAIN_BASES = frozenset({"object", "ABC", "Generic", "Protocol"})

# Libraries' functions, by their last name.
_COPIES = frozenset(
    {"dict", "list", "tuple", "set", "frozenset", "copy", "deepcopy", "MappingProxyType", "reversed"}
    | {"defaultdict", "deque", "structuredClone", "freeze", "from", "Set", "Headers", "assign", "concat", "resolve"}
)
_SCALAR_CONVERSIONS = frozenset({"int", "float", "Number", "parseInt", "getenv", "get", "min", "max", "round", "floor"})
_ENCODERS = frozenset({"dumps", "stringify", "str", "String", "join", "format"})
_DECODERS = frozenset({"load", "loads", "safe_load", "parse"})
_TAKE_PAIRS = frozenset({"dict", "Map", "fromEntries"})
_KEY_GETTERS = frozenset({"itemgetter", "attrgetter"})
# A key as a library is told of it: by itself, or as a field of a format string or a parameter in SQL.
_NAMED_KEY = re.compile(r"(?:^(?=\w+$)|[{\[:@$]|%\()(\w+)")

# Methods of lists, mappings and strings.
_GETS = frozenset({"get", "pop", "setdefault", "at", "shift", "find", "findLast"})
_KEEPS = frozenset({"copy", "slice", "concat", "filter", "strip", "trim", "encode", "toString"})
_ADDS_ONE = frozenset({"append", "push", "unshift", "insert", "add", "splice", "set", "setdefault"})
_ADDS_ALL = frozenset({"extend", "update"})
_VISITS = frozenset({"map", "flatMap", "forEach", "filter", "find", "findLast", "findIndex", "some", "every", "reduce"})

Slot = int | str | Step | None  # a position, a keyword, or None where the path's own keys are the keywords


def is_plain_base(base: Library) -> bool:
    return _last_name(base) in _PLAIN_BASES


def used_in_call(escapes: Escapes, place: Place, path: Path) -> None:
    call = place.outer
    assert isinstance(call.node, ir.Call)
    if call.node.callee is not place.node:
        passed(escapes, call, call.node.arguments.index(place.node), path)
    elif path[:1] == (Step.CALL,):
        escapes.follow(call, path[1:])
    elif path[:2] == (Member("__call__"), Step.CALL):
        escapes.follow(call, path[2:])


def spread_into(escapes: Escapes, spread: Place, path: Path) -> None:
    call = spread.outer
    assert isinstance(call.node, ir.Call)
    if spread.node in call.node.arguments:
        inner = escapes.element(path)
        if inner is not None:
            passed(escapes, call, Step.ELEMENT, inner)
        elif not path and outline.last_name(call.node) in _ADDS_ONE and (collection := _collection_of(escapes, call)):
            escapes.share(collection, path)
        elif not path and not all(isinstance(callee, Library) for callee in escapes.references.callees(call)):
            escapes.note(Reading.DEPENDED_ON)  # its parameters go by position
    elif path:
        passed(escapes, call, path[0] if isinstance(path[0], str) else Step.ELEMENT, path[1:])
    elif any(pair_named(call.node, key) for key in escapes.subject.keys if isinstance(key, str)):
        escapes.note(Reading.DEPENDED_ON)  # the keyword would be given twice
    else:
        passed(escapes, call, None, path)


def passed(escapes: Escapes, call: Place, slot: Slot, path: Path) -> None:
    """The value is an argument."""
    assert isinstance(call.node, ir.Call)
    name = outline.last_name(call.node)
    if call.node.callee.span in escapes.requests:
        escapes.note(Reading.SENT)
    elif name in _ADDS_ONE | _ADDS_ALL and (collection := _collection_of(escapes, call)):
        escapes.share(collection, _within(slot, path) if name in _ADDS_ALL else (_key_set_by(call.node), *path))
        if name == "setdefault":
            escapes.follow(call, path)
    else:
        for definition in escapes.references.callees(call):
            _pass_to(escapes, definition, call, slot, path)


def _collection_of(escapes: Escapes, call: Place) -> Place | None:
    """The receiver of a method, unless it is known to be an object of some class, and so no list or mapping."""
    assert isinstance(call.node, ir.Call)
    if not isinstance(method := call.node.callee, ir.Attribute):
        return None
    receiver, references = call.inner(method, method.owner), escapes.references
    for found in references.definitions(receiver):
        if isinstance(found, Library) and "." in found.name and _last_name(found) not in _COPIES | _DECODERS:
            return None
        if isinstance(found, Place) and isinstance(found.node, ir.Call):
            makers = references.callees(found)
            if any(isinstance(one, Place) and isinstance(one.node, ir.Class) for one in makers):
                return None
    return None if references.class_of_receiver(receiver) else receiver


def _key_set_by(call: ir.Call) -> str | Step:
    return key_of(call.arguments[0]) if outline.last_name(call) in ("set", "setdefault") else Step.ELEMENT


def _within(slot: Slot, path: Path) -> Path:
    """The path in a mapping that is made of a call's arguments."""
    return (slot, *path) if isinstance(slot, str) else path


def _pass_to(escapes: Escapes, definition: Definition, call: Place, slot: Slot, path: Path) -> None:
    match definition:
        case Library():
            _pass_to_library(escapes, definition, call, slot, path)
        case Place(node=ir.Function()):
            _pass_to_function(escapes, definition, slot, path)
        case Place(node=ir.Class() as owner):
            if constructor := next(_constructors(definition, owner), None):
                _pass_to_function(escapes, constructor, slot, path)
            elif isinstance(slot, str):
                escapes.instance(definition, (Member(slot), *path))
            else:
                escapes.note(Reading.DEPENDED_ON if slot is None else Reading.LOST)
        case _:
            escapes.note(Reading.LOST)


def _constructors(place: Place, owner: ir.Class) -> Iterator[Place]:
    for member in owner.parts.body:
        if isinstance(method := outline.definition(member), ir.Function) and method.name == "__init__":
            yield place.inner(member, method)


def _parameters(function: Place) -> list[ir.Parameter]:
    """Those that a caller gives."""
    assert isinstance(function.node, ir.Function)
    has_self = is_method(function) and receiver_of(function) not in ("this", None)
    return list(function.node.parts.parameters[has_self:])


def _pass_to_function(escapes: Escapes, function: Place, slot: Slot, path: Path) -> None:
    assert isinstance(function.node, ir.Function)
    if set(outline.decorator_names(function.node)) - PLAIN_DECORATORS:
        escapes.note(Reading.UNSEEN)
    if function.module.source.family is not PYTHON:
        for mention in escapes.references.mentions(function, "arguments"):
            if isinstance(mention.node, ir.Name):
                escapes.follow(mention, (Step.ELEMENT, *path))
    parameters = _parameters(function)
    plain = [one for one in parameters if one.kind == "plain"]
    named = {outline.last_name(one.target): one for one in parameters if one.kind in ("plain", "keyword-only")}
    rest = next((one for one in parameters if one.kind == ("rest" if isinstance(slot, int) else "keywords")), None)
    if isinstance(slot, int) and slot < len(plain):
        parameter = plain[slot]
    elif slot in named:
        parameter = named[str(slot)]
    elif slot is Step.ELEMENT:
        return escapes.note(Reading.LOST)
    elif rest and (slot is not None or escapes.subject.keys.isdisjoint(named)):
        parameter, path = rest, (Step.ELEMENT, *path) if isinstance(slot, int) else _within(slot, path)
    else:
        return escapes.note(Reading.DEPENDED_ON) if slot is None else None
    return escapes.bind(function.inner(parameter, parameter.target), path)


def _pass_to_library(escapes: Escapes, library: Library, call: Place, slot: Slot, path: Path) -> None:
    assert isinstance(call.node, ir.Call)
    name, subject = _last_name(library), escapes.subject
    is_scalar = not path and not subject.keys
    if name in _TAKE_PAIRS and path[:2] == (Step.ELEMENT, Step.ELEMENT):
        escapes.follow(call, path[1:])
    if name in ("format", "from"):
        handed_with(escapes, call, _within(slot, path))
    if name == "len":
        counted(escapes, call, path)
    elif name == "getattr" and slot == 0 and len(call.node.arguments) > 1:
        if (inner := escapes.part(key_of(call.node.arguments[1]), path)) is not None:
            escapes.follow(call, inner)
    elif name in _ENCODERS and not _needs_old_type(escapes, name, path):
        escapes.encode(call, path)
    elif name in _DECODERS and path[:1] == (Step.TEXT,):
        escapes.follow(call, path[1:])
    elif name in ("map", "flatMap") and path[:1] == (Step.CALL,):
        escapes.follow(call, (Step.ELEMENT, *path[1:]) if name == "map" else path[1:])
    elif name in _COPIES or (escapes.program.imports.is_library(library.name) and not library.name.count("()")):
        # A client's class keeps its options, and the SDK's typed dictionaries are their keywords.
        escapes.follow(call, _within(slot, path))
        if name == "assign" and call.node.arguments:
            escapes.share(call.inner(call.node.arguments[0]), path)
    elif name in _SCALAR_CONVERSIONS and is_scalar and subject.effect is not Effect.RESHAPES:
        escapes.follow(call, path)
    else:
        _pass_to_unseen(escapes, call, path)


def _needs_old_type(escapes: Escapes, encoder: str, path: Path) -> bool:
    subject = escapes.subject
    is_replaced = subject.effect is Effect.RESHAPES and not subject.keys
    return encoder in ("join", "format") and is_replaced and subject.is_bare(path)


def handed_with(escapes: Escapes, operation: Place, path: Path) -> None:
    """A library gets the value beside other operands: functions that it may call with it, and keys to look up."""
    subject = escapes.subject
    changed = subject.keys or set(path[-1:])
    for operand in _operands(operation):
        for found in escapes.references.definitions(operand):
            match found:
                case Place(node=ir.Function()) if path[:1] != (Step.CALL,):
                    _called_back(escapes, found, path)
                case Place(node=ir.Constant(value=str(text))) if subject.effect is Effect.RESHAPES:
                    if not changed.isdisjoint(_NAMED_KEY.findall(text)):
                        escapes.note(Reading.DEPENDED_ON)


def _operands(operation: Place) -> Iterator[Place]:
    for operand in map(operation.inner, children(operation.node)):
        match operand.node:
            case ir.Pair(value=value):
                operand = operand.inner(value)
            case ir.Attribute(owner=owner):
                yield operand.inner(owner)
        is_getter = isinstance(operand.node, ir.Call) and outline.last_name(operand.node) in _KEY_GETTERS
        yield from _operands(operand) if is_getter else [operand]


def _called_back(escapes: Escapes, function: Place, path: Path) -> None:
    """Any parameter may get what the library was given, or an element of that."""
    for position in range(len(_parameters(function))):
        _pass_to_function(escapes, function, position, path)
        if path[:1] == (Step.ELEMENT,):
            _pass_to_function(escapes, function, position, path[1:])


def _pass_to_unseen(escapes: Escapes, call: Place, path: Path) -> None:
    """It may give back what it was given, its elements, or what a callback returned."""
    subject = escapes.subject
    is_default = subject.effect is Effect.RENUMBERS and call.node.span.covers(subject.place.node.span)
    escapes.note_use(path, is_tolerant=bool(subject.keys) or is_default)
    handed_with(escapes, call, path)
    escapes.follow(call, path[1:] if path[:1] == (Step.CALL,) else path)
    if path[:1] == (Step.ELEMENT,) and outline.last_name(call.node) in ("enumerate", "zip", "entries"):
        escapes.follow(call, (Step.ELEMENT, *path))
    elif path and isinstance(path[0], str) and outline.last_name(call.node) in ("entries", "values"):
        _walk_entries(escapes, call, outline.last_name(call.node), path)


def _walk_entries(escapes: Escapes, call: Place, name: str, path: Path) -> None:
    escapes.follow(call, (Step.ELEMENT,) * (1 if name == "values" else 2) + path[1:])


def is_method_of_value(access: Place, name: str | Step, path: Path) -> bool:
    """Whether a call is of a method of the data itself, and not of a function that it holds."""
    is_held = bool(path) and (isinstance(path[0], Member) or path[0] == name or path[0] is Step.CALL)
    return isinstance(access.node, ir.Attribute) and not is_held


def method_called(escapes: Escapes, call: Place, name: str, path: Path) -> None:
    assert isinstance(call.node, ir.Call)
    arguments, subject = call.node.arguments, escapes.subject
    if call.node.callee.span in escapes.requests:
        return escapes.note(Reading.SENT)
    if not (path or subject.keys or subject.is_text):
        return escapes.note_use(path)
    if name in _VISITS and arguments and (inner := escapes.element(path)) is not None:
        for callback in escapes.references.definitions(call.inner(arguments[0])):
            _pass_to(escapes, callback, call, int(name == "reduce"), inner)
    if name in _GETS:
        key = key_of(arguments[0]) if arguments else Step.ELEMENT
        if (inner := escapes.part(key, path)) is not None:
            escapes.follow(call, inner)
    elif name in _KEEPS:
        escapes.follow(call, path)
    elif name in _ENCODERS and not _needs_old_type(escapes, name, path):
        escapes.encode(call, path)
    elif name in ("insert", "splice") and not path:
        escapes.note_use(path)
    elif name in ("items", "values") and path:
        _walk_entries(escapes, call, name, path)
    elif name not in _ADDS_ONE | _ADDS_ALL | _VISITS:
        escapes.note_use(path, is_tolerant=bool(subject.keys))
        handed_with(escapes, call, path)
        escapes.follow(call, path)
    return None


def counted(escapes: Escapes, length: Place, path: Path) -> None:
    """A count that is only compared with zero is a test of truth."""
    match length.parent:
        case _ if path:
            pass
        case ir.Compare(right=ir.Constant(value=0)) | ir.If() | ir.Conditional() | ir.Logical() | ir.Unary():
            escapes.note_test(path)
        case _:
            escapes.note_use(path, is_tolerant=bool(escapes.subject.keys))


def result_shared(escapes: Escapes, call: Place, path: Path) -> None:
    """The value is put into an object that a call returned."""
    assert isinstance(call.node, ir.Call)
    if outline.last_name(call.node) in _GETS and (collection := _collection_of(escapes, call)):
        key = key_of(call.node.arguments[0]) if call.node.arguments else Step.ELEMENT
        return escapes.share(collection, (key, *path))
    for definition in escapes.references.callees(call):
        match definition:
            case Library() if _last_name(definition) in _COPIES | _KEEPS:
                pass
            case Library():
                escapes.note(Reading.UNSEEN)
            case Place(node=ir.Function()):
                for result in results_of(definition):
                    escapes.share(result, path)
            case Place(node=ir.Class()) if isinstance(path[0], str):
                escapes.instance(definition, (Member(path[0]), *path[1:]))
            case _:
                escapes.note(Reading.LOST)
    return None


def parameter_shared(escapes: Escapes, parameter: Place, path: Path) -> None:
    """The value is put into an object that a caller passed in."""
    calls = escapes.references.callers(parameter.outer)
    if not calls:
        escapes.note(Reading.UNSEEN)
    for call in calls:
        if argument := argument_for(parameter, call):
            escapes.share(argument, path)
        elif any(isinstance(member, ir.Spread) for member in members(call.node)):
            escapes.note(Reading.LOST)


def argument_for(parameter: Place, call: Place) -> Place | None:
    assert isinstance(call.node, ir.Call) and isinstance(parameter.node, ir.Parameter)
    if pair := pair_named(call.node, outline.last_name(parameter.node.target)):
        return call.inner(pair, pair.value)
    plain = [one for one in _parameters(parameter.outer) if one.kind == "plain"]
    given = call.node.arguments[plain.index(parameter.node) :] if parameter.node in plain else ()
    return call.inner(given[0]) if given and not isinstance(given[0], ir.Spread) else None


def results_of(function: Place) -> list[Place]:
    found, pending = [], [function]
    while pending:
        place = pending.pop()
        if isinstance(place.node, ir.Return):
            found += [place.inner(place.node.value)] if place.node.value else []
        elif place is function or not isinstance(place.node, ir.Function | ir.Class):
            pending += map(place.inner, children(place.node))
    return found


def _last_name(library: Library) -> str:
    return library.name.removesuffix("()").rpartition(".")[2]
