"""Writes a tree of files and links, and asks the resolver about it."""

import json
from typing import NamedTuple

from compactlint.semantic.resolution import Imports
from compactlint.syntax.decode import decode
from compactlint.workspace.disk import Disk
from compactlint.workspace.reading import stamp_of
from compactlint.workspace.workspace import RecordingFiles, Workspace


class Link(NamedTuple):
    target: str


class Tree:
    def __init__(self, root, files):
        """`files` holds each one's text, its data as JSON, or a link."""
        self.root, stamps = root, {}
        for name, content in files.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Link):
                path.symlink_to(root / content.target)
            else:
                path.write_text(content if isinstance(content, str) else json.dumps(content))
                stamps |= {} if "node_modules" in name else {path.as_posix(): stamp_of(path.stat())}
        self.workspace = Workspace(root.as_posix())
        self.workspace.update(stamps, Disk())
        self.files = RecordingFiles(self.workspace)
        self.imports = Imports(self.files, frozenset({"anthropic"}))

    def resolve(self, importer, specifier):
        path = self.imports.resolve(self.source(importer), specifier)
        return path and path.removeprefix(f"{self.root.as_posix()}/")

    def is_unresolved(self, importer, specifier):
        return self.imports.is_unresolved(self.source(importer), specifier)

    def source(self, name):
        return decode((self.root / name).as_posix(), b"")
