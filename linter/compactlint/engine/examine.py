"""Examines one file that mentions a feature: finds its requests, and asks the rules about each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from compactlint.analysis.program import Program
from compactlint.api.features import Feature
from compactlint.api.markers import mentions_feature
from compactlint.api.models import Catalogue
from compactlint.api.request import Request
from compactlint.clients.dispatcher import LIBRARIES
from compactlint.engine.anchors import anchor_of
from compactlint.engine.examination import Examination
from compactlint.engine.logs import examine_log
from compactlint.engine.search import Search
from compactlint.engine.summaries import summarise
from compactlint.findings.finding import Confidence, Finding, Related, Severity
from compactlint.findings.outcome import Notice
from compactlint.findings.registry import load_rule
from compactlint.findings.rule import Fault, Rule
from compactlint.fixes.plan import plan
from compactlint.project.files import Files
from compactlint.project.settings import Settings
from compactlint.syntax.ir import Module
from compactlint.syntax.source import Language, Span, language_of


def examine(path: str, files: Files, settings: Settings) -> Examination:
    if language_of(path) is Language.JSON_LINES:
        return examine_log(files.log_lines(path), lambda line: _examine_module(line, files, settings))
    module = files.module(path)
    return _examine_module(module, files, settings) if module else Examination()


def _examine_module(module: Module, files: Files, settings: Settings) -> Examination:
    program = Program(files, LIBRARIES, mentions_feature)
    search = Search(program)
    search.explore(module)
    requests = [exchange.request for exchange in search.exchanges()]
    catalogue, findings = Catalogue(settings.models), dict[object, Finding]()
    for request in requests:
        request.catalogue, request.max_trigger_ratio = catalogue, settings.max_trigger_ratio
        request.compacts_nearby = partial(_compacts_nearby, program, request, requests)
        for rule, fault in _faults(request, settings.rules):
            finding = _finding(rule, fault, module, program)
            key = (rule.name, fault.span)
            findings[key] = _merged(findings[key], finding) if key in findings else finding
    summaries = {
        (summary.location, summary.edits): summary for summary in map(summarise, filter(_is_relevant, requests[::-1]))
    }
    reasons = {run.cut_short for run in search.runs if run.cut_short} | (
        {"too many users to follow"} if search.is_exhausted else set()
    )
    notices = tuple(Notice(module.source.path, reason) for reason in sorted(reasons))
    return Examination(tuple(findings.values()), tuple(summaries.values())[::-1], notices)


def _is_relevant(request: Request) -> bool:
    has_beta = any(request.betas.when_sent(feature.beta) for feature in Feature)
    return bool(request.config.is_set or request.on_demand or request.ignored or request.handling.carried or has_beta)


@cache
def _request_rules(names: frozenset[str]) -> list[Rule]:
    return [rule for rule in map(load_rule, sorted(names)) if rule.subject == "request"]


def _faults(request: Request, names: frozenset[str]) -> Iterator[tuple[Rule, Fault]]:
    rules = [rule for rule in _request_rules(names) if rule.acceptance or not request.never_grows]
    if not request.is_exact:
        rules = [rule for rule in rules if not rule.combines]
    found = [(rule, fault) for rule in rules for fault in rule.check(request)]
    replaced = {name for rule, _ in found for name in rule.replaces}
    return ((rule, fault) for rule, fault in found if rule.name not in replaced and not _is_covered(rule, fault, found))


def _is_covered(rule: Rule, fault: Fault, found: list[tuple[Rule, Fault]]) -> bool:
    return any(other.name == fault.yields_to and one.span == fault.span for other, one in found if other is not rule)


def _finding(rule: Rule, fault: Fault, seed: Module, program: Program) -> Finding:
    def module_of(path: str) -> Module | None:
        return seed if path == seed.source.path else program.files.module(path)

    severity = fault.severity or rule.severity
    if fault.confidence is Confidence.MEDIUM and severity is Severity.ERROR:
        severity = Severity.WARNING
    notes = {
        note.span: note.message for note in reversed(fault.notes) if note.span and _is_apart(note.span, fault.span)
    }
    module = module_of(fault.span.source.path)
    return Finding(
        rule=rule.name,
        severity=severity,
        confidence=fault.confidence,
        message=fault.message,
        cost=fault.cost,
        help=fault.help,
        location=fault.span.location,
        anchor=anchor_of(module, fault.span) if module else "",
        related=tuple(Related(span.location, message) for span, message in reversed(notes.items())),
        fix=plan(fault.remedy, module_of, program.holding) if fault.remedy else None,
    )


def _is_apart(related: Span, primary: Span) -> bool:
    """A note on the finding's own line would only show that line again."""
    first, second = related.location, primary.location
    return (first.path, first.cell, first.line) != (second.path, second.cell, second.line)


def _merged(first: Finding, second: Finding) -> Finding:
    """One mistake that several requests share is one finding, related to all of them."""
    stronger = max(first, second, key=lambda finding: finding.severity.rank)
    related = {related.location: related for related in (*stronger.related, *first.related, *second.related)}
    return replace(stronger, related=tuple(related.values()))


def _compacts_nearby(program: Program, request: Request, requests: list[Request]) -> bool:
    source = request.span.source
    if any(other.uses(Feature.COMPACT) for other in requests):
        return True
    holders = [] if source.language.is_data else program.holding(Feature.COMPACT.type, source)
    return any(program.are_connected(path, source.path) for path in holders)
