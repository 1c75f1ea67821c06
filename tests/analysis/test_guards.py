"""Conditions against truth tables. A table is the set of rows, one value for each test, in which a condition holds."""

from functools import reduce
from itertools import product
from operator import and_
from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.analysis import limits
from compactlint.analysis.guards import ALWAYS, ENVIRONMENT, NEVER, Guard, any_of, assumption, certain, fresh, landmark

TESTS = [fresh(), assumption(), fresh(), assumption(), fresh()]
PLACES = {test.atom: place for place, test in enumerate(TESTS)}
ROWS = frozenset(product((False, True), repeat=len(TESTS)))


class Formula(NamedTuple):
    guard: Guard
    table: frozenset


def table_of(guard):
    def holds(node, row):
        while node not in (ALWAYS, NEVER):
            node = node.high if row[PLACES[node.atom]] else node.low
        return node is ALWAYS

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
def test_a_condition_has_its_formulas_table_and_is_the_one_object_that_does(formula):
    assert table_of(formula.guard) == formula.table
    assert guard_of(formula.table) is formula.guard
    assert bool(formula.guard) == bool(formula.table)


@seeded
@given(FORMULAS, FORMULAS)
def test_implication_is_inclusion(first, second):
    assert first.guard.implies(second.guard) == (first.table <= second.table)


@seeded
@given(FORMULAS, FORMULAS)
def test_a_simplified_condition_agrees_within_its_context_and_gains_no_test(formula, context):
    simpler = formula.guard.given(context.guard)
    assert table_of(simpler) & context.table == formula.table & context.table
    assert set(simpler.atoms()) <= set(formula.guard.atoms())


@seeded
@given(FORMULAS)
def test_ordinarily_every_assumption_holds(formula):
    def assumed(row):
        return tuple(value or test.atom.is_assumption for test, value in zip(TESTS, row, strict=True))

    assert table_of(formula.guard.ordinarily()) == {row for row in ROWS if assumed(row) in formula.table}


@seeded
@given(FORMULAS)
def test_the_atoms_are_the_tests_that_matter(formula):
    def matters(place):
        return any((*row[:place], not row[place], *row[place + 1 :]) not in formula.table for row in formula.table)

    assert set(formula.guard.atoms()) == {atom for atom, place in PLACES.items() if matters(place)}


@seeded
@given(st.lists(st.sampled_from(["holds", "fails", "either", "unasked"]), max_size=limits.LANDMARKS))
def test_a_proxy_implies_the_landmarks_that_its_condition_does(roles):
    marks = [landmark() for _ in roles]
    condition = any_of(fresh() for _ in range(limits.TEST_NODES + 1))
    for mark, role in zip(marks, roles, strict=True):
        condition &= {"holds": mark, "fails": ~mark, "either": mark | fresh(), "unasked": ALWAYS}[role]
    proxy = condition.bounded()
    assert not proxy.is_exact
    assert [(proxy.implies(mark), proxy.implies(~mark)) for mark in marks] == [
        (role == "holds", role == "fails") for role in roles
    ]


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
    tests = [fresh() for _ in range(limits.GUARD_NODES)]
    path = reduce(and_, tests)
    assert all(path.implies(test) for test in tests)
    assert path & any_of(~test for test in tests) is NEVER


def test_an_intricate_condition_becomes_one_test_that_agrees_with_itself():
    tests = [fresh() for _ in range(limits.TEST_NODES + 1)]
    simple, intricate = any_of(tests[1:]), any_of(tests)
    assert simple.bounded() is simple
    assert intricate.bounded() is not intricate
    assert (~intricate).bounded() is ~intricate.bounded()
    assert set(intricate.bounded().atoms()) >= set(intricate.atoms())


def test_a_condition_of_exponential_size_is_built_and_can_still_go_either_way():
    left, right = [fresh() for _ in range(40)], [fresh() for _ in range(40)]
    some_pair = any_of(one & other for one, other in zip(left, right, strict=True))
    assert some_pair not in (ALWAYS, NEVER)
    assert some_pair & ~some_pair is NEVER
