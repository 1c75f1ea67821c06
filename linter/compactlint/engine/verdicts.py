"""Asks the rules about requests, and turns their faults into findings."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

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
    """One mistake that several requests share is one finding, related to all of them."""
    mistakes: defaultdict[tuple[Rule, Span], list[Fault]] = defaultdict(list)
    for request in requests:
        for rule, fault in _faults(request, rules):
            mistakes[rule, fault.span].append(fault)
    return [_finding(rule, faults, seed, program) for (rule, _), faults in mistakes.items()]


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


def _finding(rule: Rule, accounts: list[Fault], seed: Module, program: Program) -> Finding:
    def module_of(path: str) -> Module | None:
        return seed if path == seed.source.path else program.files.module(path)

    fault = max(accounts, key=lambda account: _severity(rule, account).rank)
    notes: dict[Span, str] = {}
    for note in (note for account in (fault, *accounts) for note in account.notes):
        if note.span and _is_apart(note.span, fault.span):
            notes.setdefault(note.span, note.message)
    module = module_of(fault.span.source.path)
    return Finding(
        rule=rule.name,
        severity=_severity(rule, fault),
        confidence=fault.confidence,
        message=fault.message,
        cost=fault.cost,
        help=fault.help,
        location=fault.span.location,
        anchor=anchor_of(module, fault.span) if module else "",
        related=tuple(Related(span.location, message) for span, message in notes.items()),
        fix=plan(fault.remedy, module_of, program.holding) if fault.remedy else None,
    )


def _severity(rule: Rule, fault: Fault) -> Severity:
    severity = fault.severity or rule.severity
    return Severity.WARNING if fault.confidence is Confidence.MEDIUM and severity is Severity.ERROR else severity


def _is_apart(related: Span, primary: Span) -> bool:
    """A note on the finding's own line would only show that line again."""
    first, second = related.location, primary.location
    return (first.path, first.cell, first.line) != (second.path, second.cell, second.line)
