"""One request as it was sent in one run, with the reply that it was given."""

from msgspec import Struct, field

from compactlint.base.intents import Access, Role
from compactlint.base.source import Span
from compactlint.interp.guards import NEVER, Guard
from compactlint.interp.sequences import elements
from compactlint.interp.taints import Kind, Taint, Taints
from compactlint.interp.values import ABSENT, Arguments, Container, Unknown, Value, lineage, now, taints_in
from compactlint.model.request import Request
from compactlint.model.taints import Part
from compactlint.syntax import ir


class WayBack(Struct, frozen=True):
    """How code gets, from one of a client's objects, what belongs in the history."""

    steps: tuple[Access, ...]
    label: str  # how a message names it, with `{}` for the variable
    gives_turn: bool = False  # and not only its content
    role: Role = Role.VALUE
    to_data: str = ""


class Exchange(Struct, eq=False):
    request: Request
    history: Value  # the live `messages`, not a snapshot
    stack: list[ir.Function]
    covers: frozenset[Span]  # the edits that this call accounts for
    occasion: Arguments  # the same for each client that one run of a call may go to
    time: int = field(default_factory=now)
    is_guessed: bool = False  # the client, or a class on the way to it, was guessed
    is_in_loop: bool = False
    is_by_stream_method: bool = False  # such as `messages.stream` or `streamText`
    stands_for: Value | None = None  # a configured model, until a call on it is seen
    compacted: Guard = NEVER  # when the reply holds a compaction block
    is_on_demand: bool = False
    summary: Unknown = field(default_factory=lambda: Unknown(None))
    reply: Value = ABSENT
    wholes: set[Value] = field(default_factory=set)  # the reply and its usage, as they arrived
    ways_back: dict[Value, WayBack] = field(default_factory=dict)  # where that is not simply `content`
    # What the history was made from when it was sent; the run goes on to change it.
    sources: set[Container] = field(default_factory=set)
    whole_sources: set[Container] = field(default_factory=set)
    turns: list[Value] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.sources = lineage(self.history)
        self.whole_sources = lineage(self.history, whole=True)
        self.turns = [item.value for item in elements(self.history, self.request.when)]

    @property
    def is_streamed(self) -> bool:
        return bool(self.request.body.get("stream").equals(True))

    def taint(self, *kinds: Kind) -> Taints:
        return frozenset(Taint(kind, self) for kind in kinds)

    def part(self, *kinds: Kind) -> Unknown:
        """A part of the reply, about which only its kind is known."""
        return Unknown(None, self.taint(*kinds), "?string" if Part.TEXT in kinds else "?")

    def taints_on(self, value: Value, *kinds: Kind) -> list[Taint]:
        """This reply's taints of some kinds on a value, or on anything that it holds."""
        return [taint for taint in taints_in(value) if taint.subject is self and taint.kind in kinds]
