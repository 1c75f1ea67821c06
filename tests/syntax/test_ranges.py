from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.syntax import ir
from compactlint.syntax.navigation import path_to
from compactlint.syntax.ranges import Ranges
from syntax.trees import lower, walk

RANGE = st.tuples(st.integers(0, 30), st.integers(0, 30)).map(sorted)


@settings(derandomize=True)
@given(st.lists(RANGE), RANGE)
def test_the_index_agrees_with_trying_each_range(ranges, place):
    expected = [number for number, (start, end) in enumerate(ranges) if start <= place[0] and place[1] <= end]
    assert Ranges(ranges).covering(*place) == expected


def test_a_sub_table_is_found_far_from_its_table_among_many():
    module = lower("a.toml", "".join(f"[t{n}{part}]\nx = 1\n" for part in ("", ".inner") for n in range(50)))
    assert all(node in path_to(module.body, node.span) for node in walk(module) if isinstance(node, ir.Constant))
