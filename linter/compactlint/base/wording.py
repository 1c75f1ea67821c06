"""Counts and lists in a sentence."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 3) -> str:
    """As in "a, b and c", or "a, b, c and 4 more"."""
    *others, last = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else items
    return f"{', '.join(others)} and {last}" if others else last
