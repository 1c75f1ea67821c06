"""Freezes what a call is given, since the program goes on changing its containers afterwards."""

import re

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base import budgets
from compactlint.interp.guards import ALWAYS, Guard
from compactlint.interp.sequences import elements
from compactlint.interp.values import ABSENT, Choice, Container, Items, Known, Record, Unknown, Value, narrow

_DEPTH = 9


class Interest(Struct, frozen=True):
    """What matters in a snapshot."""

    left_out: re.Pattern[str]  # the names of the values that stand for an option not being given
    unread: frozenset[str]  # keys whose values are not copied
    bulk: frozenset[str]  # keys with too much below them to prove each alternative possible


def snapshot(value: Value, when: Guard, interest: Interest) -> Value:
    copies: dict[Value, Value] = {}
    allowed = 0

    def is_possible(guard: Guard, is_bulk: bool) -> bool:
        return is_bulk or guard is ALWAYS or (guard & when).can_hold()

    def freeze(live: Value, depth: int, is_bulk: bool) -> Value:
        nonlocal allowed
        if depth >= _DEPTH - 1:  # one large part must not crowd out the others
            allowed = len(copies) + budgets.VISITS * 10
        if type(live) is Known:
            return live
        live = narrow(live, when)
        if type(live) is Choice:
            kept = [(guard, freeze(one, depth, is_bulk)) for guard, one in live.options if is_possible(guard, is_bulk)]
            return Choice(tuple(kept)) if len(kept) > 1 else kept[0][1] if kept else Unknown(None)
        if type(live) is Unknown and interest.left_out.fullmatch(live.name):
            return ABSENT
        if type(live) is Unknown and None in live.facts.equals and when.implies(live.facts.equals[None]):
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
            items = (item for item in elements(live, when) if is_possible(item.guard, is_bulk))
            copy.items = [replace(item, value=freeze(item.value, depth - 1, is_bulk)) for item in items]
        else:
            copy = Record(live.span)
            copy.rest = list(live.rest) if isinstance(live, Record) else [(ALWAYS, Unknown(live.span, live.taints))]
            for key, entry in live.entries.items():
                if type(read := entry.value) is Unknown and read.origin.parent is live and not read.is_changed:
                    continue  # it was only read
                value = freeze(entry.value, 0 if key in interest.unread else depth - 1, is_bulk or key in interest.bulk)
                copy.entries[key] = replace(entry, value=value)
        copies[live] = copy
        return copy

    return freeze(value, _DEPTH, False)
