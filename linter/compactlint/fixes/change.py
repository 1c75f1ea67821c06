"""A file's content after fixing."""

from dataclasses import dataclass

from compactlint.syntax.source import Source


@dataclass(frozen=True, slots=True)
class Change:
    source: Source  # as it was read
    text: str  # the whole file as it will be on disk; for a notebook, its JSON
    notebook: str | None = None  # a notebook's JSON as it was read, which its source does not hold

    @property
    def original(self) -> str:
        return self.source.text if self.notebook is None else self.notebook

    @property
    def data(self) -> bytes:
        return self.text.encode(self.source.encoding)
