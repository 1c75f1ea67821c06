"""The one tree that every language is lowered to.

Front ends only translate. What cannot change a value leaves no node: parentheses, `await`, TypeScript's casts and
`satisfies`, `?.` (a plain access), docstrings, and type declarations. An expression may stand as a statement.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property
from typing import Literal, TypeAlias

from msgspec import Struct

from compactlint.base.source import ParseError, Source, Span

Scalar: TypeAlias = str | int | float | bool | None
Body: TypeAlias = tuple["Node", ...]


class Node(Struct, eq=False):
    span: Span


class Constant(Node):
    """Adjacent strings are joined, and a signed number is one constant."""

    value: Scalar


class Template(Node):
    """An f-string or a template string. A part with a format or a conversion is opaque."""

    parts: Body


class Name(Node):
    """JavaScript's `this`, `super` and `undefined` are names too."""

    name: str


class Attribute(Node):
    owner: Node
    name: str


class Index(Node):
    owner: Node
    key: Node


class Slice(Node):
    owner: Node
    lower: Node | None
    upper: Node | None
    step: Node | None


class Spread(Node):
    value: Node


class Pair(Node):
    """A mapping's entry or a keyword argument. A bare key is a constant; in `{ a }` key and value share a span."""

    key: Node
    value: Node


class Mapping(Node):
    """A dict, an object or a table; as a target, an object pattern. A method is a pair whose value is a function."""

    entries: tuple[Pair | Spread, ...]


class Sequence(Node):
    """A list, array, tuple or set; as a target, an unpacking."""

    items: Body
    is_tuple: bool = False


class Default(Node):
    """A target inside a pattern, with the value that it takes when the matched one is absent."""

    target: Node
    value: Node


class Call(Node):
    """A call or a `new`. A dynamic `import(x)` calls the name `require`, and `/a/i` the name `RegExp`."""

    callee: Node
    arguments: Body
    keywords: tuple[Pair | Spread, ...] = ()


class Unary(Node):
    operator: Literal["not", "-", "+", "typeof"]
    operand: Node


class Binary(Node):
    """Arithmetic and bitwise operators, as both languages spell them."""

    operator: str
    left: Node
    right: Node


class Compare(Node):
    """`is` and `===` are `==`. Negated forms are a `not` around this; a chain is an `and` of comparisons."""

    operator: Literal["==", "<", "<=", ">", ">=", "in", "instanceof"]
    left: Node
    right: Node


class Logical(Node):
    operator: Literal["and", "or", "??"]
    left: Node
    right: Node


class Conditional(Node):
    test: Node
    then: Node
    otherwise: Node


class Comprehension(Node):
    """Nested `For` and `If` nodes around one `Yield`, whose value is a pair when a dict is built."""

    loop: "For"
    is_mapping: bool


class Yield(Node):
    """`yield from` and `yield*` yield a spread."""

    value: Node | None


class Opaque(Node):
    """Anything else, whose value is unknown: JSX, unparsable text. Its parts still run."""

    parts: Body = ()


class Tagged(Opaque):
    """A tagged template, whose parts are the tag and the template."""


class Binding(Enum):
    """Which scope an assigned name lives in."""

    FUNCTION = auto()  # Python's locals, and `var`
    BLOCK = auto()  # `let`, `const`, and a comprehension's variables
    OUTER = auto()  # wherever it was declared: `global`, `nonlocal`, and JavaScript's bare assignment


class Assign(Node):
    """Every way to bind: assignment, declaration, `:=`, `i++`, `with … as`, and a named function or class.

    It is an expression with the assigned value, so `a = b = 1` nests. `a ||= b` is `a = a or b`. In a class body it
    declares a field or a method. The value is None for a bare declaration (`let a`, `a: int`).
    """

    target: Node
    value: Node | None
    binding: Binding = Binding.FUNCTION
    operator: str | None = None  # "+" for `+=`
    annotation: str | None = None  # the dotted name of the declared class, without Optional, null or type arguments
    declared: Span | None = None  # the whole type
    is_class_variable: bool = False  # declared as `ClassVar`


class Delete(Node):
    target: Node


class If(Node):
    """Also `match`, whose patterns become tests and assignments, and `assert`, which raises."""

    test: Node
    then: Body
    otherwise: Body = ()


class Case(Node):
    """The test is None for `default`."""

    test: Node | None
    body: Body


class Switch(Node):
    """JavaScript's `switch`: a case falls through until a `Break`."""

    subject: Node
    cases: tuple[Case, ...]


class For(Node):
    """JavaScript's `for (k in x)` walks a call of `Object.keys`."""

    target: Node
    iterable: Node
    body: Body
    otherwise: Body = ()
    binding: Binding = Binding.FUNCTION


class While(Node):
    """Also `do … while` (a true test, and a `Break` in `step`) and the three-part `for`, after its initialiser."""

    test: Node
    body: Body
    step: Body = ()
    otherwise: Body = ()


class Block(Node):
    """Statements in a row, in a block scope of their own: a `with` statement, or bare braces."""

    body: Body


class Try(Node):
    """The body includes Python's `else`. A handler starts by binding its exception to something opaque."""

    body: Body
    handlers: tuple[Block, ...]
    final: Body = ()


class Return(Node):
    value: Node | None


class Raise(Node):
    value: Node | None


class Break(Node):
    pass


class Continue(Node):
    pass


class Import(Node):
    """Binds one name. Type-only imports count, since annotations name classes.

    | Source                            | module | member    | alias |
    |-----------------------------------|--------|-----------|-------|
    | `import a.b`                      | `a`    | None      | `a`   |
    | `import a.b as c`, `import * as c`| `a.b`  | None      | `c`   |
    | `from ..a import b`, `{ b }`      | `..a`  | `b`       | `b`   |
    | `import c from "./a"`             | `./a`  | `default` | `c`   |
    | `from a import *`, `export *`     | `a`    | `*`       | `*`   |

    Every top-level name counts as exported. `export { a as b }` and `export default a` assign to `b` and `default`,
    and `export { a } from` is an import.
    """

    module: str
    member: str | None
    alias: str


class Parameter(Node):
    target: Node  # a name, or a pattern
    default: Node | None = None
    kind: Literal["plain", "keyword-only", "rest", "keywords"] = "plain"
    annotation: str | None = None
    declared: Span | None = None


class FunctionParts(Struct, eq=False):
    """An expression body is one `Return`. TypeScript's parameter properties are assignments to `this`."""

    parameters: tuple[Parameter, ...]
    body: Body
    decorators: Body = ()  # a getter has the name `property` here, and a static method `staticmethod`
    is_generator: bool = False
    returns: str | None = None  # as `Assign.annotation`, with Promise and Awaitable unwrapped
    declared: Span | None = None  # the whole type of the result


class Function(Node, dict=True):
    """Lowered, and in Python parsed, only when first needed. The span includes the decorators."""

    name: str  # empty when anonymous; `__init__` for every constructor
    load: Callable[[], FunctionParts]
    is_arrow: bool = False  # it has no `this` of its own
    decorated_with: tuple[str, ...] = ()  # the dotted name that each decorator starts with, known without loading

    @cached_property
    def parts(self) -> FunctionParts:
        return self.load()


class ClassParts(Struct, eq=False):
    """The bases include `implements`. An interface is a class with no body, and a TypeScript enum is a mapping."""

    bases: Body
    body: Body
    decorators: Body = ()
    keywords: tuple[Pair | Spread, ...] = ()


class Class(Node, dict=True):
    name: str
    load: Callable[[], ClassParts]

    @cached_property
    def parts(self) -> ClassParts:
        return self.load()


def setter_key(name: str) -> str:
    """What a property's setter is filed under, beside its getter."""
    return f"set {name}"


class Module(Struct, eq=False):
    """A data file's body has one expression per document; a YAML alias is the very node that it names."""

    source: Source
    body: Body
    errors: list[ParseError]  # grows as functions and classes are loaded


ModuleOf: TypeAlias = Callable[[str], Module | None]  # by its path
