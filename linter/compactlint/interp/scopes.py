"""Variables, and the values that stand for the project's own code."""

from collections.abc import Callable

from msgspec import Struct, field

from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS, NEVER, Guard
from compactlint.interp.values import Container, Option, Record, Value
from compactlint.semantic.index import KeyPath
from compactlint.syntax import ir


class Scope:
    __slots__ = ("assigned", "born", "is_block", "parent", "variables")

    def __init__(self, parent: "Scope | None", born: Guard, is_block: bool = False) -> None:
        self.parent = parent
        self.born = born
        self.is_block = is_block
        self.variables: dict[str, Value] = {}
        self.assigned: dict[str, Guard] = {}  # when each variable has a value at all

    def find(self, name: str) -> "Scope | None":
        """The scope that holds a name."""
        if name in self.variables:
            return self
        return self.parent.find(name) if self.parent else None

    def find_local(self, name: str) -> "Scope | None":
        """The same, short of the module's, whose names would have to be worked out."""
        return None if self.parent is None else self if name in self.variables else self.parent.find_local(name)

    @property
    def function_scope(self) -> "Scope":
        return self.parent.function_scope if self.is_block and self.parent else self


class Lazy(Value):
    """A binding that is worked out when it is first read."""

    __slots__ = ("resolve",)

    def __init__(self, resolve: Callable[[], Value]) -> None:
        super().__init__(None)
        self.resolve = resolve


class Closure(Value):
    __slots__ = ("function", "is_undecorated", "owner", "receiver", "scope")

    def __init__(
        self, function: ir.Function, scope: Scope, owner: "ClassValue | None" = None, receiver: Value | None = None
    ) -> None:
        super().__init__(function.span)
        self.function = function
        self.scope = scope
        self.owner = owner
        self.receiver = receiver
        self.is_undecorated = False  # the function as its own decorator receives it

    def bound_to(self, receiver: Value) -> "Closure":
        return Closure(self.function, self.scope, self.owner, receiver)


class ClassValue(Value):
    __slots__ = ("bases", "members", "node", "scope", "symbolic")

    def __init__(self, node: ir.Class, scope: Scope) -> None:
        super().__init__(node.span)
        self.node = node
        self.scope = scope
        self.bases: list[Value] | None = None
        self.members: Scope | None = None
        self.symbolic: Instance | None = None  # an instance whose constructor's arguments are unknown


class Instance(Record):
    __slots__ = ("changed_paths", "havocked", "of", "undeclared")

    def __init__(self, of: ClassValue, span: Span, born: Guard) -> None:
        super().__init__(span, born, of.node.name or "object")
        self.of = of
        self.undeclared: dict[str, Value] = {}
        self.changed_paths: set[KeyPath] = set()  # by other functions, for the class's defaults that are read later
        # The attributes for which other methods' changes are allowed for; None if we saw its whole life.
        self.havocked: set[str] | None = None


class Super(Value):
    __slots__ = ("after", "receiver")

    def __init__(self, after: ClassValue, receiver: Value) -> None:
        super().__init__(None)
        self.after = after
        self.receiver = receiver


class Frame(Struct):
    """One call in progress."""

    closure: Closure | None = None
    started: int = 0
    entered: Guard = ALWAYS
    attempts: int = 0  # that were made before it
    returns: list[Option] = field(default_factory=list)
    yields: Container | None = None
    is_context_manager: bool = False
    broken: Guard = NEVER
    continued: Guard = NEVER

    @property
    def is_cleaning_up(self) -> bool:
        """Whether this code, which is run at once, really comes after a `with` block."""
        return self.is_context_manager and self.yields is not None and bool(self.yields.items)
