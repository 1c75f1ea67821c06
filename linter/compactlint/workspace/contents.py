"""The bytes of files: from an overlay where there is one, else from the disk, read once."""

import io
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from hashlib import blake2b
from typing import BinaryIO

from compactlint.base.families import DATA
from compactlint.base.source import Language, UnreadableError, language_of
from compactlint.workspace.reading import opened, read_bytes

_KEPT_BYTES = 160 * 2**20  # past this, files are read again for each search
_CHUNK_BYTES = 8 * 2**20
_OVERLAP_BYTES = 1024  # longer than any mention


class Contents:
    def __init__(self) -> None:
        self.overlays: Mapping[str, bytes] = {}
        self._kept: dict[str, bytes] = {}
        self._kept_bytes = 0
        self._digests: dict[str, bytes | None] = {}

    def known(self) -> set[str]:
        return self._kept.keys() | self._digests.keys()

    def forget(self, path: str) -> None:
        self._kept_bytes -= len(self._kept.pop(path, b""))
        self._digests.pop(path, None)

    def open(self, path: str) -> AbstractContextManager[BinaryIO]:
        held = self._held(path)
        return opened(path) if held is None else io.BytesIO(held)

    def read(self, path: str) -> bytes:
        data = self._held(path)
        if data is None:
            data = read_bytes(path)
            if self._kept_bytes + len(data) <= _KEPT_BYTES:
                self._kept[path] = data
                self._kept_bytes += len(data)
        return data

    def chunks(self, path: str) -> Iterator[bytes]:
        """A file of any size, in overlapping pieces. Code is kept whole, as it will be searched again."""
        language = language_of(path)
        if language and language.family is not DATA:
            try:
                yield self.read(path)
                return
            except UnreadableError:
                pass  # It is too large to keep, or streaming it will fail in the same way.
        with self.open(path) as stream:
            tail = b""
            while chunk := stream.read(_CHUNK_BYTES):
                yield tail + chunk
                tail = chunk[-_OVERLAP_BYTES:]

    def digest(self, path: str) -> bytes | None:
        """A hash of the very bytes that `read` gives; None for a file that cannot be read."""
        if path not in self._digests:
            is_log = language_of(path) is Language.JSON_LINES
            hasher = blake2b(digest_size=16)
            try:
                for chunk in self.chunks(path) if is_log else [self.read(path)]:
                    hasher.update(chunk)
                self._digests[path] = hasher.digest()
            except UnreadableError:
                self._digests[path] = None
        return self._digests[path]

    def _held(self, path: str) -> bytes | None:
        return self.overlays.get(path, self._kept.get(path))
