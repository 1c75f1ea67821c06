"""A file's content after fixing."""

from msgspec import Struct

from compactlint.base.source import Source


class Change(Struct, frozen=True):
    source: Source  # as it was read
    text: str  # the whole file as it will be on disk; for a notebook, its JSON
    notebook: str | None = None  # a notebook's JSON as it was read, which its source does not hold

    @property
    def original(self) -> str:
        return self.source.text if self.notebook is None else self.notebook

    @property
    def data(self) -> bytes:
        return self.text.encode(self.source.encoding)
