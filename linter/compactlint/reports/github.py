"""GitHub Actions workflow commands, which show as annotations on a pull request."""

from typing import TextIO

from compactlint.base.finding import Finding, Severity
from compactlint.base.outcome import Outcome
from compactlint.base.paths import relative
from compactlint.reports.summary import summary_lines, unchecked_lines
from compactlint.reports.text import plain
from compactlint.reports.view import View
from compactlint.reports.wording import in_file, paragraph, trail

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.ADVICE: "notice"}
_IN_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_DATA | str.maketrans({":": "%3A", ",": "%2C"})


def write(outcome: Outcome, view: View, stream: TextIO) -> None:
    for finding in outcome.annotations:
        stream.write(_annotation(finding, view))
    if lines := [line.text for line in unchecked_lines(outcome, view, strict=False)]:
        stream.write(_command("notice", {"title": "compactlint (not checked)"}, lines))
    for notice in outcome.summary.stale_baseline:
        properties = {"title": "compactlint (stale baseline entry)", "file": relative(notice.path, view.root)}
        stream.write(_command("notice", properties, [f"{view.path(notice.path)}: {plain(notice.message)}"]))
    # Outside a command there is no escaping, and a file's name could be read as one: only the counts go there.
    for line in summary_lines(outcome, view):
        if not line.is_detail:
            stream.write(line.text.rstrip(":.") + ".\n")


def _annotation(finding: Finding, view: View) -> str:
    location = in_file(finding.location)
    properties: dict[str, str] = {
        "title": f"compactlint ({finding.rule})",
        "file": relative(location.path, view.root),
        "line": str(location.line),
        "endLine": str(location.end_line),
    }
    if location.line == location.end_line:  # GitHub refuses columns on a range of several lines
        properties |= {"col": str(location.column), "endColumn": str(location.end_column)}
    # The job's log shows only the message, so that names the place too.
    lines = [view.place(finding.location), *paragraph(finding), *trail(finding, view)]
    return _command(_COMMANDS[finding.severity], properties, lines)


def _command(name: str, properties: dict[str, str], lines: list[str]) -> str:
    pairs = ",".join(f"{key}={plain(value.translate(_IN_PROPERTY))}" for key, value in properties.items())
    return f"::{name} {pairs}::" + "\n".join(lines).translate(_IN_DATA) + "\n"
