"""The two things that are done to a single file. Importing this module imports the analysis."""

import json
from collections.abc import Iterator
from dataclasses import replace

from compactlint.api.markers import mentions
from compactlint.engine.examine import examine
from compactlint.engine.review import Review
from compactlint.findings.finding import Finding
from compactlint.findings.registry import load_rule
from compactlint.findings.suppressions import Suppression, directives_in
from compactlint.project.settings import Settings
from compactlint.project.workspace import RecordingFiles
from compactlint.syntax.ir import Damage, Module, path_to
from compactlint.syntax.parse import comments, is_templated, parse
from compactlint.syntax.source import Language, Source, Span, UnreadableError, language_of


def review_seed(path: str, files: RecordingFiles, settings: Settings) -> Review:
    """Examine a file that mentions a feature, and find the mentions that cannot be read."""
    try:
        if language_of(path) is Language.JSON_LINES:
            errors = [_syntax_error(damage) for damage in _damaged_lines(path, files)]
            errors = [replace(first, count=len(errors)) for first in errors[:1]]
        elif language_of(path) is Language.YAML and is_templated(files.source(path)):
            return Review(why_skipped="templated YAML")
        else:
            errors = [_syntax_error(damage) for damage in _damaged_mentions(files.parsed(path))]
    except UnreadableError as error:
        return Review(syntax_errors=(_syntax_error(_total_damage(path, str(error))),))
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


def _damaged_mentions(module: Module) -> list[Damage]:
    source = module.source
    # With one byte to a character, the offsets hold for the text.
    spans = [Span(source, start, end) for start, end in mentions(source.text.encode("ascii", "replace"))]
    for span in spans:
        path_to(module.body, span)  # Damage inside a function shows only once that function is loaded.
    found = {
        damage
        for damage in module.damage
        if any(damage.span.start < span.end and span.start < damage.span.end for span in spans)
    }
    return sorted(found, key=lambda damage: damage.span.start)


def _damaged_lines(path: str, files: RecordingFiles) -> Iterator[Damage]:
    for number, line in files.log_entries(path):
        if isinstance(line, str):
            yield _total_damage(path, line, number)
        elif not _is_strict_json(line.text):
            try:
                yield from _damaged_mentions(parse(line))[:1]
            except UnreadableError as error:
                yield _total_damage(path, str(error), number)


def _is_strict_json(text: str) -> bool:
    """Nearly every line of a log is, and this is far quicker than a parse with positions."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _total_damage(path: str, reason: str, line: int = 1) -> Damage:
    source = Source(path, language_of(path) or Language.JSON, "", first_line=line)
    return Damage(Span(source, 0, 0), reason)


def _syntax_error(damage: Damage) -> Finding:
    return _finding("syntax-error", damage, anchor="")


def _finding(rule_name: str, subject: object, anchor: str) -> Finding:
    rule = load_rule(rule_name)
    (fault,) = rule.check(subject)
    return Finding(
        rule.name, rule.severity, fault.confidence, fault.message, fault.cost, fault.help, fault.span.location, anchor
    )
