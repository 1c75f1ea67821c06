"""A project is its files' texts by name. On disk it is one txtar file, like a case."""

from typing import TypeAlias

from tests.rules.cases import CASES, FILE_HEADER

from compactlint.base.source import language_of

Project: TypeAlias = dict[str, str]

CORPUS: list[Project] = [case.files for case in CASES.values() if any(map(language_of, case.files))]


def pack(project: Project, note: str) -> bytes:
    # The line end after each file is not part of it, so one without a final newline survives.
    return "".join([f"{note}\n", *(f"-- {name} --\n{text}\n" for name, text in project.items())]).encode()


def unpack(data: bytes) -> Project:
    _, *sections = FILE_HEADER.split(data.decode())
    return {name: text.removesuffix("\n") for name, text in zip(sections[::2], sections[1::2], strict=True)}
