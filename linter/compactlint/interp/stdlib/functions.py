"""Built-ins that only pass a value or a call along."""

from msgspec.structs import replace

from compactlint.interp.machine import Machine
from compactlint.interp.mappings import copy_record, merge
from compactlint.interp.scopes import Closure
from compactlint.interp.stdlib.registry import function, method
from compactlint.interp.values import Arguments, Native, Unknown, Value
from compactlint.syntax import ir


@function("Object.freeze", "Promise.resolve", "Promise.race", "asyncio.run", "asyncio.wait_for", "asyncio.shield")
@function("asyncio.create_task", "asyncio.ensure_future", "contextlib.closing", "contextlib.aclosing")
@function("os.path.abspath", "os.path.realpath", "url.fileURLToPath", "URL")
def _first_argument(machine: Machine, arguments: Arguments) -> Value:
    return arguments.get(0)


@function("asyncio.to_thread", "anyio.to_thread.run_sync", "fastapi.concurrency.run_in_threadpool")
def _forward(machine: Machine, arguments: Arguments) -> Value:
    return machine.call(arguments.get(0), _without_first(arguments))


@method((Unknown,), "run_in_executor")
def _run_in_executor(machine: Machine, loop: Value, arguments: Arguments) -> Value:
    return _forward(machine, _without_first(arguments))


@method((Unknown,), "submit")
def _submit(machine: Machine, executor: Value, arguments: Arguments) -> Value | None:
    return _forward(machine, arguments) if isinstance(arguments.get(0), Closure | Native) else None


def _without_first(arguments: Arguments) -> Arguments:
    return replace(arguments, positional=arguments.positional[1:])


@function("functools.partial")
def _partial(machine: Machine, bound: Arguments) -> Value:
    def run(later: Arguments) -> Value:
        keywords = copy_record(machine, bound.keywords, later.span)
        merge(keywords, later.keywords)
        return _forward(machine, replace(later, positional=bound.positional + later.positional, keywords=keywords))

    return Native(run)


@method((Closure, Unknown), "bind")
def _bind(machine: Machine, callee: Value, arguments: Arguments) -> Value | None:
    binds_this = arguments.span.family.has_this and len(arguments.positional) == 1 and not _is_given_options(arguments)
    return callee if binds_this else None


def _is_given_options(arguments: Arguments) -> bool:
    """`runnable.bind({ … })` binds options, not `this`."""
    return arguments.call is not None and any(isinstance(node, ir.Mapping) for node in arguments.call.arguments)
