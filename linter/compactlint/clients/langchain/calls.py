"""The calls that make or run a LangChain model: by itself, in a chain, or in an agent."""

import re
from collections.abc import Callable

from compactlint.base.families import PYTHON
from compactlint.clients.bodies import as_messages, has_any, list_of, part
from compactlint.clients.call import Call, ReplyMaker
from compactlint.clients.langchain.models import BINDS, MODEL, Model, model_in
from compactlint.clients.langchain.replies import agent_reply, message_reply, parsed_reply, turn_from
from compactlint.clients.langchain.requests import request_for
from compactlint.clients.origins import Step, maker_of, options_of, steps_to
from compactlint.interp.guards import ALWAYS
from compactlint.interp.sequences import add, elements
from compactlint.interp.values import (
    ABSENT,
    Item,
    Items,
    Record,
    Unknown,
    Value,
    containers,
    lineage,
    options,
    record,
)

LIBRARIES = ("@langchain", "langchain", "langchain_anthropic", "langchain_aws", "langchain_core", "langgraph")
_AGENT = re.compile(r"@?(langchain|langgraph|deepagents)\S*\.create_?(react_?|deep_?)?agent", re.IGNORECASE)
_TURN = re.compile(r"@?langchain\S*\.AIMessage")
_ADDS_TURN = ("add_ai_message", "addAIMessage", "addAIChatMessage")  # to a chat history
_RUNS = ("invoke", "ainvoke", "stream", "astream", "batch", "abatch")
_STRUCTURES = ("with_structured_output", "withStructuredOutput")
_HISTORY_KEY = re.compile(r"messages|history", re.IGNORECASE)


def adapt(call: Call) -> Value | None:
    name, receiver = call.callee.name, call.callee.origin.parent
    if _TURN.fullmatch(name):
        return turn_from(call)
    if call.method in _ADDS_TURN and receiver:
        return _add_turn(call, receiver)
    if MODEL.fullmatch(name) or (call.method in BINDS and maker_of(call.callee, MODEL)):
        return _make_model(call)
    if _AGENT.fullmatch(name):
        return _make_agent(call)
    if call.method not in _RUNS or receiver is None:
        return None
    if agent := maker_of(receiver, _AGENT):
        return _run_agent(call, agent)
    return _run_chain(call, receiver)


def _add_turn(call: Call, chat_history: Unknown) -> Value:
    for messages in containers(part(chat_history, "messages")):
        add(call.machine, messages, Item(ALWAYS, turn_from(call)), call.arguments.span)
    return call.result()


def _make_model(call: Call) -> Value | None:
    """A model that no visible call runs is checked as it stands. Until tools are bound, it may get any."""
    model = model_in(call.result())
    if model is None:
        return None
    if "tools" not in model.later.entries:
        model = model.given(record(None, tools=Unknown(None)))
    return call.send(request_for(call, model, Unknown(None), is_sent=False), stands_for=model.bound)


def _make_agent(call: Call) -> Value:
    agent = call.step()

    def send_as_made(model: Model) -> Value:
        return call.send(request_for(call, model, Unknown(None)), through=(model.bound,), stands_for=agent.result)

    _with_each_model(call, agent, send_as_made)
    return agent.result


def _run_agent(call: Call, agent: Step) -> Value:
    history = as_messages(part(call.arguments.get(0, "input"), "messages"))
    if history is ABSENT or has_any(agent.options, "checkpointer", "checkpointSaver"):
        history = list_of([Item(ALWAYS, Unknown(None), is_many=True), *elements(history)])

    def send(model: Model) -> Value:
        request = request_for(call, model, history)
        request.span = agent.arguments.callee or request.span
        request.is_runner = True  # the agent keeps the turns of its own loop
        reply = agent_reply(call, model) if call.method.endswith("invoke") else None
        return call.send(request, history, reply, through=(model.bound,))

    return _with_each_model(call, agent, send)


def _with_each_model(call: Call, agent: Step, send: Callable[[Model], Value]) -> Value:
    if call.family is PYTHON:
        given, tools = agent.arguments.get(0, "model"), agent.arguments.get(1, "tools")
    else:
        given = part(agent.options, "llm" if has_any(agent.options, "llm") else "model")
        tools = part(agent.options, "tools")
    if has_any(agent.options, "middleware") or "deep" in agent.method.lower():
        tools = list_of([*elements(tools), Item(ALWAYS, Unknown(None), is_many=True)])

    def send_with(value: Value) -> Value:
        model = model_in(value)
        return send(model.given(record(None, tools=tools))) if model else call.result()

    return call.machine.branches(options(given), send_with)


def _run_chain(call: Call, receiver: Unknown) -> Value | None:
    links = _links(receiver)
    model = next(filter(None, map(model_in, links)), None)
    if model is None:
        return None
    history = _history(call.arguments.get(0, "input"))

    def send(runnable: Model, reply: ReplyMaker | None = None) -> Value:
        request = request_for(call, runnable.given(options_of(call.arguments, 1)), history)
        return call.send(request, history, reply, through=(runnable.bound,))

    for fallback in model.fallbacks():
        send(fallback)
    return send(model, _chain_reply(call, model, links))


def _chain_reply(call: Call, model: Model, links: list[Unknown]) -> ReplyMaker | None:
    if any(step.method in _STRUCTURES for step in steps_to(model.bound)):
        return None
    return parsed_reply(call) if any("OutputParser" in link.name for link in links) else message_reply(call, model)


def _links(receiver: Unknown) -> list[Unknown]:
    """A runnable, and the parts that it was chained from, as in `prompt | model` or `prompt.pipe(model)`."""
    joints = [step.result for step in steps_to(receiver) if step.method == "pipe"]
    if receiver.name.startswith("?"):
        joints.append(receiver)
    parts = {held for joint in joints for held in lineage(joint) if type(held) is Unknown}
    return [receiver, *sorted(parts, key=lambda held: held.created)]


def _history(given: Value) -> Value:
    """A chain that starts with a prompt is given a mapping, with the history among its values."""
    if not isinstance(given, Record):
        return as_messages(given)
    entries = given.entries.items()
    lists = (entry.value for key, entry in entries if type(entry.value) is Items or _HISTORY_KEY.search(str(key)))
    return next(lists, Unknown(None))
