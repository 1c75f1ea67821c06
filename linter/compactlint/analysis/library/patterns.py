"""Regular expressions that test a short known string, such as a block's type or a model's id."""

import re
import warnings

from compactlint.analysis.library.registry import function, method
from compactlint.analysis.machine import Machine
from compactlint.analysis.operations import compute
from compactlint.analysis.trace import Action
from compactlint.analysis.values import Arguments, Known, Unknown, Value, string_of

_LITERAL = re.compile(r"/(.+)/([a-z]*)")
_QUANTIFIER = re.compile(r"[*+{]")
_LONGEST_SUBJECT = 80


def _matches(machine: Machine, how: str, pattern: str | None, subject: Value, arguments: Arguments) -> Value | None:
    # A repeated group, or many repeats, could take for ever.
    if pattern is None or re.search(r"\)[*+{]", pattern) or len(_QUANTIFIER.findall(pattern)) > 3 or len(pattern) > 200:
        return None
    try:
        with warnings.catch_warnings(action="error"):
            test = getattr(re.compile(pattern), how)
    except (re.error, Warning):
        return None
    machine.log(Action.COMPARE, subject, Known(None), arguments.span)

    def run(text: str) -> bool | None:
        return test(text) is not None if len(text) <= _LONGEST_SUBJECT else None

    return compute(run, arguments.span, subject, name=(how, pattern))


@method((Unknown,), "test")
def _test(machine: Machine, expression: Unknown, arguments: Arguments) -> Value | None:
    literal = _LITERAL.fullmatch(expression.span.text) if expression.span else None
    pattern = literal and ("(?i)" if "i" in literal[2] else "") + literal[1]
    return _matches(machine, "search", pattern, arguments.get(0), arguments)


def _register(how: str) -> None:
    @function(f"re.{how}")
    def directly(machine: Machine, arguments: Arguments) -> Value | None:
        pattern = string_of(arguments.get(0)) if len(arguments.positional) == 2 else None
        return _matches(machine, how, pattern, arguments.get(1), arguments)

    @method((Unknown,), how)
    def compiled(machine: Machine, expression: Unknown, arguments: Arguments) -> Value | None:
        made = expression.arguments if expression.name == "re.compile()" else None
        pattern = string_of(made.get(0)) if made and len(made.positional) == 1 else None
        return _matches(machine, how, pattern, arguments.get(0), arguments)


for _how in ("search", "match", "fullmatch"):
    _register(_how)
