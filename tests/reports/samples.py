"""Findings built by hand, so that the reports are tested apart from the analysis."""

import io

from msgspec.structs import replace

from compactlint.base.finding import Confidence, Finding, Fix, Related, Severity, TextEdit
from compactlint.base.outcome import Outcome, Summary
from compactlint.base.source import Language, Source
from compactlint.reports.render import write_report
from compactlint.reports.view import View

AGENT = Source(
    "/repo/app/agent.py",
    Language.PYTHON,
    """\
EDITS = [{"type": "compact_20260112"}]

def turn(history):
    reply = send(history, EDITS)
    history.append(reply.content[0].text)
    return reply
""",
)


def source_of(text, path="/repo/a.py", **fields):
    return Source(path, Language.PYTHON, text, **fields)


def place(source, code):
    start = source.text.index(code)
    return source.locate(start, start + len(code))


def finding_at(location, **fields):
    bare = Finding("syntax-error", Severity.WARNING, Confidence.HIGH, "Wrong", "", "Mend it.", location, "turn")
    return replace(bare, **fields)


DROPPED = finding_at(
    place(AGENT, "reply.content[0].text"),
    severity=Severity.ERROR,
    message="Only the text goes back into `history`",
    cost="Each later request pays for a new summary.",
    help="Append `reply.content`.",
    related=(Related(place(AGENT, '"compact_20260112"'), "compaction is on"),),
    fix=Fix("Append the whole content", False, (TextEdit(place(AGENT, "[0].text"), ""),)),
)

UNCHECKED = finding_at(
    place(AGENT, "history.append"), severity=Severity.ADVICE, message="the trail ends", is_unchecked=True
)


def view_of(*sources, **fields):
    return replace(View("/repo", "/repo", False, 80, {source.path: source for source in sources}.get), **fields)


def report(format, findings, view=None, **summary):
    stream = io.StringIO()
    outcome = Outcome(tuple(findings), Summary(**{"files": 3, "requests": 1, **summary}))
    write_report(format, outcome, view or view_of(AGENT), stream)
    return stream.getvalue()
