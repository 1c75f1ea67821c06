"""Path conditions, as formulas over the program's unresolved tests. They are never approximated.

A condition is a set of literals that all hold. A literal is a test, its negation, or the negation of another set:

    if a: return        {~a}
    if b and c: return  {~a, ~{b, c}}
    if b: ...           {~a, ~{b, c}, b}, which implies ~c

Equal sets are one object. The operators give `NEVER` or `ALWAYS` where a short search proves it, which is all that the
evaluator needs: what it does on an impossible path is recorded under a condition that cannot hold. `can_hold` is exact.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import count
from operator import and_, attrgetter, or_

from compactlint.interp.solver import by_order, current_solver, search

ENVIRONMENT = object()  # the subject of the assumption that a variable is not set
_SUPPORT_BITS = 4096
_orders, _tests = count(1), count()
_negation_of = attrgetter("negation")
_EMPTY: frozenset["Guard"] = frozenset()
_FEW_TESTS = 12  # with more, a short search seldom proves anything
_QUICK_VISITS, _PATIENT_VISITS = 24, 400  # to clauses, in a search
_LITERALS_BETWEEN_CHECKS = 4096


class _Effort:
    """Work on conditions, which counts against a run's budget. One operation on values can do any amount of it."""

    def __init__(self) -> None:
        self.literals = 0  # looked at, and not yet charged for
        self.check: Callable[[], None] | None = None  # charges for them, and raises once the budget is spent


effort = _Effort()


class Guard:
    __slots__ = (
        *("clauses", "conjunctions", "_can_hold", "is_assumption", "is_negation", "is_test", "literals", "negation"),
        *("newest", "order", "ordinary", "sets", "additions", "subject", "support"),
    )

    def __init__(self, support: int) -> None:
        """A literal; `_of` makes a set of several."""
        self.order = next(_orders)
        self.literals = frozenset((self,))
        self.newest = self
        self.support = support  # a Bloom filter of its tests
        self.negation: Guard = None  # type: ignore[assignment]  # a literal always has one, and a set once it is asked
        self.is_test = self.is_assumption = self.is_negation = False
        self.subject: object = None  # the value that a test is about
        self.clauses: list[Guard] | None = None  # the small ones among its literals
        self.ordinary: Guard | None = None
        self._can_hold: bool | None = None
        self.sets: dict[frozenset[Guard], Guard] = {}  # those whose newest literal this is, so they are freed with it
        self.conjunctions: dict[Guard, Guard] = {}  # with older conditions, likewise
        self.additions: dict[Guard, frozenset[Guard] | None] = {}

    def __and__(self, other: "Guard") -> "Guard":
        if self is ALWAYS or self is other or other is NEVER:
            return other
        if other is ALWAYS or self is NEVER:
            return self
        if self.order < other.order:
            self, other = other, self
        if (result := self.conjunctions.get(other)) is None:
            result = self.conjunctions[other] = _conjoin(self, other)
        return result

    def __or__(self, other: "Guard") -> "Guard":
        if self is NEVER or self is other or other is ALWAYS:
            return other
        return self if other is NEVER or self is ALWAYS else _disjoin(self, other)

    def __invert__(self) -> "Guard":
        if self.negation is None:
            self.negation = Guard(self.support)
            self.negation.negation, self.negation.is_negation = self, True
        return self.negation

    def __bool__(self) -> bool:
        """Whether the condition may hold, so far as has been worked out."""
        return self is not NEVER

    def can_hold(self) -> bool:
        """Whether there is a path on which it holds. Raises LimitError."""
        if self._can_hold is None:
            found = self is not NEVER and search(self.literals, _EMPTY, _PATIENT_VISITS)
            self._can_hold = current_solver().solve(self.literals) if found is None else found
        return self._can_hold

    def overlaps(self, other: "Guard") -> bool:
        """Whether both may hold. Quicker than `&`, since it builds nothing."""
        if not self.support & other.support:
            return self is not NEVER and other is not NEVER
        short, long = (self, other) if len(self.literals) < len(other.literals) else (other, self)
        return _added(short, long) is not None

    def implies(self, other: "Guard") -> bool:
        if other is NEVER or self is NEVER:
            return self is NEVER
        return other.literals <= self.literals or not self.overlaps(~other)

    def given(self, context: "Guard") -> "Guard":
        """A simpler condition that agrees with this one wherever the context holds."""
        return _restrict(self, context) if self.support & context.support else self

    def ordinarily(self, *, in_any_environment: bool = False) -> "Guard":
        """This condition where every assumption holds, or every one but those about the environment."""
        return _assume(self, in_any_environment, {})

    def tests(self) -> list["Guard"]:
        """The tests that it is written in, oldest first."""
        seen, pending = set(self.literals), list(self.literals)
        while pending:
            pending += (new := pending.pop().negation.literals - seen)
            seen |= new
        return sorted((literal for literal in seen if not literal.is_negation), key=by_order)


ALWAYS, NEVER = Guard(0), Guard(0)
ALWAYS.negation, NEVER.negation = NEVER, ALWAYS
ALWAYS.literals = NEVER.literals = _EMPTY


def fresh(subject: object = None) -> Guard:
    """A test that may go either way. The subject is the value that it tests."""
    test = Guard(1 << next(_tests) % _SUPPORT_BITS)
    for side in (test, ~test):
        side.is_test = True
    test.subject = subject
    return test


def assumption(subject: object = None) -> Guard:
    """A test that the user did not write, and that usually holds: a loop runs, nothing raises, a default stands."""
    test = fresh(subject)
    test.is_assumption = True
    return test


def certain(holds: bool) -> Guard:
    return ALWAYS if holds else NEVER


def any_of(guards: Iterable[Guard]) -> Guard:
    result = NEVER
    for guard in guards:
        result |= guard
    return result


def _of(literals: frozenset[Guard], newest: Guard | None = None, support: int = 0) -> Guard:
    """The condition that is a set of literals."""
    if len(literals) < 2:
        return next(iter(literals), ALWAYS)
    newest = newest or max(literals, key=by_order)
    if (made := newest.sets.get(literals)) is None:
        made = newest.sets[literals] = Guard(support or reduce(or_, [literal.support for literal in literals]))
        made.literals, made.newest = literals, newest
    return made


def _conjoin(first: Guard, second: Guard) -> Guard:
    if not first.support & second.support:
        newest = first.newest if first.newest.order > second.newest.order else second.newest
        return _of(first.literals | second.literals, newest, first.support | second.support)
    # The longer one is kept as it is, so a path's condition stays a superset of those that it has passed through.
    if len(first.literals) < len(second.literals):
        first, second = second, first
    if not (new := _added(second, first)):
        return NEVER if new is None else first
    support = reduce(or_, [literal.support for literal in new], first.support)
    return _of(first.literals | new, max(first.newest, *new, key=by_order), support)


def _added(guard: Guard, context: Guard) -> frozenset[Guard] | None:
    """The literals that one condition adds to another; None if the two are found to exclude each other."""
    if context not in guard.additions:
        effort.literals += len(guard.literals)
        if effort.literals > _LITERALS_BETWEEN_CHECKS and effort.check:
            effort.check()
        new = _propagated(guard.literals - context.literals, context.literals)
        if new and guard.support.bit_count() <= _FEW_TESTS:
            goals = [*new, *_clauses_near(guard.support, context)]
            new = None if search(goals, context.literals, _QUICK_VISITS) is False else new
        guard.additions[context] = new
    return guard.additions[context]


def _clauses_near(support: int, guard: Guard) -> list[Guard]:
    """The clauses of a condition that are about some tests, or share one with such a clause."""
    if guard.clauses is None:
        guard.clauses = [one for one in guard.literals if not one.is_test and one.support.bit_count() <= _FEW_TESTS]
    support = reduce(or_, [clause.support for clause in guard.clauses if clause.support & support], support)
    return [clause for clause in guard.clauses if clause.support & support]


def _propagated(literals: frozenset[Guard], known: frozenset[Guard]) -> frozenset[Guard] | None:
    """Unit propagation: what some literals add to those that are known; None if they plainly contradict them."""
    for literal in literals:  # the set as it was
        denied = literal.negation.literals
        if denied <= known:
            return None
        if len(denied) > 1 and not denied.isdisjoint(known):
            rest = (~_of(denied - known)).literals - known
            literals = literals - literal.literals | rest
            if any(one.negation in literals or one.negation in known for one in rest):
                return None
        elif len(denied) > 1 and not known.isdisjoint(map(_negation_of, denied)):
            literals -= literal.literals
    return literals


def _disjoin(first: Guard, second: Guard) -> Guard:
    """What the two have in common is factored out, so the arms of an `if` add up to the condition that led to it."""
    if not (common := first.literals & second.literals):
        return ~(~first & ~second)
    if len(common) in (len(first.literals), len(second.literals)):
        return first if len(common) == len(first.literals) else second
    either = _of(first.literals - common) | _of(second.literals - common)
    return _of(common | either.literals)


def _restrict(guard: Guard, context: Guard) -> Guard:
    if context.literals <= guard.literals:  # a path, seen from a point that it has passed through
        return _of(guard.literals - context.literals)
    if (new := _added(guard, context)) is None:
        return NEVER
    return ALWAYS if context.implies(guard) else _of(new)


def _assume(guard: Guard, in_any_environment: bool, memo: dict[Guard, Guard]) -> Guard:
    if not guard.support:
        return guard
    if (result := memo.get(guard) if in_any_environment else guard.ordinary) is not None:
        return result
    if guard.is_negation:
        result = ~_assume(guard.negation, in_any_environment, memo)
    elif guard.is_test:
        result = ALWAYS if guard.is_assumption and not (in_any_environment and guard.subject is ENVIRONMENT) else guard
    else:
        parts = [_assume(literal, in_any_environment, memo) for literal in sorted(guard.literals, key=by_order)]
        result = guard if guard.literals.issuperset(parts) else reduce(and_, parts)
    if in_any_environment:
        memo[guard] = result
    else:
        guard.ordinary = result
    return result
