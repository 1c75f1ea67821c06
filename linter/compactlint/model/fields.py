"""A part of a request as rules see it: what it can be, when, and where that was written."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base import budgets
from compactlint.base.rule import Unchecked
from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS, Guard, any_of
from compactlint.interp.operations import equals_constant
from compactlint.interp.values import (
    ABSENT,
    Items,
    Known,
    Option,
    Record,
    Text,
    Unknown,
    Value,
    choose,
    either,
    is_nothing,
    options,
)
from compactlint.model.origins import unresolved
from compactlint.spec.schema import OPEN, UNKNOWN, Path
from compactlint.syntax.ir import Scalar


class Constant(Struct, frozen=True):
    value: Scalar
    span: Span | None
    when: Guard
    last_piece: Span | None = None  # of a string that was joined from several


class Number(Struct, frozen=True):
    value: int
    span: Span | None
    when: Guard


class Field(Struct, frozen=True):
    value: Value = ABSENT
    when: Guard = ALWAYS  # the condition under which whatever holds this field is sent
    key: Span | None = None
    written: Span | None = None  # the expression in this place, which may only name the value
    is_many: bool = False  # an element that stands for any number of them, in no known order

    @property
    def options(self) -> list[Option]:
        return options(self.value, self.when)

    def under(self, condition: Guard) -> "Field":
        return replace(self, when=self.when & condition)

    @property
    def span(self) -> Span | None:
        """The key, or else the value."""
        return self.key or self.written or next((value.span for _, value in self.options if value.span), None)

    @property
    def entry(self) -> Span | None:
        """The key together with its value."""
        if self.key and self.written and self.key.source is self.written.source and self.key.start < self.written.end:
            return replace(self.key, end=self.written.end)
        return self.span

    @property
    def may_be_set(self) -> Guard:
        """When it is, or may be, anything but absent or null."""
        return any_of(guard for guard, value in self.options if not is_nothing(value))

    @property
    def is_set(self) -> Guard:
        """When it is known to be there."""
        return self.may_be_set & ~self.is_unknown

    @property
    def is_given(self) -> Guard:
        """When it is known to be there, or its key is written beside a value that we cannot resolve."""
        written = (guard for guard, value in self.options if self.key and self.written and value.span == self.written)
        return self.is_set | any_of(written) & self.may_be_set

    @property
    def is_unknown(self) -> Guard:
        return any_of(guard for guard, value in self.options if isinstance(value, Unknown | Text))

    @property
    def is_absent(self) -> bool:
        return not self.may_be_set

    @property
    def is_list(self) -> Guard:
        return any_of(guard for guard, value in self.options if type(value) is Items)

    @property
    def literal(self) -> Span | None:
        """Where the value was built, if that is one place."""
        spans = {value.span for _, value in self.options if not is_nothing(value) and type(value) is not Unknown}
        return spans.pop() if len(spans) == 1 else None

    def gaps(self, subject: str) -> Iterator[Unchecked]:
        """Says so if nothing is known of the value. One with a known default is checked on that default."""
        if self.is_unknown and not self.is_set:
            yield unresolved(subject, *(value for _, value in self.options))

    def get(self, name: str) -> "Field":
        if self.value is ABSENT:
            return Field(ABSENT, self.when)
        found: list[Option] = []
        key = written = None
        for guard, value in self.options:
            if isinstance(value, Record) and name in value.entries:
                entry = value.entries[name]
                inner, key, written = entry.value, entry.key_span, entry.value_span
            elif isinstance(value, Record):
                inner = ABSENT
                for rest_guard, rest in value.rest:
                    inner = either(rest_guard, rest, inner)
                for computed in value.entries:
                    if type(computed) is Unknown:  # a key that we cannot resolve may be this one
                        inner = either(equals_constant(computed, name), computed, inner)
            else:
                inner = value if type(value) is Unknown else ABSENT
            found.append((guard.given(self.when), inner))
        return Field(choose(found) if found else ABSENT, self.when, key, written)

    def keys(self) -> list[str]:
        records = [value for _, value in self.options if isinstance(value, Record)]
        names = dict.fromkeys(key for record in records for key in record.entries if isinstance(key, str))
        return [name for name in names if any(value is not ABSENT for _, value in self.get(name).options)]

    def elements(self) -> list["Field"]:
        """A list's elements, in order. An unknown list has one, which stands for many."""
        found = []
        for guard, value in self.options:
            if type(value) is Items:
                found += [Field(item.value, guard & item.guard, None, item.span, item.is_many) for item in value.items]
            elif type(value) is Unknown:
                found.append(Field(value, guard, is_many=True))
        return [element for element in found if element.when]

    def alternatives(self) -> list["Field"]:
        return [replace(self, value=value, when=guard) for guard, value in self.options]

    def constants(self) -> list[Constant]:
        return [
            Constant(value.value, value.span or self.span, guard, value.pieces[-1].span if value.pieces else value.span)
            for guard, value in self.options
            if type(value) is Known and value.value is not None
        ]

    def strings(self) -> list[str]:
        return [constant.value for constant in self.constants() if isinstance(constant.value, str)]

    def numbers(self) -> list[Number]:
        found = self.constants()
        return [Number(int(n.value), n.span, n.when) for n in found if type(n.value) is int or type(n.value) is float]

    def equals(self, *wanted: Scalar) -> Guard:
        return any_of(constant.when for constant in self.constants() if constant.value in wanted)

    def variants(self) -> Iterator[tuple[object, dict[Path, "Field"]]]:
        """The field as plain data, often enough to show each alternative once, with the field at each path."""
        shown: set[tuple[Path, Value]] = set()
        for _ in range(budgets.ALTERNATIVES):
            seen, chooser = len(shown), _Chooser(self.when, shown)
            data = chooser.data(self, ())
            if len(shown) == seen:
                return
            if data is not ABSENT:
                yield data, chooser.places


class _Chooser:
    """Picks one alternative everywhere, preferring those not yet shown, so that all of them can hold together."""

    def __init__(self, when: Guard, shown: set[tuple[Path, Value]]) -> None:
        self.when = when
        self.shown = shown
        self.places: dict[Path, Field] = {}

    def data(self, field: Field, path: Path) -> object:
        found = options(field.value, self.when)
        if not found:
            return ABSENT
        self.when, value = next((option for option in found if (path, option[1]) not in self.shown), found[0])
        self.shown.add((path, value))
        here = self.places[path] = replace(field, value=value, when=self.when)
        if type(value) is Known:
            return value.value
        if type(value) is Items:
            elements = [self.data(element, (*path, place)) for place, element in enumerate(here.elements())]
            return [UNKNOWN if element is ABSENT else element for element in elements]
        if isinstance(value, Record):
            entries: dict[object, object] = {name: self.data(here.get(name), (*path, name)) for name in here.keys()}  # noqa: SIM118
            is_open = value.rest or any(not isinstance(key, str) for key in value.entries)
            # A key that is there on another path is not reported as missing on this one.
            written = {key: UNKNOWN if inner is ABSENT else inner for key, inner in entries.items()}
            return written | {OPEN: UNKNOWN} if is_open else written
        return ABSENT if value is ABSENT else UNKNOWN
