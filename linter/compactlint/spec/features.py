"""The context-management features: their wire names, betas, options and defaults."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import Any

from compactlint.spec.data import load

_DATED_TYPE = re.compile(r"(\w+)_(\d{8})", re.ASCII)
_SLIP_SIMILARITY = 0.85
_SHARED_START = 4  # letters that a misspelt beta has right


class Feature(Enum):
    COMPACT = "compact_20260112"
    CLEAR_TOOL_USES = "clear_tool_uses_20250919"
    CLEAR_THINKING = "clear_thinking_20251015"
    ON_DEMAND = "summarize"

    @property
    def type(self) -> str:
        return self.value

    @property
    def beta(self) -> str:
        return str(load("features")[self.type]["beta"])

    @property
    def label(self) -> str:
        return str(load("features")[self.type]["label"])

    @property
    def schema(self) -> dict[str, Any]:
        return dict(load(f"{self.type}.schema"))

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(key for key in self.schema["properties"] if key != "type")

    @property
    def defaults(self) -> dict[str, object]:
        """Each option's default in wire form; None where there is none, or where it depends on the model."""
        properties = self.schema["properties"]
        return {option: properties[option].get("default") for option in self.options}


# On-demand compaction is a parameter of its own: `summarize` is no edit type.
EDITS = {feature.type: feature for feature in Feature if feature is not Feature.ON_DEMAND}
BETAS = tuple(sorted({feature.beta for feature in Feature}))
MINIMUM_COMPACT_TRIGGER: int = Feature.COMPACT.schema["properties"]["trigger"]["properties"]["value"]["minimum"]


def feature_of(edit_type: str) -> Feature | None:
    return EDITS.get(edit_type)


def is_newer(edit_type: str) -> bool:
    """Whether this is a known edit with a later date, whose options and beta we cannot know."""
    match = _DATED_TYPE.fullmatch(edit_type)
    return match is not None and any(known[:-9] == match[1] and known[-8:] < match[2] for known in EDITS)


def is_misspelling(name: str, beta: str) -> bool:
    """Whether a name can only have been meant for this beta. Another real one, or a later version, never is."""
    (stem, date), (right_stem, right_date) = (_stem_and_date(one) for one in (name, beta))
    if name in BETAS or not stem.startswith(right_stem[:_SHARED_START]):
        return False
    is_later = len(date) == len(right_date) and date > _stem_and_date(load("models")["as_of"])[1]
    return date == right_date or (not is_later and is_slip(stem, right_stem))


def _stem_and_date(beta: str) -> tuple[str, str]:
    letters = _letters(beta)
    stem = letters.rstrip("0123456789")
    return stem, letters[len(stem) :]


def is_slip(written: str, meant: str) -> bool:
    """Whether two spellings differ only by case, separators and a letter or two."""
    from difflib import SequenceMatcher

    return SequenceMatcher(None, _letters(written), _letters(meant)).ratio() >= _SLIP_SIMILARITY


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` was probably meant to be: the same but for casing and separators, or else close."""
    from difflib import get_close_matches

    by_letters = {_letters(candidate): candidate for candidate in candidates}
    letters = _letters(word)
    if letters in by_letters:
        return by_letters[letters]
    close = get_close_matches(letters, by_letters, n=1, cutoff=0.65)
    return by_letters[close[0]] if close else None


def _letters(word: str) -> str:
    return re.sub(r"[\W_]", "", word).casefold()
