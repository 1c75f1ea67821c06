"""A project's files as the analysis sees them, and the record of what one job asked."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec.structs import replace

from compactlint.base.families import Family
from compactlint.base.paths import is_within, real_path
from compactlint.base.source import Source, UnreadableError, has_suffix, language_of
from compactlint.spec.markers import mentions_feature
from compactlint.syntax.limits import MAX_FILE_BYTES
from compactlint.workspace.cache import digest
from compactlint.workspace.contents import Contents
from compactlint.workspace.disk import Disk
from compactlint.workspace.index import Index, Searches, rescan
from compactlint.workspace.reading import TOO_LARGE, Stamp
from compactlint.workspace.traits import searchable

if TYPE_CHECKING:
    from compactlint.syntax.ir import Module

Question: TypeAlias = tuple[str, Any]  # what is asked, and about what
Answers: TypeAlias = dict[Question, object]


class Workspace:
    """Lives as long as the process, so an editor's re-check parses only what was edited."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.contents = Contents()
        self.index = Index({}, {}, self.contents)
        self.unreadable: dict[str, str] = {}  # with the cause
        self._modules: dict[str, tuple[bytes | None, Module | str]] = {}
        self._answers: Answers = {}
        self._disk = Disk()

    def update(self, stamps: Mapping[str, Stamp], disk: Disk, skipped: Container[str] = ()) -> None:
        self._disk = disk
        overlays = self.contents.overlays = disk.overlays
        self.unreadable, self._answers = {}, {}
        for path in self.contents.known() - stamps.keys():
            self.contents.forget(path)
        stamps = {**stamps, **{path: digest(data) for path, data in overlays.items() if path in stamps}}
        entries = rescan(self.index.entries, stamps, skipped, self.contents, self.unreadable.__setitem__)
        self.index = self.index.updated(entries)

    def source(self, path: str) -> Source:
        from compactlint.syntax.decode import decode

        return decode(path, self.contents.read(path))

    def module(self, path: str) -> Module:
        from compactlint.syntax.parse import parse

        version = self.contents.digest(path)
        if path not in self._modules or self._modules[path][0] != version:
            try:
                self._modules[path] = (version, parse(self.source(path)))
            except UnreadableError as error:
                self._modules[path] = (version, str(error))
        found = self._modules[path][1]
        if isinstance(found, str):
            raise UnreadableError(found)
        return found

    def answer(self, question: Question) -> Any:
        if question not in self._answers:
            self._answers[question] = self._find_out(*question)
        return self._answers[question]

    def still_gives(self, answers: Answers) -> bool:
        return all(self.answer(question) == answer for question, answer in answers.items())

    def _find_out(self, kind: str, subject: Any) -> object:
        match kind:
            case "is_file":
                return self._disk.is_file(subject, self.root)
            case "is_folder":
                return self._disk.is_folder(subject, self.root)
            case "real_path":
                return real_path(subject, self.root)
            case "containing":
                return self.index.containing(subject)
            case "named":
                return self.index.named(subject)
        return self.contents.digest(subject)


def searches_in(answers: Answers) -> Searches:
    return {
        subject: found
        for (kind, subject), found in answers.items()
        if kind == "containing" and isinstance(found, tuple)
    }


class RecordingFiles:
    """The `Files` of one job. Its result holds for as long as the workspace gives the same answers."""

    def __init__(self, workspace: Workspace) -> None:
        self.answers: Answers = {}
        self._workspace = workspace

    @property
    def root(self) -> str:
        return self._workspace.root

    def is_file(self, path: str) -> bool:
        return bool(self._ask("is_file", path))

    def is_folder(self, path: str) -> bool:
        return bool(self._ask("is_folder", path))

    def real_path(self, path: str) -> str:
        return str(self._ask("real_path", path))

    def containing(
        self, word: str, folder: str, *, family: Family, in_import: bool = False, skipped: bool = False
    ) -> list[str]:
        return list(self._ask("containing", (word, folder, family.importers, in_import, skipped)))

    def named(self, name: str) -> list[str]:
        return list(self._ask("named", name))

    def module(self, path: str) -> Module | None:
        if not is_within(path, self.root) or (has_suffix(path) and language_of(path) is None):
            return None
        try:
            return self.parsed(path)
        except UnreadableError:
            return None

    def parsed(self, path: str) -> Module:
        self._ask("digest", path)
        return self._workspace.module(path)

    def source(self, path: str) -> Source:
        self._ask("digest", path)
        return self._workspace.source(path)

    def log_lines(self, path: str) -> Iterator[Source]:
        return (line for _, line in self.log_entries(path) if isinstance(line, Source))

    def log_entries(self, path: str) -> Iterator[tuple[int, Source | str]]:
        """The number of each line that mentions a feature, with its text or the reason why it has none."""
        from compactlint.syntax.decode import decode

        self._ask("digest", path)
        with self._workspace.contents.open(path) as stream:
            number = 1
            while line := stream.readline(MAX_FILE_BYTES):
                if mentions_feature(searchable(line)):
                    try:
                        if len(line) == MAX_FILE_BYTES:
                            raise UnreadableError(TOO_LARGE)
                        yield number, replace(decode(path, line), first_line=number)
                    except UnreadableError as error:
                        yield number, str(error)
                number += line.endswith(b"\n")

    def _ask(self, kind: str, subject: object) -> Any:
        answer = self.answers[kind, subject] = self._workspace.answer((kind, subject))
        return answer
