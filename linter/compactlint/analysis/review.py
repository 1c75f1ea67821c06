"""All that one file contributes to a run. It is plain data, so it can be cached."""

from msgspec import Struct, field

from compactlint.analysis.examination import Examination
from compactlint.suppressions.comments import Suppression


class Review(Struct, frozen=True):
    examination: Examination = field(default_factory=Examination)
    suppressions: tuple[Suppression, ...] = ()
    why_skipped: str | None = None
