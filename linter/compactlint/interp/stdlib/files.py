"""Paths, and files that are read by a literal path."""

import posixpath

from msgspec.structs import replace

from compactlint.base.families import DATA, PYTHON
from compactlint.interp.guards import ALWAYS
from compactlint.interp.machine import Machine
from compactlint.interp.modules import data_in, open_module
from compactlint.interp.operations import compute, concatenate
from compactlint.interp.stdlib.registry import function, method
from compactlint.interp.values import Arguments, Known, Text, Unknown, Value, options, string_of


@function("open", "fs.readFileSync", "fs.default.readFileSync", "fs/promises.readFile", "fs.promises.readFile")
@function("fs/promises.default.readFile", "Deno.readTextFile")
def _open(machine: Machine, arguments: Arguments) -> Value | None:
    if not set("wax").isdisjoint(string_of(arguments.get(1, "mode")) or "") and arguments.span.family is PYTHON:
        return None
    return machine.each(arguments.get(0), lambda path: _read(machine, path, arguments) or Unknown(arguments.span))


@method((Known,), "read_text", "read_bytes", "open")
def _read(machine: Machine, path: Value, arguments: Arguments) -> Value | None:
    if (name := string_of(path)) is None:
        return None
    program = machine.program
    # The working directory is unknown: take the nearest folder above the code that has such a file.
    for folder in program.imports.folders_up(posixpath.dirname(arguments.span.source.path)):
        found = posixpath.normpath(posixpath.join(folder, name))
        module = program.files.module(found) if program.files.is_file(found) else None
        if module and module.source.family is DATA:
            contents = Unknown(arguments.span)
            contents.facts.truth, contents.payload = ALWAYS, data_in(machine, module)
            return contents
    return None


@function("pathlib.Path", "os.path.join", "path.join", "path.resolve", "path.default.join", "path.default.resolve")
def _path(machine: Machine, arguments: Arguments) -> Value | None:
    if any(type(option) is not Known for part in arguments.positional for _, option in options(part)):
        return None
    return compute(posixpath.join, arguments.span, *arguments.positional)


@method((Known,), "joinpath")
def _join_path(machine: Machine, path: Known, arguments: Arguments) -> Value | None:
    return _path(machine, replace(arguments, positional=[path, *arguments.positional]))


@method((Known,), "with_name")
def _sibling(machine: Machine, path: Known, arguments: Arguments) -> Value:
    return concatenate([(ALWAYS, path), (ALWAYS, Known("/../")), (ALWAYS, arguments.get(0))], arguments.span)


@method((Known, Text), "resolve", "absolute", "expanduser")
def _same_path(machine: Machine, path: Value, arguments: Arguments) -> Value:
    return path


@function("process.cwd", "os.getcwd", "pathlib.Path.cwd")
def _working_directory(machine: Machine, arguments: Arguments) -> Value:
    return Known(".")


@function("os.path.dirname", "path.dirname", "path.default.dirname")
def _folder(machine: Machine, arguments: Arguments) -> Value:
    return compute(posixpath.dirname, arguments.span, arguments.get(0))


@function("require")
def _require(machine: Machine, arguments: Arguments) -> Value | None:
    specifier = string_of(arguments.get(0))
    return None if specifier is None else open_module(machine, arguments.span.source, specifier)
