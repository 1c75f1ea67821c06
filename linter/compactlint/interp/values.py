"""What an expression can be: known, absent, unknown, a container, or one of several."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from typing import TypeAlias

from msgspec import Struct

from compactlint.base import budgets
from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS, NEVER, Guard, any_of, assumption, fresh
from compactlint.interp.taints import UNTAINTED, Kind, Taints
from compactlint.syntax.ir import Call, Class, Function, Scalar

ENVIRONMENTS = ("os.environ", "process.env", "Bun.env")
LARGEST_NUMBER = 10**18  # that is worth knowing
WIDENS_AFTER = 3  # alternatives about which nothing is known
now = count().__next__  # orders the things that happen in a run


class Value:
    __slots__ = ("span", "taints")

    def __init__(self, span: Span | None, taints: Taints = UNTAINTED) -> None:
        self.span = span
        self.taints = taints

    def has_taint(self, kind: Kind) -> bool:
        return any(taint.kind is kind for taint in self.taints)


ABSENT = Value(None)  # a missing key, or JavaScript's `undefined`
Option: TypeAlias = tuple[Guard, Value]


class Known(Value):
    __slots__ = ("pieces", "value")

    def __init__(
        self, value: Scalar, span: Span | None = None, taints: Taints = UNTAINTED, pieces: tuple["Known", ...] = ()
    ) -> None:
        self.value = value
        self.span = span
        self.taints = taints
        self.pieces = pieces  # the strings that it was joined from


class Text(Value):
    """A string with an unknown or conditional part."""

    __slots__ = ("parts",)

    def __init__(self, parts: tuple[Option, ...], span: Span | None) -> None:
        super().__init__(span, UNTAINTED.union(*(part.taints for _, part in parts)))
        self.parts = parts

    @property
    def is_blank(self) -> bool:
        return all(type(part) is Unknown for _, part in self.parts)


class Choice(Value):
    """One of several values, under conditions that exclude each other. Build it with `choose`."""

    __slots__ = ("options",)

    def __init__(self, options: tuple[Option, ...]) -> None:
        super().__init__(None)
        self.options = options


class Entry(Struct, frozen=True):
    value: Value
    key_span: Span | None = None
    value_span: Span | None = None  # the expression beside the key, which may only name the value
    is_certain: bool = False  # the key is there on every path, even if its value is `undefined`
    key_taints: Taints = UNTAINTED


class Item(Struct, frozen=True):
    guard: Guard
    value: Value
    is_many: bool = False  # it stands for any number of elements
    span: Span | None = None
    position: int | None = None  # when it was stored by index, possibly past the end


class Container(Value):
    """A value with an identity, changed in place. A change is recorded with the condition that it happens under."""

    __slots__ = ("born", "created", "entries", "items", "sources")

    def __init__(self, span: Span | None, born: Guard = ALWAYS) -> None:
        self.span = span
        self.taints = UNTAINTED
        self.born = born
        self.created = now()
        self.entries: dict[Hashable, Entry] = {}
        self.items: list[Item] = []
        self.sources: list[tuple[Container, bool]] = []  # what it was made from, and whether it took all of it


class Items(Container):
    """A list, array, tuple, set or generator."""

    __slots__ = ("is_tuple",)

    def __init__(self, span: Span | None, born: Guard = ALWAYS) -> None:
        super().__init__(span, born)
        self.is_tuple = False


class Record(Container):
    """A mapping, or an object."""

    __slots__ = ("class_name", "is_watched", "rest")

    def __init__(self, span: Span | None, born: Guard = ALWAYS, class_name: str = "") -> None:
        super().__init__(span, born)
        self.class_name = class_name  # empty for a plain mapping
        self.rest: list[tuple[Guard, Unknown]] = []  # unresolved spreads, which can hold any key
        self.is_watched = False  # reading a key that it lacks is logged


class Arguments(Struct, frozen=True):
    positional: list[Value]
    keywords: Record
    span: Span
    is_open: bool = False  # an unresolved spread may supply more positional arguments
    call: Call | None = None  # as written, unless a built-in made it

    @property
    def callee(self) -> Span | None:
        return self.call.callee.span if self.call else None

    def get(self, position: int | None, keyword: str = "") -> Value:
        if position is not None and position < len(self.positional):
            return self.positional[position]
        entry = self.keywords.entries.get(keyword)
        return entry.value if entry else ABSENT

    @property
    def values(self) -> list[Value]:
        return [*self.positional, self.keywords]

    @property
    def containers(self) -> list[Container]:
        """Those that are passed themselves, by position or by keyword."""
        given = [*self.positional, *(entry.value for entry in self.keywords.entries.values())]
        return [held for value in given for held in containers(value)]


class Facts(Struct):
    """What the program has asked about a symbol, kept so that asking again gives the same answer."""

    truth: Guard | None = None
    missing: Guard | None = None  # when it is not given, so that a default stands
    equals: dict[Hashable, Guard] = {}
    selectors: list[Guard] = []  # a test for each of those constants, of which the first that holds picks it
    derived: dict[Hashable, "Unknown"] = {}  # the results of operations on it
    element: Item | None = None  # stands for all that walking it gives


class Origin(Struct, frozen=True):
    """The step by which one symbol was reached from another."""

    parent: "Unknown | None" = None  # what it is an attribute, an element or the result of
    key: str = ""  # the attribute that it was read from
    arguments: Arguments | None = None  # when it is the result of a call


class Thunk(Struct, frozen=True):
    """The project's own code that a symbol stands for, since it was not run."""

    follow: Callable[[], Value] | None = None  # runs it after all; None once it has, or if it is too costly
    resolved: Value | None = None  # what that gave
    skipped: Function | Class | None = None  # what was called


_NO_ORIGIN, _NO_THUNK = Origin(), Thunk()


class Unknown(Container):
    """A symbol: a value that cannot be resolved.

    One that comes from a library has the library's dotted name, as in `httpx.Client().post`; any other has a name that
    starts with `?`.
    """

    __slots__ = ("_facts", "declared", "is_changed", "name", "origin", "payload", "thunk")

    def __init__(self, span: Span | None, taints: Taints = UNTAINTED, name: str = "?") -> None:
        super().__init__(span)
        self.taints = taints
        self.name = name
        self.declared = ""  # its annotation; a known library's class has its full name
        self.payload: Value | None = None  # what decoding it gives
        self.is_changed = False
        self.origin = _NO_ORIGIN
        self.thunk = _NO_THUNK
        self._facts: Facts | None = None  # nothing is ever asked about most symbols

    @property
    def facts(self) -> Facts:
        if self._facts is None:
            self._facts = Facts()
        return self._facts

    def alias(self, span: Span, taints: Taints) -> "Unknown":
        """The same symbol at another place: what is learnt about either holds for both."""
        alias = Unknown(span, taints, self.name)
        alias._facts, alias.payload = self.facts, self.payload
        return alias

    def child(self, step: str, span: Span | None, key: str = "", arguments: Arguments | None = None) -> "Unknown":
        child = Unknown(span, self.taints, (self.name if len(self.name) < 300 else "?") + step)
        child.origin = Origin(self, key, arguments)
        return child

    @property
    def is_blank(self) -> bool:
        return self.name[0] == "?" and not self.is_changed and self.payload is None

    def ancestry(self) -> Iterator["Unknown"]:
        link: Unknown | None = self
        while link is not None:
            yield link
            link = link.origin.parent


class Native(Value):
    """A function that the analysis implements itself."""

    __slots__ = ("run",)

    def __init__(self, run: Callable[[Arguments], Value]) -> None:
        super().__init__(None)
        self.run = run


def record(span: Span | None, /, **values: Value) -> Record:
    made = Record(span)
    made.entries = {key: Entry(value) for key, value in values.items()}
    return made


def passing(span: Span, *positional: Value) -> Arguments:
    """The arguments of a call that is not written in the program."""
    return Arguments(list(positional), Record(span), span)


def listing(span: Span | None, *values: Value) -> Items:
    made = Items(span)
    made.items = [Item(ALWAYS, value) for value in values]
    return made


def options(value: Value, when: Guard = ALWAYS) -> list[Option]:
    """What a value can be under a condition, each with the whole condition that it needs."""
    if type(value) is Choice:
        return [(both, option) for guard, option in value.options if (both := guard & when) is not NEVER]
    return [(when, value)] if when is not NEVER else []


def narrow(value: Value, when: Guard) -> Value:
    """The value without the alternatives that a condition rules out."""
    if type(value) is not Choice or when is ALWAYS:
        return value
    kept = tuple(option for option in value.options if option[0].overlaps(when))
    if len(kept) == len(value.options):
        return value
    return Choice(kept) if len(kept) > 1 else kept[0][1] if kept else Unknown(None)


def choose(alternatives: Iterable[Option]) -> Value:
    merged: dict[Hashable, Option] = {}
    for when, alternative in alternatives:
        for guard, value in options(alternative, when):
            key = (value.value, value.span) if type(value) is Known else value
            merged[key] = (merged[key][0] | guard, value) if key in merged else (guard, value)
    if len(merged) > WIDENS_AFTER:
        _merge_blanks(merged)
    if len(merged) == 1:
        return next(iter(merged.values()))[1]
    if 0 < len(merged) <= budgets.ALTERNATIVES:
        return Choice(tuple(merged.values()))
    return unknown_from(None, *(value for _, value in merged.values()))


def _merge_blanks(merged: dict[Hashable, Option]) -> None:
    """Many alternatives about which nothing is known say no more than one."""
    texts = [value for _, value in merged.values() if type(value) is Text and value.is_blank]
    if len(texts) > WIDENS_AFTER:
        text = Text(((ALWAYS, unknown_from(texts[0].span, *texts)),), texts[0].span)
        merged[text] = (any_of(merged.pop(value)[0] for value in texts), text)
    blanks = [value for _, value in merged.values() if type(value) is Unknown and value.is_blank]
    if len(blanks) > WIDENS_AFTER:
        blank = unknown_from(blanks[0].span, *blanks)
        blank.sources = [(source, True) for source in blanks]
        merged[blank] = (any_of(merged.pop(value)[0] for value in blanks), blank)


def either(test: Guard, then: Value, otherwise: Value) -> Value:
    if test is ALWAYS or then is otherwise:
        return then
    return otherwise if test is NEVER else choose([(test, then), (~test, otherwise)])


def overridable(default: Value, override: Value) -> Value:
    """A default that an option, a parameter or the environment may replace."""
    # A flag or a None is there to be replaced; any other default is what ordinarily holds.
    is_placeholder = default is ABSENT or (type(default) is Known and default.value in (None, True, False))
    holder = override if type(override) is Unknown else Unknown(None)
    if holder.facts.missing is None:
        holder.facts.missing = fresh() if is_placeholder else assumption()
    return either(holder.facts.missing, default, override)


def reachable(*values: Value) -> Iterator[Value]:
    """The values, and all that they hold."""
    seen: set[Value] = set()
    pending = list(values)
    while pending and len(seen) < budgets.VISITS:
        if (value := pending.pop()) in seen:
            continue
        seen.add(value)
        yield value
        if isinstance(value, Container):
            if type(value) is Unknown:
                if value.payload is not None:
                    pending.append(value.payload)
                if not value.is_changed:
                    continue
            elif isinstance(value, Record):
                pending += [rest for _, rest in value.rest]
            pending += [entry.value for entry in value.entries.values()]
            pending += [item.value for item in value.items]
        elif type(value) is Choice:
            pending += [option for _, option in value.options]


def taints_in(*values: Value) -> Taints:
    return UNTAINTED.union(*(value.taints for value in reachable(*values) if value.taints))


def tested_by(guard: Guard) -> list[Value]:
    """The values that a condition tests."""
    return [test.subject for test in guard.tests() if isinstance(test.subject, Value)]


def unknown_from(span: Span | None, *operands: Value) -> Unknown:
    made = Unknown(span, taints_in(*operands))
    made.sources = [(source, False) for operand in operands for source in containers(operand)]
    return made


def containers(value: Value) -> list[Container]:
    return [option for _, option in options(value) if isinstance(option, Container)]


def lineage(value: Value, *, whole: bool = False) -> set[Container]:
    """A container and all that it was made from; or only those that it holds every element of."""
    found: set[Container] = set()
    pending = containers(value)
    while pending:
        if (container := pending.pop()) not in found:
            found.add(container)
            pending += [source for source, took_all in container.sources if took_all or not whole]
    return found


def string_of(value: Value) -> str | None:
    return value.value if type(value) is Known and isinstance(value.value, str) else None


def strings_in(value: Value) -> list[str]:
    """Every known string that a value can be."""
    return [text for _, option in options(value) if (text := string_of(option)) is not None]


def is_nothing(value: Value) -> bool:
    return value is ABSENT or (type(value) is Known and value.value is None)
