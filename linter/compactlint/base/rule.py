"""What a rule is, and what it yields."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from compactlint.base.finding import Confidence, Severity
from compactlint.base.intents import Remedy
from compactlint.base.source import Span


class Note(Struct, frozen=True):
    """Another place that explains a fault. One without a span is left out."""

    span: Span | None
    message: str
    is_at_fault: bool = False  # the mistake could as well be placed here, so an ignore comment here counts


class Fault(Struct, frozen=True):
    """One mistake, placed on the text to change."""

    span: Span
    message: str
    help: str
    cost: str = ""
    notes: tuple[Note, ...] = ()
    remedy: Remedy | None = None
    severity: Severity | None = None  # when it differs from the rule's
    confidence: Confidence = Confidence.HIGH
    yields_to: str = ""  # a rule whose fault at the same place says it better


class Unchecked(Struct, frozen=True):
    """Something that a rule has to know, and that the analysis could not see."""

    reason: str  # a clause, such as "the model is read from the environment"
    span: Span | None = None  # where the trail ends; by default, at the request


Check = Callable[[Any], Iterator[Fault | Unchecked]]


class Rule(Struct, frozen=True):
    name: str
    severity: Severity  # advice is off until selected
    check: Check
    page: str  # Markdown: a one-line summary, then sections
    subject: str  # "request", or "file" for the housekeeping rules that the engine calls itself
    applies: Callable[[Any], object]  # whether it has anything to say about a request
    acceptance: bool  # it is about whether the API accepts the request, so it holds for token counting too
    replaces: tuple[str, ...]  # rules that stay quiet about a request on which this one fires

    @property
    def summary(self) -> str:
        return self.page.partition("\n")[0]


def rule(
    name: str,
    severity: Severity,
    *,
    subject: str = "request",
    applies: Callable[[Any], object] = bool,
    acceptance: bool = False,
    replaces: tuple[str, ...] = (),
) -> Callable[[Check], Rule]:
    """Declare a rule. The function is named `check`, and its docstring is the rule's page."""

    def declare(check: Check) -> Rule:
        return Rule(
            name, severity, check, inspect.cleandoc(check.__doc__ or ""), subject, applies, acceptance, replaces
        )

    return declare
