"""The state of one run of the evaluator.

Both arms of an unresolved test run, one after the other, on the same variables and containers. `when` is the
condition of the code now running, and whatever is written is written under it, so no state is ever copied.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from compactlint.base import budgets
from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS, NEVER, Guard, any_of, assumption, effort
from compactlint.interp.scopes import ClassValue, Closure, Frame, Scope
from compactlint.interp.solver import current_solver
from compactlint.interp.taints import Taints
from compactlint.interp.trace import Action, Event
from compactlint.interp.values import (
    Arguments,
    Choice,
    Container,
    Option,
    Unknown,
    Value,
    choose,
    now,
    options,
    passing,
)
from compactlint.syntax import ir

if TYPE_CHECKING:
    from compactlint.interp.modules import ModuleScope
    from compactlint.semantic.program import Program

Handler = TypeVar("Handler", bound=Callable[["Machine", Any], Value])
_HANDLERS: dict[type[ir.Node], Callable[["Machine", Any], Value]] = {}


def handles(*kinds: type[ir.Node]) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


class _GiveUpError(Exception):
    pass


class Observer(Protocol):
    """What the evaluator asks of the analysis that uses it.

    It seeks some values, intercepts the calls that take them, and answers with values whose taints it tracks.
    """

    def taints_of(self, text: str) -> Taints:
        """The taints of a string literal."""

    def intercept(self, callee: Unknown, arguments: Arguments) -> Value | None:
        """The result of a call into a library, if that call is understood."""

    def escape(self, callee: Unknown, arguments: Arguments) -> Value | None:
        """Allow for what external code may do with its arguments; its result, if that can be told."""

    def override_result(self, arguments: Arguments, since: int, result: Value) -> Value | None:
        """Another result for the project's function, if it should have led to an intercepted call and did not."""

    def matters(self, *values: Value) -> bool:
        """Whether code that is given these values must be followed."""

    def may_be_part(self, value: Value) -> bool:
        """Whether a list or a mapping could be a part of what is sought, which other code completes."""

    def holds_sought(self, value: Value) -> bool:
        """Whether a value holds what is sought, or was made with it."""

    def expects_hit(self, *values: Value) -> bool:
        """Whether a table of these values ordinarily has the key that it is asked for."""

    def is_tracking(self, when: Guard = ALWAYS) -> bool:
        """Whether a tracked value is live on some path under a condition, so that any callback may handle it."""

    def another_round(self, since: int) -> Guard:
        """When running the code since this time again would show more of where a tracked value goes."""


class Machine(ABC):
    observer: Observer

    def __init__(self, program: "Program", focus: frozenset[str]) -> None:
        self.program = program
        self.focus = focus  # the names that lead to what is sought
        self.wanted: set[Hashable] = set()  # calls and imports that an earlier pass turned out to need
        self.allowance = budgets.HELPER_STEPS
        self.follows_helpers = True
        self.steps = 0
        current_solver.cache_clear()
        self._deadlines = [budgets.STEPS]  # of the run, and of each attempt in progress
        self.when = ALWAYS
        self.scope = Scope(None, ALWAYS)
        self.frames = [Frame()]
        self.looping_since = -1  # when the innermost loop of unknown length began
        self.modules: dict[str, ModuleScope] = {}
        self.libraries: dict[str, Unknown] = {}
        self.likely_owners: dict[str, Callable[[], ClassValue | None]] = {}  # of methods on unresolved receivers
        self.inherited: dict[Unknown, ClassValue] = {}  # what classes have from a library's base class
        self.is_guessing = False  # a receiver's class was guessed, so what follows is inferred
        self.has_read_volatile = False  # a value that other code is likely to change
        self.havocs_volatile = False  # such values are read as unknown
        self.data: dict[ir.Node, Value] = {}
        self.defaults: dict[tuple[ir.Parameter, Value], Value] = {}  # so a rerun takes the same side of each
        self.decorated: dict[ir.Function, Closure | None] = {}
        self.entered: set[ir.Function] = set()
        self.closures: list[Closure] = []
        self.built: list[Container] = []
        self.walked: set[Container] = set()
        self.shared: set[Container] = set()  # globals and attributes, which outlive the run
        self.failures: list[Guard] = []  # for each attempt that has a handler, when it raised
        self.events: defaultdict[Action, list[Event]] = defaultdict(list)

    @abstractmethod
    def assign(self, target: ir.Node, value: Value, binding: ir.Binding) -> None: ...

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments) -> Value: ...

    @abstractmethod
    def instance_of(self, declared: Value, otherwise: Unknown) -> Value:
        """A symbolic instance of a declared class."""

    @abstractmethod
    def iterable(self, value: Value, span: Span) -> Value:
        """What walking one of the project's own objects gives; any other value as it is."""

    def apply(self, callee: Value, span: Span, *positional: Value) -> Value:
        return self.call(callee, passing(span, *positional))

    def evaluate(self, node: ir.Node) -> Value:
        self.steps += 1
        if not self.steps % 64:
            self.check_steps()
        return _HANDLERS[type(node)](self, node)

    @contextmanager
    def metered(self) -> Iterator[None]:
        """Let the budget stop an operation on conditions, and not only the evaluation of the next node."""
        effort.literals, effort.check = 0, self.check_steps
        try:
            yield
        finally:
            effort.check = None

    def check_steps(self) -> None:
        self.steps += effort.literals // 8
        effort.literals = 0
        if self.steps > budgets.STEPS:
            raise budgets.LimitError(f"more than {budgets.STEPS:,} steps")
        if self.steps > self._deadlines[-1]:
            raise _GiveUpError

    def attempt(self, action: Callable[[], Value], steps: int) -> Value | None:
        """Run something within a number of steps; None if it needs more."""
        saved, depth = (self.when, self.scope, self.looping_since), len(self.frames)
        self._deadlines.append(self.steps + steps)
        try:
            return action()
        except _GiveUpError:
            self.when, self.scope, self.looping_since = saved
            del self.frames[depth:]
            self._deadlines[-2] += steps  # giving up on an inner call must not make an outer one give up too
            return None
        finally:
            self._deadlines.pop()

    def see_through(self) -> None:
        """The calls in progress have turned out to matter, so only the run's own budget may end them."""
        self._deadlines = [budgets.STEPS for _ in self._deadlines]

    def execute(self, body: ir.Body) -> None:
        for node in body:
            if self.when is NEVER:
                return
            self.evaluate(node)

    def branches(self, alternatives: list[Option], action: Callable[[Value], Value]) -> Value:
        """Act on each value under its own condition, and join the results."""
        before, results = self.when, []
        ended = NEVER
        for guard, value in alternatives:
            self.when = start = before & guard
            if start is not NEVER:
                result = action(value)
                if self.when is not start:
                    ended |= start & ~self.when
                if self.when is not NEVER:
                    results.append((guard, result))
        self.when = before & ~ended
        return choose(results)

    def each(self, value: Value, action: Callable[[Value], Value]) -> Value:
        return self.branches(options(value), action) if type(value) is Choice else action(value)

    @contextmanager
    def only(self, guard: Guard) -> Iterator[None]:
        """Run something under a further condition, and go on afterwards however it ended."""
        before = self.when
        self.when &= guard
        yield
        self.when = before

    @contextmanager
    def elsewhere(self, scope: Scope) -> Iterator[None]:
        """Run code that belongs to no call in progress, such as a module's or a class's body."""
        saved = self.when, self.scope, self.looping_since
        self.when, self.scope, self.looping_since = ALWAYS, scope, -1
        self.frames.append(Frame())
        yield
        self.frames.pop()
        self.when, self.scope, self.looping_since = saved

    def may_fail(self) -> Guard:
        """When an attempt succeeds, as it ordinarily does."""
        succeeds = assumption()
        self.failures.append(~succeeds)
        return succeeds

    def is_retrying(self, attempts: int) -> bool:
        """Whether the code now running is reached only by the failure of an attempt after the first so many."""
        return self.when.implies(any_of(self.failures[attempts:]))

    def log(self, action: Action, subject: Value, value: Value, span: Span, name: str = "") -> None:
        self.events[action].append(Event(subject, value, self.when, span, now(), name))

    def library(self, name: str) -> Unknown:
        if name not in self.libraries:
            self.libraries[name] = Unknown(None, name=name)
        return self.libraries[name]

    @property
    def stack(self) -> list[ir.Function]:
        return [frame.closure.function for frame in self.frames if frame.closure]

    @property
    def is_in_function(self) -> bool:
        return self.frames[-1].closure is not None
