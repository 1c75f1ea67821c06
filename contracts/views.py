"""One request, seen on the wire and seen by the linter, in a form that can be compared."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

FEATURE_BETAS = {"compact-2026-01-12", "compact-2026-09-04", "context-management-2025-06-27"}


@dataclass(frozen=True)
class View:
    models: list[str]
    betas: set[str]
    edits: list[tuple[str, dict]]  # each edit's type, and its options as (values, unit)


def on_the_wire(recording):
    body = recording.body
    if "requests" in body:  # a batch
        body = body["requests"][0]["params"]
    body = body.get("additionalModelRequestFields", body)
    if recording.path.startswith("/model/"):  # Bedrock takes the model from the path, and betas only from the body
        model, betas = unquote(recording.path.split("/")[2]), body.get("anthropic_beta", [])
    else:
        headers = [value for name, value in recording.headers if name.lower() == "anthropic-beta"]
        model, betas = body["model"], [beta.strip() for value in headers for beta in value.split(",")]
    edits = [*body.get("context_management", {}).get("edits", []), *filter(None, [body.get("compaction")])]
    return View([model], FEATURE_BETAS.intersection(betas), [(edit["type"], _wire_options(edit)) for edit in edits])


def _wire_options(edit):
    return {name: _wire_option(value) for name, value in edit.items() if name != "type" and value is not None}


def _wire_option(value):
    if isinstance(value, dict):
        return {value["value"]}, value["type"]
    return set(value) if isinstance(value, list) else {value}, ""


def inspected(program):
    """The requests that `compactlint inspect` finds in a program."""
    command = [Path(sys.executable).with_name("compactlint"), "inspect", "--format", "json", "--no-cache", program]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["requests"]


def as_resolved(request, wire):
    sent = {(kind, name) for kind, options in wire.edits for name in options}
    edits = [(edit["type"], _resolved_options(edit, sent)) for edit in request["edits"]]
    return View(request["models"], FEATURE_BETAS.intersection(request["betas"]), edits)


def _resolved_options(edit, sent):
    """A default counts only where the library spelt it out on the wire, and then it has to agree too.

    An option that a framework drops is resolved to no value, and so must not be on the wire.
    """
    return {
        option["name"]: (set(option["values"]), option["unit"])
        for option in edit["options"]
        if option["values"] and (not option["is_default"] or (edit["type"], option["name"]) in sent)
    }
