"""What is known of each model, found by any of the ways in which people spell its id."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from compactlint.spec.data import load

# Routers, regions and ARNs all end in `/`, `:` or `.`; Bedrock's revision and a router's variant come after the id.
_SPELLING = re.compile(r"(?:^|[/:.])(claude-[a-z0-9.@-]+?)(?:-v\d+)?(?:@default|[@-]latest)?(?::\w+){0,2}(?:\[1m\])?$")
_DATE = re.compile(r"-\d{8}$")
_TIER = re.compile(r"claude-(?:\d[\d.-]*)?([a-z]{3,})")
_LONGEST_SPELLING = 2048  # Bedrock's limit for an ARN


class Prices(Struct, frozen=True):
    """US dollars per million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float  # to the five-minute cache


class PriceStep(Struct, frozen=True):
    """A request whose prompt exceeds `tokens` costs `factor` times as much, all of it."""

    tokens: int
    factor: float


class Model(Struct, frozen=True):
    """None stands for a fact that is not known."""

    id: str
    tier: str  # "opus", "sonnet"…; empty for a user's model that names none
    context_window: int | None = None
    threshold_compaction: bool | None = None
    on_demand_compaction: bool | None = None
    thinking_retention: Literal["all", "last_turn"] | None = None
    thinking_default: Literal["always_on", "on", "off"] | None = None
    prices: Prices | None = None
    price_step: PriceStep | None = None


class CustomModel(Protocol):
    """A model from the user's settings, such as a gateway's alias."""

    @property
    def name(self) -> str: ...

    @property
    def like(self) -> str | None: ...

    @property
    def context_window(self) -> int | None: ...


class Catalogue:
    """The published models, and the user's own, which take precedence."""

    def __init__(self, custom: Iterable[CustomModel] = ()) -> None:
        self._custom: dict[str, Model] = {}
        self._overridden: dict[str, Model] = {}
        for entry in custom:
            published = _find_published(entry.name)
            base = _find_published(entry.like or entry.name) or Model(
                entry.name, tier_of(entry.like or entry.name) or ""
            )
            model = replace(base, id=entry.name, context_window=entry.context_window or base.context_window)
            self._custom[entry.name] = model
            # An entry under a plain id holds for all its spellings; one under a route's spelling, for that route.
            if published and _plain_id(entry.name) == entry.name:
                self._overridden[published.id] = model

    def find(self, spelling: str) -> Model | None:
        for name in (spelling, spelling.partition("/")[2], spelling.partition(":")[2], spelling.rpartition("/")[2]):
            if name in self._custom:
                return self._custom[name]
        published = _find_published(spelling)
        return published and self._overridden.get(published.id, published)

    @property
    def smallest_window(self) -> int:
        return min(filter(None, (model.context_window for model in (*_published().values(), *self._custom.values()))))

    @property
    def largest_window(self) -> int:
        return max(model.context_window or 0 for model in (*_published().values(), *self._custom.values()))


def tier_of(spelling: str) -> str | None:
    """The family that an id names, such as "opus", even if the model is newer than the data."""
    words = re.findall(r"[a-z]+", spelling.lower())
    tiers = {model.tier for model in _published().values()}
    return next((word for word in words if word in tiers), None) or _tier_in(_plain_id(spelling) or "")


def is_claude(spelling: str) -> bool:
    return re.search(r"claude|anthropic", spelling, re.IGNORECASE) is not None


def _tier_in(plain_id: str) -> str | None:
    match = _TIER.match(plain_id)
    return match and match[1]


def _plain_id(spelling: str) -> str | None:
    """The id as the Claude API spells it, without what clouds and frameworks add."""
    match = _SPELLING.search(spelling.strip().lower()[-_LONGEST_SPELLING:])
    return match and re.sub(r"[.@]", "-", re.sub(r"-v\d+@", "@", match[1]))


def _find_published(spelling: str) -> Model | None:
    return _published().get(_plain_id(spelling) or "")


@cache
def _published() -> dict[str, Model]:
    """Models by id and alias. Rows run from new to old, so an id without its date means the newest snapshot."""
    models: dict[str, Model] = {}
    for row in load("models")["models"]:
        model = _model_from(row)
        for name in (model.id, _DATE.sub("", model.id), *row["aliases"]):
            models.setdefault(name, model)
    return models


def _model_from(row: dict[str, Any]) -> Model:
    facts = {key: value for key, value in row.items() if key != "aliases"}
    facts["tier"] = _tier_in(row["id"])
    facts["prices"] = row["prices"] and Prices(**row["prices"])
    facts["price_step"] = row["price_step"] and PriceStep(**row["price_step"])
    return Model(**facts)
