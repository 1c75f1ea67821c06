"""Asks the rules about requests, and turns their faults into findings."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

from compactlint.analysis.anchors import anchor_of
from compactlint.base.budgets import LimitError
from compactlint.base.finding import Confidence, Finding, Fix, Related, Severity
from compactlint.base.intents import Remedy
from compactlint.base.registry import load_rule
from compactlint.base.rule import Fault, Note, Rule, Unchecked
from compactlint.base.source import Span
from compactlint.base.verdict import Status, Verdict
from compactlint.model.request import UNRECOGNISED_CLIENT, Request
from compactlint.semantic.program import Program
from compactlint.syntax.ir import Module, ModuleOf
from compactlint.workspace.settings import SettingsByFolder

_Answers: TypeAlias = list[Fault | Unchecked] | None  # None where the rule does not apply


class _Account(NamedTuple):
    request: Request
    fault: Fault


class Judgement(NamedTuple):
    findings: list[Finding]
    unchecked: list[Finding]
    verdicts: dict[Request, list[Verdict]]


def judge_requests(requests: list[Request], settings: SettingsByFolder, seed: Module, program: Program) -> Judgement:
    """One mistake that several requests share is one finding, related to all of them."""

    def module_of(path: str) -> Module | None:
        return seed if path == seed.source.path else program.files.module(path)

    mistakes: defaultdict[tuple[Rule, Span], list[_Account]] = defaultdict(list)
    rules = _request_rules(frozenset[str]().union(*(one.rules for one in settings.values())))
    result, faulted = Judgement([], [], {}), defaultdict[Request | None, set[Rule]](set)
    asked = {request: {rule: _ask(rule, request) for rule in rules} for request in requests}
    by_first_round: defaultdict[Request | None, list[dict[Rule, _Answers]]] = defaultdict(list)
    for request, answers in asked.items():
        by_first_round[request.first_round].append(answers)
    for request, answers in asked.items():
        found = [(rule, one) for rule, given in answers.items() for one in given or () if isinstance(one, Fault)]
        faulted[request] = {rule for rule, _ in found}
        for rule, fault in _reported(found, settings):
            # A later round sees only the paths that compact, and may give another account of the same mistake.
            if rule not in faulted[request.first_round]:
                mistakes[rule, fault.span].append(_Account(request, fault))
        if request.first_round is None:
            chosen = settings.at(request.span.source.path).rules
            in_all = {rule: _in_all_rounds(rule, given, by_first_round[request]) for rule, given in answers.items()}
            verdicts = [_verdict(rule, given, request) for rule, given in in_all.items() if rule.name in chosen]
            result.verdicts[request] = [verdict for verdict, _ in verdicts]
            result.unchecked.extend(_unchecked(verdict, span, request, module_of) for verdict, span in verdicts if span)
    result.findings.extend(_finding(rule, accounts, module_of, program) for (rule, _), accounts in mistakes.items())
    return result


def _ask(rule: Rule, request: Request) -> _Answers:
    if request.never_grows and not rule.acceptance:
        return None
    try:
        gaps = list(request.edit_gaps())
        return [*gaps, *rule.check(request)] if gaps or rule.applies(request) else None
    except LimitError as error:
        return [Unchecked(str(error))]


def _in_all_rounds(rule: Rule, first: _Answers, later: list[dict[Rule, _Answers]]) -> _Answers:
    """The API must accept each round, so a later one can spoil the verdict."""
    others = [one for answers in later for one in answers[rule] or ()] if rule.acceptance else []
    return [*(first or ()), *others] if others else first


def _verdict(rule: Rule, answers: _Answers, request: Request) -> tuple[Verdict, Span | None]:
    """With the place where the trail ended, if it did."""
    if answers is None:
        return Verdict(rule.name, Status.NOT_APPLICABLE), None
    if not answers or any(isinstance(one, Fault) for one in answers):
        return Verdict(rule.name, Status.FAULT if answers else Status.CLEAR), None
    gap = next(one for one in answers if isinstance(one, Unchecked))
    span = gap.span or request.span
    return Verdict(rule.name, Status.UNCHECKED, gap.reason, span.location), span


def _unchecked(verdict: Verdict, span: Span, request: Request, module_of: ModuleOf) -> Finding:
    module = module_of(span.source.path)
    return Finding(
        verdict.rule,
        Severity.ADVICE,
        Confidence.HIGH,
        verdict.reason,
        cost="",
        help="",
        location=span.location,
        anchor=anchor_of(module, span) if module else "",
        related=(Related(request.span.location, "the request is here", is_at_fault=True),),
        depends_on=request.depends_on | {span.source.path},
        is_unchecked=True,
    )


def file_finding(rule_name: str, subject: object, *depends_on: str, anchor: str = "") -> Finding:
    """The finding of a rule that is about a file, and not a request."""
    rule = load_rule(rule_name)
    fault = next(one for one in rule.check(subject) if isinstance(one, Fault))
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


def _reported(faults: list[tuple[Rule, Fault]], settings: SettingsByFolder) -> Iterator[tuple[Rule, Fault]]:
    found = [(rule, fault) for rule, fault in faults if rule.name in settings.at(fault.span.source.path).rules]
    replaced = {name for rule, _ in found for name in rule.replaces}
    return ((rule, fault) for rule, fault in found if rule.name not in replaced and not _is_covered(rule, fault, found))


def _is_covered(rule: Rule, fault: Fault, found: list[tuple[Rule, Fault]]) -> bool:
    return any(other.name == fault.yields_to and one.span == fault.span for other, one in found if other is not rule)


def _finding(rule: Rule, accounts: list[_Account], module_of: ModuleOf, program: Program) -> Finding:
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
    from compactlint.fixes.plan import plan  # few runs need the fixers, which are slow to import
    from compactlint.fixes.safety.verdict import judged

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
