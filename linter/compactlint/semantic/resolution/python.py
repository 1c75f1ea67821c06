"""Python's path finder, on a `sys.path` that is inferred from where the importer lies."""

import posixpath
import sys
from collections.abc import Iterable
from functools import cached_property

from compactlint.base.paths import is_within
from compactlint.semantic.resolution.layout import Layout, join


class PythonResolver:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._files = layout, layout.files

    def resolve(self, importer: str, specifier: str) -> str | None:
        names = specifier.lstrip(".").split(".")
        if level := len(specifier) - len(specifier.lstrip(".")):
            package = join(importer, *[".."] * level)
            return self._find(names, [package]) if names[0] else self._first_file(f"{package}/__init__.py") or package
        roots = self._roots(importer)
        if names[0] in sys.stdlib_module_names:
            # Only a script's folder comes before the standard library, and no namespace package does.
            return next(iter(_files_in(self._find(names, [root]) for root in roots if is_within(importer, root))), None)
        # A package's own folder is on the path only when a script is run from inside it.
        packages = filter(self.is_package, self._layout.folders_up(posixpath.dirname(importer)))
        roots += [package for package in packages if f"{package}/{names[0]}.py" != importer]
        # The path is a guess, so a root that hides what is asked for was not on it.
        found = [path for at in range(len(roots)) if (path := self._find(names, roots[at:]))]
        if files := _files_in(found):
            return files[0]
        installed = _files_in([self._find(names, [root]) for root in self._distributions])
        return installed[0] if len(installed) == 1 else next(iter(found), None)

    def is_own(self, importer: str, specifier: str) -> bool:
        if not (name := specifier.partition(".")[0]):
            return True
        folders = [f"{root}/{name}" for root in (*self._roots(importer), *self._distributions)]
        # Any other folder of that name may hold data, or one portion of a library's namespace.
        is_ours = any(self.is_package(folder) or is_within(importer, folder) for folder in folders)
        return is_ours and name not in sys.stdlib_module_names

    def is_package(self, folder: str) -> bool:
        return self._files.is_file(f"{folder}/__init__.py")

    def module_at(self, base: str) -> str | None:
        if not self._files.is_folder(base):
            return self._first_file(f"{base}.py")
        return self._first_file(f"{base}/__init__.py", f"{base}.py") or base

    def _first_file(self, *paths: str) -> str | None:
        return next(filter(self._files.is_file, paths), None)

    def _find(self, names: list[str], folders: list[str]) -> str | None:
        """The first package or module of each name wins; failing that, its folders make up a namespace package."""
        found: list[str] = []
        for name in names:
            found = [path for folder in folders if (path := self.module_at(f"{folder}/{name}"))]
            found = _files_in(found)[:1] or found
            folders = [path.removesuffix("/__init__.py") for path in found]
        return found[0] if found else None

    def _roots(self, importer: str) -> list[str]:
        return self._with_sources(self._layout.folders_up(posixpath.dirname(importer)))

    @cached_property
    def _distributions(self) -> list[str]:
        """The roots of the repository's projects, any of which may be installed."""
        manifests = [*self._files.named("pyproject.toml"), *self._files.named("setup.py")]
        return self._with_sources([posixpath.dirname(path) for path in manifests])

    def _with_sources(self, folders: list[str]) -> list[str]:
        roots = dict.fromkeys(root for folder in folders for root in (folder, f"{folder}/src"))
        return [one for one in filter(self._files.is_folder, roots) if one.endswith("/src") or not self.is_package(one)]


def _files_in(found: Iterable[str | None]) -> list[str]:
    return [path for path in found if path and path.endswith(".py")]
