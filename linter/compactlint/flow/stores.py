"""Tells, by its name, whether external code keeps what it is given."""

import re

from compactlint.interp.trace import Event

_KEEPS = re.compile(
    r"save|insert|update|upsert|stor[ei]|persist|(?<![a-z])put|push|create|execute|query|dump|write_?(file|text)|add|append"
    r"|\.(set|run|values)\w*\W*$",
    re.IGNORECASE,
)
_FILE_WRITE = re.compile(r"open\w*\(\)\.write\w*$")
_PASSES_ON = re.compile(r"Stream|Response|std(out|err)")


def is_store(call: Event) -> bool:
    owner_and_method = ".".join(call.name.split(".")[-2:])
    return bool(_KEEPS.search(owner_and_method)) and not _PASSES_ON.search(owner_and_method)


def writes_file(call: Event) -> bool:
    """A file may be a store or a log, so a write to one can show that a block is kept, but not that it is lost."""
    return _FILE_WRITE.search(call.name) is not None
