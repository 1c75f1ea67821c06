"""From the mentions in one file up to the calls that send them, and on to the callers that handle the reply."""

from collections import deque
from dataclasses import dataclass, field, replace

from compactlint.analysis import limits, outline
from compactlint.analysis.program import Program
from compactlint.analysis.usages import (
    Site,
    is_read,
    loaders_of,
    site_at,
    users_of_global,
    users_of_member,
)
from compactlint.api.markers import mentions
from compactlint.engine.runs import EntryPoint, Run, run
from compactlint.flow.exchange import Exchange
from compactlint.syntax import ir
from compactlint.syntax.source import Span

_LONGEST_MENTION = 160  # a longer string is prose


@dataclass(frozen=True, slots=True)
class _Lead:
    entry: EntryPoint
    focus: frozenset[str] = frozenset()
    owners: tuple[tuple[str, Site], ...] = ()
    level: int = 0  # callers above the first request
    hops: int = 0


@dataclass(slots=True)
class Search:
    program: Program
    runs: list[Run] = field(default_factory=list)
    is_exhausted: bool = False
    _pending: deque[_Lead] = field(default_factory=deque)
    _focus: dict[object, frozenset[str]] = field(default_factory=dict)
    _climbed: set[tuple[object, str]] = field(default_factory=set)

    def explore(self, module: ir.Module) -> None:
        if module.source.language.is_data:
            self._pending.append(_Lead(EntryPoint(Site(module, module.body[0])))) if module.body else None
            stem = frozenset({module.source.path.rpartition("/")[2]})
            for site in loaders_of(self.program, module) if module.source.first_line == 1 else ():
                self._follow(site, _Lead(EntryPoint(site), stem))
        else:
            for site in dict.fromkeys(filter(None, (site_at(module, place) for place in mentioned(module)))):
                self._follow(site, _Lead(EntryPoint(site)))
        budget = len(self._pending) + limits.ENTRY_POINTS
        while self._pending:
            if len(self.runs) >= budget or sum(one.steps for one in self.runs) > limits.SEED_STEPS + 20 * len(
                module.source.text
            ):
                self.is_exhausted = any(lead.level == 0 for lead in self._pending)
                return
            self._run(self._pending.popleft())

    def _follow(self, site: Site, lead: _Lead) -> None:
        """Queue a site that mentions a feature or uses a name that leads to one."""
        lead = replace(lead, entry=replace(lead.entry, site=site))
        if not isinstance(site.statement, ir.Import):
            self._pending.append(lead)
        if site.function is None and (lead.level == 0 or _only_wraps(site)):
            for name in site.names:
                self._climb(site, name, lead)

    def _run(self, lead: _Lead) -> None:
        entry, site = lead.entry, lead.entry.site
        key = (site.function or site.owner or site.module, entry.before, entry.subclass, site.owner and site.names)
        if key in self._focus and lead.focus <= self._focus[key]:
            return
        # Leads that are waiting for the same entry point are followed together.
        same = [other for other in self._pending if _same_entry(other.entry, entry)]
        focus = self._focus[key] = lead.focus.union(self._focus.get(key, ()), *(other.focus for other in same))
        owners = dict(owner for other in (lead, *same) for owner in other.owners)
        result = run(self.program, entry, focus, owners)
        self.runs = [other for other in self.runs if not _same_entry(other.entry, entry)] + [result]
        has_request = any(exchange.request.is_sent for exchange in result.exchanges)
        lead = _Lead(EntryPoint(site), focus, tuple(owners.items()), lead.level + has_request, lead.hops)
        if site.function is None or lead.level > limits.CALLER_LEVELS or (has_request and result.is_heavy):
            return
        for name, is_attribute in sorted(result.stores):
            earlier = () if site.function.name == "__init__" else (*entry.before, site)[-3:]
            self._climb(site if is_attribute else Site(site.module, site.statement), name, lead, earlier)
        if result.passes_out or result.needs_caller:
            for name in site.names if site.function.name != "__init__" else ():
                self._climb(site, name, lead)
            if site.owner and (site.function.name == "__init__" or result.needs_caller):
                self._climb_class(site, lead)

    def _climb(self, site: Site, name: str, lead: _Lead, before: tuple[Site, ...] = ()) -> None:
        if lead.hops >= limits.HOPS or (site.owner or site.module, name) in self._climbed:
            return
        self._climbed.add((site.owner or site.module, name))
        lead = replace(lead, entry=EntryPoint(site, before), focus=lead.focus | {name}, hops=lead.hops + 1)
        if site.owner is None:
            for user, alias in users_of_global(self.program, site.module, name):
                if user.statement is not site.statement:
                    self._follow(user, replace(lead, focus=lead.focus | {alias}))
            return
        owners = (*lead.owners, (name, site)) if site.function and name in site.names else lead.owners
        lead = replace(lead, focus=lead.focus | {site.owner.name}, owners=owners)
        for user, _ in users_of_member(self.program, site.module, site.owner, name):
            is_inherited = user.owner is not None and user.owner.name in outline.base_names(site.owner)
            if user.function is not site.function or user.function is None:
                self._follow(user, replace(lead, entry=EntryPoint(user, before, site if is_inherited else None)))

    def _climb_class(self, site: Site, lead: _Lead) -> None:
        """A subclass may override what a method reads, and a constructor's caller supplies it."""
        assert site.owner and site.function
        name = site.owner.name
        if lead.hops >= limits.HOPS or (site.function, name) in self._climbed:
            return
        self._climbed.add((site.function, name))
        lead = replace(lead, focus=lead.focus | {name, *site.names}, hops=lead.hops + 1)
        for user, _ in users_of_global(self.program, site.module, name):
            if (
                user.owner
                and user.owner is not site.owner
                and name in outline.base_names(user.owner)
                and not user.names
            ):
                if all(method.name != site.function.name for method in outline.methods(user.owner)):
                    self._pending.append(replace(lead, entry=EntryPoint(site, subclass=user)))
            elif site.function.name == "__init__" and user.owner is not site.owner:
                self._follow(user, replace(lead, entry=EntryPoint(user)))

    def exchanges(self) -> list[Exchange]:
        """Each request as seen from its outermost callers, and each config that none of them sends."""
        sent = [(one, exchange) for one in self.runs for exchange in one.exchanges if exchange.request.is_sent]
        kept = [exchange for one, exchange in sent if not any(_supersedes(*other, one, exchange) for other in sent)]
        rest = [exchange for one in reversed(self.runs) for exchange in one.exchanges if exchange not in kept]
        covered = {span for exchange in kept for span in exchange.covers}
        models = {name for exchange in kept for name in _models(exchange)}
        for exchange in sorted(rest, key=_wholeness, reverse=True):
            # A shared config may also serve a model that no visible call uses.
            is_fixed = not exchange.request.body.get("model").is_unknown
            is_new = not exchange.covers or (is_fixed and not _models(exchange) <= models)
            if not exchange.covers <= covered or (is_new and not exchange.request.is_sent):
                kept.append(exchange)
                covered |= exchange.covers
        return kept


def _models(exchange: Exchange) -> set[str]:
    return set(exchange.request.body.get("model").strings())


def _wholeness(exchange: Exchange) -> tuple[bool, int, int]:
    return exchange.request.is_sent, len(exchange.covers), len(exchange.request.body.keys())


def _supersedes(outer: Run, seen: Exchange, inner: Run, exchange: Exchange) -> bool:
    """Whether another run met the same call with more of its context."""
    function = inner.entry.site.function
    if outer is inner or outer.cut_short or seen.request.span != exchange.request.span or function is None:
        return False
    if outer.entry.site.function is function:
        return outer.entry.subclass is not None and inner.entry.subclass is None
    is_mutual = outer.entry.site.function in exchange.stack
    return function in seen.stack and not is_mutual


def _same_entry(first: EntryPoint, second: EntryPoint) -> bool:
    one, other = first.site, second.site
    is_same = one.module is other.module and one.function is other.function and one.owner is other.owner
    is_same &= one.owner is None or one.names == other.names
    return is_same and (first.before, first.subclass) == (second.before, second.subclass)


def _only_wraps(site: Site) -> bool:
    """Whether a statement binds a name to something made from what it uses, as `chat = retry(send)` does."""
    return isinstance(site.statement, ir.Assign)


def mentioned(module: ir.Module) -> list[Span]:
    """The places where code, and not a comment or a comparison, mentions a feature."""
    source = module.source
    data = source.text.encode(errors="replace")
    places = []
    for start, _ in mentions(data):
        offset = start if len(data) == len(source.text) else len(data[:start].decode(errors="replace"))
        place = Span(source, offset, offset + 1)
        path = ir.path_to(module.body, place)
        is_prose = path and isinstance(path[-1], ir.Constant) and (" " in str(path[-1].value).replace(", ", ","))
        if not is_prose and is_read(module, place):
            places.append(place)
    return places
