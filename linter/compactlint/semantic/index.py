"""What each definition reads, changes and imports, from one walk of its IR.

A change is traced back through the local names that stand for a part of something: in

    for edit in self.config["edits"]:
        edit["keep"] = "all"

it is made to the first parameter, at `("config", "edits", None, "keep")`.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from msgspec import Struct, field

from compactlint.base.source import Span
from compactlint.semantic import outline
from compactlint.syntax import ir
from compactlint.syntax.navigation import children
from compactlint.syntax.words import occurrences

KeyPath: TypeAlias = tuple[str | None, ...]  # None is any key or element

# What the methods and functions of the standard libraries do.
MUTATORS = frozenset(
    {"add", "add_argument", "append", "clear", "extend", "insert", "pop", "push", "remove", "set", "set_defaults"}
    | {"setdefault", "splice", "unshift", "update", "use"}
)
_SETTERS = ("setattr", "assign")  # change their first argument
_SELECTORS = ("get", "at", "find", "findLast", "setdefault")  # give a part of their receiver
_PAIRED = "<pairs>"  # each element comes beside its key, which takes one more step to reach
_VISITORS = ("forEach", "map")  # hand each element to a callback


class Reference(NamedTuple):
    root: str  # a name from outside the definition, or a parameter by its position, as in `#0`
    path: KeyPath = ()


class Change(NamedTuple):
    place: Span
    path: KeyPath  # from a name down to what is set

    @property
    def rebinds(self) -> bool:
        return not self.path


class Summary(Struct):
    names: set[str] = field(default_factory=set)  # from outside it
    members: set[str] = field(default_factory=set)
    changes: list[tuple[str, Change]] = field(default_factory=list)  # each with its root
    imports: list[ir.Import] = field(default_factory=list)
    lent: set[str] = field(default_factory=set)  # the outside names that it passes to a callback
    size: int = 0  # in nodes

    def changes_to(self, root: str, *keys: str) -> list[Change]:
        """The changes to a name, or to a part of it, with their paths from there."""
        own = (change for name, change in self.changes if name == root and change.path[: len(keys)] == keys)
        return [Change(change.place, change.path[len(keys) :]) for change in own]


@lru_cache(maxsize=2048)
def summary_of(node: ir.Node) -> Summary:
    """Of a function, with those inside it, or of a statement."""
    walk = _Walk()
    if isinstance(node, ir.Function):
        walk.enter(node, [[Reference(f"#{place}")] for place in range(len(node.parts.parameters))])
    else:
        walk.visit(node)
    return walk.summary


def summaries_with(word: str, body: ir.Body, *, beside: str = "") -> Iterator[tuple[ir.Function, Summary]]:
    """The functions and methods that hold a word, and perhaps a second. No others are parsed."""
    for node in filter(None, map(outline.definition, outline.statements(body))):
        if occurrences(word, node.span) and (not beside or occurrences(beside, node.span)):
            if isinstance(node, ir.Class):
                yield from summaries_with(word, node.parts.body, beside=beside)
            else:
                yield node, summary_of(node)


def uses_any(function: ir.Function, names: Iterable[str]) -> bool:
    held = [name for name in names if occurrences(name, function.span)]
    return any(name in summary_of(function).names or name in summary_of(function).members for name in held)


def imports_in(node: ir.Node) -> list[ir.Import]:
    """What a statement imports. A `require` counts as the import that does the same."""
    if isinstance(node, ir.Import):
        return [node]
    if not isinstance(node, ir.Assign) or (specifier := outline.required(node.value)) is None:
        return []
    if isinstance(node.target, ir.Mapping):
        pairs = (pair for pair in node.target.entries if isinstance(pair, ir.Pair))
        return [ir.Import(node.span, specifier, outline.keyword(one), outline.last_name(one.value)) for one in pairs]
    member = node.value.name if isinstance(node.value, ir.Attribute) else None
    return [ir.Import(node.span, specifier, member, outline.last_name(node.target))]


_Parts: TypeAlias = list[Reference]  # what a value may be a part of


class _Walk:
    def __init__(self) -> None:
        self.summary = Summary()
        self._locals: dict[str, _Parts] = {}

    def enter(self, function: ir.Function, arguments: list[_Parts]) -> None:
        outer, self._locals = self._locals, dict(self._locals)
        for place, parameter in enumerate(function.parts.parameters):
            self._bind(parameter.target, arguments[place] if place < len(arguments) else [], ir.Binding.FUNCTION)
        for node in (*function.parts.body, *filter(None, (one.default for one in function.parts.parameters))):
            self.visit(node)
        self._locals = outer

    def visit(self, node: ir.Node) -> _Parts:
        summary = self.summary
        summary.size += 1
        summary.imports += (imports := imports_in(node))
        match node:
            case _ if imports:
                pass
            case ir.Name(name=name):
                if name in self._locals:
                    return self._locals[name]
                summary.names.add(name)
                return [Reference(name)]
            case ir.Attribute(owner=owner, name=name):
                summary.members.add(name)
                return _below(self.visit(owner), name)
            case ir.Index(owner=owner, key=key):
                self.visit(key)
                return _below(self.visit(owner), _key(key))
            case ir.Logical(left=one, right=other) | ir.Conditional(then=one, otherwise=other):
                if isinstance(node, ir.Conditional):
                    self.visit(node.test)
                return self.visit(one) + self.visit(other)
            case ir.Assign(target=target, value=value):
                parts = self.visit(value) if value else []
                if node.operator and isinstance(target, ir.Name) and target.name in self._locals:
                    self._change(_below(self._locals[target.name], None), target.span)
                else:
                    self._bind(target, parts, node.binding)
                return parts
            case ir.Delete(target=target):
                self._bind(target, [], ir.Binding.OUTER)
            case ir.For(target=target, iterable=iterable):
                self._bind(target, _below(self.visit(iterable), None), node.binding)
                for inner in (*node.body, *node.otherwise):
                    self.visit(inner)
            case ir.Call():
                return self._call(node)
            case ir.Function():
                self.enter(node, [])
            case _:
                for child in children(node):
                    self.visit(child)
        return []

    def _call(self, node: ir.Call) -> _Parts:
        callee, name = node.callee, outline.last_name(node.callee)
        called = self.visit(callee)
        receiver = [Reference(root, path[:-1]) for root, path in called] if isinstance(callee, ir.Attribute) else []
        given: list[_Parts] = []
        for argument in (*node.arguments, *node.keywords):
            if isinstance(argument, ir.Function) and name in _VISITORS:
                self.enter(argument, [_below(receiver, None)])
            else:
                given.append(self.visit(argument))
        if name in MUTATORS or (name in _SETTERS and len(given) > 1):
            self._change(_below(receiver if name in MUTATORS else given[0], None), node.span)
        if any(root.startswith("#") and not path for root, path in called):
            self.summary.lent.update(root for parts in given for root, _ in parts)
        if name in _SELECTORS and node.arguments:
            return _below(receiver, _key(node.arguments[0]))
        walked = given[0] if given else receiver
        return (
            _below(walked, _PAIRED) if name in ("items", "entries", "enumerate") else walked if name == "values" else []
        )

    def _bind(self, target: ir.Node, parts: _Parts, binding: ir.Binding) -> None:
        match target:
            case ir.Name(name=name) if binding is not ir.Binding.OUTER or name in self._locals:
                self._locals[name] = parts
            case ir.Sequence(items=items):
                for item in items:
                    self._bind(item, _below(parts, None), binding)
            case ir.Mapping(entries=entries):
                for entry in entries:
                    self._bind(
                        entry.value, _below(parts, _key(entry.key)) if isinstance(entry, ir.Pair) else [], binding
                    )
            case ir.Default(target=inner) | ir.Spread(value=inner):
                self._bind(inner, parts if isinstance(target, ir.Default) else [], binding)
            case ir.Slice(owner=owner):
                self._change(_below(self.visit(owner), None), target.span)
            case _:
                self._change(self.visit(target), target.span)

    def _change(self, parts: _Parts, place: Span) -> None:
        self.summary.changes += [(root, Change(place, path)) for root, path in parts]


def _below(parts: _Parts, key: str | None) -> _Parts:
    return [
        Reference(root, path[:-1] if path[-1:] == (_PAIRED,) else (*path, key)) for root, path in dict.fromkeys(parts)
    ]


def _key(node: ir.Node) -> str | None:
    return node.value if isinstance(node, ir.Constant) and isinstance(node.value, str) else None
