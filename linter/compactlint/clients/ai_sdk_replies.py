"""The AI SDK's result, in which the compaction block is a text part that says so in its metadata."""

import re

from compactlint.analysis.guards import ALWAYS, NEVER
from compactlint.analysis.machine import Machine
from compactlint.analysis.marks import Kind
from compactlint.analysis.scopes import Closure
from compactlint.analysis.values import Arguments, Entry, Known, Native, Record, Unknown, Value, listing, record
from compactlint.clients.call import Call, ReplyMaker, part
from compactlint.clients.replies import Message, guarded, open_record
from compactlint.flow.exchange import Exchange
from compactlint.syntax.source import Span

_CALLBACKS = ("onFinish", "onEnd", "onStepFinish", "onStepEnd")
_UI_METHODS = ("toUIMessageStream", "toUIMessageStreamResponse", "pipeUIMessageStreamToResponse")
_UI_FUNCTION = re.compile(r"ai\.toUIMessageStream$")
_UI_MESSAGE = "<ui>"  # the key under which a stream holds the message that the UI helpers make of it


def make_reply(settings: Record, span: Span, is_last_step_only: bool) -> ReplyMaker:
    def reply(machine: Machine, exchange: Exchange) -> Value:
        message = Message(machine, exchange)

        def parts(metadata_key: str, *, has_block: bool = True) -> Value:
            metadata = record(None, type=message.block_type())
            if exchange.is_on_demand:
                metadata.entries["signature"] = Entry(exchange.part(Kind.SIGNATURE))
            block = record(
                None, type=Known("text"), text=exchange.summary, **{metadata_key: record(None, anthropic=metadata)}
            )
            text = record(None, type=Known("text"), text=message.text)
            return guarded((message.compacted if has_block else NEVER, block), (message.answers, text))

        def turns(*, has_block: bool) -> Value:
            return listing(
                None, record(None, role=Known("assistant"), content=parts("providerOptions", has_block=has_block))
            )

        ui_message = open_record(role=Known("assistant"), parts=parts("providerMetadata"))
        stream = Unknown(None, exchange.mark(Kind.SUMMARY, Kind.BLOCK_TYPE))
        stream.entries[_UI_MESSAGE] = Entry(ui_message)
        result = open_record(
            text=message.text,
            textStream=listing(None, message.text),
            content=parts("providerMetadata"),
            responseMessages=turns(has_block=True),
            response=open_record(messages=turns(has_block=not is_last_step_only)),
            finishReason=exchange.part(Kind.STOP_REASON),
            stream=stream,
            fullStream=stream,
        )

        def to_ui(arguments: Arguments) -> Value:
            _finish_ui(
                machine, arguments.positional[-1] if arguments.positional else arguments.keywords, ui_message, span
            )
            return stream

        result.entries.update(dict.fromkeys(_UI_METHODS, Entry(Native(to_ui))))
        _run_callbacks(machine, settings, result, span)
        return result

    return reply


def adapt(call: Call) -> Value | None:
    """AI SDK 7 converts a result's stream with a function."""
    stream = part(call.options, "stream") if _UI_FUNCTION.match(call.callee.name) else None
    if type(stream) is not Unknown or _UI_MESSAGE not in stream.entries:
        return None
    _finish_ui(call.machine, call.options, stream.entries[_UI_MESSAGE].value, call.arguments.span)
    return stream


def _finish_ui(machine: Machine, options: Value, message: Value, span: Span) -> None:
    earlier = Unknown(None)
    everything = guarded((ALWAYS, earlier), (ALWAYS, message))
    everything.items[0] = everything.items[0]._replace(is_many=True)
    _run_callbacks(machine, options, open_record(responseMessage=message, messages=everything), span)


def _run_callbacks(machine: Machine, options: Value, event: Value, span: Span) -> None:
    for name in _CALLBACKS:
        if type(callback := part(options, name)) is Closure:
            with machine.only(ALWAYS):
                machine.apply(callback, span, event)
