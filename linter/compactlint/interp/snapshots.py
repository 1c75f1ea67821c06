"""Freezes what a call is given, since the program goes on changing its containers afterwards."""

import re

from msgspec.structs import replace

from compactlint.base import budgets
from compactlint.interp.guards import ALWAYS, Guard
from compactlint.interp.sequences import elements
from compactlint.interp.values import ABSENT, Choice, Container, Items, Known, Record, Unknown, Value, narrow

_DEPTH = 9
_UNREAD_KEYS = frozenset({"input_schema", "input", "source", "parameters"})  # large, and no rule looks inside


def snapshot(value: Value, when: Guard, left_out: re.Pattern[str]) -> Value:
    """`left_out` matches the names of the values that stand for an option not being given."""
    copies: dict[Value, Value] = {}
    allowed = 0

    def freeze(live: Value, depth: int) -> Value:
        nonlocal allowed
        if depth >= _DEPTH - 1:  # one large part must not crowd out the others
            allowed = len(copies) + budgets.VISITS * 10
        if type(live) is Known:
            return live
        live = narrow(live, when)
        if type(live) is Choice:
            return Choice(tuple((guard, freeze(option, depth)) for guard, option in live.options))
        if type(live) is Unknown and left_out.fullmatch(live.name):
            return ABSENT
        if type(live) is Unknown and None in live.equals and when.implies(live.equals[None]):
            return Known(None, live.span)
        if not isinstance(live, Container) or (type(live) is Unknown and not live.is_changed):
            return live
        if live in copies:
            return copies[live]
        if not depth or len(copies) > allowed:
            return Unknown(live.span)
        copies[live] = Unknown(live.span)  # what a container that holds itself holds
        copy: Container
        if type(live) is Items or (type(live) is Unknown and live.items):
            copy = Items(live.span)
            copy.items = [replace(item, value=freeze(item.value, depth - 1)) for item in elements(live, when)]
        else:
            copy = Record(live.span)
            copy.rest = list(live.rest) if isinstance(live, Record) else [(ALWAYS, Unknown(live.span, live.taints))]
            for key, entry in live.entries.items():
                copy.entries[key] = replace(entry, value=freeze(entry.value, 0 if key in _UNREAD_KEYS else depth - 1))
        copies[live] = copy
        return copy

    return freeze(value, _DEPTH)
