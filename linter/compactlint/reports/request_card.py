"""Draws requests for `compactlint inspect`, with their triggers on a bar of the model's window."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from compactlint.analysis.examination import EditSummary, OptionSummary, RequestSummary
from compactlint.base.source import Location
from compactlint.base.verdict import Status
from compactlint.base.wording import counted, listed
from compactlint.reports.outlook import ASSUMPTIONS, Outlook, Trigger, outlooks
from compactlint.reports.page import QUIET, Page
from compactlint.reports.text import CODE, Piece, plain
from compactlint.spec.features import Feature
from compactlint.spec.models import Catalogue
from compactlint.spec.prices import dollars
from compactlint.syntax.ir import Scalar
from compactlint.workspace.settings import SettingsByFolder

_LABELS = {feature.type: feature.label for feature in Feature}
_LABEL_WIDTH = 10
_WIDEST_BAR = 60
_LONGEST_TEXT = 100
_UNKNOWN = ("unknown", "yellow")


def draw_requests(requests: Sequence[RequestSummary], by_folder: SettingsByFolder, page: Page) -> None:
    has_costs = False
    for request in requests:
        settings = by_folder.at(request.location.path)
        prospects = [outlook for outlook in outlooks(request, Catalogue(settings.models)) if outlook.triggers]
        _draw_facts(request, page)
        _draw_windows(prospects, settings.max_trigger_ratio, page)
        costs = [cost for outlook in prospects for cost in _costs(outlook, names_model=len(prospects) > 1)]
        _field(page, "cost", *map(page.prose, costs))
        gaps = [[*page.prose(f"{part}: ", "yellow"), *page.prose(reason)] for part, reason in request.unresolved]
        _field(page, "unresolved", *gaps)
        _draw_verdicts(request, page)
        page.line()
        has_costs |= bool(costs)
    if has_costs:
        page.paragraph(page.prose(" ".join(ASSUMPTIONS), QUIET))
        page.line()
    page.paragraph([(_tally(requests), "bold")])


def _tally(requests: Sequence[RequestSummary]) -> str:
    if not requests:
        return "Found no request that compacts or edits its context."
    partly = sum(any(one.status is Status.UNCHECKED for one in request.verdicts) for request in requests)
    return f"Found {counted(len(requests), 'request')}: {len(requests) - partly:,} fully checked, {partly:,} in part."


def _label(text: str = "") -> Piece:
    return f"  {text:>{_LABEL_WIDTH}}  ", QUIET


def _field(page: Page, label: str, *paragraphs: list[Piece]) -> None:
    for number, pieces in enumerate(paragraphs):
        page.paragraph(pieces, _label("" if number else label))


def _draw_facts(request: RequestSummary, page: Page) -> None:
    page.line((page.view.place(request.location), "bold"))
    _field(page, "client", page.prose(request.client))
    _field(page, "model", page.prose(" or ".join(request.models)) if request.models else [_UNKNOWN])
    _field(page, "betas", page.prose(", ".join(request.betas)) if request.betas else [("none seen", QUIET)])
    for edit in request.edits:
        _draw_edit(edit, request.location, page)
    for label, text in (("history", request.history), ("usage", request.usage)):
        if text:
            _field(page, label, page.prose(text))


def _draw_verdicts(request: RequestSummary, page: Page) -> None:
    """Rules that share a verdict share a line, and those that do not apply are left out."""
    for status, style in ((Status.FAULT, "red"), (Status.UNCHECKED, "yellow"), (Status.CLEAR, "green")):
        rules = defaultdict(list)
        for one in (verdict for verdict in request.verdicts if verdict.status is status):
            place = f" · {_place(one.location, request.location, page)}" if one.location else ""
            rules[f": {one.reason}{place}" if one.reason else ""].append(one.rule)
        _field(page, status, *([(", ".join(names), style), *page.prose(why)] for why, names in rules.items()))


def _place(location: Location, sent_at: Location, page: Page) -> str:
    is_nearby = (location.path, location.cell) == (sent_at.path, sent_at.cell)
    return f"line {location.line}" if is_nearby else page.view.place(location)


def _draw_edit(edit: EditSummary, sent_at: Location, page: Page) -> None:
    place = _place(edit.location, sent_at, page)
    notes = [_LABELS.get(edit.type), "conditional" if edit.is_conditional else None, place]
    label = "compaction" if edit.type == Feature.ON_DEMAND.type else "edit"
    _field(page, label, [(plain(edit.type), f"bold {CODE}"), *((f" · {note}", QUIET) for note in notes if note)])
    column = max((len(option.name) for option in edit.options), default=0)
    for option in edit.options:
        page.paragraph(_option(option, edit), _label(), (f"  {plain(option.name):{column}}  ", CODE))


def _option(option: OptionSummary, edit: EditSummary) -> list[Piece]:
    if option.is_default and edit.type == Feature.CLEAR_THINKING.type and not any(option.values):
        return [("the model's default", QUIET)]
    # The strings of these options are the members of one list; other values are alternatives.
    is_list = option.name in ("exclude_tools", "clear_tool_inputs")
    known = (", " if is_list else " or ").join(_value(value, option.unit) for value in option.values)
    if option.may_be_unknown:
        return [(f"{known} or " if known else "", ""), _UNKNOWN]
    return [(f"{known or 'none'} (default)", QUIET)] if option.is_default else [(known or "none", "")]


def _value(value: Scalar, unit: str) -> str:
    if isinstance(value, str):
        text = " ".join(value.split())
        return f'"{plain(text[:_LONGEST_TEXT])}{"…" if len(text) > _LONGEST_TEXT else ""}"'
    if value is None or isinstance(value, bool):
        return "none" if value is None else json.dumps(value)
    noun = plain(unit).replace("_", " ")
    return f"{value:,} {noun.removesuffix('s') if value == 1 else noun}".rstrip()


def _draw_windows(prospects: list[Outlook], most_share: float, page: Page) -> None:
    by_window = defaultdict(list)
    for outlook in prospects:
        by_window[outlook.context_window, outlook.window_is_assumed].append(outlook)
    for (window, is_assumed), group in sorted(by_window.items()):
        whose = "assumed: the largest known" if is_assumed else listed([plain(each.model or "") for each in group])
        _field(page, "window", [(f"{window:,} tokens", ""), (f" · {whose}", QUIET)])
        for edit_type, tokens in dict.fromkeys((each.type, each.tokens) for each in group[0].triggers):
            _draw_bar(edit_type, tokens, tokens / window, most_share, page)


def _draw_bar(edit_type: str, tokens: int, share: float, most_share: float, page: Page) -> None:
    compacts = edit_type == Feature.COMPACT.type
    color = "red" if share >= 1 else "yellow" if compacts and share > most_share else "green"
    label, figures = _label("compacts" if compacts else "clears"), f" {tokens:>9,} {share:>4.0%}"
    cells = max(min(page.width - len(label[0]) - len(figures), _WIDEST_BAR), 1)
    filled = min(max(round(share * cells), 1), cells)
    page.line(label, ("▇" * filled, color), ("▁" * (cells - filled), QUIET), (figures, ""))


def _costs(outlook: Outlook, names_model: bool) -> Iterator[str]:
    for trigger in outlook.triggers:
        if cost := _cost(trigger):
            yield f"On `{outlook.model}`, {cost}" if names_model else cost[0].upper() + cost[1:]


def _cost(trigger: Trigger) -> str | None:
    if payback := trigger.payback:
        return (
            f"clearing {trigger.cleared_tokens:,} of {trigger.tokens:,} tokens pays back after "
            f"{counted(payback.turns, 'turn')}: {dollars(payback.rewrite_usd)} to rewrite the cache, "
            f"{dollars(payback.saving_usd_per_turn)} saved a turn."
        )
    if trigger.summary_usd:
        return f"compacting {trigger.tokens:,} tokens costs about {dollars(trigger.summary_usd)}."
    return None
