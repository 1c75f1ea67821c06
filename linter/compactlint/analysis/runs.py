"""Runs the evaluator from one entry point, and collects the requests that it meets."""

from functools import partial

from msgspec import Struct

from compactlint.analysis import state
from compactlint.analysis.needs import Needs, depends_on_caller
from compactlint.base import budgets
from compactlint.base.rule import Unchecked
from compactlint.clients.call import Call
from compactlint.clients.dispatcher import Dispatcher
from compactlint.clients.unsent import send_unsent
from compactlint.flow.exchange import Exchange
from compactlint.flow.gaps import has_skipped_handler
from compactlint.flow.judge import judge
from compactlint.interp import classes, construction
from compactlint.interp.external import call_back
from compactlint.interp.following import leads_to_focus
from compactlint.interp.guards import ALWAYS, fresh
from compactlint.interp.interpreter import Interpreter
from compactlint.interp.invocation import unknown_arguments
from compactlint.interp.modules import scope_of
from compactlint.interp.scopes import ClassValue, Closure, Instance
from compactlint.interp.validators import runs_on_construction
from compactlint.interp.values import Unknown, Value, passing
from compactlint.semantic import outline
from compactlint.semantic.program import Program
from compactlint.semantic.references import Site
from compactlint.spec.features import EDITS
from compactlint.syntax import ir
from compactlint.syntax.navigation import path_to


class EntryPoint(Struct, frozen=True):
    site: Site
    before: tuple[Site, ...] = ()  # code that may have run earlier, and changed what this reads
    subclass: Site | None = None  # the class to run an inherited method on

    @property
    def key(self) -> object:
        """Every top-level statement of a module is one entry point, since the whole module runs."""
        site = self.site
        return site.function or (site.owner and site.names, site.owner or site.module), self.before, self.subclass


class Run(Struct, frozen=True):
    entry: EntryPoint
    exchanges: list[Exchange]
    passes_out: bool  # it hands a config or a reply to its caller
    needs_caller: bool  # a request depends on its arguments, or changes state that its callers share
    stores: set[state.Store]
    followed: frozenset[str]  # the names of the functions that it ran to their end
    steps: int
    cut_short: str
    is_rough: bool  # it ran into a budget, so it may have seen less of a request than a run from nearer did


class _RerunError(Exception):
    """A request depends on code that this pass did not follow."""


class Task(Struct, frozen=True):
    entry: EntryPoint
    focus: frozenset[str]
    owners: dict[str, Site]  # of the methods in the focus
    follows_history: bool  # if not, it follows what the requests need, and plays one turn


def run(program: Program, needs: Needs, task: Task) -> Run:
    """Run again, following more each time, until no request depends on code that was passed over."""
    steps, havocs_volatile = 0, False
    while True:
        attempt = _Pass(program, needs, task, may_rerun=steps < budgets.REPEAT_STEPS)
        attempt.machine.havocs_volatile = havocs_volatile
        try:
            attempt.perform()
        except _RerunError:
            steps += max(attempt.machine.steps, budgets.HELPER_STEPS)
            continue
        steps += attempt.machine.steps
        if havocs_volatile or not attempt.is_shut_out():
            break
        havocs_volatile = True
    if attempt.builds_nothing():
        # What its helpers return today may rule an edit out, but the edit is still written here, and is checked.
        attempt = _Pass(program, needs, task, may_rerun=False)
        attempt.machine.follows_helpers = False
        attempt.perform()
    return attempt.conclude(steps)


class _Pass:
    def __init__(self, program: Program, needs: Needs, task: Task, *, may_rerun: bool) -> None:
        self.entry, self.needs, self.follows_history = task.entry, needs, task.follows_history
        self.may_rerun = may_rerun
        self.machine = Interpreter(program, task.focus)
        self.machine.wanted = needs.wanted(follows_history=task.follows_history)
        self.dispatcher = self.machine.observer = Dispatcher(self.machine, after_sending=self._rerun_if_needed)
        self.dispatcher.plays_more_turns = task.follows_history
        self.machine.likely_owners = {name: partial(self._class_of, site) for name, site in task.owners.items()}
        self.passes_out = False
        self.cut_short = ""

    def perform(self) -> None:
        machine, span = self.machine, outline.whole(self.entry.site.module)
        try:
            with machine.metered():
                self._enter()
                machine.when = ALWAYS
                call = Call(machine, Unknown(None), passing(span), self.dispatcher.exchanges)
                send_unsent(call, list(machine.built))
        except budgets.LimitError as error:
            self.cut_short = str(error)
        except RecursionError:
            self.cut_short = "the code is nested too deeply"
        else:
            self._rerun_if_needed()

    def _rerun_if_needed(self) -> None:
        exchanges = self.dispatcher.exchanges
        if self.may_rerun and self.needs.learn(self.machine, exchanges, follows_history=self.follows_history):
            raise _RerunError

    def is_shut_out(self) -> bool:
        """Whether the code that mentions an edit never built one, perhaps because of a value that can change."""
        is_own = self.machine.has_read_volatile and not self.machine.focus
        return is_own and not any(exchange.covers for exchange in self.dispatcher.exchanges)

    def builds_nothing(self) -> bool:
        """Whether a function that names an edit, and sends no request itself, made no config."""
        function, is_own = self.entry.site.function, not self.machine.focus
        places = self.machine.program.mentions_in(function) if function else []
        leaves = (path_to((function,), place)[-1] for place in places if function)
        names_edit = any(isinstance(leaf, ir.Constant) and leaf.value in EDITS for leaf in leaves)
        return is_own and names_edit and not self.dispatcher.exchanges and len(self.machine.entered) > 1

    def _enter(self) -> None:
        machine, site = self.machine, self.entry.site
        if site.function:
            scope_of(machine, site.module).run_set_up()
        for earlier in self.entry.before:
            with machine.only(fresh()):
                self._call(earlier)
        if site.function:
            self._call(site)
        elif of := self._class_of(site):
            self._read_fields(construction.symbolic_instance(machine, of))
        else:
            scope_of(machine, site.module).run_as_main()
        self._run_leftovers()
        for sibling in state.sharers_of_history(machine, site, self.dispatcher.exchanges):
            if sibling.function not in machine.entered and machine.steps < budgets.REPEAT_STEPS:
                with machine.only(fresh()):
                    self._call(sibling)

    def _class_of(self, site: Site | None) -> ClassValue | None:
        return classes.class_named(self.machine, site.module, site.owner) if site and site.owner else None

    def _read_fields(self, instance: Value) -> None:
        site = self.entry.site
        if type(instance) is Instance:
            for name in site.names:
                classes.instance_attribute(self.machine, instance, name, site.statement.span)

    def _call(self, site: Site) -> None:
        """Call a function as a caller that we have not seen would."""
        if (function := site.function) is None:
            return
        machine, arguments = self.machine, unknown_arguments(function.span)
        of = self._class_of(site)
        # An inherited method runs on the entry point's own instance.
        actual = of and (self._class_of(self.entry.subclass) or self._class_of(self.entry.site))
        actual = actual if actual and of in classes.ancestors(machine, actual) else of
        if actual and function.name == "__init__":
            result = construction.instantiate(machine, actual, arguments)
        else:
            closure = Closure(
                function, scope_of(machine, site.module), of, of and self._receiver(function, actual or of)
            )
            has_run = function in machine.entered and runs_on_construction(function)
            result = Unknown(None) if has_run else call_back(machine, closure, arguments)
        if site is self.entry.site:
            self.passes_out |= self.dispatcher.matters(result, arguments.keywords)

    def _receiver(self, method: ir.Function, of: ClassValue) -> Value | None:
        decorators = outline.decorator_names(method)
        if "staticmethod" in decorators:
            return of if method.span.family.has_this else None
        return of if "classmethod" in decorators else construction.symbolic_instance(self.machine, of)

    def _run_leftovers(self) -> None:
        """Inner functions that lead to a feature and were never called, such as handlers."""
        machine, module = self.machine, self.entry.site.module
        tops = outline.top_definitions(module)
        for closure in machine.closures:
            function = closure.function
            is_inner = function.span.source is module.source and function not in tops
            if is_inner and function not in machine.entered and leads_to_focus(machine, closure):
                result = call_back(machine, closure, unknown_arguments(function.span))
                self.passes_out |= self.dispatcher.matters(result)

    def conclude(self, steps: int) -> Run:
        machine, exchanges = self.machine, self.dispatcher.exchanges
        sent = [exchange for exchange in exchanges if exchange.request.is_sent]
        try:
            judge(machine, [] if self.cut_short else sent)
        except budgets.LimitError as error:
            self.cut_short = str(error)
        for exchange in sent if self.cut_short else ():
            exchange.request.handling.give_up(Unchecked(f"the analysis was cut short: {self.cut_short}"))
        for exchange in exchanges:
            exchange.request.depends_on = frozenset(machine.modules)
        # A config that nothing sends is worth its callers' arguments only where it is written.
        open_requests = sent if machine.focus else exchanges
        needs_caller = any(depends_on_caller(one) or state.changes_global(machine, one) for one in open_requests)
        stores = set() if sent else state.stores_of(machine, self.entry.site)
        followed = frozenset(one.name for one in machine.entered - {node for node, _ in machine.program.too_costly})
        is_rough = has_skipped_handler(machine)
        return Run(
            self.entry, exchanges, self.passes_out, needs_caller, stores, followed, steps, self.cut_short, is_rough
        )
