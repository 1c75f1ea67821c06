"""Promises and futures. One stands for its own result, so awaiting it changes nothing."""

from compactlint.interp.guards import ALWAYS, any_of
from compactlint.interp.machine import Machine
from compactlint.interp.stdlib.registry import function, method
from compactlint.interp.values import ABSENT, Arguments, Native, Option, Unknown, Value, choose, listing


@function("Promise")
def _promise(machine: Machine, arguments: Arguments) -> Value:
    results: list[Option] = []

    def resolve(given: Arguments) -> Value:
        is_settled = any_of(guard for guard, _ in results)
        results.append((machine.when & ~is_settled, given.get(0)))
        return ABSENT

    with machine.only(ALWAYS):
        machine.apply(arguments.get(0), arguments.span, Native(resolve), Unknown(arguments.span))
    return choose(results)


@function("asyncio.gather")
def _gather(machine: Machine, arguments: Arguments) -> Value | None:
    return None if arguments.is_open else listing(arguments.span, *arguments.positional)


@method((Value,), "then")
def _then(machine: Machine, promised: Value, arguments: Arguments) -> Value:
    return machine.apply(arguments.get(0), arguments.span, promised)


@method((Value,), "catch")
def _catch(machine: Machine, promised: Value, arguments: Arguments) -> Value:
    succeeds, error = machine.may_fail(), Unknown(None)

    def settle(outcome: Value) -> Value:
        return machine.apply(arguments.get(0), arguments.span, error) if outcome is error else outcome

    return machine.branches([(succeeds, promised), (~succeeds, error)], settle)


@method((Value,), "finally")
def _finally(machine: Machine, promised: Value, arguments: Arguments) -> Value:
    return promised
