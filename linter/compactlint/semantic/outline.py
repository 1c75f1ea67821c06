"""What can be told about statements and definitions without running them."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import astuple

from compactlint.base.source import Span
from compactlint.syntax import ir
from compactlint.syntax.navigation import children

AFTER_FIELDS = ("__post_init__", "model_post_init")  # methods that run once the fields of an instance are set
_NESTING = (ir.If, ir.Try, ir.Block, ir.For, ir.While, ir.Switch, ir.Case)


def whole(module: ir.Module) -> Span:
    return Span(module.source, 0, len(module.source.text))


def statements(body: ir.Body) -> Iterator[ir.Node]:
    """A body's statements and tests, nested ones included, without entering definitions."""
    for node in body:
        yield node
        if isinstance(node, _NESTING):
            yield from statements(tuple(children(node)))
        elif isinstance(node, ir.Assign) and isinstance(node.value, ir.Assign):
            yield from statements((node.value,))


def root_name(node: ir.Node) -> str | None:
    while isinstance(node, ir.Attribute | ir.Index | ir.Slice | ir.Call):
        node = node.callee if isinstance(node, ir.Call) else node.owner
    return node.name if isinstance(node, ir.Name) else None


def last_name(node: ir.Node) -> str:
    if isinstance(node, ir.Call):
        return last_name(node.callee)
    return node.name if isinstance(node, ir.Name | ir.Attribute) else ""


def keyword(pair: ir.Pair) -> str:
    return str(pair.key.value) if isinstance(pair.key, ir.Constant) else ""


def is_same(one: object, other: object) -> bool:
    """Whether two expressions are written alike, layout aside."""
    if isinstance(one, ir.Node) and type(other) is type(one):
        one, other = astuple(one)[1:], astuple(other)[1:]
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(is_same, one, other))
    return one == other


def definition(statement: ir.Node) -> ir.Function | ir.Class | None:
    value = statement.value if isinstance(statement, ir.Assign) else statement
    return value if isinstance(value, ir.Function | ir.Class) else None


def methods(node: ir.Class) -> list[ir.Function]:
    return [member for statement in node.parts.body if isinstance(member := definition(statement), ir.Function)]


def decorator_names(function: ir.Function) -> list[str]:
    return [name.rpartition(".")[2] for name in function.decorated_with]


def is_abstract(function: ir.Function) -> bool:
    """Whether a method only stands in for its overrides."""
    return all(isinstance(node, ir.Raise | ir.Opaque | ir.Constant) for node in function.parts.body)


def is_procedure(function: ir.Function) -> bool:
    """Whether a function takes no argument and gives no result."""
    parts = function.parts
    gives = parts.is_generator or any(isinstance(node, ir.Return) and node.value for node in statements(parts.body))
    return not parts.parameters and not gives


def required(node: ir.Node | None) -> str | None:
    """The specifier of a `require` call, looking through any attributes read from it."""
    while isinstance(node, ir.Attribute):
        node = node.owner
    match node:
        case ir.Call(callee=ir.Name(name="require"), arguments=(ir.Constant(value=str(specifier)),)):
            return specifier
    return None


def base_names(owner: ir.Class) -> list[str]:
    return [last_name(base.owner if isinstance(base, ir.Index) else base) for base in owner.parts.bases]


@lru_cache(maxsize=16)
def top_definitions(module: ir.Module) -> frozenset[ir.Function | ir.Class]:
    return frozenset(filter(None, map(definition, module.body)))


@lru_cache(maxsize=16)
def imports(module: ir.Module) -> dict[str, ir.Import]:
    """A module's own imports, by the name that each binds."""
    return {node.alias: node for node in statements(module.body) if isinstance(node, ir.Import)}


def decorated_by(module: ir.Module, statement: ir.Node) -> list[tuple[ir.Function, ir.Node]]:
    """The top-level functions that have what a statement defines as a decorator, each with that decorator."""
    defined = definition(statement)
    if defined is None:
        return []
    functions = [node for node in map(definition, module.body) if isinstance(node, ir.Function)]
    return [
        (function, decorator)
        for function in functions
        if any(name.partition(".")[0] == defined.name for name in function.decorated_with)
        for decorator in function.parts.decorators
        if root_name(decorator) == defined.name
    ]


def statement_at(module: ir.Module, place: Span) -> ir.Node | None:
    """The top-level statement that covers a place."""
    ordered = _in_text_order(module)
    end = bisect_right(ordered, place.start, key=lambda statement: statement.span.start)
    # Several statements can be lowered from one, and then overlap.
    return next((statement for statement in ordered[max(0, end - 8) : end] if statement.span.covers(place)), None)


@lru_cache(maxsize=16)
def _in_text_order(module: ir.Module) -> list[ir.Node]:
    return sorted(module.body, key=lambda statement: statement.span.start)


@lru_cache(maxsize=16)
def own_methods(module: ir.Module) -> list[ir.Function]:
    """Those of a module's own classes that it makes an instance of at its top level."""
    made = {
        root_name(node.value) for node in module.body if isinstance(node, ir.Assign) and isinstance(node.value, ir.Call)
    }
    return [
        one
        for node in top_definitions(module)
        if isinstance(node, ir.Class) and node.name in made
        for one in methods(node)
    ]


def is_read(path: list[ir.Node]) -> bool:
    """Whether a path of nodes ends in a value that code passes on: not in a comment, a type, prose or a comparison."""
    if not path or not isinstance(leaf := path[-1], ir.Name | ir.Attribute | ir.Constant):
        return bool(path) and isinstance(path[-1], ir.Import)
    if isinstance(leaf, ir.Constant) and " " in str(leaf.value).replace(", ", ","):
        return False
    if isinstance(path[0], ir.Assign) and last_name(path[0].target) == "__all__":
        return False
    if any(isinstance(node, ir.Index) and last_name(node.owner) == "Literal" for node in path[-3:-1]):
        return False
    for parent in reversed(path[:-1]):
        if isinstance(parent, ir.Compare) or (isinstance(parent, ir.Case) and parent.test is leaf):
            return False
        if isinstance(parent, ir.Assign):
            return parent.target is not leaf
        if not isinstance(parent, ir.Sequence | ir.Attribute):
            break
    return True
