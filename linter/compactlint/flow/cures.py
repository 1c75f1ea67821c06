"""Works out what to write in place of a turn that loses the compaction block."""

from msgspec.structs import replace

from compactlint.base.families import PYTHON
from compactlint.base.intents import Access, Role
from compactlint.base.source import Span
from compactlint.flow.blocks import entry
from compactlint.flow.exchange import Exchange
from compactlint.flow.history import History, Write
from compactlint.flow.keeping import keeps
from compactlint.interp.trace import Action, Event
from compactlint.interp.values import Container, Record
from compactlint.model.handling import WholeContent
from compactlint.spec.turns import BLOCK_TO_DATA, TURN_CLASSES


def cure(history: History, write: Write) -> WholeContent | None:
    """Name the reply's whole content, if a variable of the same function holds the reply."""
    exchange, turn = history.exchange, write.turn
    target = _written_content(turn)
    # No variable holds more than a piece of a raw stream.
    if target is None or exchange.is_on_demand or exchange.is_streamed or _makes_every_turn(turn):
        return None
    variables = [bound for bound in history.events(Action.BIND) if _is_visible(bound, write, target)]
    for bound in reversed(variables):
        if whole := _content_in(exchange, bound, target) or _by_way_back(exchange, bound, turn, target):
            return replace(whole, role=Role.CONTENT) if _is_made_by_call(turn) else whole
    return None


def _is_made_by_call(turn: Container) -> bool:
    return isinstance(turn, Record) and turn.class_name in TURN_CLASSES


def _written_content(turn: Container) -> Span | None:
    if _is_made_by_call(turn):
        return turn.span
    content = turn.entries.get("content")
    return content.value_span if content else None


def _makes_every_turn(turn: Container) -> bool:
    """Whether the role is passed in from elsewhere, so that the same code makes the user's turns too."""
    role = turn.entries.get("role")
    return role is not None and role.value_span not in (None, role.value.span)


def _is_visible(bound: Event, write: Write, target: Span) -> bool:
    """Whether a variable is sure to be set, and in scope, where the turn is made."""
    scope = bound.subject.span
    is_in_scope = scope.covers(target) if scope else bound.span.source is target.source
    is_earlier = bound.time < write.turn.created and bound.span.end <= target.start
    return is_in_scope and is_earlier and write.event.when.implies(bound.when)


def _content_in(exchange: Exchange, bound: Event, target: Span) -> WholeContent | None:
    """The `content` of a message."""
    reply = bound.value
    if not isinstance(reply, Record) or reply not in exchange.wholes or not keeps(exchange, entry(reply, "content")):
        return None
    is_key = not reply.class_name and target.source.family is PYTHON
    label = f'`{bound.name}["content"]`' if is_key else f"`{bound.name}.content`"
    to_data = BLOCK_TO_DATA if reply.class_name and target.source.family is PYTHON else ""
    return WholeContent(target, bound.span, (Access("content", is_key),), Role.VALUE, label, to_data)


def _by_way_back(exchange: Exchange, bound: Event, turn: Container, target: Span) -> WholeContent | None:
    """What the client says leads from its reply to the content, or to a turn of its own making."""
    if (way := exchange.ways_back.get(bound.value)) is None:
        return None
    is_plain_turn = turn.entries.keys() == {"role", "content"}
    replaced = target if not way.gives_turn else turn.span if is_plain_turn else None
    label = way.label.format(bound.name)
    return WholeContent(replaced, bound.span, way.steps, way.role, label, way.to_data) if replaced else None
