"""A finding as reports, the baseline and the cache hold it: plain data, with no link to a syntax tree."""

from enum import StrEnum

from msgspec import Struct

from compactlint.base.source import Location


class Severity(StrEnum):
    ADVICE = "advice"
    WARNING = "warning"
    ERROR = "error"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


class Confidence(StrEnum):
    HIGH = "high"  # traced
    MEDIUM = "medium"  # inferred from connected code


class Related(Struct, frozen=True):
    location: Location
    message: str
    is_at_fault: bool = False


class TextEdit(Struct, frozen=True):
    location: Location
    content: str


class Fix(Struct, frozen=True):
    title: str
    is_safe: bool
    edits: tuple[TextEdit, ...]


class Finding(Struct, frozen=True):
    rule: str
    severity: Severity
    confidence: Confidence
    message: str  # what is wrong here, with the values found
    cost: str  # what follows from it; may be empty
    help: str  # what to write instead
    location: Location
    anchor: str  # the enclosing definitions and keys, which name the place without its line or layout
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    count: int = 1  # how many lines of a log repeat it
    depends_on: frozenset[str] = frozenset()  # the files that it was worked out from, its own included
    is_unchecked: bool = False  # no fault, but the place where a rule lost the trail of the related request

    @property
    def locations(self) -> tuple[Location, ...]:
        return (self.location, *(related.location for related in self.related))

    @property
    def lines_of_fault(self) -> tuple[Location, ...]:
        """Where an ignore comment silences it."""
        return (self.location, *(related.location for related in self.related if related.is_at_fault))

    @property
    def fails_strict(self) -> bool:
        """What is unchecked is a warning under `strict`, and otherwise advice."""
        return self.is_unchecked and self.severity is Severity.WARNING
