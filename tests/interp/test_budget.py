"""Work on conditions counts against the steps, even where no node is evaluated meanwhile."""

from functools import reduce
from operator import and_

import pytest

from compactlint.base import budgets
from compactlint.interp.guards import fresh
from compactlint.interp.interpreter import Interpreter
from compactlint.interp.values import ABSENT


@pytest.fixture(autouse=True)
def _few_steps(monkeypatch):
    monkeypatch.setattr(budgets, "STEPS", 10_000)


def long_operation():
    """Several times the steps that a run has."""
    tests = [fresh() for _ in range(1000)]
    path = reduce(and_, tests)
    for _ in range(budgets.STEPS * 40 // len(tests)):
        (path & fresh()).overlaps(path)
    return ABSENT


def test_an_operation_on_conditions_cuts_the_run_short():
    with Interpreter(None, frozenset()).metered(), pytest.raises(budgets.LimitError):
        long_operation()


def test_within_a_call_only_that_call_is_given_up():
    machine = Interpreter(None, frozenset())
    with machine.metered():
        assert machine.attempt(long_operation, 2_000) is None
    assert machine.steps < 4_000


def test_a_finished_run_limits_nothing():
    with Interpreter(None, frozenset()).metered():
        pass
    assert long_operation() is ABSENT
