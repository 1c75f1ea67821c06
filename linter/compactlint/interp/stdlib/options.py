"""Declared options and their defaults: dataclass and pydantic fields, argparse, commander and zod."""

import re
from collections.abc import Hashable

from compactlint.base.families import PYTHON
from compactlint.interp.external import result_of
from compactlint.interp.invocation import option_name
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import copy_record
from compactlint.interp.scopes import Closure
from compactlint.interp.stdlib.registry import function, method
from compactlint.interp.values import (
    ABSENT,
    Arguments,
    Entry,
    Record,
    Unknown,
    Value,
    containers,
    overridable,
    string_of,
    strings_in,
)
from compactlint.semantic import outline

_COMMAND = re.compile(r"(\.program|[cC]ommand\(\))$")


@function("dataclasses.field", "pydantic.Field", "pydantic.v1.Field", "attrs.field", "typer.Option", "typer.Argument")
def _field(machine: Machine, arguments: Arguments) -> Value:
    if (factory := arguments.get(None, "default_factory")) is not ABSENT:
        return machine.apply(factory, arguments.span)
    default = arguments.get(0, "default")
    return Unknown(arguments.span) if default is ABSENT else default


@method((Unknown,), "add_argument")
def _add_argument(machine: Machine, parser: Unknown, arguments: Arguments) -> Value:
    flags = [flag for value in arguments.positional for flag in strings_in(value)]
    name = string_of(arguments.get(None, "dest")) or option_name(max(flags, key=len, default=""))
    if (default := arguments.get(None, "default")) is not ABSENT:
        owner = next((link for link in parser.ancestry() if link.name.endswith("ArgumentParser()")), parser)
        parsed = owner.facts.derived.setdefault("parsed", Unknown(arguments.span))
        parsed.entries[name] = Entry(overridable(default, Unknown(arguments.span)))
    return Unknown(arguments.span)


@method((Unknown,), "parse_args")
def _parse_arguments(machine: Machine, parser: Unknown, arguments: Arguments) -> Value | None:
    return parser.facts.derived.get("parsed")


@method((Unknown,), "option")
def _commander_option(machine: Machine, program: Unknown, arguments: Arguments) -> Value | None:
    if arguments.span.family is PYTHON or len(arguments.positional) < 3:
        return None
    if type(default := arguments.positional[-1]) is not Closure:
        parsed = _command_of(program).facts.derived.setdefault("parsed", Unknown(arguments.span))
        key = _commander_key(string_of(arguments.get(0)) or "")
        parsed.entries[key] = Entry(overridable(default, Unknown(arguments.span)))
    return program


@method((Unknown,), "opts")
def _commander_options(machine: Machine, program: Unknown, arguments: Arguments) -> Value | None:
    return _command_of(program).facts.derived.get("parsed")


def _command_of(chain: Unknown) -> Unknown:
    """The object at the start of a chain of calls, such as `program.name("x").parse()`."""
    return next((link for link in chain.ancestry() if _COMMAND.search(link.name)), chain)


def _commander_key(flags: str) -> str:
    """`-k, --keep-turns <n>` is read as `keepTurns`."""
    long_flag = flags.rpartition("--")[2].partition(" ")[0]
    first, *others = long_flag.split("-")
    return first + "".join(word.capitalize() for word in others)


@method((Unknown,), "default", "transform")
def _zod_step(machine: Machine, schema: Unknown, arguments: Arguments) -> Value | None:
    """These keep their functions for `parse` to call."""
    if not schema.name.startswith("zod") or arguments.call is None:
        return None
    return result_of(machine, schema.child(f".{outline.last_name(arguments.call)}", None), arguments)


@method((Unknown,), "parse")
def _zod_parse(machine: Machine, schema: Unknown, arguments: Arguments) -> Value | None:
    if arguments.span.family is PYTHON or not schema.name.startswith("zod"):
        return None
    parsed = arguments.get(0)
    if not machine.observer.matters(parsed):
        parsed = _with_defaults(machine, schema, Unknown(arguments.span))
    elif type(parsed) is Record and not parsed.class_name:
        parsed = _completed(machine, schema, parsed)
    for name, given in reversed(_calls_behind(schema)):
        if name.endswith(".transform()"):
            parsed = machine.apply(given.get(0), arguments.span, parsed)
    return parsed


def _completed(machine: Machine, schema: Value, given: Record) -> Record:
    """A copy of a mapping, with the schema's defaults for the keys that it lacks."""
    made = copy_record(machine, given, given.span)
    for key, entry in _shape_of(schema).items():
        if key not in made.entries and (default := _default_of(machine, entry.value)):
            made.entries[key] = Entry(default, entry.key_span)
    return made


def _with_defaults(machine: Machine, schema: Value, parsed: Unknown) -> Value:
    for key, entry in (shape := _shape_of(schema)).items():
        parsed.entries[key] = Entry(_with_defaults(machine, entry.value, Unknown(entry.key_span)))
    default = _default_of(machine, schema)
    return overridable(default, parsed) if default and not shape else parsed


def _shape_of(schema: Value) -> dict[Hashable, Entry]:
    shapes = (given.get(0) for name, given in _calls_behind(schema) if name.endswith(".object()"))
    return next((shape.entries for shape in shapes if isinstance(shape, Record)), {})


def _default_of(machine: Machine, schema: Value) -> Value | None:
    for name, given in _calls_behind(schema):
        if name.endswith(".default()"):
            return machine.apply(given.get(0), given.span) if type(given.get(0)) is Closure else given.get(0)
    return None


def _calls_behind(built: Value) -> list[tuple[str, Arguments]]:
    """The name and arguments of each call in a chain such as `z.number().default(3)`, last first."""
    links = next((made.ancestry() for made in containers(built) if type(made) is Unknown), ())
    return [(link.name, link.origin.arguments) for link in links if link.origin.arguments]
