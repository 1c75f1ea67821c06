"""Which beta names reach the wire."""

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS, NEVER, Guard, any_of
from compactlint.interp.operations import found_in, split
from compactlint.interp.values import ABSENT, Item, Items, Known, Text, Unknown, Value
from compactlint.model.fields import Constant, Field
from compactlint.spec.features import BETAS

HEADER = "anthropic-beta"


class BetaSource(Struct, frozen=True):
    """A list of names, or a header's comma-separated string."""

    field: Field
    label: str  # as the user spells it
    needs_list: bool = False  # a string here is sent letter by letter


class Slot(Struct, frozen=True):
    """Where betas could be written, when none are."""

    container: Span
    key: str
    is_header: bool = False


class Betas(Struct, frozen=True):
    sent: tuple[Constant, ...] = ()
    unresolved: Guard = NEVER  # when any other name may be sent as well
    possible: tuple[str, ...] = ()  # names that the client may add by itself
    overwritten: tuple[tuple[Constant, BetaSource], ...] = ()  # each name that is lost, and what replaces it
    garbled: tuple[Constant, ...] = ()  # strings given in place of lists
    sources: tuple[BetaSource, ...] = ()  # those that are written, from the highest rank down
    slot: Slot | None = None
    unknowns: tuple[Value, ...] = ()  # the sources that could not be resolved
    overriding: tuple[Value, ...] = ()  # those of them that may replace the names that are sent

    def when_sent(self, name: str) -> Guard:
        return any_of(beta.when for beta in self.sent if beta.value == name)

    def may_send(self, name: str) -> Guard:
        is_open = name in self.possible or self.unresolved.ordinarily()
        return ALWAYS if is_open else self.when_sent(name) | self.unresolved

    def perhaps(self, name: str) -> "Betas":
        return replace(self, possible=(*self.possible, name))

    def adding(self, name: str, when: Guard) -> "Betas":
        """With a beta that the client adds by itself."""
        return replace(self, sent=(*self.sent, Constant(name, None, when))) if when else self

    def or_anything(self, when: Guard) -> "Betas":
        return replace(self, unresolved=self.unresolved | when)


def ranked(*sources: BetaSource, slot: Slot | None = None) -> Betas:
    """Sources that replace each other, from the highest rank down."""
    return _gather(sources, slot, replaces=True)


def merged(*sources: BetaSource, slot: Slot | None = None) -> Betas:
    return _gather(sources, slot, replaces=False)


def header_in(headers: Field, label: str) -> BetaSource:
    """Header names ignore case. In a list of pairs, a name may be repeated."""
    if headers.is_list:
        return BetaSource(_values_in_pairs(headers), label)
    return BetaSource(headers.get(next((key for key in headers.keys() if key.lower() == HEADER), HEADER)), label)  # noqa: SIM118


def _values_in_pairs(headers: Field) -> Field:
    values = Items(None)
    for pair in headers.elements():
        name, value = (*pair.elements(), pair, pair)[:2]
        is_ours = any_of(text.when for text in name.constants() if str(text.value).lower() == HEADER)
        if when := is_ours | name.is_unknown:
            values.items.append(Item(when, value.value, span=value.written))
    return Field(values if values.items else ABSENT, headers.when)


def _gather(sources: tuple[BetaSource, ...], slot: Slot | None, *, replaces: bool) -> Betas:
    sent: list[Constant] = []
    garbled: list[Constant] = []
    overwritten: list[tuple[Constant, BetaSource]] = []
    unresolved, higher, overriding = NEVER, list[BetaSource](), list[Value]()
    for source in sources:
        hidden = any_of(other.field.is_set for other in higher) if replaces else NEVER
        names, unknown = _names(source.field)
        unresolved |= unknown & ~hidden
        if source.needs_list:
            garbled += source.field.under(~hidden).constants()
            names = [name for name in names if source.field.is_list & name.when]
        if names and replaces:
            overriding += [other.field.value for other in higher if other.field.is_unknown]
        for name in names:
            if name.when & ~hidden:
                sent.append(replace(name, when=name.when & ~hidden))
            if name.when & hidden:
                overwritten += [(name, other) for other in higher if other.field.is_set & name.when][:1]
        if source.field.may_be_set:
            higher.append(source)
    written = tuple(source for source in higher if source.field.is_set)
    unknowns = tuple(source.field.value for source in higher) if unresolved else ()
    return Betas(
        sent=tuple(sent),
        unresolved=unresolved,
        overwritten=tuple(overwritten),
        garbled=tuple(garbled),
        sources=written,
        slot=slot,
        unknowns=unknowns,
        overriding=tuple(overriding),
    )


def _names(source: Field) -> tuple[list[Constant], Guard]:
    names, unknown = [], NEVER
    for part in (*source.under(~source.is_list).alternatives(), *source.under(source.is_list).elements()):
        for when, value in part.options:
            if value is ABSENT or (type(value) is Known and value.value is None):
                continue
            for guard, piece in split(value, ",") if isinstance(value, Known | Text | Unknown) else [(when, value)]:
                if type(piece) is Known:
                    names.append(Constant(str(piece.value).strip(), piece.span or part.span, when & guard))
                else:
                    unknown |= when & guard
                    seen = ((name, when & guard & found_in(value, name)) for name in BETAS)
                    names += [Constant(name, None, holds) for name, holds in seen if holds]
    return names, unknown
