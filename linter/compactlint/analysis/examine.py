"""Examines one file that mentions a feature: finds its requests, and asks the rules about each."""

from collections import defaultdict
from functools import partial

from compactlint.analysis.examination import Examination, joined
from compactlint.analysis.logs import examine_log
from compactlint.analysis.search import Search
from compactlint.analysis.summaries import summarise
from compactlint.analysis.verdicts import file_finding, judge_requests
from compactlint.base import budgets
from compactlint.base.families import DATA
from compactlint.base.outcome import Notice
from compactlint.base.rule import Unchecked
from compactlint.base.source import Language, Span, language_of
from compactlint.clients.dispatcher import LIBRARIES
from compactlint.interp.taints import DEFERRED, Taint
from compactlint.interp.values import Unknown, record
from compactlint.model.betas import Betas
from compactlint.model.fields import Field
from compactlint.model.request import Request, Tools
from compactlint.semantic.program import Program
from compactlint.semantic.references import Site, sites_naming
from compactlint.spec.features import Feature
from compactlint.spec.markers import mentions
from compactlint.spec.models import Catalogue
from compactlint.syntax.ir import Module
from compactlint.workspace.files import Files
from compactlint.workspace.settings import SettingsByFolder


def examine(path: str, files: Files, settings: SettingsByFolder) -> Examination:
    if language_of(path) is Language.JSON_LINES:
        return examine_log(files.log_lines(path), lambda line: examine_module(line, files, settings))
    module = files.module(path)
    return examine_module(module, files, settings) if module else Examination()


def examine_module(module: Module, files: Files, settings: SettingsByFolder) -> Examination:
    program = Program(files, LIBRARIES, mentions)
    search = Search(program)
    search.explore(module)
    requests = [exchange.request for exchange in search.exchanges()]
    requests += [_unknown_request(one.entry.site) for one in search.runs if one.cut_short]
    reason = "too much code uses the config to follow it all"
    unsearched = Unchecked(reason, search.unsearched.statement.span) if search.unsearched else None
    by_call: defaultdict[Span, list[Request]] = defaultdict(list)
    for request in requests:
        by_call[_shared_by(request)].append(request)
    for request in requests:
        own = settings.at(request.span.source.path)
        request.repeats = [
            other for other in by_call[_shared_by(request)][: budgets.ALTERNATIVES] if other is not request
        ]
        request.catalogue, request.max_trigger_ratio = Catalogue(own.models), own.max_trigger_ratio
        request.compacts_nearby = partial(_compacts_nearby, program, request, requests)
        request.unsearched = unsearched
        request.depends_on |= {module.source.path, *program.imports.manifests}
    findings, unchecked, verdicts = judge_requests(requests, settings, module, program)
    findings += [file_finding("syntax-error", error, module.source.path) for error in program.unread]
    notices = [Notice(module.source.path, reason) for reason in search.limits_reached()]
    summaries = joined(summarise(request, given) for request, given in verdicts.items() if _has_feature(request))
    return Examination(tuple(findings), tuple(summaries), tuple(notices), tuple(unchecked))


def _shared_by(request: Request) -> Span:
    """Calls that spread one set of parameters are compared with each other, as the rounds of one call are."""
    return request.body.get("thinking").key or request.span


def _unknown_request(site: Site) -> Request:
    """Stands for whatever a run would have met, had it not been cut short."""
    span = site.statement.span
    config = record(span, edits=Unknown(span, frozenset({Taint(DEFERRED)})))
    return Request(span, "unknown", Field(record(span, context_management=config)), Betas(), Tools(), is_sent=False)


def _has_feature(request: Request) -> bool:
    has_beta = any(request.betas.when_sent(feature.beta) for feature in Feature)
    return bool(request.config.is_set or request.on_demand or request.ignored or request.handling.carried or has_beta)


def _compacts_nearby(program: Program, request: Request, requests: list[Request]) -> bool:
    source = request.span.source
    if any(other.uses(Feature.COMPACT) for other in requests):
        return True
    holders = [] if source.family is DATA else program.holding(Feature.COMPACT.type, source)
    modules = (program.files.module(path) for path in holders if program.are_connected(path, source.path))
    return any(next(sites_naming(module, Feature.COMPACT.type), None) for module in modules if module)
