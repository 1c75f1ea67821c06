"""From the mentions in one file up to the calls that send them, and on to the callers that handle the reply."""

from collections import deque
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from compactlint.analysis.needs import Needs
from compactlint.analysis.outermost import outermost
from compactlint.analysis.runs import EntryPoint, Run, Task, run
from compactlint.base import budgets
from compactlint.base.families import DATA
from compactlint.base.source import Language
from compactlint.flow.exchange import Exchange
from compactlint.semantic import outline
from compactlint.semantic.program import Program
from compactlint.semantic.references import Site, loaders_of, site_at, users_of_global, users_of_member
from compactlint.spec.features import Feature
from compactlint.syntax import ir
from compactlint.syntax.navigation import path_to

_CALLED_BY_CLASS = ("__init__", "__call__")  # whose callers name the class, and not the method


class _WorkItem(Struct, frozen=True):
    entry: EntryPoint
    focus: frozenset[str] = frozenset()  # the names by which it leads to a feature
    owners: tuple[tuple[str, Site], ...] = ()  # of the methods among those names
    below: tuple[object, ...] = ()  # the entry points under it that send a request


class Search:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.unsearched: Site | None = None  # the first user of a config that a budget kept it from
        self._runs: dict[object, Run] = {}
        self._unfinished: set[object] = set()  # entry points with callers that a budget left out
        self._needs = Needs()
        self._steps = 0
        self._is_for_beta = False  # the file mentions nothing else
        self._pending: deque[_WorkItem] = deque()
        self._requests: deque[tuple[Run, _WorkItem]] = deque()  # runs whose callers are still to be found
        self._focus: dict[object, frozenset[str]] = {}
        self._climbed: set[tuple[object, str]] = set()

    @property
    def runs(self) -> list[Run]:
        return list(self._runs.values())

    def exchanges(self) -> list[Exchange]:
        return outermost(self.runs, self._unfinished)

    def limits_reached(self) -> list[str]:
        reasons = sorted({one.cut_short for one in self.runs if one.cut_short})
        return [*reasons, "too much code uses its config to follow it all"] if self.unsearched else reasons

    def explore(self, module: ir.Module) -> None:
        if module.source.family is DATA:
            self._start_from_data(module)
        else:
            self._start_from_code(module)
        # Every call that sends the config is found before any work goes into their callers.
        while self._pending or self._requests:
            if not self._pending:
                self._go_on_from(*self._requests.popleft())
            elif not (item := self._pending.popleft()).focus or self._can_afford(item):
                self._run(item)

    def _can_afford(self, item: _WorkItem) -> bool:
        """Whatever the file itself holds is always run. Its users share a budget, of which callers get a part."""
        budget = budgets.SEARCH_STEPS if item.below else 2 * budgets.SEARCH_STEPS
        again = self._runs[item.below[-1]].steps if item.below else 0  # a caller's run repeats the one below it
        is_enough = self._steps + again + budgets.FILE_STEPS * len(self.program.opened) < budget
        self._unfinished.update(() if is_enough else item.below)
        if not is_enough and not item.below:
            self.unsearched = self.unsearched or item.entry.site
        return is_enough

    def _start_from_code(self, module: ir.Module) -> None:
        self._is_for_beta = _mentioned(self.program, module) == {Feature.COMPACT.beta}
        for site in dict.fromkeys(filter(None, (site_at(module, place) for place in self.program.mentions_in(module)))):
            self._follow(site, _WorkItem(EntryPoint(site)))

    def _start_from_data(self, module: ir.Module) -> None:
        if not module.body:
            return
        self._run(_WorkItem(EntryPoint(Site(module, module.body[0]))))
        if module.source.language is not Language.JSON_LINES:
            name = frozenset({module.source.path.rpartition("/")[2]})
            for site in loaders_of(self.program, module):
                self._follow(site, _WorkItem(EntryPoint(site), name))

    def _follow(self, site: Site, item: _WorkItem) -> None:
        """Queue a site that mentions a feature, or uses a name that leads to one."""
        if site.error:
            self.program.unread[site.error] = None
        item = replace(item, entry=replace(item.entry, site=site))
        if not isinstance(site.statement, ir.Import):
            self._pending.append(item)
        # Above a request, only a binding such as `chat = retry(send)` carries it further.
        if site.function is None and (not item.below or isinstance(site.statement, ir.Assign)):
            for name in site.names:
                self._climb(site, name, item)

    def _run(self, item: _WorkItem) -> None:
        entry, key = item.entry, item.entry.key
        is_known = key in self._runs and item.focus <= self._focus[key] | self._runs[key].followed
        if is_known or (item.focus and self._is_covered(entry)):
            return
        # Items that are waiting for the same entry point are followed together.
        same = [item, *(other for other in self._pending if other.entry.key == key)]
        focus = self._focus[key] = self._focus.get(key, frozenset()).union(*(other.focus for other in same))
        owners = dict(owner for other in same for owner in other.owners)
        # When the budget runs low, every call that sends the config matters more than the history of one of them.
        follows_history = bool(item.below) or not item.focus or self._steps < budgets.SEARCH_STEPS
        result = run(self.program, self._needs, Task(entry, focus, owners, follows_history))
        # A wider focus can spend the run's steps before it reaches a request that an earlier run met.
        if key not in self._runs or _sends(result) or not _sends(self._runs[key]):
            self._runs[key] = result
        self._steps += result.steps
        below = (*item.below, key) if _sends(result) else item.below
        onward = _WorkItem(EntryPoint(entry.site), focus, tuple(owners.items()), below)
        if below:
            self._requests.append((result, onward))
        else:
            self._go_on_from(result, onward)

    def _is_covered(self, entry: EntryPoint) -> bool:
        """Whether another run shows all that this one would."""
        site = entry.site
        # A beta matters by itself only where there is no edit. Where there is one, the search from it comes here too.
        if self._is_for_beta and Feature.COMPACT.type in _mentioned(self.program, site.module):
            return True
        # A script's `main()` takes and returns nothing, so it does no more alone than it did in its module's run.
        script = self._runs.get(EntryPoint(Site(site.module, site.statement)).key)
        if script is None or script.is_rough or script.cut_short or site.function is None or site.owner or entry.before:
            return False
        return outline.is_procedure(site.function) and any(site.function in one.stack for one in script.exchanges)

    def _go_on_from(self, result: Run, item: _WorkItem) -> None:
        site = result.entry.site
        if site.function is None:
            return
        is_constructor = site.function.name == "__init__"
        for name, is_attribute in sorted(result.stores):
            earlier = () if is_constructor else (*result.entry.before, site)[-3:]
            self._climb(site if is_attribute else Site(site.module, site.statement), name, item, earlier)
        if result.passes_out or result.needs_caller:
            for name in () if is_constructor else site.names:
                self._climb(site, name, item)
            if site.owner and (site.function.name in _CALLED_BY_CLASS or result.needs_caller):
                self._climb_class(site, site.owner, site.function, item)

    def _is_new(self, owner: object, name: str, item: _WorkItem) -> bool:
        if (owner, name) in self._climbed or not self._can_afford(item):
            return False
        self._climbed.add((owner, name))
        return True

    def _users_of(self, site: Site, name: str, item: _WorkItem) -> Iterator[tuple[Site, str]]:
        try:
            yield from users_of_global(self.program, site.module, name)
        except budgets.LimitError:
            self._can_afford(item)

    def _climb(self, site: Site, name: str, item: _WorkItem, before: tuple[Site, ...] = ()) -> None:
        """Follow the users of a global, an attribute or a method."""
        if not self._is_new(site.owner or site.module, name, item):
            return
        item = replace(item, entry=EntryPoint(site, before), focus=item.focus | {name})
        if site.owner is None:
            for user, alias in self._users_of(site, name, item):
                if user.statement is not site.statement:
                    self._follow(user, replace(item, focus=item.focus | {alias}))
            return
        owners = (*item.owners, (name, site)) if site.function and name in site.names else item.owners
        item = replace(item, focus=item.focus | {site.owner.name}, owners=owners)
        for user in users_of_member(self.program, site.module, site.owner, name):
            is_inherited = user.owner is not None and user.owner.name in outline.base_names(site.owner)
            if user.function is not site.function or user.function is None:
                self._follow(user, replace(item, entry=EntryPoint(user, before, site if is_inherited else None)))

    def _climb_class(self, site: Site, owner: ir.Class, method: ir.Function, item: _WorkItem) -> None:
        """A subclass may override what a method reads, and a constructor's caller supplies it."""
        if not self._is_new(method, owner.name, item):
            return
        item = replace(item, focus=item.focus | {owner.name, *site.names})
        for user, _ in self._users_of(site, owner.name, item):
            if user.owner and not user.names and owner.name in outline.base_names(user.owner):
                # One that overrides the way to the request takes a way of its own.
                if item.focus.isdisjoint(other.name for other in outline.methods(user.owner)):
                    self._pending.append(replace(item, entry=EntryPoint(site, subclass=user)))
            elif method.name in _CALLED_BY_CLASS and user.owner is not owner:
                self._follow(user, replace(item, entry=EntryPoint(user)))


def _sends(result: Run) -> bool:
    return any(exchange.request.is_sent for exchange in result.exchanges)


def _mentioned(program: Program, module: ir.Module) -> set[object]:
    leaves = (path_to(module.body, place)[-1] for place in program.mentions_in(module))
    return {leaf.value if isinstance(leaf, ir.Constant) else leaf for leaf in leaves}
