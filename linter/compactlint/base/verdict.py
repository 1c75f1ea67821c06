"""What one rule concluded about one request."""

from enum import StrEnum

from msgspec import Struct

from compactlint.base.source import Location


class Status(StrEnum):
    """From the worst to the best."""

    FAULT = "fault"
    UNCHECKED = "unchecked"
    CLEAR = "clear"  # no fault on the paths analysed, by positive evidence
    NOT_APPLICABLE = "not-applicable"


class Verdict(Struct, frozen=True):
    rule: str
    status: Status
    reason: str = ""  # why it is unchecked, as a clause: "the history comes from code outside the project"
    location: Location | None = None  # where the trail ended
