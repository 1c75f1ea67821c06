"""Tells, by its name, whether external code keeps what it is given."""

from compactlint.interp.trace import Event
from compactlint.semantic import guesses


def is_store(call: Event) -> bool:
    owner_and_method = ".".join(call.name.split(".")[-2:])
    return bool(guesses.STORES.search(owner_and_method)) and not guesses.RELAYS.search(owner_and_method)


def writes_file(call: Event) -> bool:
    """A file may be a store or a log, so a write to one can show that a block is kept, but not that it is lost."""
    return guesses.WRITES_FILE.search(call.name) is not None
