"""The message as an HTTP library returns it."""

from compactlint.clients.replies.events import events_of
from compactlint.clients.replies.message import Message
from compactlint.clients.replies.objects import returning
from compactlint.flow.exchange import Exchange
from compactlint.interp.machine import Machine
from compactlint.interp.operations import boolean
from compactlint.interp.taints import UNDECODED, Taint
from compactlint.interp.values import Entry, Known, Record, Unknown, Value, either


def http_reply(machine: Machine, exchange: Exchange) -> Value:
    """A response: anything read from it is the undecoded body."""
    message = Message(machine, exchange)
    response = undecoded(message)
    succeeds = machine.may_fail()
    response.entries.update(dict.fromkeys(("ok", "is_success"), Entry(boolean(succeeds, None))))
    response.entries.update(
        dict.fromkeys(("status", "status_code"), Entry(either(succeeds, Known(200), Unknown(None))))
    )
    response.entries["json"] = Entry(returning(message.whole))
    response.entries["data"] = Entry(Unknown(None, response.taints) if exchange.is_streamed else message.whole)
    return response


def undecoded(message: Message) -> Unknown:
    """The reply as bytes or text: JSON, or an event stream if the request asks for one."""
    body = message.whole
    if message.exchange.is_streamed:
        body = Record(None)
        body.items = events_of(message)
    return Unknown(None, frozenset({Taint(UNDECODED, body)}))
