"""The things that are done to a single file. Importing this module imports the analysis."""

from collections.abc import Iterator

from msgspec.structs import replace

from compactlint.analysis.examination import Examination, merged
from compactlint.analysis.examine import examine, examine_module
from compactlint.analysis.parse_errors import errors_in_log, errors_over_mentions
from compactlint.analysis.review import Review
from compactlint.analysis.verdicts import file_finding
from compactlint.base.families import DATA
from compactlint.base.paths import is_within, lineage
from compactlint.base.source import Language, ParseError, Source, UnreadableError, language_of
from compactlint.semantic.outline import last_name
from compactlint.semantic.program import Program
from compactlint.spec.markers import mentions, mentions_feature
from compactlint.suppressions.comments import Suppression, directives_in
from compactlint.syntax import ir
from compactlint.syntax.errors import whole_file_error
from compactlint.syntax.navigation import walk
from compactlint.syntax.parse import comments, is_templated, parse
from compactlint.syntax.words import IMPORT_WORDS
from compactlint.workspace import skips
from compactlint.workspace.settings import SettingsByFolder
from compactlint.workspace.workspace import RecordingFiles


def review_seed(path: str, files: RecordingFiles, settings: SettingsByFolder) -> Review:
    """Examine a file that mentions a feature, and find the mentions that cannot be read."""
    if language_of(path) is Language.JSON_LINES:
        errors = _syntax_errors(*errors_in_log(path, files)).findings
        counted = Examination(tuple(replace(first, count=len(errors)) for first in errors[:1]))
        return Review(merged(counted, examine(path, files, settings)))
    try:
        if language_of(path) is Language.YAML and is_templated(files.source(path)):
            return Review(why_skipped="templated YAML")
        module = files.parsed(path)
    except UnreadableError as error:
        return Review(_syntax_errors(whole_file_error(path, str(error))))
    parts = [_syntax_errors(*errors_over_mentions(module)), examine(path, files, settings)]
    parts += [_examine_embedded(source, files, settings) for source in module.source.embedded if _mentions(source.text)]
    return Review(merged(*parts), why_skipped=skips.OTHER_LANGUAGE if _mentions(module.source.unread) else None)


def _examine_embedded(source: Source, files: RecordingFiles, settings: SettingsByFolder) -> Examination:
    try:
        module = parse(source)
    except UnreadableError as error:
        return _syntax_errors(whole_file_error(source.path, str(error)))
    examination = examine_module(module, files, settings)
    # Fixes are written to a notebook's own Python only.
    findings = tuple(replace(finding, fix=None) for finding in examination.findings)
    return merged(_syntax_errors(*errors_over_mentions(module)), replace(examination, findings=findings))


def review_sample(path: str, files: RecordingFiles, settings: SettingsByFolder) -> Review:
    """Code in a folder that is named like test data is the application's own if linted code imports from there."""
    folder = next(above for above in lineage(path) if above.rpartition("/")[2] in skips.SAMPLE_FOLDERS)
    language, program = language_of(path), Program(files, frozenset(), mentions)
    family = language.family if language else DATA
    naming = files.containing(folder.rpartition("/")[2], files.root, family=family, in_import=True)
    if any(is_within(target, folder) for importer in naming for target in _imported_anywhere(importer, program)):
        return review_seed(path, files, settings)
    return Review(why_skipped=skips.TEST)


def _imported_anywhere(path: str, program: Program) -> Iterator[str]:
    """Also by an import that binds no name, or that runs only when a function is called."""
    module = program.module(path)
    for node in (node for statement in (module.body if module else ()) for node in walk(statement)):
        match node:
            case ir.Call(arguments=(ir.Constant(value=str(specifier)), *_)) if last_name(node) in IMPORT_WORDS:
                yield from filter(None, [program.imports.resolve(node.span.source, specifier)])
            case ir.Import():
                yield from program.targets(node)


def review_comments(path: str, files: RecordingFiles, settings: SettingsByFolder) -> Review:
    """Read a file's ignore comments."""
    try:
        whole = files.source(path)
        sources = [source for source in (whole, *whole.embedded) if "compactlint:" in source.text]
        directives = [found for source in sources for found in directives_in(comments(source))]
    except UnreadableError:
        return Review()
    return Review(
        suppressions=tuple(
            Suppression(one.rule, one.line, one.is_trailing, file_finding("unused-suppression", one, anchor=one.rule))
            for one in directives
        )
    )


def _mentions(text: str) -> bool:
    return mentions_feature(text.encode(errors="replace"))


def _syntax_errors(*errors: ParseError) -> Examination:
    return Examination(tuple(file_finding("syntax-error", one) for one in errors))
