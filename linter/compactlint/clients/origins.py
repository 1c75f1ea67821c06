"""The calls into a library that made an object, such as a client, a session or a configured model."""

import re

from msgspec import Struct

from compactlint.interp.guards import Guard
from compactlint.interp.values import Arguments, Unknown, Value, options


class Step(Struct, frozen=True):
    """One call in a chain such as `Anthropic(…).with_options(…)`."""

    result: Unknown
    arguments: Arguments

    @property
    def name(self) -> str:
        """The dotted name of what was called."""
        return self.result.name.removesuffix("()")

    @property
    def method(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def options(self) -> Value:
        return options_of(self.arguments)


def options_of(arguments: Arguments, position: int = 0) -> Value:
    """A call's named options: Python's keywords, or the object that JavaScript passes."""
    return arguments.keywords if arguments.span.family.has_keyword_arguments else arguments.get(position)


def last_position(arguments: Arguments) -> int:
    """Where JavaScript has its options when other arguments may come first."""
    return max(len(arguments.positional) - 1, 0)


def steps_to(made: Unknown) -> list[Step]:
    """The calls that led to an object, the latest first."""
    return [Step(link, link.origin.arguments) for link in made.ancestry() if link.origin.arguments]


def maker_of(made: Value, maker: re.Pattern[str]) -> Step | None:
    """The call of a given class or function that an object comes from."""
    steps = steps_to(made) if type(made) is Unknown else []
    return next((step for step in steps if maker.fullmatch(step.name)), None)


def makers_of(value: Value, maker: re.Pattern[str]) -> list[tuple[Guard, Step]]:
    """The same, for each object that a value can be."""
    return [(when, step) for when, option in options(value) if (step := maker_of(option, maker))]
