"""React's state, which each render reads from a store that we cannot see."""

from compactlint.interp.external import call_external
from compactlint.interp.machine import Machine
from compactlint.interp.scopes import Closure
from compactlint.interp.stdlib.registry import function
from compactlint.interp.values import Arguments, Known, Native, Unknown, Value, listing, overridable, passing


@function("react.useState", "react.default.useState", "preact/hooks.useState")
def _use_state(machine: Machine, arguments: Arguments) -> Value:
    initial, state = arguments.get(0), Unknown(arguments.span)
    current = overridable(initial, state) if type(initial) is Known and initial.value else state

    def update(given: Arguments) -> Value:
        new = given.get(0)
        if type(new) is Closure:
            new = machine.apply(new, given.span, current)
        return call_external(machine, Unknown(given.callee, name="react.useState()[]"), passing(given.span, new))

    return listing(arguments.span, current, Native(update))
