"""A module's globals, each worked out when first read by running only the statements that change it."""

from collections.abc import Callable, Hashable

from compactlint.base import budgets
from compactlint.base.families import DATA
from compactlint.base.source import Source, Span
from compactlint.interp.guards import ALWAYS, Guard
from compactlint.interp.machine import Machine, handles
from compactlint.interp.mappings import stored
from compactlint.interp.scopes import Closure, Lazy, Scope
from compactlint.interp.sharing import allow_for_changes
from compactlint.interp.taints import DEFERRED, UNRESOLVED, UNTAINTED, Taint, Taints
from compactlint.interp.values import (
    ABSENT,
    Choice,
    Items,
    Known,
    Record,
    Text,
    Thunk,
    Unknown,
    Value,
    containers,
    record,
)
from compactlint.semantic import outline
from compactlint.semantic.index import Change, summary_of
from compactlint.semantic.program import is_plain_module, package_folder
from compactlint.syntax import ir


class ModuleValue(Value):
    __slots__ = ("path",)

    def __init__(self, path: str) -> None:
        super().__init__(None)
        self.path = path


class ModuleScope(Scope):
    __slots__ = ("done", "is_main", "machine", "module", "reached", "resolved")

    def __init__(self, machine: Machine, module: ir.Module) -> None:
        super().__init__(None, ALWAYS)
        self.machine = machine
        self.module = module
        self.done: set[int | ir.Node] = set()  # statements, by their place, and decorators
        self.resolved: set[str] = set()
        self.reached = len(module.body)  # statements from here on have not happened yet
        self.is_main = False
        span = outline.whole(module)
        if module.source.family.has_exports_object:
            exports = Record(span)
            self.variables.update(module=record(span, exports=exports), exports=exports, undefined=ABSENT)
            self.variables["__dirname"] = Known(module.source.path.rpartition("/")[0])
        else:
            self.variables.update(__file__=Known(module.source.path), __name__=Known(""))

    def find(self, name: str) -> Scope | None:
        if name not in self.resolved:
            self._resolve(name)
        return self if name in self.variables else None

    def run_as_main(self) -> None:
        self.variables["__name__"] = Known("__main__")
        self.is_main = True
        goes_on = ALWAYS
        for index in range(len(self.module.body)):
            # A statement that ends the program on some path guards those after it.
            if not outline.definition(self.module.body[index]):  # those are run when they are needed
                goes_on = self._run(index, goes_on) or goes_on

    def run_set_up(self) -> None:
        """Run the calls at the top level that pass something to one of the project's functions, for it to keep."""
        for index, statement in enumerate(self.module.body):
            is_given = isinstance(statement, ir.Call) and (statement.arguments or statement.keywords)
            if isinstance(statement, ir.Call) and is_given and self._changes_globals(statement.callee):
                self._run(index)

    def _changes_globals(self, callee: ir.Node) -> bool:
        if not isinstance(callee, ir.Name) or not self.find(callee.name):
            return False
        called = value_in(self, callee.name)
        if (
            type(called := called.thunk.follow() if type(called) is Unknown and called.thunk.follow else called)
            is not Closure
        ):
            return False
        summary = summary_of(called.function)
        return bool(summary.lent) or any(root in summary.names for root, _ in summary.changes)

    def _resolve(self, name: str) -> None:
        changers = self.machine.program.changers(self.module)
        body, is_complete = self.module.body, True
        for rank, index in enumerate(changers.get(name, ())):
            if index >= self.reached and not outline.definition(body[index]):
                is_complete = False
            elif index not in self.done:
                if rank:
                    self._run_readers(name, index)
                self._run(index)
        if name not in self.variables:
            self._import_from_stars(name, changers.get("*", []))
        if is_complete and name not in self.resolved:
            self.resolved.add(name)
            if name in self.variables and type(value := self.variables[name]) is not Lazy and not self.is_main:
                changes = self._changes_to(name, value)
                self._run_registrations(changes)
                self.variables[name] = allow_for_changes(self.machine, self.variables[name], changes)

    def _run_registrations(self, changes: list[Change]) -> None:
        """Apply the decorators that make these changes, as `@hook` does that adds a function to a list."""
        for change in (change for change in changes if change.place.source is self.module.source):
            top = outline.statement_at(self.module, change.place)
            for function, decorator in outline.decorated_by(self.module, top) if top else ():
                if decorator not in self.done:
                    self.done.add(decorator)
                    with self.machine.elsewhere(self):
                        self.machine.apply(self.machine.evaluate(decorator), decorator.span, Closure(function, self))

    def _changes_to(self, name: str, value: Value) -> list[Change]:
        """Other files are searched only for what could be a part of what is sought."""
        program = self.machine.program
        if not isinstance(value, Known | Text | Items | Record | Choice) and value is not ABSENT:
            return []
        is_part = isinstance(value, Items | Record) and self.machine.observer.may_be_part(value)
        by_importers = program.changes_by_importers(self.module, name) if is_part else []
        is_mutable = any(isinstance(held, Items | Record) for held in containers(value))
        return program.changes_in_functions(self.module, name, is_mutable=is_mutable) + by_importers

    def _run_readers(self, name: str, changer: int) -> None:
        """Whatever copies a value before it is changed must see the old one."""
        for index, statement in enumerate(self.module.body[:changer]):
            is_copy = isinstance(statement, ir.Assign) and not outline.definition(statement)
            if is_copy and index not in self.done and name in summary_of(statement).names:
                self._run(index)

    def _import_from_stars(self, name: str, indices: list[int]) -> None:
        self.resolved.add(name)  # star imports may form a cycle
        for star in outline.statements(tuple(self.module.body[index] for index in reversed(indices))):
            if isinstance(star, ir.Import) and star.alias == "*":
                origin = open_module(self.machine, self.module.source, star.module)
                if type(origin) is ModuleValue and (value := exported(self.machine, origin, name)) is not ABSENT:
                    self.variables[name] = value
                    return
        if self.reached < len(self.module.body):
            self.resolved.discard(name)

    def _run(self, index: int, when: Guard = ALWAYS) -> Guard:
        if index not in self.done:
            self.done.add(index)
            before, self.reached = self.reached, index
            try:
                with self.machine.elsewhere(self):
                    self.machine.when = when
                    self.machine.evaluate(self.module.body[index])
                    when = self.machine.when
            finally:
                self.reached = before
        return when


def scope_of(machine: Machine, module: ir.Module) -> ModuleScope:
    if module.source.path not in machine.modules:
        machine.modules[module.source.path] = ModuleScope(machine, module)
    return machine.modules[module.source.path]


def value_in(scope: Scope, name: str) -> Value:
    """A variable's value, working it out if it is lazy. One that needs itself is unknown."""
    value = scope.variables[name]
    if type(value) is Lazy:
        scope.variables[name] = Unknown(None)
        value = scope.variables[name] = value.resolve()
    return value


def open_module(machine: Machine, importer: Source, specifier: str) -> Value:
    path = machine.program.imports.resolve(importer, specifier)
    if path is None and machine.program.imports.is_unresolved(importer, specifier):
        return Unknown(None, frozenset({Taint(UNRESOLVED)}))
    if path is None:
        return machine.library(specifier.removeprefix("node:"))
    return ModuleValue(path) if path.endswith((".py", ".ts", ".tsx")) else _module_at(machine, path)


def _module_at(machine: Machine, path: str) -> Value:
    module = machine.program.files.module(path) if machine.program.files.is_file(path) else None
    if module and module.source.family is DATA:
        return data_in(machine, module)
    if module and "module" in machine.program.changers(module):
        scope = scope_of(machine, module)
        scope.find("module")
        return stored(containers(scope.variables["module"])[0], "exports")
    return ModuleValue(path)


def data_in(machine: Machine, module: ir.Module) -> Value:
    """A data file's first document."""
    scope = scope_of(machine, module)
    if "default" not in scope.variables:
        with machine.elsewhere(scope):
            scope.variables["default"] = machine.evaluate(module.body[0]) if module.body else Unknown(None)
    return scope.variables["default"]


def exported(machine: Machine, origin: ModuleValue, name: str) -> Value:
    files = machine.program.files
    module = files.module(origin.path) if files.is_file(origin.path) else None
    if not is_plain_module(origin.path) and (module is None or module.source.family.has_packages):
        submodule = machine.program.imports.python_module(f"{package_folder(origin.path)}/{name}")
        if submodule and (module is None or not _rebinds(machine, module, name)):
            return ModuleValue(submodule)
    if module and (scope := scope_of(machine, module)).find(name):
        return value_in(scope, name)
    return ABSENT


def _rebinds(machine: Machine, package: ir.Module, name: str) -> bool:
    """Whether a package gives a submodule's name to something else, as `from .settings import settings` does."""
    statements = [package.body[index] for index in machine.program.changers(package).get(name, ())]
    return any(not isinstance(node, ir.Import) or node.module.endswith(f".{name}") for node in statements)


def follow_or_defer(
    machine: Machine, key: Hashable, follow: Callable[[], Value], span: Span, taints: Taints = UNTAINTED, cost: int = 0
) -> Value:
    """Follow code while the run has steps to spare, or once the observer has turned out to depend on it."""
    if machine.follows_helpers and key in machine.wanted:
        machine.allowance = max(machine.allowance, budgets.HELPER_STEPS // 2)
        return follow()
    if not machine.follows_helpers or machine.allowance <= cost:
        deferred = Unknown(span, taints | {Taint(DEFERRED, key)})
        deferred.thunk = Thunk(follow)
        return deferred
    machine.allowance -= cost
    allowance, steps, result = machine.allowance, machine.steps, follow()
    machine.allowance = min(machine.allowance, allowance - (machine.steps - steps))
    return result


@handles(ir.Import)
def _import(machine: Machine, node: ir.Import) -> Value:
    source = node.span.source

    def load() -> Value:
        origin = open_module(machine, source, node.module)
        if type(origin) is ModuleValue and node.member:
            return value if (value := exported(machine, origin, node.member)) is not ABSENT else Unknown(node.span)
        if node.member and (node.member != "default" or type(origin) is Unknown) and containers(origin):
            return stored(containers(origin)[0], node.member, node.span)
        return origin

    def resolve() -> Value:
        path = machine.program.imports.resolve(source, node.module)
        if path is None or path in machine.modules or {node.member, node.alias} & machine.focus:
            return load()
        return follow_or_defer(machine, node, load, node.span, cost=budgets.FILE_STEPS)

    if node.alias != "*":
        # After `try: import x`, the handler's `x = None` is an alternative, and the import is not.
        machine.scope.function_scope.variables[node.alias] = Lazy(resolve)
    return ABSENT
