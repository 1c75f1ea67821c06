"""Asks the rules about requests, and turns their faults into findings."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from compactlint.analysis.anchors import anchor_of
from compactlint.base.finding import Confidence, Finding, Fix, Related, Severity
from compactlint.base.intents import Remedy
from compactlint.base.registry import load_rule
from compactlint.base.rule import Fault, Note, Rule
from compactlint.base.source import Span
from compactlint.fixes.plan import ModuleOf, plan
from compactlint.fixes.safety.verdict import judged
from compactlint.model.request import UNRECOGNISED_CLIENT, Request
from compactlint.semantic.program import Program
from compactlint.syntax.ir import Module
from compactlint.workspace.settings import SettingsByFolder


class _Account(NamedTuple):
    request: Request
    fault: Fault


def findings_of(requests: list[Request], settings: SettingsByFolder, seed: Module, program: Program) -> list[Finding]:
    """One mistake that several requests share is one finding, related to all of them."""
    mistakes: defaultdict[tuple[Rule, Span], list[_Account]] = defaultdict(list)
    rules = _request_rules(frozenset[str]().union(*(one.rules for one in settings.values())))
    for request in requests:
        for rule, fault in _faults(request, rules, settings):
            # A later round sees only the paths that compact, and may give another account of the same mistake.
            if not any(
                request.first_round is one.request
                for (other, _), all_ in mistakes.items()
                if other is rule
                for one in all_
            ):
                mistakes[rule, fault.span].append(_Account(request, fault))
    return [_finding(rule, accounts, seed, program) for (rule, _), accounts in mistakes.items()]


def file_finding(rule_name: str, subject: object, *depends_on: str, anchor: str = "") -> Finding:
    """The finding of a rule that is about a file, and not a request."""
    rule = load_rule(rule_name)
    (fault,) = rule.check(subject)
    place = fault.span.location
    paths = frozenset({place.path, *depends_on})
    return Finding(
        rule.name,
        rule.severity,
        fault.confidence,
        fault.message,
        fault.cost,
        fault.help,
        place,
        anchor,
        depends_on=paths,
    )


@cache
def _request_rules(names: frozenset[str]) -> list[Rule]:
    return [rule for rule in map(load_rule, sorted(names)) if rule.subject == "request"]


def _faults(request: Request, rules: list[Rule], settings: SettingsByFolder) -> Iterator[tuple[Rule, Fault]]:
    rules = [rule for rule in rules if rule.acceptance or not request.never_grows]
    faults = ((rule, fault) for rule in rules for fault in rule.check(request))
    found = [(rule, fault) for rule, fault in faults if rule.name in settings.at(fault.span.source.path).rules]
    replaced = {name for rule, _ in found for name in rule.replaces}
    return ((rule, fault) for rule, fault in found if rule.name not in replaced and not _is_covered(rule, fault, found))


def _is_covered(rule: Rule, fault: Fault, found: list[tuple[Rule, Fault]]) -> bool:
    return any(other.name == fault.yields_to and one.span == fault.span for other, one in found if other is not rule)


def _finding(rule: Rule, accounts: list[_Account], seed: Module, program: Program) -> Finding:
    def module_of(path: str) -> Module | None:
        return seed if path == seed.source.path else program.files.module(path)

    faults = [account.fault for account in accounts]
    fault = max(faults, key=lambda one: _severity(rule, one).rank)
    notes: dict[Span, Note] = {}
    for note in (note for one in (fault, *faults) for note in one.notes):
        if note.span and _is_apart(note.span, fault.span):
            notes.setdefault(note.span, note)
    paths = frozenset(span.source.path for span in (fault.span, *notes))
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
        related=tuple(Related(span.location, note.message, note.is_at_fault) for span, note in notes.items()),
        depends_on=paths.union(*(account.request.depends_on for account in accounts)),
        fix=_fix(fault.remedy, accounts, module_of, program) if fault.remedy else None,
    )


def _fix(remedy: Remedy, accounts: list[_Account], module_of: ModuleOf, program: Program) -> Fix | None:
    requests = {request.span for request, _ in accounts if request.is_sent and request.client != UNRECOGNISED_CLIENT}
    if plan(remedy, module_of) is None:  # this costs far less than the search for readers
        return None
    offered = judged(remedy, requests, module_of, program)
    return plan(offered, module_of) if offered else None


def _severity(rule: Rule, fault: Fault) -> Severity:
    severity = fault.severity or rule.severity
    return Severity.WARNING if fault.confidence is Confidence.MEDIUM and severity is Severity.ERROR else severity


def _is_apart(related: Span, primary: Span) -> bool:
    """A note on the finding's own line would only show that line again."""
    first, second = related.location, primary.location
    return (first.path, first.cell, first.line) != (second.path, second.cell, second.line)
