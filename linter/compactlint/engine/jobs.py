"""The two things that are done to a single file. Importing this module imports the analysis."""

from msgspec.structs import replace

from compactlint.engine.damage import damaged_lines, damaged_mentions, total_damage
from compactlint.engine.examine import examine
from compactlint.engine.review import Review
from compactlint.findings.finding import Finding
from compactlint.findings.registry import load_rule
from compactlint.findings.suppressions import Suppression, directives_in
from compactlint.project.settings import Settings
from compactlint.project.workspace import RecordingFiles
from compactlint.syntax.ir import Damage
from compactlint.syntax.parse import comments, is_templated
from compactlint.syntax.source import Language, UnreadableError, language_of


def review_seed(path: str, files: RecordingFiles, settings: Settings) -> Review:
    """Examine a file that mentions a feature, and find the mentions that cannot be read."""
    try:
        if language_of(path) is Language.JSON_LINES:
            errors = [_syntax_error(damage) for damage in damaged_lines(path, files)]
            errors = [replace(first, count=len(errors)) for first in errors[:1]]
        elif language_of(path) is Language.YAML and is_templated(files.source(path)):
            return Review(why_skipped="templated YAML")
        else:
            errors = [_syntax_error(damage) for damage in damaged_mentions(files.parsed(path))]
    except UnreadableError as error:
        return Review(syntax_errors=(_syntax_error(total_damage(path, str(error))),))
    return Review(examine(path, files, settings), tuple(errors))


def review_comments(path: str, files: RecordingFiles) -> Review:
    """Read a file's ignore comments."""
    try:
        source = files.source(path)
        directives = list(directives_in(comments(source))) if "compactlint:" in source.text else []
    except UnreadableError:
        return Review()
    return Review(
        suppressions=tuple(
            Suppression(found.rule, found.line, found.is_trailing, _finding("unused-suppression", found, found.rule))
            for found in directives
        )
    )


def _syntax_error(damage: Damage) -> Finding:
    return _finding("syntax-error", damage, anchor="")


def _finding(rule_name: str, subject: object, anchor: str) -> Finding:
    rule = load_rule(rule_name)
    (fault,) = rule.check(subject)
    return Finding(
        rule.name, rule.severity, fault.confidence, fault.message, fault.cost, fault.help, fault.span.location, anchor
    )
