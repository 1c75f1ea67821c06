"""Examines a JSON Lines log. Each line is a file of its own, and a fault that many repeat is one finding."""

import json
from collections import Counter
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from compactlint.analysis.examination import Examination, RequestSummary
from compactlint.base.finding import Finding
from compactlint.base.outcome import Notice
from compactlint.base.source import Source, UnreadableError
from compactlint.syntax.ir import Module
from compactlint.syntax.parse import parse

_REMEMBERED = 4_096  # shapes of lines
_PROSE = frozenset({"content", "text", "thinking", "system", "signature", "encrypted_content", "description"})
_BOOKKEEPING = frozenset({"id", "request_id", "timestamp", "time", "ts", "created_at", "metadata", "usage"})


def examine_log(lines: Iterator[Source], examine: Callable[[Module], Examination]) -> Examination:
    findings: dict[object, Finding] = {}
    counts: Counter[object] = Counter()
    requests: dict[object, RequestSummary] = {}
    unchecked: dict[object, Finding] = {}
    notices: dict[str, Notice] = {}
    faults_by_shape: dict[str, list[object]] = {}
    for line in lines:
        shape = _shape_of(line.text)
        if shape in faults_by_shape:
            counts.update(faults_by_shape[shape])
            continue
        try:
            examination = examine(parse(line))
        except UnreadableError as error:
            notices.setdefault(str(error), Notice(line.path, f"line {line.first_line}: {error}"))
            continue
        faults: dict[object, Finding] = {(one.rule, one.message, one.anchor): one for one in examination.findings[::-1]}
        counts.update(list(faults))
        for key, finding in faults.items():
            findings.setdefault(key, finding)
        if len(faults_by_shape) < _REMEMBERED:
            faults_by_shape[shape] = list(faults)
        for request in examination.requests:
            edits = tuple((edit.type, edit.options) for edit in request.edits)
            requests.setdefault((request.models, request.betas, edits), request)
        for one in examination.unchecked:
            unchecked.setdefault((one.rule, one.message, one.anchor), one)
        notices.update({notice.message: notice for notice in examination.cut_short})
    counted = tuple(replace(finding, count=counts[key]) for key, finding in findings.items())
    return Examination(counted, tuple(requests.values()), tuple(notices.values()), tuple(unchecked.values()))


def _shape_of(line: str) -> str:
    """A line without what no rule reads, so that lines which must give the same findings are examined once."""
    try:
        return json.dumps(json.loads(line, object_pairs_hook=_without_prose))
    except (ValueError, RecursionError):
        return line


def _without_prose(pairs: list[tuple[str, object]]) -> dict[str, object]:
    kept = {key: value for key, value in pairs if key not in _BOOKKEEPING}
    for key, value in kept.items():
        if key in _PROSE and isinstance(value, str):
            kept[key] = bool(value.strip())
        elif key == "messages" and isinstance(value, list):
            kept[key] = value[:2] + [turn for turn in value[2:] if "'compaction'" in str(turn)]
    return kept
