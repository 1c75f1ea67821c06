"""The message as a stream of events."""

from collections.abc import Iterator

from compactlint.clients.replies.message import Message
from compactlint.clients.replies.objects import open_record
from compactlint.interp.guards import ALWAYS, Guard
from compactlint.interp.values import Item, Known, Record, Unknown, Value, listing
from compactlint.model.taints import Part


def events_of(message: Message, *, with_snapshots: bool = False) -> list[Item]:
    """The stream. The SDK's helper adds events of its own, and the finished block or message to each stop."""
    return list(_Stream(message, with_snapshots).events())


class _Stream:
    def __init__(self, message: Message, has_snapshots: bool) -> None:
        self._message = message
        self._has_snapshots = has_snapshots

    def events(self) -> Iterator[Item]:
        message = self._message
        class_name, usage = message.whole.class_name, message.usage
        opening = open_record(class_name, role=Known("assistant"), content=listing(None), usage=usage)
        yield self._event(ALWAYS, "message_start", message=opening)
        if message.exchange.is_on_demand:  # the block arrives whole
            yield from self._block(message.compacted, 0, message.block, None, message.block)
        else:
            yield from self._compaction()
            yield from self._text()
            yield from self._helper_events()
            yield from self._tool_call()
        yield self._event(ALWAYS, "message_delta", delta=open_record(stop_reason=message.stop_reason), usage=usage)
        yield self._event(ALWAYS, "message_stop", **self._snapshot(message=message.whole))

    def _compaction(self) -> Iterator[Item]:
        message = self._message
        delta = message.typed(
            "CompactionContentBlockDelta",
            type=message.block_type("compaction_delta"),
            content=message.exchange.summary,
            encrypted_content=Unknown(None),
        )
        return self._block(message.compacted, 0, message.block_with(Known(None)), delta, message.block)

    def _text(self) -> Iterator[Item]:
        message = self._message
        empty = message.typed("TextBlock", type=Known("text"), text=Known(""))
        delta = message.typed("TextDelta", type=Known("text_delta"), text=message.text)
        return self._block(message.answers, 1, empty, delta, message.text_block)

    def _helper_events(self) -> Iterator[Item]:
        message = self._message
        if self._has_snapshots:
            yield self._event(message.answers, "text", text=message.text, snapshot=message.text)
            yield self._event(message.compacted, "compaction", content=message.exchange.summary)

    def _tool_call(self) -> Iterator[Item]:
        message = self._message
        piece = message.exchange.part(Part.TOOL_CALL)
        delta = message.typed("InputJSONDelta", type=Known("input_json_delta"), partial_json=piece)
        return self._block(message.calls_tool, 2, message.tool_block_with(Record(None)), delta, message.tool_block)

    def _block(self, when: Guard, place: int, start: Value, delta: Value | None, finished: Value) -> Iterator[Item]:
        yield self._event(when, "content_block_start", index=Known(place), content_block=start)
        if delta:
            yield self._event(when, "content_block_delta", index=Known(place), delta=delta)
        yield self._event(when, "content_block_stop", index=Known(place), **self._snapshot(content_block=finished))

    def _snapshot(self, **values: Value) -> dict[str, Value]:
        return values if self._has_snapshots else {}

    def _event(self, when: Guard, name: str, /, **values: Value) -> Item:
        event_type = Known(name, None, self._message.exchange.taint(Part.EVENT))
        class_name = name.title().replace("_", "") + "Event"
        return Item(when, self._message.typed(class_name, type=event_type, **values))
