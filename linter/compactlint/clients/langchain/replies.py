"""LangChain's `AIMessage`, and what chains and agents make of it."""

from compactlint.base.families import PYTHON
from compactlint.clients.bodies import assign, list_of, part
from compactlint.clients.call import Call, ReplyMaker
from compactlint.clients.langchain.models import Model, Route
from compactlint.clients.replies import Message, open_record
from compactlint.flow.blocks import blocks_in
from compactlint.flow.exchange import Exchange
from compactlint.interp.guards import ALWAYS
from compactlint.interp.machine import Machine
from compactlint.interp.mappings import new_record, read_at
from compactlint.interp.sequences import elements
from compactlint.interp.values import Item, Known, Record, Value, listing
from compactlint.model.taints import Part


def turn_from(call: Call) -> Value:
    """An `AIMessage` that the application makes."""
    given = call.arguments.get(0, "content")
    turn = new_record(call.machine, call.arguments.span, "AIMessage")
    assign(turn, role=Known("assistant"), content=part(given, "content") if isinstance(given, Record) else given)
    return turn


def message_reply(call: Call, model: Model) -> ReplyMaker:
    def reply(machine: Machine, exchange: Exchange) -> Value:
        answer = _ai_message(call, model, Message(machine, exchange))
        if _gives_many(call):
            answer.items = [Item(ALWAYS, answer, is_many=True)]
        return answer

    return reply


def parsed_reply(call: Call) -> ReplyMaker:
    """An output parser leaves only the text."""

    def reply(machine: Machine, exchange: Exchange) -> Value:
        text = read_at(Message(machine, exchange).text, call.span)
        return listing(None, text) if _gives_many(call) else text

    return reply


def agent_reply(call: Call, model: Model) -> ReplyMaker:
    """The agent's state, whose messages are the history and the new turn."""

    def reply(machine: Machine, exchange: Exchange) -> Value:
        answer = _ai_message(call, model, Message(machine, exchange))
        return open_record(messages=list_of([*elements(exchange.history), Item(ALWAYS, answer)]))

    return reply


def _gives_many(call: Call) -> bool:
    return call.method.endswith(("stream", "batch"))


def _ai_message(call: Call, model: Model, message: Message) -> Record:
    exchange, content = message.exchange, _content(call, model, message)
    answer = open_record(
        "AIMessage",
        role=Known("assistant"),
        content=content,
        content_blocks=content,
        contentBlocks=content,
        text=message.text,
        usage_metadata=exchange.part(Part.INPUT_COUNT, Part.OUTPUT_COUNT),
        response_metadata=open_record(usage=message.usage, stop_reason=message.stop_reason),
    )
    exchange.wholes.add(answer)
    return answer


def _content(call: Call, model: Model, message: Message) -> Value:
    """The content, as far as LangChain sends it again."""
    if model.route is Route.INVOKE_MODEL and not _gives_many(call):
        return read_at(message.text, call.span)  # the parser of `ChatBedrock` keeps no compaction block
    if call.family is not PYTHON:
        for block in blocks_in(message.content):
            if isinstance(block, Record):
                assign(block, signature=Known(None))  # JavaScript replays a block without it
    return message.content
