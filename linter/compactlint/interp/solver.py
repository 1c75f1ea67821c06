"""Decides whether some literals can hold together.

A negated set is a clause, which holds once one of the set's literals is made false. A short DPLL search decides nearly
every question. Where it does not, and the answer has to be exact, a SAT solver takes over.
"""

from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING
from weakref import finalize

from compactlint.base import budgets

if TYPE_CHECKING:
    from compactlint.interp.guards import Guard

by_order = attrgetter("order")  # a set's own order depends on addresses, and no result may


def search(goals: Iterable["Guard"], known: frozenset["Guard"], visits: int) -> bool | None:
    """Whether the goals can hold where the known literals do; None if so many visits to clauses do not tell."""
    state, clauses = _Search(set(known), visits), sorted(goals, key=by_order)
    state.holding.update(clauses)
    outcome = state.satisfy([clause for clause in clauses if not clause.is_test])
    return outcome if state.visits_left >= 0 else None


class _Search:
    def __init__(self, holding: set["Guard"], visits: int) -> None:
        self.holding = holding
        self.visits_left = visits

    def satisfy(self, clauses: list["Guard"]) -> bool:
        holding = self.holding
        while clauses and self.visits_left >= 0:
            undecided, choice, before = [], None, len(holding)
            for clause in clauses:  # it grows as units are propagated
                ways = []
                for literal in clause.negation.literals:
                    if literal.negation in holding:
                        break
                    if literal not in holding:
                        ways.append(literal)
                else:
                    if len(ways) > 1:
                        undecided.append(clause)
                        choice = ways
                    elif not ways or not self._deny(ways[0], clauses):
                        return False
            self.visits_left -= len(clauses)
            clauses = undecided
            if choice and len(holding) == before:
                literal, trial, self.holding = max(choice, key=_ease), clauses.copy(), holding.copy()
                if self._deny(literal, trial) and self.satisfy(trial):
                    return True
                self.holding = holding
                holding.add(literal)
                clauses += () if literal.is_test else (literal,)
        return True

    def _deny(self, literal: "Guard", clauses: list["Guard"]) -> bool:
        holding, opposite = self.holding, literal.negation
        for part in () if literal.is_test else sorted(opposite.literals - holding, key=by_order):
            if part.negation in holding:
                return False
            holding.add(part)
            clauses += () if part.is_test else (part,)
        holding.add(opposite)
        return True


def _ease(literal: "Guard") -> tuple[bool, int]:
    return literal.is_test, literal.order


class Solver:
    """Keeps what it has encoded, since the questions about one run share most of their formulas."""

    def __init__(self) -> None:
        from pysat.solvers import Minisat22  # few runs need it

        self._library = Minisat22()
        finalize(self, self._library.delete)  # at exit, its own destructor comes after its module is torn down
        self._variables: dict[Guard, int] = {}

    def solve(self, goals: Iterable["Guard"]) -> bool:
        """Whether the goals can hold. Raises LimitError."""
        self._library.conf_budget(budgets.STEPS)
        if (outcome := self._library.solve_limited(list(map(self._encode, sorted(goals, key=by_order))))) is None:
            raise budgets.LimitError("a condition is too intricate")
        return bool(outcome)

    def _encode(self, guard: "Guard") -> int:
        """Tseitin's encoding: a variable for each test and each set."""
        if guard.is_negation:
            return -self._encode(guard.negation)
        if (number := self._variables.get(guard)) is None:
            parts = [] if guard.is_test else list(map(self._encode, sorted(guard.literals, key=by_order)))
            number = self._variables[guard] = len(self._variables) + 1
            for clause in ([number, *(-part for part in parts)], *([-number, part] for part in parts)) if parts else ():
                self._library.add_clause(clause)
        return number


current_solver = cache(Solver)
