"""The message as the official SDKs return it: directly, through the stream helper, or from a tool runner."""

from collections.abc import Callable

from compactlint.base.families import PYTHON
from compactlint.base.intents import Access
from compactlint.clients.call import ReplyMaker
from compactlint.clients.replies.events import events_of
from compactlint.clients.replies.message import Message
from compactlint.clients.replies.objects import define_methods, open_record
from compactlint.flow.exchange import Exchange, WayBack
from compactlint.interp.guards import ALWAYS
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import read_at
from compactlint.interp.trace import Action
from compactlint.interp.values import Arguments, Entry, Item, Known, Native, Record, Value, listing, record, string_of
from compactlint.spec.turns import BLOCK_TO_DATA

COMPACT_NEXT = ("compact_before_next_turn", "compactBeforeNextTurn")


def sdk_reply(machine: Machine, exchange: Exchange) -> Value:
    """One object serves as the message, the raw stream and the raw response."""
    message = Message(machine, exchange, as_objects=True)
    reply = message.whole
    reply.items = events_of(message)
    define_methods(reply, to_param=_as_turn(message), parse=reply, withResponse=open_record(data=reply))
    define_methods(reply, asResponse=reply, json=reply, tee=listing(None, reply, reply))
    return reply


def sdk_stream(machine: Machine, exchange: Exchange) -> Value:
    message = Message(machine, exchange, as_objects=True)
    whole, text = message.whole, message.text
    stream = open_record(
        "MessageStream", text_stream=listing(None, text), current_message_snapshot=whole, currentMessage=whole
    )
    stream.items = events_of(message, with_snapshots=True)
    define_methods(whole, to_param=_as_turn(message))
    define_methods(stream, get_final_message=whole, finalMessage=whole, __enter__=stream, __aenter__=stream)
    define_methods(stream, get_final_text=text, finalText=text)
    subscribe = Entry(_subscription(message, stream))
    stream.entries.update(on=subscribe, once=subscribe)
    exchange.wholes.add(stream)
    final = "get_final_message" if exchange.request.span.family is PYTHON else "finalMessage"
    steps = (Access(final, is_call=True, waits=True), Access("content"))
    to_data = BLOCK_TO_DATA if exchange.request.span.family is PYTHON else ""
    exchange.ways_back[stream] = WayBack(steps, f"the `content` of `{{}}.{final}()`", to_data=to_data)
    return stream


def _as_turn(message: Message) -> Record:
    return record(None, role=Known("assistant"), content=message.content)


def _subscription(message: Message, stream: Record) -> Native:
    """The stream's `on`, which at once calls a listener with all that it would hear."""
    machine, emitted = message.machine, _emitted(message)

    def subscribe(arguments: Arguments) -> Value:
        name, listener, span = string_of(arguments.get(0)), arguments.get(1), arguments.span
        machine.log(Action.COMPARE, message.block_type(), Known(name), span)
        for item in emitted.get(name or "", ()):
            with machine.only(item.guard):
                value = read_at(item.value, span)
                snapshot = value if name == "text" else message.whole
                machine.apply(listener, span, value, snapshot)
        return stream

    return Native(subscribe)


def _emitted(message: Message) -> dict[str, list[Item]]:
    finished = [Item(ALWAYS, message.whole)]
    return {
        "text": [Item(message.answers, message.text)],
        "compaction": [Item(message.compacted, message.exchange.summary)],
        "contentBlock": message.content.items,
        "streamEvent": events_of(message),
        "message": finished,
        "finalMessage": finished,
        "end": finished,
    }


def runner_reply(compact_next: Callable[[Arguments], Value]) -> ReplyMaker:
    def reply(machine: Machine, exchange: Exchange) -> Value:
        message = Message(machine, exchange, as_objects=True)
        whole = message.whole
        runner = open_record("Message", content=message.content, usage=message.usage)  # awaited, it is the last reply
        runner.items = [Item(ALWAYS, whole, is_many=True)]
        define_methods(runner, until_done=whole, runUntilDone=whole, done=whole)
        define_methods(whole, finalMessage=whole, get_final_message=whole)
        runner.entries.update(dict.fromkeys(COMPACT_NEXT, Entry(Native(compact_next))))
        exchange.wholes.add(runner)
        return runner

    return reply
