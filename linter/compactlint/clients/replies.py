"""The made-up reply of the Messages API: a compaction block, a text block and a tool call, whole or as events."""

from collections.abc import Callable, Hashable

from compactlint.analysis.guards import ALWAYS, Guard, fresh
from compactlint.analysis.machine import Machine
from compactlint.analysis.mappings import stamp
from compactlint.analysis.marks import Kind, Mark
from compactlint.analysis.sequences import FIRST
from compactlint.analysis.trace import Action
from compactlint.analysis.values import (
    Arguments,
    Entry,
    Item,
    Items,
    Known,
    Native,
    Record,
    Unknown,
    Value,
    either,
    listing,
    record,
    string_of,
)
from compactlint.flow.exchange import Exchange
from compactlint.syntax.source import Span


def returning(value: Value) -> Native:
    """A method without effects. A part of the reply is read where the method is called."""
    return Native(lambda arguments: stamp(value, arguments.span) if type(value) is Unknown else value)


def open_record(class_name: str = "", /, **values: Value) -> Record:
    """An object that has other attributes too, which tell nothing about the reply."""
    made = record(None, **values)
    made.class_name = class_name
    made.rest.append((ALWAYS, Unknown(None)))
    return made


def guarded(*values: tuple[Guard, Value]) -> Items:
    made = Items(None)
    made.items = [Item(guard, value) for guard, value in values]
    return made


class Message:
    """The parts of one reply. SDKs make objects of them; raw HTTP and frameworks leave them plain."""

    def __init__(self, machine: Machine, exchange: Exchange, *, as_objects: bool = False) -> None:
        self.machine, self.exchange, self.as_objects = machine, exchange, as_objects
        self.compacted = exchange.compacted.given(machine.when)
        self.answers = ~self.compacted if self._pauses() else ALWAYS
        self.calls_tool = self.answers & fresh()
        self.text = exchange.part(Kind.TEXT)
        self.text.truth = fresh()
        exchange.summary.marks = exchange.mark(Kind.SUMMARY)
        self.block = self._block(exchange.summary)
        self.text_block = self._object("TextBlock", type=Known("text"), text=self.text, citations=Unknown(None))
        self.tool_block = self._tool_block(exchange.part(Kind.TOOL_CALL))
        self.stop_reason = self._stop_reason()
        self.usage = self._usage()
        self.content = self._content()
        self.whole = open_record(
            "Message" if as_objects else "",
            role=Known("assistant"),
            content=self.content,
            stop_reason=self.stop_reason,
            usage=self.usage,
        )
        exchange.wholes.update((self.whole, self.usage, self.stop_reason))

    def _pauses(self) -> bool:
        edits = self.exchange.request.edits
        return any(edit.when.implies(edit.option("pause_after_compaction").equals(True)) for edit in edits)

    def _object(self, class_name: str, /, **values: Value) -> Record:
        made = record(None, **values)
        made.class_name = class_name if self.as_objects else ""
        return made

    def block_type(self, name: str = "compaction") -> Known:
        return Known(name, None, self.exchange.mark(Kind.BLOCK_TYPE))

    def _block(self, summary: Value) -> Record:
        signature = self.exchange.part(Kind.SIGNATURE) if self.exchange.is_on_demand else Known(None)
        extras: dict[str, Value] = {"encrypted_content": Unknown(None), "tool_changes": Unknown(None)}
        return self._object("CompactionBlock", type=self.block_type(), content=summary, signature=signature, **extras)

    def _tool_block(self, given: Value) -> Record:
        call = self.exchange.part(Kind.TOOL_CALL)
        return self._object("ToolUseBlock", type=Known("tool_use"), id=call, name=Unknown(None), input=given)

    def _content(self) -> Items:
        if self.exchange.is_on_demand:
            blocks = [(self.compacted, self.block)]
        else:
            blocks = [(self.compacted, self.block), (self.answers, self.text_block), (self.calls_tool, self.tool_block)]
        content = guarded(*blocks)
        first = self._block(self.exchange.summary)

        def misread(key: Hashable, span: Span | None) -> None:
            if key == "text" and span:
                self.machine.log(Action.MISREAD, self.exchange.summary, self.exchange.summary, span)

        first.on_missing = misread
        content.entries[FIRST] = Entry(first)
        return content

    def _stop_reason(self) -> Value:
        marks = self.exchange.mark(Kind.STOP_REASON)
        ordinary = Unknown(None, marks)
        ordinary.truth = ALWAYS
        if self.answers is ALWAYS and not self.exchange.is_on_demand:
            return ordinary
        ordinary.equals["compaction"] = ~ALWAYS
        return either(self.compacted, Known("compaction", None, marks), ordinary)

    def _usage(self) -> Record:
        def counts(*kinds: Kind, **others: Value) -> Record:
            first, last = kinds[0], kinds[-1]
            made = open_record("Usage" if self.as_objects else "", **others)
            made.entries.update(
                input_tokens=Entry(self.exchange.part(first)), output_tokens=Entry(self.exchange.part(last))
            )
            return made

        compaction = counts(Kind.PASS_COUNT, type=self.block_type())
        message = counts(Kind.INPUT_COUNT, Kind.OUTPUT_COUNT, type=Known("message"))
        iterations = guarded((self.compacted, compaction), (ALWAYS, message))
        return counts(Kind.INPUT_COUNT, Kind.OUTPUT_COUNT, iterations=iterations)

    def events(self, *, with_snapshots: bool = False) -> list[Item]:
        """The stream. The SDK's helper adds events of its own, and the finished block or message to each stop."""
        found: list[Item] = []

        def emit(guard: Guard, kind: str, **values: Value) -> None:
            event_type = Known(kind, None, self.exchange.mark(Kind.EVENT))
            found.append(Item(guard, self._object("Event", type=event_type, **values)))

        def stream(guard: Guard, place: int, start: Value, whole: Value, delta: Record | None) -> None:
            emit(guard, "content_block_start", index=Known(place), content_block=start)
            if delta:
                emit(guard, "content_block_delta", index=Known(place), delta=delta)
            emit(
                guard, "content_block_stop", index=Known(place), **({"content_block": whole} if with_snapshots else {})
            )

        opening = open_record(self.whole.class_name, role=Known("assistant"), content=listing(None), usage=self.usage)
        emit(ALWAYS, "message_start", message=opening)
        if self.exchange.is_on_demand:
            stream(self.compacted, 0, self.block, self.block, None)
        else:
            summary: dict[str, Value] = {"content": self.exchange.summary, "encrypted_content": Unknown(None)}
            delta = self._object("CompactionContentBlockDelta", type=self.block_type("compaction_delta"), **summary)
            stream(self.compacted, 0, self._block(Known(None)), self.block, delta)
            empty = self._object("TextBlock", type=Known("text"), text=Known(""))
            delta = self._object("TextDelta", type=Known("text_delta"), text=self.text)
            stream(self.answers, 1, empty, self.text_block, delta)
            if with_snapshots:
                emit(self.answers, "text", text=self.text, snapshot=self.text)
                emit(self.compacted, "compaction", content=self.exchange.summary)
            partial = self.exchange.part(Kind.TOOL_CALL)
            delta = self._object("InputJSONDelta", type=Known("input_json_delta"), partial_json=partial)
            stream(self.calls_tool, 2, self._tool_block(Record(None)), self.tool_block, delta)
        emit(ALWAYS, "message_delta", delta=open_record(stop_reason=self.stop_reason), usage=self.usage)
        emit(ALWAYS, "message_stop", **({"message": self.whole} if with_snapshots else {}))
        return found

    def undecoded(self) -> Unknown:
        """The reply as bytes or text: JSON, or an event stream if the request asks for one."""
        body = self.whole
        if self.exchange.request.body.get("stream").equals(True):
            body = Record(None)
            body.items = self.events()
        return Unknown(None, frozenset({Mark(Kind.UNDECODED, body)}))


def sdk_reply(machine: Machine, exchange: Exchange) -> Value:
    """What the official SDKs return. One object serves as the message, the raw stream and the raw response."""
    message = Message(machine, exchange, as_objects=True)
    reply = message.whole
    reply.items = message.events()
    turn = record(None, role=Known("assistant"), content=message.content)
    wrapper = open_record(data=reply)
    _define(reply, to_param=turn, parse=reply, withResponse=wrapper)
    return reply


def sdk_stream(machine: Machine, exchange: Exchange) -> Value:
    """The SDKs' stream helper."""
    message = Message(machine, exchange, as_objects=True)
    stream = open_record("MessageStream", text_stream=listing(None, message.text))
    stream.items = message.events(with_snapshots=True)
    stream.entries.update(current_message_snapshot=Entry(message.whole), currentMessage=Entry(message.whole))
    _define(message.whole, to_param=record(None, role=Known("assistant"), content=message.content))
    _define(stream, get_final_message=message.whole, finalMessage=message.whole, __enter__=stream, __aenter__=stream)
    _define(stream, get_final_text=message.text, finalText=message.text)
    emitted: dict[str | None, list[Item]] = {
        "text": [Item(message.answers, message.text)],
        "compaction": [Item(message.compacted, exchange.summary)],
        "contentBlock": message.content.items,
        "streamEvent": message.events(),
        **{name: [Item(ALWAYS, message.whole)] for name in ("message", "finalMessage", "end")},
    }

    def listen(arguments: Arguments) -> Value:
        name = string_of(arguments.get(0))
        machine.log(Action.COMPARE, message.block_type(), Known(name), arguments.span)
        for item in emitted.get(name, ()):
            with machine.only(item.guard):
                value = stamp(item.value, arguments.span) if type(item.value) is Unknown else item.value
                machine.apply(arguments.get(1), arguments.span, value, value if name == "text" else message.whole)
        return stream

    stream.entries.update(on=Entry(Native(listen)), once=Entry(Native(listen)))
    exchange.wholes.add(stream)
    return stream


def runner_reply(compact_next: Callable[[Arguments], Value]) -> Callable[[Machine, Exchange], Value]:
    def reply(machine: Machine, exchange: Exchange) -> Value:
        message = Message(machine, exchange, as_objects=True)
        runner = open_record("Message", content=message.content, usage=message.usage)  # awaited, it is the last reply
        runner.items = [Item(ALWAYS, message.whole, is_many=True)]
        _define(runner, until_done=message.whole, runUntilDone=message.whole, done=message.whole)
        _define(message.whole, finalMessage=message.whole, get_final_message=message.whole)
        runner.entries.update(dict.fromkeys(COMPACT_NEXT, Entry(Native(compact_next))))
        exchange.wholes.add(runner)
        return runner

    return reply


COMPACT_NEXT = ("compact_before_next_turn", "compactBeforeNextTurn")


def http_reply(machine: Machine, exchange: Exchange) -> Value:
    """An HTTP library's response: anything read from it is the undecoded body."""
    message = Message(machine, exchange)
    body = message.undecoded()
    is_streamed = exchange.request.body.get("stream").equals(True)
    body.entries["json"] = Entry(returning(message.whole))
    body.entries["data"] = Entry(Unknown(None, body.marks) if is_streamed else message.whole)
    return body


def _define(owner: Record, **results: Value) -> None:
    owner.entries.update({name: Entry(returning(value)) for name, value in results.items()})
