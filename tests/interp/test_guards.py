"""Conditions against truth tables. A table is the set of rows, one value for each test, in which a condition holds."""

from functools import reduce
from itertools import combinations, product
from operator import and_
from random import Random
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.interp.guards import ALWAYS, ENVIRONMENT, NEVER, Guard, any_of, assumption, certain, fresh

TESTS = [fresh(), assumption(), fresh(), assumption(), fresh()]
PLACES = {test: place for place, test in enumerate(TESTS)}
ROWS = frozenset(product((False, True), repeat=len(TESTS)))


class Formula(NamedTuple):
    guard: Guard
    table: frozenset


def table_of(guard):
    def holds(node, row):
        if node.is_negation:
            return not holds(node.negation, row)
        return (
            row[PLACES[node]] if node.is_test else node is not NEVER and all(holds(one, row) for one in node.literals)
        )

    return {row for row in ROWS if holds(guard, row)}


def guard_of(table):
    rows = ([test if value else ~test for test, value in zip(TESTS, row, strict=True)] for row in table)
    return any_of(reduce(and_, row) for row in rows)


LEAVES = [Formula(test, frozenset(row for row in ROWS if row[place])) for place, test in enumerate(TESTS)]
FORMULAS = st.recursive(
    st.sampled_from([*LEAVES, Formula(ALWAYS, ROWS), Formula(NEVER, frozenset())]),
    lambda inner: st.one_of(
        st.builds(lambda a: Formula(~a.guard, ROWS - a.table), inner),
        st.builds(lambda a, b: Formula(a.guard & b.guard, a.table & b.table), inner, inner),
        st.builds(lambda a, b: Formula(a.guard | b.guard, a.table | b.table), inner, inner),
    ),
    max_leaves=12,
) | st.frozensets(st.sampled_from(sorted(ROWS))).map(lambda table: Formula(guard_of(table), table))
seeded = settings(derandomize=True, deadline=None)


@seeded
@given(FORMULAS)
def test_a_condition_has_its_formulas_table(formula):
    assert table_of(formula.guard) == formula.table
    assert formula.guard.can_hold() == bool(formula.table)


@seeded
@given(FORMULAS, FORMULAS)
def test_implication_is_inclusion(first, second):
    assert (not (first.guard & ~second.guard).can_hold()) == (first.table <= second.table)
    assert first.table <= second.table or not first.guard.implies(second.guard)


@seeded
@given(FORMULAS, FORMULAS)
def test_a_simplified_condition_agrees_within_its_context_and_gains_no_test(formula, context):
    simpler = formula.guard.given(context.guard)
    assert table_of(simpler) & context.table == formula.table & context.table
    assert set(simpler.tests()) <= set(formula.guard.tests())


@seeded
@given(FORMULAS)
def test_ordinarily_every_assumption_holds(formula):
    def assumed(row):
        return tuple(value or test.is_assumption for test, value in zip(TESTS, row, strict=True))

    assert table_of(formula.guard.ordinarily()) == {row for row in ROWS if assumed(row) in formula.table}


@pytest.mark.parametrize("seed", range(30))
def test_conditions_that_are_built_from_each_other_stay_exact(seed):
    random, width = Random(seed), 9
    everything = (1 << 2**width) - 1
    made = [(fresh(), sum(1 << row for row in range(2**width) if row >> place & 1)) for place in range(width)]
    for _ in range(400):
        (first, rows), (second, other_rows) = random.choices(made, k=2)
        guard, table = random.choice(
            [(first & second, rows & other_rows), (first | second, rows | other_rows), (~first, everything ^ rows)]
        )
        assert (guard.can_hold(), (~guard).can_hold()) == (table != 0, table != everything)
        made.append((guard, table))


def test_the_arms_of_an_if_add_up_to_the_path_that_led_to_it():
    path, test = fresh() & ~(fresh() & fresh()), fresh() | fresh()
    assert path & test | path & ~test is path


def test_the_environment_can_be_left_open():
    is_unset, succeeds = assumption(ENVIRONMENT), assumption()
    assert (~is_unset & succeeds).ordinarily() is NEVER
    assert (~is_unset & succeeds).ordinarily(in_any_environment=True) is ~is_unset


def test_constants():
    assert (certain(True), certain(False), any_of([]), ~ALWAYS) == (ALWAYS, NEVER, NEVER, NEVER)


def test_a_context_removes_what_it_settles():
    first, second = fresh(), fresh()
    assert (first & second).given(first) is second
    assert (first | second).given(first) is ALWAYS
    assert first.given(~first & second) is NEVER


def test_many_independent_tests_stay_exact():
    tests = [fresh() for _ in range(300)]
    path = reduce(and_, tests)
    assert all(path.implies(test) for test in tests)
    assert path & any_of(~test for test in tests) is NEVER


def test_a_condition_whose_decision_diagram_would_be_exponential_stays_exact():
    left, right = [fresh() for _ in range(40)], [fresh() for _ in range(40)]
    some_pair = any_of(one & other for one, other in zip(left, right, strict=True))
    assert some_pair not in (ALWAYS, NEVER)
    assert not (some_pair & ~any_of(left)).can_hold()
    assert (some_pair & ~any_of(left[1:])).can_hold()


@pytest.mark.parametrize(("holes", "fits"), [(6, False), (7, True)])
def test_what_a_short_search_leaves_open_is_decided_all_the_same(holes, fits):
    sits = [[fresh() for _ in range(holes)] for _ in range(7)]
    clashes = any_of(one[hole] & other[hole] for one, other in combinations(sits, 2) for hole in range(holes))
    assert (reduce(and_, map(any_of, sits)) & ~clashes).can_hold() == fits
