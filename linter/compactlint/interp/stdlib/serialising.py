"""Built-ins that turn data into JSON, YAML or TOML, and back."""

from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS
from compactlint.interp.machine import Machine
from compactlint.interp.stdlib.copies import deep_copy
from compactlint.interp.stdlib.registry import call_method, function, method
from compactlint.interp.taints import UNDECODED
from compactlint.interp.values import Arguments, Container, Record, Unknown, Value, passing, taints_in, unknown_from


@function("json.dumps", "JSON.stringify", "orjson.dumps")
def _encode(machine: Machine, arguments: Arguments) -> Value:
    encoded = unknown_from(arguments.span, arguments.get(0))
    encoded.name, encoded.facts.truth, encoded.payload = "?string", ALWAYS, arguments.get(0)
    return encoded


@method((Record,), "model_dump_json", "to_json")
def _dump_json(machine: Machine, source: Record, arguments: Arguments) -> Value | None:
    dumped = call_method(machine, source, "model_dump", arguments)
    return dumped and _encode(machine, passing(arguments.span, dumped))


@function("json.loads", "json.load", "JSON.parse", "orjson.loads", "json5.load", "json5.loads")
@function("yaml.safe_load", "yaml.load", "yaml.parse", "yaml.default.parse", "js-yaml.load", "js-yaml.default.load")
@function("tomllib.load", "tomllib.loads", "tomli.load", "tomli.loads", "toml.load", "toml.loads", "smol-toml.parse")
def _decode(machine: Machine, arguments: Arguments) -> Value:
    return machine.each(arguments.get(0), lambda text: _decoded(machine, text, arguments.span))


def _decoded(machine: Machine, text: Value, span: Span) -> Value:
    if type(text) is Unknown and text.payload is not None:
        return deep_copy(machine, text.payload, span)
    subjects = [taint.subject for taint in taints_in(text) if taint.kind is UNDECODED]
    if bodies := [body for body in subjects if isinstance(body, Container)]:
        # A buffer has had every earlier line in it, and holds the latest.
        return max(bodies, key=lambda body: body.created)
    return unknown_from(span, text)
