"""Which of the project's files an import names."""

import posixpath

from compactlint.base.families import PYTHON
from compactlint.base.source import Source
from compactlint.semantic.resolution.javascript import JavaScriptResolver
from compactlint.semantic.resolution.layout import Layout
from compactlint.semantic.resolution.python import PythonResolver
from compactlint.workspace.files import Files


class Imports(Layout):
    def __init__(self, files: Files, libraries: frozenset[str]) -> None:
        super().__init__(files)
        self._libraries = libraries  # understood by name, even where the project is their own source
        self._python, self._javascript = PythonResolver(self), JavaScriptResolver(self)
        self._resolved: dict[tuple[str, str], str | None] = {}

    def resolve(self, importer: Source, specifier: str) -> str | None:
        """A file; for a namespace package, its folder; None for a library or an unresolved import."""
        if (key := (importer.path, specifier)) not in self._resolved:
            resolver = self._resolver(importer, specifier)
            path = resolver.resolve(*key) if resolver else None
            self._resolved[key] = path and self.files.real_path(path)
        return self._resolved[key]

    def is_unresolved(self, importer: Source, specifier: str) -> bool:
        """Whether an import looks like the project's own, not a library's, and yet leads to no file."""
        resolver = self._resolver(importer, specifier)
        return bool(resolver and not self.resolve(importer, specifier) and resolver.is_own(importer.path, specifier))

    def is_library(self, name: str) -> bool:
        """Whether a dotted name or a specifier lies in one of the libraries that are understood."""
        return name.partition(".")[0].partition("/")[0] in self._libraries

    def python_module(self, base: str) -> str | None:
        """The package or module at a path without a suffix."""
        path = self._python.module_at(base)
        return path and self.files.real_path(path)

    def search_folder(self, source: Source) -> str:
        """The folder that holds whatever may import a file."""
        folders = self.folders_up(posixpath.dirname(source.path))
        if source.family.has_packages:
            packages = list(filter(self._python.is_package, folders))
            above = folders[folders.index(packages[-1]) + 1 :] if packages else []
            # An unpacked distribution stands alone; a package in a checkout may be imported from anywhere in it.
            if len(above) > 1 and not any(self.files.is_file(f"{f}/pyproject.toml") for f in above[1:]):
                return above[1] if posixpath.basename(above[0]) == "src" else above[0]
        return self.files.root

    def _resolver(self, importer: Source, specifier: str) -> PythonResolver | JavaScriptResolver | None:
        resolver, separator = (self._python, ".") if importer.family is PYTHON else (self._javascript, "/")
        return None if specifier.partition(separator)[0] in self._libraries else resolver
