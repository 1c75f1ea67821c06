"""The AI SDK's result, in which the compaction block is a text part that says so in its metadata."""

from typing import TypeGuard

from compactlint.base.source import Span
from compactlint.clients.bodies import assign, list_of, part
from compactlint.clients.call import Call, ReplyMaker
from compactlint.clients.replies import Message, guarded, open_record
from compactlint.flow.exchange import Exchange, WayBack
from compactlint.interp.guards import ALWAYS, fresh
from compactlint.interp.machine import Machine
from compactlint.interp.scopes import Closure
from compactlint.interp.sequences import elements
from compactlint.interp.values import (
    Arguments,
    Entry,
    Item,
    Known,
    Native,
    Record,
    Unknown,
    Value,
    containers,
    listing,
    record,
)
from compactlint.model.taints import Part

_AFTER_STEP = ("onStepFinish", "onStepEnd")
_AFTER_ALL = ("onFinish", "onEnd")
_UI_METHODS = ("toUIMessageStream", "toUIMessageStreamResponse", "pipeUIMessageStreamToResponse")
_UI_STREAM = "<converted>"  # the key under which a result's stream holds what the UI helpers convert it to
_UI_MESSAGE = "<ui>"  # the key under which a stream holds the message that the UI helpers make of it


def make_reply(settings: Record, span: Span, turns: WayBack | None, *, is_last_step_only: bool) -> ReplyMaker:
    def reply(machine: Machine, exchange: Exchange) -> Value:
        message = Message(machine, exchange)
        step = _result(message, has_block_in_response=True)
        result = _result(message, has_block_in_response=False) if is_last_step_only else step
        _add_streams(result, message)
        if turns:
            exchange.ways_back[result] = turns
        _run_callbacks(machine, settings, _AFTER_STEP, step, span)
        _run_callbacks(machine, settings, _AFTER_ALL, result, span)
        return result

    return reply


def convert_stream(call: Call) -> Value | None:
    """AI SDK 7 converts a result's stream with a function."""
    stream = part(call.options, "stream")
    converted = part(stream, _UI_STREAM)
    return _to_ui(call.machine, converted, call.options, call.arguments.span) if _is_ui_stream(converted) else None


def create_ui_stream(call: Call) -> Value:
    """`execute` merges results' streams into a writer, and `onFinish` gets the message that they make."""
    merged: list[Value] = []

    def merge(arguments: Arguments) -> Value:
        merged.extend(containers(arguments.get(0)))
        return Unknown(arguments.span)

    span = call.arguments.span
    _run_callbacks(
        call.machine, call.options, ("execute",), record(None, writer=open_record(merge=Native(merge))), span
    )
    streams = [stream for stream in merged if _is_ui_stream(stream)]
    return _to_ui(call.machine, streams[-1], call.options, span) if streams else call.result()


def _is_ui_stream(value: Value) -> TypeGuard[Unknown]:
    return type(value) is Unknown and _UI_MESSAGE in value.entries


def _result(message: Message, *, has_block_in_response: bool) -> Record:
    return open_record(
        text=message.text,
        content=_parts(message, "providerMetadata"),
        responseMessages=_turns(message, has_block=True),
        response=open_record(messages=_turns(message, has_block=has_block_in_response)),
        finishReason=message.exchange.part(Part.STOP_REASON),
    )


def _turns(message: Message, *, has_block: bool) -> Value:
    content = _parts(message, "providerOptions", has_block=has_block)
    return listing(None, record(None, role=Known("assistant"), content=content))


def _parts(message: Message, metadata_key: str, *, has_block: bool = True) -> Value:
    text = record(None, type=Known("text"), text=message.text)
    if not has_block:
        return guarded((message.answers, text))
    metadata = record(None, type=message.block_type())
    if message.exchange.is_on_demand:
        assign(metadata, signature=message.exchange.part(Part.SIGNATURE))
    block = record(None, type=Known("text"), text=message.exchange.summary)
    block.entries[metadata_key] = Entry(record(None, anthropic=metadata))
    return guarded((message.compacted, block), (message.answers, text))


def _add_streams(result: Record, message: Message) -> None:
    stream = Unknown(None, message.exchange.taint(Part.SUMMARY, Part.BLOCK_TYPE))
    stream.entries[_UI_MESSAGE] = Entry(open_record(role=Known("assistant"), parts=_parts(message, "providerMetadata")))

    events = record(None, **{_UI_STREAM: stream})
    events.class_name, events.items, events.rest = "Stream", _events(message), [(ALWAYS, Unknown(None, stream.taints))]

    def to_ui(arguments: Arguments) -> Value:
        options = arguments.positional[-1] if arguments.positional else arguments.keywords
        return _to_ui(message.machine, stream, options, arguments.span)

    assign(result, textStream=listing(None, message.text), stream=events, fullStream=events)
    assign(result, **dict.fromkeys(_UI_METHODS, Native(to_ui)))


def _events(message: Message) -> list[Item]:
    """The summary streams as text does, and only its start says what it is."""
    events = []
    for place, item in enumerate(elements(_parts(message, "providerMetadata"))):
        details = {
            "text-start": {"providerMetadata": part(item.value, "providerMetadata")},
            "text-delta": {"text": part(item.value, "text")},
            "text-end": {},
        }
        for name, rest in details.items():
            events.append(Item(item.guard, record(None, type=Known(name), id=Known(str(place)), **rest)))
    return [
        *events,
        Item(fresh(), open_record(type=Known("tool-call"))),
        Item(ALWAYS, open_record(type=Known("finish"))),
    ]


def _to_ui(machine: Machine, stream: Unknown, options: Value, span: Span) -> Value:
    turn = stream.entries[_UI_MESSAGE].value
    everything = list_of([Item(ALWAYS, Unknown(None), is_many=True), Item(ALWAYS, turn)])
    event = open_record(responseMessage=turn, messages=everything)
    _run_callbacks(machine, options, (*_AFTER_STEP, *_AFTER_ALL), event, span)
    return stream


def _run_callbacks(machine: Machine, options: Value, names: tuple[str, ...], event: Value, span: Span) -> None:
    for name in names:
        if type(callback := part(options, name)) is Closure:
            with machine.only(ALWAYS):
                machine.apply(callback, span, event)
