"""What the code does with a request's reply, as the flow analysis found it."""

from enum import Enum, auto

from msgspec import Struct, field

from compactlint.base.intents import Access, Role
from compactlint.base.rule import Unchecked
from compactlint.base.source import Span
from compactlint.interp.guards import Guard
from compactlint.spec.features import Feature


class LossKind(Enum):
    TEXT = auto()  # only the text is kept
    FILTER = auto()  # a test of the block's type does not let it through
    UNFILLED = auto()  # the block is there, without its summary
    UNSIGNED = auto()  # an on-demand block is there, without its signature


class WholeContent(Struct, frozen=True):
    """How a turn could be given the reply's whole content instead."""

    target: Span
    reply: Span  # the variable that holds the reply
    steps: tuple[Access, ...]  # from there to what should be written
    role: Role
    label: str  # how a message names it
    to_data: str = ""  # the method that turns a block into plain data, where blocks are objects


class Loss(Struct, frozen=True):
    kind: LossKind
    span: Span  # where the block is lost
    write: Span | None  # where the turn goes back into the history
    is_traced: bool = True
    cure: WholeContent | None = None


class Uncounted(Struct, frozen=True):
    reads: tuple[Span, ...]  # of the top-level counts
    use: Span  # where they are summed, priced, stored or returned
    is_traced: bool
    skipped_by: Span | None = None  # the test that leaves the compaction iteration out of a sum over the others


class Misplacement(Struct, frozen=True):
    span: Span
    is_ahead: bool  # of the history that it should replace; else it is behind it


class CarriedBlock(Struct, frozen=True):
    """A compaction block among a request's messages."""

    feature: Feature
    span: Span  # the request that produced it, or the block itself in a captured body
    when: Guard
    origin_lacks_beta: bool = False


class Handling(Struct):
    is_single_turn: bool = False
    carried: list[CarriedBlock] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    keeps_block: bool = False
    uncounted: Uncounted | None = None
    counts_passes: bool = False
    ignores_pause: bool = False
    first_block_reads: list[Span] = field(default_factory=list)
    unchecked_cuts: list[Span] = field(default_factory=list)
    misplacements: list[Misplacement] = field(default_factory=list)
    # Each trail that ends before it shows a fault or its absence.
    reply_gap: Unchecked | None = None  # the whole reply goes where it cannot be followed
    history_gap: Unchecked | None = None
    usage_gap: Unchecked | None = None
    pause_gap: Unchecked | None = None

    def give_up(self, gap: Unchecked) -> None:
        self.reply_gap = self.history_gap = self.usage_gap = self.pause_gap = gap
