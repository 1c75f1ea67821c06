"""Escape analysis: follows a value that a fix would change to everything that can read it.

Order and conditions are ignored. Each expression that may hold the value is visited with the path from there to the
value, so `{"edits": [EDIT]}` holds `EDIT` at `("edits", ELEMENT)`.
"""

import re
from collections.abc import Collection, Iterable

from compactlint.base import budgets
from compactlint.base.families import PYTHON
from compactlint.base.source import Span
from compactlint.fixes.place import Place
from compactlint.fixes.safety import known_calls, types
from compactlint.fixes.safety.changes import Effect, Member, Path, Reading, Step, Subject, key_of
from compactlint.fixes.safety.references import Library, References, Variable, binder_of, receiver_of
from compactlint.semantic import outline
from compactlint.semantic.program import Program
from compactlint.syntax import ir
from compactlint.syntax.limits import MAX_NESTING
from compactlint.syntax.navigation import children

_LONGEST_PATH = 12
_WHOLE_INSTANCE = re.compile(r"\b(?:self|this|cls)\b(?!\.)|__dict__")


class Escapes:
    def __init__(self, program: Program, subject: Subject, requests: Collection[Span]) -> None:
        """`requests` are the callees of the calls that the fix is meant for."""
        self.program = program
        self.references = References(program)
        self.subject = subject
        self.requests = requests
        self._worst = Reading.SENT
        self._is_sent = False
        self._visited: set[tuple[object, Path]] = set()
        self._chaining_methods: set[str] = set()  # that return their own instance
        self._members: dict[str | Step, bool] = {}  # those that give the value, and whether any code asks them
        self._pending: list[tuple[Place, Path]] = []

    def worst_reading(self) -> Reading:
        while self._pending and self._worst < Reading.DEPENDED_ON:
            self._step(*self._pending.pop())
        if not self.references.is_complete:
            self.note(Reading.LOST)
        return max(self._worst, Reading.SENT if self._is_sent and all(self._members.values()) else Reading.UNSEEN)

    def note(self, reading: Reading) -> None:
        self._is_sent |= reading is Reading.SENT
        self._worst = max(self._worst, reading)

    def note_use(self, path: Path, *, is_tolerant: bool = False) -> None:
        """Code works with what an expression holds. That can go wrong only if it is the changed value itself."""
        is_tolerant |= not self.subject.is_bare(path) or self.subject.effect is Effect.EXTENDS
        self.note(Reading.SHOWN if is_tolerant else Reading.DEPENDED_ON)

    def is_new(self, what: object, path: Path) -> bool:
        if len(path) > _LONGEST_PATH or len(self._visited) > budgets.VISITS:
            self.note(Reading.LOST)
            return False
        size = len(self._visited)
        self._visited.add((what, path))
        return len(self._visited) > size

    def follow(self, place: Place, path: Path) -> None:
        """An expression holds the value."""
        if len(place.path) >= MAX_NESTING:
            self.note(Reading.LOST)
        elif self.is_new(place, path):  # not by node, as the cases of a `match` share their subject
            self._pending.append((place, path))

    def encode(self, text: Place, path: Path) -> None:
        self.note(Reading.ENCODED)
        self.follow(text, (Step.TEXT, *path))

    def _step(self, place: Place, path: Path) -> None:
        node = place.node
        keywords = ("satisfies", "as") if self.subject.effect is Effect.RESHAPES else ("satisfies",)
        self.check_type(types.asserted_after(node.span, *keywords), place, path)
        match place.parent:
            case ir.Pair(key=key) if key is not node:
                self._entry(place, key_of(key), path)
            case ir.Sequence():
                self.follow(place.outer, (Step.ELEMENT, *path))
            case ir.Spread():
                self._spread(place.outer, path)
            case ir.Call():
                known_calls.used_in_call(self, place, path)
            case ir.Attribute(name=name):
                self._access(place.outer, name, path)
            case ir.Index(owner=owner, key=key) if owner is node:
                self._access(place.outer, key_of(key), path)
            case ir.Assign() | ir.Default() | ir.Parameter():
                self._assigned(place, path)
            case ir.For(iterable=iterable, target=target) if iterable is node:
                if (inner := self.element(path)) is not None:
                    self.bind(place.outer.inner(target), inner)
            case ir.Return() | ir.Yield():
                self._returned(place.outer, path)
            case ir.Class(parts=parts) if node in parts.bases:
                self.instance(place.outer, path[1:] if path[:1] == (Step.CALL,) else path)
            case _:
                self._operand(place, path)

    def _operand(self, place: Place, path: Path) -> None:
        match place.parent:
            case ir.If() | ir.While() | ir.Conditional() | ir.Unary(operator="not") | ir.Logical() if is_tested(place):
                self.note_test(path)
                if isinstance(place.parent, ir.Logical) and place.parent.operator != "and":
                    self.follow(place.outer, path)
            case ir.Conditional() | ir.Logical():
                self.follow(place.outer, path)
            case ir.Binary(operator="+" | "|" | "/") if path or self.subject.keys or self.subject.is_text:
                self.follow(place.outer, path)
            case ir.Slice() if path:
                self.follow(place.outer, path)
            case ir.Template():
                self.encode(place.outer, path)
            case ir.Compare(operator="==", left=left, right=right) if _is_null(left) or _is_null(right):
                pass
            case ir.Compare(operator="in", left=key, right=right) if right is place.node and self._is_other(key, path):
                pass
            case ir.Compare(operator="instanceof") | ir.Unary(operator="typeof"):
                self.note(Reading.SHOWN)
            case ir.Index() if not path and self.subject.is_text:
                self.note(Reading.DEPENDED_ON)  # it is a key of some table
            case ir.Binary(operator="%"):
                known_calls.handed_with(self, place.outer, path)
                self.note_use(path)
            case ir.Binary() | ir.Compare() | ir.Unary() | ir.Index() | ir.Slice() | ir.Pair() | ir.Switch():
                self.note_use(path)
            case ir.Opaque() | ir.Raise():  # JSX hands it to a component, and `throw` to any handler
                self.note(Reading.LOST)
                self.note_use(path)

    def _is_other(self, key: ir.Node, path: Path) -> bool:
        """Whether testing for a key says nothing of the change."""
        keys = self.subject.keys
        return isinstance(path[0], str) if path else bool(keys) and keys.isdisjoint({key_of(key), Step.ELEMENT})

    def note_test(self, path: Path) -> None:
        if not path and self.subject.may_change_truth:
            self.note(Reading.SHOWN)

    def element(self, path: Path) -> Path | None:
        """The path within an element, for code that walks a collection."""
        if path[:1] == (Step.ELEMENT,):
            return path[1:]
        self.note_use(path, is_tolerant=bool(self.subject.keys))
        return None

    def part(self, key: str | Step, path: Path) -> Path | None:
        """The path within a part that is taken by key or position; None if that part does not hold the value."""
        if not path:
            keys = self.subject.keys
            if not keys or key in keys or Step.ELEMENT in (key, *keys):
                self.note_use(path)
            return None
        first = path[0].name if isinstance(path[0], Member) else path[0]
        if first is Step.TEXT:
            return path
        return path[1:] if first is not Step.CALL and (first == key or Step.ELEMENT in (first, key)) else None

    def _entry(self, value: Place, key: str | Step, path: Path) -> None:
        container = value.outer.outer
        if not path and not self.subject.belongs_at(value, key):
            self.note(Reading.DEPENDED_ON)
        elif isinstance(container.node, ir.Call):
            known_calls.passed(self, container, key, path)
        elif isinstance(container.node, ir.Yield):  # of a dictionary comprehension
            self._returned(container, path)
        else:
            self.follow(container, (key, *path))
            if container.module.source.family is not PYTHON:
                self._object_methods(container, (key, *path))

    def _object_methods(self, literal: Place, path: Path) -> None:
        for pair in children(literal.node):
            if isinstance(pair, ir.Pair) and isinstance(pair.value, ir.Function):
                self._receiver(literal.inner(pair, pair.value), path)

    def _spread(self, spread: Place, path: Path) -> None:
        if not path and not self.subject.keys:
            self.note_use(path)
        elif isinstance(spread.parent, ir.Call):
            known_calls.spread_into(self, spread, path)
        elif isinstance(spread.parent, ir.Yield):
            if (inner := self.element(path)) is not None:
                self._returned(spread.outer, inner)
        else:
            self.follow(spread.outer, path)

    def _access(self, access: Place, key: str | Step, path: Path) -> None:
        match access.parent:
            case ir.Call(callee=callee) if callee is access.node and known_calls.is_method_of_value(access, key, path):
                known_calls.method_called(self, access.outer, str(key), path)
            case ir.Call(callee=callee) if callee is access.node and key in self._chaining_methods:
                self.follow(access.outer, path)
            case _ if key == "length" and isinstance(access.node, ir.Attribute):
                known_calls.counted(self, access, path)
            case _ if key == "__dict__":
                self.follow(access, path)
            case ir.Assign(target=target, value=value, operator=None) if target is access.node:
                is_harmless = not path and self.subject.effect is Effect.EXTENDS
                if not is_harmless and (inner := self.part(key, path)) and value:
                    self.share(access.outer.inner(value), inner)
            case _ if (inner := self.part(key, path)) is not None:
                self._members[key] = True
                self.follow(access, inner)

    def _assigned(self, value: Place, path: Path) -> None:
        binder = value.outer
        assert isinstance(binder.node, ir.Assign | ir.Default | ir.Parameter)
        if binder.node.target is value.node:  # the old value of `a += b`
            if not (path or self.subject.keys or self.subject.is_text):
                self.note_use(path)
            return
        self.bind(binder.inner(binder.node.target), path)
        if isinstance(binder.node, ir.Assign):
            self.follow(binder, path)

    def bind(self, target: Place, path: Path) -> None:
        """The value is assigned to a target, or to a pattern."""
        if isinstance(target.parent, ir.Assign | ir.Parameter):
            self.check_type(target.parent.declared, target, path)
        match target.node:
            case ir.Name(name=name) if len(target.path) > 2 and isinstance(target.path[-3], ir.Class):
                self._class_member(target.outer.outer, name, path)
            case ir.Name(name=name):
                variable = self.references.variable_at(target, name)
                self.variable(variable, path)
                if not variable.scope.path and not self.references.uses(variable):
                    self.note(Reading.UNSEEN)  # it is there for someone
            case ir.Attribute(owner=owner, name=name):
                is_field = self.references.class_of_receiver(target.inner(owner))
                self.share(target.inner(owner), (Member(name) if is_field else name, *path))
            case ir.Index(owner=owner, key=key):
                self.share(target.inner(owner), (key_of(key), *path))
            case ir.Slice(owner=owner):
                self.share(target.inner(owner), path)
            case ir.Spread(value=inner) | ir.Default(target=inner):
                self.bind(target.inner(inner), path)
            case ir.Sequence() if not path:
                self.note(Reading.DEPENDED_ON)  # the number of elements has to fit
            case ir.Sequence(items=parts) | ir.Mapping(entries=parts):
                for part in parts:
                    self._bind_part(target.inner(part), path)

    def _bind_part(self, part: Place, path: Path) -> None:
        match part.node:
            case ir.Spread():
                self.bind(part, path)
            case ir.Pair(key=key, value=target) if (inner := self.part(key_of(key), path)) is not None:
                self.bind(part.inner(target), inner)
            case node if not isinstance(node, ir.Pair) and (inner := self.part(Step.ELEMENT, path)) is not None:
                self.bind(part, inner)

    def variable(self, variable: Variable, path: Path) -> None:
        if self.is_new(variable, path):
            for binder in filter(None, map(binder_of, self.references.bindings(variable))):
                if isinstance(binder.node, ir.Assign | ir.Parameter):
                    self.check_type(binder.node.declared, binder, path)
            self._read_at(self.references.uses(variable), path)

    def _read_at(self, uses: Iterable[Place], path: Path) -> None:
        for use in uses:
            match use.path[-2:]:
                case (*_, ir.Import(alias=alias)):
                    self.variable(self.references.variable_at(use, alias), path)
                case (ir.Pair(key=key, value=target), node) if key is node and isinstance(key, ir.Constant):
                    self.bind(use.outer.inner(target), path)
                case _:
                    self.follow(use, path)

    def _returned(self, statement: Place, path: Path) -> None:
        holders = statement.enclosing(ir.Function, ir.Comprehension)
        if isinstance(statement.node, ir.Yield):
            path = (Step.ELEMENT, *path)
        else:
            holders = statement.enclosing(ir.Function)
        for holder in holders[:1]:
            if isinstance(holder.node, ir.Function):
                self.check_type(holder.node.parts.declared, holder, path)
                decorators = set(outline.decorator_names(holder.node))
                if not decorators <= known_calls.PLAIN_DECORATORS:
                    self.note(Reading.UNSEEN)
                path = path if decorators & known_calls.GETTERS else (Step.CALL, *path)
            self.follow(holder, path)

    def _class_member(self, owner: Place, name: str, path: Path) -> None:
        self._members.setdefault(name, False)
        self.instance(owner, (Member(name), *path))
        self.follow(owner, (Member(name), *path))
        for mention in self.references.mentions(owner, name):
            if isinstance(mention.node, ir.Name) and mention.function is owner.function and not binder_of(mention):
                self.follow(mention, path)

    def instance(self, owner: Place, path: Path) -> None:
        """A class's instances hold the value."""
        assert isinstance(owner.node, ir.Class)
        if not self.is_new((owner, "instances"), path):
            return
        self.follow(owner, (Step.CALL, *path))
        if {outline.last_name(node) for node in owner.node.parts.decorators} - known_calls.PLAIN_DECORATORS:
            self.note(Reading.UNSEEN)
        for base in owner.node.parts.bases:
            for found in self.references.definitions(owner.inner(base.owner if isinstance(base, ir.Index) else base)):
                if isinstance(found, Place) and isinstance(found.node, ir.Class):
                    self.instance(found, path)
                elif not (isinstance(found, Library) and known_calls.is_plain_base(found)):
                    self.note(Reading.UNSEEN)
        name = path[0].name if path and isinstance(path[0], Member) else ""
        for member in (owner.inner(node) for node in children(owner.node) if isinstance(node, ir.Assign)):
            assert isinstance(member.node, ir.Assign)
            if outline.last_name(member.node.target) == name:
                self.check_type(member.node.declared, member, path[1:])
            if isinstance(method := member.node.value, ir.Function) and _is_worth_parsing(method, name):
                self._receiver(member.inner(method), path)

    def _receiver(self, method: Place, path: Path) -> None:
        name = receiver_of(method)
        for mention in self.references.mentions(method, name) if name else ():
            if isinstance(mention.parent, ir.Return) and mention.function and mention.function is method.node:
                self._chaining_methods.add(mention.function.name)
            elif isinstance(mention.node, ir.Name) and not binder_of(mention):
                self.follow(mention, path)

    def share(self, holder: Place, path: Path) -> None:
        """The value is put into the object that an expression stands for, so every other name for that has it too."""
        if not self.is_new((holder.node, "shared"), path):
            return
        self.follow(holder, path)
        match holder.node:
            case ir.Name(name=name):
                self._share_variable(holder, name, path)
            case ir.Attribute(owner=owner, name=name):
                is_field = self.references.class_of_receiver(holder.inner(owner))
                self.share(holder.inner(owner), (Member(name) if is_field else name, *path))
            case ir.Index(owner=owner, key=key):
                self.share(holder.inner(owner), (key_of(key), *path))
            case ir.Conditional(then=first, otherwise=second) | ir.Logical(left=first, right=second):
                self.share(holder.inner(first), path)
                self.share(holder.inner(second), path)
            case ir.Mapping(entries=entries) if len(path) > 1:
                for pair in entries:
                    if isinstance(pair, ir.Pair) and (inner := self.part(key_of(pair.key), path)):
                        self.share(holder.inner(pair, pair.value), inner)
            case ir.Sequence() if self.subject.effect is Effect.RESHAPES and types.is_inferred_from(holder):
                self.note(Reading.DEPENDED_ON)
            case ir.Call():
                known_calls.result_shared(self, holder, path)

    def _share_variable(self, holder: Place, name: str, path: Path) -> None:
        if owner := self.references.class_of_receiver(holder):
            self.instance(owner, path)
            return
        variable = self.references.variable_at(holder, name)
        self.variable(variable, path)
        bindings = self.references.bindings(variable)
        if not bindings:
            self._exported(holder, name, path)
        for binding in bindings:
            binder = binder_of(binding)
            match binder and binder.node:
                case ir.Assign(value=None) | ir.Parameter(kind="rest" | "keywords"):
                    pass
                case ir.Assign(target=target, value=ir.Node() as value) if binder and target is binding.node:
                    self.share(binder.inner(value), path)
                case ir.Parameter(target=target) if binder and target is binding.node:
                    known_calls.parameter_shared(self, binder, path)
                case ir.Import():
                    for origin in self.references.definitions(holder):
                        if isinstance(origin, Place):
                            self.share(origin, path)
                        else:
                            self.note(Reading.LOST)
                case _:
                    self.note(Reading.LOST)

    def _exported(self, holder: Place, name: str, path: Path) -> None:
        """CommonJS. What is stored in any other global that nothing declares is out of sight."""
        if name == "module" and path[:1] == ("exports",):
            path = path[1:]
        elif name != "exports":
            self.note(Reading.LOST)
            return
        if path and isinstance(path[0], str):
            self._read_at(self.references.imports_of(holder.module, path[0]), path[1:])
        else:
            self._read_at(self.references.imports_of(holder.module, "default"), path)

    def check_type(self, declared: Span | None, place: Place, path: Path) -> None:
        """A declared type reads the value too, when a type checker or a validator runs."""
        subject, new_key = self.subject, None
        if not declared or not subject.changes_type or any(one is Step.TEXT or type(one) is Member for one in path):
            return
        if subject.effect is Effect.EXTENDS:
            (new_key,) = map(str, subject.keys)
            if not subject.place.scope.covers(declared):
                return  # one key too many is an error only near the literal
        if not types.Types(self.references, new_key).admits_change(declared, place.module):
            self.note(Reading.DEPENDED_ON)


def is_tested(place: Place) -> bool:
    """Whether an expression's truth is asked for."""
    match place.parent:
        case ir.If(test=test) | ir.While(test=test) | ir.Conditional(test=test) | ir.Logical(left=test):
            return test is place.node
    return isinstance(place.parent, ir.Unary) and place.parent.operator == "not"


def _is_worth_parsing(method: ir.Function, member: str) -> bool:
    """Whether it may name a member, or use its instance as a whole."""
    return member in method.span.text or bool(_WHOLE_INSTANCE.search(method.span.text.partition(")")[2]))


def _is_null(node: ir.Node) -> bool:
    return (isinstance(node, ir.Constant) and node.value is None) or outline.last_name(node) == "undefined"
