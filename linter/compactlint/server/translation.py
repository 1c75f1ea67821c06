"""Findings in the protocol's terms."""

from collections.abc import Callable, Mapping
from functools import cache, partial

from lsprotocol import types
from pygls.workspace import PositionCodec

from compactlint.base.finding import Finding, Fix, Severity
from compactlint.base.source import Location
from compactlint.engine.linter import source_of
from compactlint.reports.wording import in_cell, paragraph
from compactlint.workspace.disk import Disk

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.ADVICE: types.DiagnosticSeverity.Information,
}


class Translator:
    """Good for one state of the documents."""

    def __init__(self, overlays: Mapping[str, bytes], codec: PositionCodec, uri_of: Callable[[str], str]) -> None:
        self._source = cache(partial(source_of, disk=Disk(overlays)))
        self._codec = codec
        self._uri_of = uri_of

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        is_hint = finding.is_unchecked and not finding.fails_strict
        return types.Diagnostic(
            range=self.range(finding.location),
            message="\n".join(paragraph(finding)),
            severity=types.DiagnosticSeverity.Hint if is_hint else _SEVERITIES[finding.severity],
            code=finding.rule,
            source="compactlint",
            related_information=[
                types.DiagnosticRelatedInformation(
                    types.Location(self._uri_of(related.location.path), self.range(related.location)),
                    in_cell(related.location) + related.message,
                )
                for related in finding.related
            ],
        )

    def quick_fix(self, finding: Finding, fix: Fix) -> types.CodeAction:
        changes: dict[str, list[types.TextEdit]] = {}
        for edit in fix.edits:
            change = types.TextEdit(self.range(edit.location), edit.content)
            changes.setdefault(self._uri_of(edit.location.path), []).append(change)
        return types.CodeAction(
            title=fix.title if fix.is_safe else f"{fix.title} (unsafe)",
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[self.diagnostic(finding)],
            is_preferred=fix.is_safe,
            edit=types.WorkspaceEdit(changes=changes),
        )

    def range(self, place: Location) -> types.Range:
        if place.cell is not None:  # A notebook is open as its JSON, where a cell's lines mean nothing.
            return types.Range(types.Position(0, 0), types.Position(0, 0))
        return types.Range(
            self._position(place.path, place.line, place.column),
            self._position(place.path, place.end_line, place.end_column),
        )

    def _position(self, path: str, line: int, column: int) -> types.Position:
        """Our columns count characters; the editor's count the units of the encoding that was agreed."""
        source = self._source(path)
        if source is None or line > len(source.line_starts):
            return types.Position(line - 1, column - 1)
        start = source.line_starts[line - 1]
        return types.Position(line - 1, self._codec.client_num_units(source.text[start : start + column - 1]))
