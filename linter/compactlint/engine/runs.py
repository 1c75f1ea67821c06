"""Runs the evaluator from one entry point, and collects the requests that it meets."""

from dataclasses import dataclass, field

from compactlint.analysis import classes, limits, outline
from compactlint.analysis.calls import call_back, leads_to_feature
from compactlint.analysis.guards import ALWAYS, fresh
from compactlint.analysis.interpreter import Interpreter
from compactlint.analysis.invocation import invoke_decorated, unknown_arguments
from compactlint.analysis.marks import Kind
from compactlint.analysis.modules import scope_of
from compactlint.analysis.program import Program
from compactlint.analysis.scopes import Closure, Instance
from compactlint.analysis.trace import Action
from compactlint.analysis.usages import Site, sites_naming, users_of_global
from compactlint.analysis.values import Arguments, Record, Unknown, Value, containers, marks_in, reachable
from compactlint.clients.call import Call
from compactlint.clients.dispatcher import Dispatcher
from compactlint.clients.edits import holds_config
from compactlint.clients.unsent import send_unsent
from compactlint.engine.needs import needed_by
from compactlint.flow.exchange import Exchange
from compactlint.flow.history import History
from compactlint.flow.judge import judge
from compactlint.syntax import ir

_SIBLINGS = 8


@dataclass(frozen=True, slots=True)
class EntryPoint:
    site: Site
    before: tuple[Site, ...] = ()  # code that may have run earlier, and changed what this reads
    subclass: Site | None = None  # the class to run an inherited method on


@dataclass(slots=True)
class Run:
    entry: EntryPoint
    exchanges: list[Exchange] = field(default_factory=list)
    entered: set[ir.Function] = field(default_factory=set)
    passes_out: bool = False  # it hands a config or a reply to its caller
    needs_caller: bool = False  # a request depends on its arguments
    stores: set[tuple[str, bool]] = field(default_factory=set)  # where it leaves a config: a name, and if on `self`
    steps: int = 0
    is_heavy: bool = False
    cut_short: str = ""


def run(program: Program, entry: EntryPoint, focus: frozenset[str], owners: dict[str, Site]) -> Run:
    """Run again, following more each time, until no request depends on code that was passed over."""
    wanted = program.wanted
    steps, distrusts_tables = 0, False
    for passes_left in reversed(range(limits.PASSES)):
        attempt = _Attempt(program, entry, focus, owners)
        attempt.machine.distrusts_tables = distrusts_tables
        attempt.is_last = not passes_left
        attempt.perform()
        steps += attempt.machine.steps
        needed = needed_by(attempt.dispatcher.exchanges) - wanted
        if not needed and not distrusts_tables and attempt.is_shut_out_by_table():
            distrusts_tables = True
        elif not needed or attempt.result.cut_short:
            break
        wanted |= needed
    attempt.conclude()
    attempt.result.steps, attempt.result.is_heavy = steps, attempt.machine.steps > limits.CLIMB_STEPS
    return attempt.result


class _Attempt:
    def __init__(self, program: Program, entry: EntryPoint, focus: frozenset[str], owners: dict[str, Site]) -> None:
        self.entry = entry
        self.machine = machine = Interpreter(program, focus)
        self.dispatcher = machine.observer = Dispatcher(machine)
        self.result = Run(entry, self.dispatcher.exchanges, machine.entered)
        self.given = Unknown(None)
        self.is_last = False
        for name, site in owners.items():
            machine.likely_owners[name] = lambda site=site: (
                site.owner and classes.class_named(machine, site.module, site.owner)
            )  # type: ignore[misc]

    def perform(self) -> None:
        machine, span = self.machine, outline.whole(self.entry.site.module)
        try:
            self._enter()
        except (limits.LimitError, RecursionError) as error:
            self.result.cut_short = str(error) if isinstance(error, limits.LimitError) else "nested too deeply"
            machine.frames[1:] = []
        machine.when = ALWAYS
        if not self.result.cut_short:
            call = Call(machine, Unknown(None), Arguments([], Record(span), span), self.dispatcher.exchanges)
            send_unsent(call, list(machine.built))

    def _enter(self) -> None:
        machine, site = self.machine, self.entry.site
        for earlier in self.entry.before:
            with machine.only(fresh()):
                self._call(earlier, unknown_arguments(earlier.statement.span))
        if site.function is None:
            self._run_statements(site)
        else:
            arguments = unknown_arguments(site.function.span)
            self.given = arguments.keywords.rest[0][1]
            self._call(site, arguments, is_entry=True)
            if self._lacks_something():
                return
            if self.dispatcher.wants_another_turn(-1):
                self._call(site, arguments)
        self._run_leftovers()
        self._run_siblings()

    def is_shut_out_by_table(self) -> bool:
        """Whether no edit was built, in a run that consulted a table."""
        return self.machine.reads_table and not any(exchange.covers for exchange in self.dispatcher.exchanges)

    def _lacks_something(self) -> bool:
        """Whether this pass will be repeated anyway."""
        return not self.is_last and bool(needed_by(self.dispatcher.exchanges) - self.machine.program.wanted)

    def _run_statements(self, site: Site) -> None:
        machine, scope = self.machine, scope_of(self.machine, site.module)
        if site.owner:
            instance = classes.stand_in(machine, classes.class_named(machine, site.module, site.owner))
            for name in site.names if type(instance) is Instance else ():
                assert type(instance) is Instance
                classes.instance_attribute(machine, instance, name, site.statement.span)
        else:
            scope.run_as_main()

    def _call(self, site: Site, arguments: Arguments, *, is_entry: bool = False) -> None:
        machine = self.machine
        if site.function is None:
            return
        closure = Closure(site.function, scope_of(machine, site.module))
        if site.owner:
            of = classes.class_named(machine, site.module, site.owner)
            actual = self.entry.subclass
            kind = classes.class_named(machine, actual.module, actual.owner) if actual and actual.owner else of
            if site.function.name == "__init__":
                instance = classes.instantiate(machine, kind, arguments)
                self.result.needs_caller |= is_entry and self.dispatcher.matters(instance)
                return
            closure.owner = of
            decorators = outline.decorator_names(site.function)
            if "classmethod" in decorators or (
                "staticmethod" in decorators and not site.module.source.language.is_python
            ):
                closure.receiver = kind
            elif "staticmethod" not in decorators:
                closure.receiver = classes.stand_in(machine, kind)
        with machine.only(ALWAYS):
            result = invoke_decorated(machine, closure, arguments)
            if is_entry:
                machine.log(Action.RETURN, result, result, result.span or site.function.span, site.function.name)
                self.result.passes_out = self.dispatcher.matters(result, self.given)

    def _run_leftovers(self) -> None:
        """Inner functions that lead to a feature and were never called, such as handlers."""
        machine, site = self.machine, self.entry.site
        tops = {outline.definition(statement) for statement in site.module.body}
        for closure in machine.closures:
            function = closure.function
            is_inside = function.span.source is site.module.source and function not in tops
            if is_inside and function not in machine.entered and leads_to_feature(machine, closure):
                result = call_back(machine, closure, unknown_arguments(function.span))
                self.result.passes_out |= self.dispatcher.matters(result)

    def _run_siblings(self) -> None:
        """Other functions that share a history into which a block was written."""
        machine, site = self.machine, self.entry.site
        compacting = [exchange for exchange in self.dispatcher.exchanges if exchange.compacted]
        targets = {write.target for exchange in compacting for write in History(machine, exchange, []).writes}
        if not targets:
            return
        names = {name for name, value in self._lasting() if not targets.isdisjoint(containers(value))}
        sites = [one for name in sorted(names) for one in sites_naming(site.module, name)]
        for scope in list(machine.modules.values()):
            for name, value in list(scope.variables.items()):
                is_own = any(
                    not isinstance(scope.module.body[i], ir.Import)
                    for i in machine.program.changers(scope.module).get(name, ())
                )
                if is_own and not targets.isdisjoint(reachable(value)):
                    sites += [user for user, _ in users_of_global(machine.program, scope.module, name)]
        others = [one for one in dict.fromkeys(sites) if one.function and one.owner in (site.owner, None)]
        for other in others[:_SIBLINGS]:
            if other.function and other.function not in machine.entered and other.function.name != "__init__":
                with machine.only(fresh()):
                    self._call(other, unknown_arguments(other.function.span))

    def _is_global(self, exchange: Exchange) -> bool:
        values = [value for scope in self.machine.modules.values() for value in scope.variables.values()]
        return not exchange.whole_sources.isdisjoint(reachable(*values))

    def _lasting(self) -> list[tuple[str, Value]]:
        machine, site = self.machine, self.entry.site
        found = list(scope_of(machine, site.module).variables.items())
        if site.owner and (instance := classes.class_named(machine, site.module, site.owner).stand_in):
            found += [(str(key), entry.value) for key, entry in instance.entries.items()]
        return found

    def conclude(self) -> None:
        machine, result = self.machine, self.result
        # A function that writes a block into shared state affects whatever its callers do next.
        result.needs_caller |= any(exchange.compacted and self._is_global(exchange) for exchange in result.exchanges)
        if not result.cut_short:
            judge(machine, [exchange for exchange in result.exchanges if exchange.request.is_sent])
        for exchange in result.exchanges:
            request = exchange.request
            marks = marks_in(request.body.value, *(source.field.value for source in request.betas.sources))
            is_relevant = request.edits or request.on_demand or request.betas.sent or request.thinking_on
            is_relevant = is_relevant and (request.is_sent or not machine.focus)
            result.needs_caller |= bool(is_relevant) and any(mark.kind is Kind.PARAMETER for mark in marks)
        function = self.entry.site.function
        if function is None or any(exchange.request.is_sent for exchange in result.exchanges):
            return
        for event in machine.events[Action.WRITE]:
            is_lasting = type(event.subject) is Instance or not isinstance(event.subject, Record | Unknown)
            if is_lasting and event.name and function.span.covers(event.span) and holds_config(event.value):
                result.stores.add((event.name, type(event.subject) is Instance))
        for name, value in self._lasting():
            if any(held in machine.shared for held in containers(value)) and holds_config(value):
                changed = [
                    e
                    for e in (*machine.events[Action.ADD], *machine.events[Action.WRITE])
                    if e.subject in containers(value)
                ]
                if any(function.span.covers(e.span) for e in changed):
                    result.stores.add((name, name not in scope_of(machine, self.entry.site.module).variables))
