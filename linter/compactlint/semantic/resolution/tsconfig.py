"""Which `tsconfig.json` governs a file, and what it says once `extends` is applied."""

import posixpath
from collections.abc import Callable, Iterator
from itertools import chain

from compactlint.base.paths import lineage
from compactlint.semantic.resolution.layout import Layout, join, strings, table
from compactlint.workspace.patterns import Patterns

_FILE_LISTS = ("files", "include", "exclude")


class Configs:
    """A config is its compiler options and its lists of files in one table, with the paths made absolute."""

    def __init__(self, layout: Layout, in_package: Callable[[str, str], Iterator[str]]) -> None:
        self._layout, self._in_package = layout, in_package
        self._configs: dict[tuple[str, str], dict[str, object]] = {}

    def governing(self, file: str) -> dict[str, object]:
        """As in an editor: the nearest that includes the file, itself or by reference. Failing that, the nearest."""
        folders = self._layout.folders_up(posixpath.dirname(file))
        paths = [f"{folder}/{name}" for folder in folders for name in ("tsconfig.json", "jsconfig.json")]
        paths = list(filter(self._layout.files.is_file, paths))
        projects = (project for path in paths for project in self._with_references(path))
        return next(map(self.load, chain((one for one in projects if self._includes(one, file)), paths)), {})

    def load(self, path: str, leaf: str = "") -> dict[str, object]:
        """`leaf` is the folder of the config that is in use, if that extends this one."""
        folder = posixpath.dirname(path)
        if (key := (path, leaf := leaf or folder)) not in self._configs:
            config = self._configs[key] = {}  # set first, since `extends` may form a cycle
            manifest = self._layout.manifest(path)
            for base in strings(manifest.get("extends")):
                bases = [join(folder, base)] if base.startswith((".", "/")) else self._in_package(folder, base)
                files = (one + ending for one in bases for ending in ("", ".json", "/tsconfig.json"))
                if file := next(filter(self._layout.files.is_file, files), None):
                    config |= self.load(file, leaf)
            own = {name: manifest[name] for name in _FILE_LISTS if name in manifest}
            own |= table(manifest.get("compilerOptions"))
            for name in own.keys() & {"baseUrl", "outDir", "rootDir", *_FILE_LISTS}:
                own[name] = [join(folder, value.replace("${configDir}", leaf)) for value in strings(own[name])]
            config |= own | ({"pathsBasePath": folder, "configDir": leaf} if "paths" in own else {})
        return self._configs[key]

    def _with_references(self, path: str) -> Iterator[str]:
        paths = [path]
        for one in paths:
            yield one
            references = self._layout.manifest(one).get("references")
            for reference in references if isinstance(references, list) else ():
                target = join(one, "..", *strings(table(reference).get("path")))
                if (target := target if target.endswith(".json") else f"{target}/tsconfig.json") not in paths:
                    paths.append(target)

    def _includes(self, path: str, file: str) -> bool:
        config = self.load(path)
        include = config.get("include", [] if "files" in config else posixpath.dirname(path))
        is_matched = _matches(include, file) and not _matches(config.get("exclude"), file)
        return is_matched or file in strings(config.get("files"))


def _matches(globs: object, file: str) -> bool:
    patterns = Patterns(glob.replace("[", r"\[") for glob in strings(globs))
    return any(patterns.verdict(path.lstrip("/"), is_folder=True) for path in lineage(file))
