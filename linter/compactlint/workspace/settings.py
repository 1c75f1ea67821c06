"""The settings of a folder, after the file and the command line have been merged."""

from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct, field

from compactlint.base.finding import Severity
from compactlint.base.paths import lineage
from compactlint.base.registry import rule_names
from compactlint.workspace.patterns import Layers

# Named here so that choosing rules imports none of them. A test compares this with the rules' own severities.
ADVICE_RULES = frozenset(
    {"aggressive-clearing", "default-prompt-with-tools", "needless-compaction", "trigger-above-price-step"}
)


class SettingsError(Exception):
    """A setting or an option is wrong. The message names it, in one line."""


def default_rules() -> frozenset[str]:
    return frozenset(rule_names()) - ADVICE_RULES


class CustomModel(Struct, frozen=True):
    """A gateway's alias or a deployment name, or a known model with a smaller window."""

    name: str
    like: str | None = None
    context_window: int | None = None


class PathPattern(Struct, frozen=True):
    folder: str  # that it counts from
    text: str


class Settings(Struct, frozen=True):
    rules: frozenset[str] = field(default_factory=default_rules)
    max_trigger_ratio: float = 0.8
    models: tuple[CustomModel, ...] = ()
    severities: tuple[tuple[str, Severity], ...] = ()
    per_path_ignores: tuple[tuple[PathPattern, frozenset[str]], ...] = ()
    exclude: tuple[PathPattern, ...] = ()
    baseline: str | None = None  # absolute
    fail_on: Severity | None = Severity.WARNING  # None never fails
    strict: bool = False  # anything unchecked fails
    files: tuple[str, ...] = ()  # that they were read from


def as_layers(patterns: Iterable[PathPattern]) -> Layers:
    layers = Layers()
    for folder, group in groupby(patterns, lambda pattern: pattern.folder):
        layers = layers.under(folder, (pattern.text for pattern in group))
    return layers


class SettingsByFolder(dict[str, Settings]):
    """The settings of a project's root, and of each folder below that has its own."""

    def folder_of(self, path: str) -> str:
        return next((above for above in lineage(path) if above in self), path)

    def at(self, path: str) -> Settings:
        return self.get(self.folder_of(path)) or Settings()

    @property
    def analysis_key(self) -> str:
        """The settings that an examination depends on; the others only filter its findings."""
        return repr([(folder, sorted(s.rules), s.max_trigger_ratio, s.models) for folder, s in sorted(self.items())])
