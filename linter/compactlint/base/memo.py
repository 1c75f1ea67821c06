"""Keeps the results of slow, pure work between runs, by what they were worked out from. None can go stale."""

from collections import ChainMap
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import blake2b
from typing import TypeAlias

Memo: TypeAlias = dict[bytes, bytes]

current: ContextVar[MutableMapping[bytes, bytes] | None] = ContextVar("memo", default=None)


def key_of(*inputs: object) -> bytes:
    return blake2b(ascii(inputs).encode(), digest_size=16).digest()


@contextmanager
def using(known: Memo | None) -> Iterator[Memo]:
    """Gives what is added meanwhile, apart, so that a worker can send it back. With None, nothing is kept."""
    added: Memo = {}
    token = current.set(None if known is None else ChainMap(added, known))
    try:
        yield added
    finally:
        current.reset(token)
