"""The conditions under which things happen, as binary decision diagrams over the program's unresolved tests.

Equal conditions are the same object, so "can these two happen together" is one conjunction, and twenty independent
`if`s cost twenty nodes instead of a million paths.
"""

from collections.abc import Iterable
from itertools import count

from compactlint.analysis import limits

_orders, _serials = count(1), count()
_SERIAL_BITS = 48
ENVIRONMENT = object()  # the subject of the assumption that a variable is not set
effort = [0]  # decision nodes built so far, which count against a run's budget


class Atom:
    """One unresolved test. It owns the tables of the nodes that branch on it, so they are freed with it."""

    __slots__ = ("conjunctions", "is_assumption", "is_landmark", "nodes", "order", "subject")

    def __init__(self, order: int, subject: object, is_assumption: bool) -> None:
        self.order = order
        self.subject = subject
        self.is_assumption = is_assumption
        self.is_landmark = False
        # Keyed by two serial numbers in one integer: tuples would be most of the collector's work.
        self.nodes: dict[int, Guard] = {}
        self.conjunctions: dict[int, Guard] = {}


class Guard:
    __slots__ = ("atom", "count", "high", "implied", "low", "negation", "proxy", "serial", "size")

    high: "Guard"
    low: "Guard"

    def __init__(self, atom: Atom) -> None:
        self.atom = atom
        self.serial = next(_serials)
        self.negation: Guard | None = None
        self.proxy: Guard | None = None
        self.size = 0  # at least its number of nodes, once that has been needed
        self.count = 0  # the exact number, likewise
        self.implied: frozenset[Guard] | None = None  # the landmarks, or their negations, that it implies

    def __and__(self, other: "Guard") -> "Guard":
        return _conjoin(self, other)

    def __or__(self, other: "Guard") -> "Guard":
        return other if self is NEVER else _not(_conjoin(_not(self), _not(other)))

    def __invert__(self) -> "Guard":
        return _not(self)

    def __bool__(self) -> bool:
        """Whether the condition can hold."""
        return self is not NEVER

    def overlaps(self, other: "Guard") -> bool:
        """Whether both can hold. Quicker than `&`, since it stops at the first way that they can."""
        return _overlap(self, other, set())

    def implies(self, other: "Guard") -> bool:
        return not _overlap(self, _not(other), set())

    def given(self, context: "Guard") -> "Guard":
        """A simpler condition that agrees with this one wherever the context holds."""
        if self is context:
            return ALWAYS
        memo: dict[tuple[Guard, Guard], Guard] = {}
        simpler = _restrict(self, context, memo)
        effort[0] += len(memo)
        return simpler

    def ordinarily(self, *, in_any_environment: bool = False) -> "Guard":
        """This condition where every assumption holds, or every one but those about the environment."""
        return _assume(self, in_any_environment, {})

    def bounded(self) -> "Guard":
        """This condition, or a single test in its place if it is too intricate to carry along a path."""
        is_small = _measure(self) <= limits.TEST_NODES or _count(self) <= limits.TEST_NODES
        return self if is_small else _proxy(self)

    @property
    def is_exact(self) -> bool:
        """Whether no proxy stands in it. With one, it may seem possible when it is not."""
        return not any(isinstance(node.atom.subject, Guard) for node in _nodes(self))

    def atoms(self) -> list[Atom]:
        """The tests that it depends on, oldest first, those behind its proxies included."""
        found: set[Atom] = set()
        pending = [self]
        while pending:
            new = {node.atom for node in _nodes(pending.pop())} - found
            found |= new
            pending += [atom.subject for atom in new if isinstance(atom.subject, Guard)]
        return sorted(found, key=lambda atom: atom.order)


_TERMINAL = Atom(0, None, False)
ALWAYS, NEVER = Guard(_TERMINAL), Guard(_TERMINAL)
ALWAYS.negation, NEVER.negation = NEVER, ALWAYS
ALWAYS.implied = NEVER.implied = frozenset()


def fresh(subject: object = None) -> Guard:
    """A test that may go either way. The subject is the value that it tests."""
    return _node(Atom(next(_orders), subject, False), NEVER, ALWAYS)


def landmark() -> Guard:
    """A test that must not be forgotten when a long path is simplified."""
    test = fresh()
    test.atom.is_landmark = True
    return test


def assumption(subject: object = None) -> Guard:
    """A test that the user did not write, and that usually holds: a loop runs, nothing raises, a default stands."""
    return _node(Atom(next(_orders), subject, True), NEVER, ALWAYS)


def certain(holds: bool) -> Guard:
    return ALWAYS if holds else NEVER


def any_of(guards: Iterable[Guard]) -> Guard:
    result = NEVER
    for guard in guards:
        result |= guard
    return result


def _node(atom: Atom, low: Guard, high: Guard) -> Guard:
    if low is high:
        return low
    key = low.serial << _SERIAL_BITS | high.serial
    node = atom.nodes.get(key)
    if node is None:
        node = atom.nodes[key] = Guard(atom)
        node.low, node.high = low, high
    return node


def _not(guard: Guard) -> Guard:
    if guard.negation is None:
        guard.negation = _node(guard.atom, _not(guard.low), _not(guard.high))
        guard.negation.negation, guard.negation.size = guard, guard.size
        effort[0] += 1
    return guard.negation


def _proxy(guard: Guard) -> Guard:
    """One test that stands for a whole condition. It still implies the landmarks that the condition does."""
    if guard.proxy is None:
        holds = _node(Atom(next(_orders), guard, True), NEVER, ALWAYS)
        holds.atom.is_landmark = True
        proxy = holds if _holds_ordinarily(guard, set()) else _not(holds)
        for side in sorted(_implied(guard), key=lambda side: -side.atom.order)[: limits.LANDMARKS]:
            proxy = _and(proxy, side, [limits.GUARD_NODES])
        guard.proxy, _not(guard).proxy = proxy, _not(proxy)
    return guard.proxy


def _implied(guard: Guard) -> frozenset[Guard]:
    if guard.implied is None:
        atom, low, high = guard.atom, guard.low, guard.high
        if low is not NEVER and high is not NEVER:
            guard.implied = (found := _implied(high)) and found & _implied(low)
        else:
            guard.implied = _implied(high if low is NEVER else low)
            if atom.is_landmark:
                guard.implied |= {_node(atom, NEVER, ALWAYS) if low is NEVER else _node(atom, ALWAYS, NEVER)}
    return guard.implied


def _nodes(guard: Guard) -> list[Guard]:
    seen, found = {ALWAYS, NEVER}, [] if guard.atom is _TERMINAL else [guard]
    for node in found:
        if (low := node.low) not in seen:
            seen.add(low)
            found.append(low)
        if (high := node.high) not in seen:
            seen.add(high)
            found.append(high)
    effort[0] += len(seen) // 4
    return found


def _count(guard: Guard) -> int:
    if not guard.count:
        guard.count = len(_nodes(guard))
    return guard.count


def _holds_ordinarily(guard: Guard, failed: set[Guard]) -> bool:
    if guard.atom is _TERMINAL or guard in failed:
        return guard is ALWAYS
    failed.add(guard)
    branches = (guard.high,) if guard.atom.is_assumption else (guard.high, guard.low)
    return any(_holds_ordinarily(branch, failed) for branch in branches)


class _TooIntricateError(Exception):
    pass


def _conjoin(first: Guard, second: Guard) -> Guard:
    """A conjunction that would be too large is made with a proxy for its larger side, so every guard stays small."""
    if first is ALWAYS or first is second:
        return second
    if second is ALWAYS:
        return first
    work = [limits.GUARD_NODES * 2]
    try:
        result = _and(first, second, work)
        spent = limits.GUARD_NODES * 2 - work[0]
        effort[0] += spent
        if not result.size:
            most = _measure(first) + _measure(second) + spent
            result.size = most if most <= limits.GUARD_NODES else _count(result)
        if result.size <= limits.GUARD_NODES:
            return result
    except _TooIntricateError:
        effort[0] += limits.GUARD_NODES * 2
    smaller, larger = sorted((first, second), key=_count)
    return _conjoin(smaller, _proxy(larger))


def _measure(guard: Guard) -> int:
    if not guard.size:
        guard.size = _count(guard)
    return guard.size


def _overlap(first: Guard, second: Guard, failed: set[tuple[Guard, Guard]]) -> bool:
    while first is not NEVER and second is not NEVER and first.negation is not second:
        if first is ALWAYS or second is ALWAYS or first is second or len(failed) > limits.GUARD_NODES**2:
            return True
        if first.atom.order < second.atom.order:
            first, second = second, first
        low, high = (second.low, second.high) if second.atom is first.atom else (second, second)
        if first.low is NEVER or low is NEVER:
            first, second = first.high, high
        elif first.high is NEVER or high is NEVER:
            first, second = first.low, low
        elif (first, second) in failed:
            return False
        else:
            failed.add((first, second))
            if _overlap(first.high, high, failed):
                return True
            first, second = first.low, low
    return False


def _and(first: Guard, second: Guard, work: list[int]) -> Guard:
    if first is second or second is ALWAYS:
        return first
    if first is ALWAYS:
        return second
    if first is NEVER or second is NEVER or first.negation is second:
        return NEVER
    # The newest test is on top, so narrowing a long path by one more test takes one step.
    if first.atom.order < second.atom.order:
        first, second = second, first
    atom = first.atom
    key = first.serial << _SERIAL_BITS | second.serial
    result = atom.conjunctions.get(key)
    if result is None:
        work[0] -= 1
        if work[0] < 0:
            raise _TooIntricateError
        low, high = (second.low, second.high) if second.atom is atom else (second, second)
        result = _node(atom, _and(first.low, low, work), _and(first.high, high, work))
        atom.conjunctions[key] = result
    return result


def _restrict(guard: Guard, context: Guard, memo: dict[tuple[Guard, Guard], Guard]) -> Guard:
    if context.atom is _TERMINAL or guard.atom is _TERMINAL:
        return guard
    if guard is context:
        return ALWAYS
    if (result := memo.get((guard, context))) is not None:
        return result
    atom = guard.atom
    if context.atom.order > atom.order:
        while context.atom.order > atom.order and NEVER in (context.low, context.high):
            context = context.high if context.low is NEVER else context.low
    if context.atom is _TERMINAL:
        return guard
    if context.atom.order > atom.order:
        result = _restrict(guard, context.low | context.high, memo)
    else:
        low, high = (context.low, context.high) if context.atom is atom else (context, context)
        if low is NEVER:
            result = _restrict(guard.high, high, memo)
        elif high is NEVER:
            result = _restrict(guard.low, low, memo)
        else:
            result = _node(atom, _restrict(guard.low, low, memo), _restrict(guard.high, high, memo))
    memo[guard, context] = result
    return result


def _assume(guard: Guard, in_any_environment: bool, memo: dict[Guard, Guard]) -> Guard:
    if guard.atom is _TERMINAL:
        return guard
    if guard not in memo:
        atom, high = guard.atom, _assume(guard.high, in_any_environment, memo)
        is_assumed = atom.is_assumption and not (in_any_environment and atom.subject is ENVIRONMENT)
        memo[guard] = high if is_assumed else _node(atom, _assume(guard.low, in_any_environment, memo), high)
    return memo[guard]
