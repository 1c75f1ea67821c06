"""Built-ins that only pass a value or a call along."""

from compactlint.analysis.guards import ALWAYS, any_of, assumption
from compactlint.analysis.library.registry import function, is_python, method
from compactlint.analysis.machine import Machine
from compactlint.analysis.mappings import copy_record, merge
from compactlint.analysis.operations import equal, truth
from compactlint.analysis.scopes import Closure
from compactlint.analysis.values import ABSENT, Arguments, Native, Option, Unknown, Value, choose

_ASSERT_MODULES = ("assert", "assert.default", "assert/strict", "assert/strict.default", "assert.strict")


@function("Object.freeze", "Promise.resolve", "Promise.race", "asyncio.run", "asyncio.wait_for", "asyncio.shield")
@function("asyncio.create_task", "asyncio.ensure_future", "contextlib.closing", "contextlib.aclosing")
def _first_argument(machine: Machine, arguments: Arguments) -> Value:
    return arguments.get(0)


@function("asyncio.to_thread", "anyio.to_thread.run_sync", "fastapi.concurrency.run_in_threadpool")
def _forward(machine: Machine, arguments: Arguments) -> Value:
    return machine.call(arguments.get(0), arguments._replace(positional=arguments.positional[1:]))


@method((Unknown,), "run_in_executor")
def _run_in_executor(machine: Machine, loop: Value, arguments: Arguments) -> Value:
    return _forward(machine, arguments._replace(positional=arguments.positional[1:]))


@function("functools.partial")
def _partial(machine: Machine, bound: Arguments) -> Value:
    def run(later: Arguments) -> Value:
        keywords = copy_record(machine, bound.keywords, later.span)
        merge(keywords, later.keywords)
        return _forward(machine, later._replace(positional=bound.positional + later.positional, keywords=keywords))

    return Native(run)


@method((Closure, Unknown), "bind")
def _bind(machine: Machine, callee: Value, arguments: Arguments) -> Value | None:
    return None if is_python(arguments) or len(arguments.positional) != 1 or _is_options(arguments) else callee


def _is_options(arguments: Arguments) -> bool:
    """`model.bind({ … })` binds options, not `this`."""
    given = arguments.get(0).span
    return given is not None and arguments.span.covers(given) and given.text.startswith("{")


@method((Value,), "then")
def _then(machine: Machine, promised: Value, arguments: Arguments) -> Value:
    return machine.apply(arguments.get(0), arguments.span, promised)


@method((Value,), "catch")
def _catch(machine: Machine, promised: Value, arguments: Arguments) -> Value:
    succeeds = assumption()
    return machine.branches(
        [(succeeds, promised), (~succeeds, arguments.keywords)],
        lambda arm: arm if arm is promised else machine.apply(arguments.get(0), arguments.span, Unknown(None)),
    )


@method((Value,), "finally")
def _settled(machine: Machine, promised: Value, arguments: Arguments) -> Value:
    return promised


@function("assert", "assert.default", "assert/strict.default", "tiny-invariant.default")
@function(*(f"{module}.ok" for module in _ASSERT_MODULES))
def _assert(machine: Machine, arguments: Arguments) -> Value:
    machine.when &= truth(arguments.get(0))
    return ABSENT


@function(*(f"{module}.{name}" for module in _ASSERT_MODULES for name in ("equal", "strictEqual")))
def _assert_equal(machine: Machine, arguments: Arguments) -> Value:
    machine.when &= equal(arguments.get(0), arguments.get(1))
    return ABSENT


@function("Promise")
def _promise(machine: Machine, arguments: Arguments) -> Value:
    results: list[Option] = []

    def resolve(given: Arguments) -> Value:
        results.append((machine.when & ~any_of(guard for guard, _ in results), given.get(0)))
        return ABSENT

    with machine.only(ALWAYS):
        machine.apply(arguments.get(0), arguments.span, Native(resolve), Unknown(arguments.span))
    return choose(results)
