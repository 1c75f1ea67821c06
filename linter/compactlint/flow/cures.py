"""Works out what to write in place of a turn that loses the compaction block."""

from compactlint.analysis.trace import Action
from compactlint.analysis.values import Record
from compactlint.api.handling import WholeContent
from compactlint.flow.blocks import entry
from compactlint.flow.history import History, Write
from compactlint.syntax.source import Span


def cure(history: History, write: Write) -> WholeContent | None:
    """Name the reply's whole content, if a variable of the same function holds the reply."""
    exchange = history.exchange
    written = write.turn.entries.get("content")
    if written is None or (target := written.value_span) is None or exchange.is_on_demand:
        return None
    for event in reversed(list(history.events(Action.BIND))):
        owner = event.subject.span or Span(event.span.source, 0, len(event.span.source.text))
        in_scope = event.time < write.turn.created and owner.covers(target) and event.span.end <= target.start
        is_plain = type(event.value) is Record and entry(event.value, "stop_reason") in exchange.wholes
        if in_scope and is_plain and isinstance(event.value, Record) and write.event.when.implies(event.when):
            return WholeContent(target, event.span, subscript=not event.value.class_name)
    return None
