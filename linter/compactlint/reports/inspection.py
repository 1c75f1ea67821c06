"""What `compactlint inspect` prints: every request as the analysis understood it."""

from collections.abc import Sequence
from typing import Literal, TextIO

from msgspec import to_builtins

from compactlint.analysis.examination import EditSummary, RequestSummary
from compactlint.base.verdict import Verdict
from compactlint.reports.json import VERSION, location_fields, write_json
from compactlint.reports.outlook import ASSUMPTIONS, outlooks
from compactlint.reports.view import View
from compactlint.spec.models import Catalogue
from compactlint.workspace.settings import SettingsByFolder


def write_inspection(
    format: Literal["full", "json"],
    requests: Sequence[RequestSummary],
    settings: SettingsByFolder,
    view: View,
    stream: TextIO,
) -> None:
    if format == "json":
        entries = [_request(one, Catalogue(settings.at(one.location.path).models), view) for one in requests]
        write_json({"version": VERSION, "requests": entries, "assumptions": ASSUMPTIONS}, stream)
    else:
        from compactlint.reports.page import Page
        from compactlint.reports.request_card import draw_requests

        draw_requests(requests, settings, Page(view, stream))


def _request(request: RequestSummary, catalogue: Catalogue, view: View) -> dict[str, object]:
    return {
        **location_fields(request.location, view),
        "client": request.client,
        "models": request.models,
        "betas": request.betas,
        "edits": [_edit(edit, view) for edit in request.edits],
        "history": request.history or None,
        "usage": request.usage or None,
        "unresolved": [{"part": part, "reason": reason} for part, reason in request.unresolved],
        "verdicts": [_verdict(verdict, view) for verdict in request.verdicts],
        "outlook": [to_builtins(outlook) for outlook in outlooks(request, catalogue)],
    }


def _verdict(verdict: Verdict, view: View) -> dict[str, object]:
    reason = {"reason": verdict.reason} if verdict.reason else {}
    place = location_fields(verdict.location, view) if verdict.location else {}
    return {"rule": verdict.rule, "status": verdict.status, **reason, **place}


def _edit(edit: EditSummary, view: View) -> dict[str, object]:
    return {
        "type": edit.type,
        **location_fields(edit.location, view),
        "is_conditional": edit.is_conditional,
        "options": [to_builtins(option) for option in edit.options],
    }
