"""The settings of one project, after the file and the command line have been merged."""

from msgspec import Struct, field

from compactlint.findings.finding import Severity
from compactlint.findings.registry import rule_names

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


class Settings(Struct, frozen=True):
    rules: frozenset[str] = field(default_factory=default_rules)
    max_trigger_ratio: float = 0.8
    models: tuple[CustomModel, ...] = ()
    severities: tuple[tuple[str, Severity], ...] = ()
    per_path_ignores: tuple[tuple[str, frozenset[str]], ...] = ()
    exclude: tuple[str, ...] = ()
    baseline: str | None = None  # absolute
    fail_on: Severity | None = Severity.WARNING  # None never fails

    @property
    def analysis_key(self) -> str:
        """The settings that an examination depends on; the others only filter its findings."""
        return repr((sorted(self.rules), self.max_trigger_ratio, self.models))
