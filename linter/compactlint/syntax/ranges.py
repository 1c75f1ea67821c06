"""Finds, among many ranges that may overlap, those that cover a place."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate


class Ranges:
    def __init__(self, ranges: Iterable[tuple[int, int]]) -> None:
        self._sorted = sorted((start, end, number) for number, (start, end) in enumerate(ranges))
        self._starts = [start for start, _, _ in self._sorted]
        self._reach = list(accumulate((end for _, end, _ in self._sorted), max))  # the furthest end so far

    def covering(self, start: int, end: int) -> list[int]:
        """The numbers of those ranges, in the order given."""
        found, at = [], bisect_right(self._starts, start) - 1
        while at >= 0 and self._reach[at] >= end:
            _, own_end, number = self._sorted[at]
            if own_end >= end:
                found.append(number)
            at -= 1
        return sorted(found)
