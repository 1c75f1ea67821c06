"""lodash, whose functions mostly do what a method of their first argument, or another built-in, does."""

import re
from functools import partial

from msgspec.structs import replace

from compactlint.interp.attributes import index, store
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import merge
from compactlint.interp.operations import boolean, truth
from compactlint.interp.scopes import Closure
from compactlint.interp.stdlib.registry import FUNCTIONS, Function, call_method, function
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Items,
    Known,
    Native,
    Record,
    Value,
    listing,
    passing,
    string_of,
)

_TAKE_CALLBACKS = ("every", "filter", "find", "findIndex", "findLast", "flatMap", "forEach", "map", "reduce", "some")
_WAYS_TO_IMPORT = (".{}", ".default.{}", "/{}", "/{}.default", "/{}.js", "/{}.js.default")
_SYNONYMS = {"assign": "Object.assign", "clone": "copy.copy", "cloneDeep": "structuredClone"}


def _register(name: str, implementation: Function) -> None:
    packages = ("lodash", "lodash-es")
    function(*(package + way.format(name) for package in packages for way in _WAYS_TO_IMPORT))(implementation)


def _as_method(name: str, machine: Machine, arguments: Arguments) -> Value | None:
    if name in _TAKE_CALLBACKS and not isinstance(arguments.get(1), Closure | Native):
        return None  # a matcher, or a property's name
    return call_method(machine, arguments.get(0), name, replace(arguments, positional=arguments.positional[1:]))


def _as_function(name: str, machine: Machine, arguments: Arguments) -> Value | None:
    return FUNCTIONS[name](machine, arguments)


def _reject(machine: Machine, arguments: Arguments) -> Value | None:
    def fails(given: Arguments) -> Value:
        return boolean(~truth(machine.call(arguments.get(1), given)), given.span)

    if type(arguments.get(1)) is not Closure:
        return None
    return _as_method("filter", machine, passing(arguments.span, arguments.get(0), Native(fails)))


def _partition(machine: Machine, arguments: Arguments) -> Value | None:
    passed, failed = _as_method("filter", machine, arguments), _reject(machine, arguments)
    return listing(arguments.span, passed, failed) if passed and failed else None


def _defaults(machine: Machine, arguments: Arguments) -> Value | None:
    if type(target := arguments.get(0)) is not Record:
        return None
    merge(own := Record(None), target)
    for source in (*reversed(arguments.positional[1:]), own):
        merge(target, source, machine.when.given(target.born))
    return target


def _set(machine: Machine, arguments: Arguments) -> Value | None:
    if (path := string_of(arguments.get(1))) is None or not (steps := re.findall(r"[^.\[\]]+", path)):
        return None
    *owners, last = (int(step) if step.isdecimal() else step for step in steps)
    target, span = arguments.get(0), arguments.span
    for key, inner in zip(owners, (*owners, last)[1:], strict=True):
        if index(machine, target, Known(key), span) is ABSENT:
            store(machine, target, Known(key), (Items if isinstance(inner, int) else Record)(span, machine.when), span)
        target = index(machine, target, Known(key), span)
    store(machine, target, Known(last, arguments.get(1).span), arguments.get(2), span)
    return arguments.get(0)


for _name in (*_TAKE_CALLBACKS, "concat", "includes", "join", "slice"):
    _register(_name, partial(_as_method, _name))
for _name, _synonym in _SYNONYMS.items():
    _register(_name, partial(_as_function, _synonym))
for _name, _own in {"defaults": _defaults, "partition": _partition, "reject": _reject, "set": _set}.items():
    _register(_name, _own)
