"""What the languages share: text that remembers where it came from, and the records that describe code."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

# The last name of a call that sends a request, in any client.
SENDS = re.compile(
    r"create|stream|parse_message|tool_?[rR]unner|a?invoke|a?completion|(generate|stream)(Text|Object)"
    r"|post|fetch|urlopen|converse(_stream)?|invoke_model|run_sync"
)


class Edit(NamedTuple):
    start: int
    end: int
    new: str


def insert(at, new):
    return Edit(at, at, new)


@dataclass(frozen=True)
class Text:
    content: str
    origins: tuple[int, ...]  # of each character and of the end, as offsets in the original

    @classmethod
    def of(cls, content):
        return cls(content, tuple(range(len(content) + 1)))

    def edited(self, edits):
        content, origins, done = [], [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            assert done <= start, "edits overlap"
            content += self.content[done:start], new
            origins += self.origins[done:start] + (self.origins[start],) * len(new)
            done = end
        return Text("".join(content) + self.content[done:], (*origins, *self.origins[done:]))


def line_starts(content):
    return [0, *(match.end() for match in re.finditer("\n", content))]


def as_ascii(content):
    """Parsers count bytes; in this text those are characters."""
    return content.encode("ascii", "replace")


class Use(NamedTuple):
    """A place where a name is written."""

    name: str
    start: int
    is_member: bool = False
    key: str = ""  # what must go before a new name to keep a shorthand's key


@dataclass
class Names:
    """A project's names by spelling. Variables and members are renamed apart, each everywhere or nowhere."""

    uses: dict[str, list[Use]] = field(default_factory=dict)  # by file
    pinned: set[tuple[str, bool]] = field(default_factory=set)  # a spelling, and whether as a member

    def pin(self, names, *, members=False):
        self.pinned.update((name, members) for name in names)


def words_in(*contents):
    return {word for content in contents for word in re.findall(r"[\w$]+", content)}
