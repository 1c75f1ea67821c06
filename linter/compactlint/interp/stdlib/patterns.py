"""Regular expressions that test a short known string, such as a tag or an id."""

import re
import warnings

from compactlint.base.source import Span
from compactlint.interp.machine import Machine
from compactlint.interp.operations import compute
from compactlint.interp.stdlib.registry import function, method
from compactlint.interp.trace import Action
from compactlint.interp.values import Arguments, Known, Unknown, Value, string_of

_QUANTIFIER = re.compile(r"[*+{]")
_REPEATED_GROUP = re.compile(r"\)[*+{]")
_MOST_QUANTIFIERS = 3
_LONGEST_PATTERN = 200
_LONGEST_SUBJECT = 80


def _is_quick(pattern: str) -> bool:
    """A repeated group, or many repeats, could take for ever."""
    is_simple = not _REPEATED_GROUP.search(pattern) and len(_QUANTIFIER.findall(pattern)) <= _MOST_QUANTIFIERS
    return is_simple and len(pattern) <= _LONGEST_PATTERN


def _matches(machine: Machine, how: str, pattern: str | None, subject: Value, span: Span) -> Value | None:
    if pattern is None or not _is_quick(pattern):
        return None
    try:
        with warnings.catch_warnings(action="error"):
            test = getattr(re.compile(pattern), how)
    except (re.error, Warning):
        return None
    machine.log(Action.COMPARE, subject, Known(None), span)

    def run(text: str) -> bool | None:
        return test(text) is not None if len(text) <= _LONGEST_SUBJECT else None

    return compute(run, span, subject, name=(how, pattern))


@method((Unknown,), "test")
def _test(machine: Machine, expression: Unknown, arguments: Arguments) -> Value | None:
    given = expression.origin.arguments if expression.name == "RegExp()" else None
    if given is None or (pattern := string_of(given.get(0))) is None:
        return None
    flags = "(?i)" if "i" in (string_of(given.get(1)) or "") else ""
    return _matches(machine, "search", flags + pattern, arguments.get(0), arguments.span)


def _python_matcher(how: str) -> None:
    """Register a function of `re`, and the compiled pattern's method of the same name."""

    @function(f"re.{how}")
    def directly(machine: Machine, arguments: Arguments) -> Value | None:
        pattern = string_of(arguments.get(0)) if len(arguments.positional) == 2 else None
        return _matches(machine, how, pattern, arguments.get(1), arguments.span)

    @method((Unknown,), how)
    def compiled(machine: Machine, expression: Unknown, arguments: Arguments) -> Value | None:
        given = expression.origin.arguments if expression.name == "re.compile()" else None
        pattern = string_of(given.get(0)) if given and len(given.positional) == 1 else None
        return _matches(machine, how, pattern, arguments.get(0), arguments.span)


_python_matcher("search")
_python_matcher("match")
_python_matcher("fullmatch")
