"""Asks the rules about requests, and turns their faults into findings."""

from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from compactlint.analysis.program import Program
from compactlint.api.request import Request
from compactlint.engine.anchors import anchor_of
from compactlint.findings.finding import Confidence, Finding, Related, Severity
from compactlint.findings.registry import load_rule
from compactlint.findings.rule import Fault, Rule
from compactlint.fixes.plan import plan
from compactlint.syntax.ir import Module
from compactlint.syntax.source import Span


def findings_of(requests: list[Request], rules: frozenset[str], seed: Module, program: Program) -> list[Finding]:
    findings: dict[tuple[str, Span], Finding] = {}
    for request in requests:
        for rule, fault in _faults(request, rules):
            finding, key = _finding(rule, fault, seed, program), (rule.name, fault.span)
            findings[key] = _merged(findings[key], finding) if key in findings else finding
    return list(findings.values())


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
