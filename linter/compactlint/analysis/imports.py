"""Which of the project's files an import names."""

import posixpath
import sys
from collections.abc import Iterator
from functools import cached_property

from compactlint.project.files import Files
from compactlint.syntax import ir
from compactlint.syntax.source import Source

_SCRIPT_ENDINGS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
_BUILD_FOLDERS = ("dist", "build", "lib", "out", "esm", "cjs")
_EXTENDS_DEPTH = 5


class Imports:
    def __init__(self, files: Files, libraries: frozenset[str]) -> None:
        self.manifests: set[str] = set()  # the files that have had a say, such as `tsconfig.json`
        self._files = files
        self._libraries = libraries  # understood by name, even where the project is their own source
        self._resolved: dict[tuple[str, str, bool], str | None] = {}

    def resolve(self, importer: Source, specifier: str) -> str | None:
        """A file; for a Python package without `__init__.py`, its folder; None for a library."""
        is_python = importer.language.is_python
        key = (posixpath.dirname(importer.path), specifier, is_python)
        if key not in self._resolved:
            package = specifier.partition("." if is_python else "/")[0]
            find = self._python if is_python else self._script
            self._resolved[key] = None if package in self._libraries else find(key[0], specifier)
        return self._resolved[key]

    def is_library(self, name: str) -> bool:
        """Whether a dotted name or a specifier lies in one of the libraries that are understood."""
        return name.partition(".")[0].partition("/")[0] in self._libraries

    def python_module(self, base: str) -> str | None:
        for path in (f"{base}.py", f"{base}/__init__.py"):
            if self._files.is_file(path):
                return path
        return base if self._files.is_folder(base) else None

    def folders_up(self, folder: str) -> Iterator[str]:
        while len(folder) >= len(self._files.root):
            yield folder
            if folder == (folder := posixpath.dirname(folder)):
                return

    def search_folder(self, source: Source) -> str:
        """The folder that holds whatever may import a file."""
        folders = list(self.folders_up(posixpath.dirname(source.path)))
        if source.language.is_python:
            packages = [folder for folder in folders if self._files.is_file(f"{folder}/__init__.py")]
            above = folders[folders.index(packages[-1]) + 1 :] if packages else []
            # An unpacked distribution stands alone; a package in a checkout may be imported from anywhere in it.
            if len(above) > 1 and not any(self._files.is_file(f"{f}/pyproject.toml") for f in above[1:]):
                return above[1] if posixpath.basename(above[0]) == "src" else above[0]
        return self._files.root

    def _python(self, folder: str, specifier: str) -> str | None:
        dotted = specifier.lstrip(".")
        relative = dotted.replace(".", "/")
        if level := len(specifier) - len(dotted):
            base = posixpath.normpath(posixpath.join(folder, *[".."] * (level - 1), relative))
            return self.python_module(base)
        found: list[tuple[bool, bool, int, str]] = []
        for parent in self.folders_up(folder):
            # A package's own folder is on the path only when a script is run from inside it.
            rank = self._files.is_file(f"{parent}/__init__.py")
            if rank and dotted.partition(".")[0] in sys.stdlib_module_names:
                continue
            for base in (f"{parent}/{relative}", f"{parent}/src/{relative}"):
                if path := self.python_module(base):
                    found.append((not path.endswith(".py"), rank, len(found), path))
        return min(found)[-1] if found else self._workspace_module(relative)

    def _workspace_module(self, relative: str) -> str | None:
        bases = [f"{folder}{layout}/{relative}" for folder in self._python_projects for layout in ("/src", "")]
        found = [path for base in bases if (path := self.python_module(base)) and path.endswith(".py")]
        return found[0] if len(found) == 1 else None

    @cached_property
    def _python_projects(self) -> list[str]:
        return [posixpath.dirname(path) for path in self._files.named("pyproject.toml")][:50]

    def _script(self, folder: str, specifier: str) -> str | None:
        if specifier.startswith("."):
            return self._script_file(posixpath.join(folder, specifier))
        bases = [*self._aliased(folder, specifier), *self._in_workspace(specifier)]
        return next((path for base in bases if (path := self._script_file(base))), None)

    def _script_file(self, base: str) -> str | None:
        base = posixpath.normpath(base)
        stem, ending = posixpath.splitext(base)
        # TypeScript imports `a.ts` by the name `a.js`.
        stems = (stem,) if ending in _SCRIPT_ENDINGS else (base, f"{base}/index")
        candidates = [base, *(stem + ending for stem in stems for ending in _SCRIPT_ENDINGS), f"{base}.json"]
        return next((path for path in candidates if self._files.is_file(path)), None)

    def _aliased(self, folder: str, specifier: str) -> Iterator[str]:
        for parent in self.folders_up(folder):
            for name in ("tsconfig.json", "jsconfig.json", "tsconfig.app.json"):
                yield from self._through_tsconfig(f"{parent}/{name}", specifier, _EXTENDS_DEPTH)
            yield from _expand(self.manifest(f"{parent}/package.json").get("imports"), specifier, parent)

    def _through_tsconfig(self, path: str, specifier: str, depth: int) -> Iterator[str]:
        config, folder = self.manifest(path), posixpath.dirname(path)
        if isinstance(compiler := config.get("compilerOptions"), dict):
            base = posixpath.join(folder, str(compiler.get("baseUrl", ".")))
            yield from _expand(compiler.get("paths"), specifier, base)
            if "baseUrl" in compiler:
                yield posixpath.join(base, specifier)
        for parent in _strings(config.get("extends")) if depth else ():
            extended = posixpath.normpath(posixpath.join(folder, parent.removesuffix(".json") + ".json"))
            yield from self._through_tsconfig(extended, specifier, depth - 1)

    def _in_workspace(self, specifier: str) -> Iterator[str]:
        steps = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        if (folder := self._packages.get("/".join(steps[:length]))) is None:
            return
        manifest, inner = self.manifest(f"{folder}/package.json"), "/".join(steps[length:])
        entries = list(_expand(manifest.get("exports"), f"./{inner}" if inner else ".", ""))
        if not inner:
            entries += _strings([manifest.get(key) for key in ("source", "module", "main", "exports")])
        for entry in (*entries, inner or "index"):
            # A manifest names built files; their sources are what a checkout holds.
            source = [step for step in posixpath.normpath(entry).split("/") if step not in _BUILD_FOLDERS]
            yield from (posixpath.join(folder, "src", *source), posixpath.join(folder, entry))

    @cached_property
    def _packages(self) -> dict[str, str]:
        manifests = self._files.named("package.json")
        return {str(self.manifest(path).get("name")): posixpath.dirname(path) for path in manifests}

    def manifest(self, path: str) -> dict[object, object]:
        module = self._files.module(path) if self._files.is_file(path) else None
        self.manifests.update([path] if module else ())
        data = plain_data(module.body[0]) if module and module.body else None
        return data if isinstance(data, dict) else {}


def plain_data(node: ir.Node) -> object:
    match node:
        case ir.Mapping(entries=entries):
            pairs = [entry for entry in entries if isinstance(entry, ir.Pair) and isinstance(entry.key, ir.Constant)]
            return {plain_data(pair.key): plain_data(pair.value) for pair in pairs}
        case ir.Sequence(items=items):
            return [plain_data(item) for item in items]
    return node.value if isinstance(node, ir.Constant) else None


def _expand(patterns: object, specifier: str, folder: str) -> Iterator[str]:
    for pattern, targets in patterns.items() if isinstance(patterns, dict) else ():
        head, star, tail = str(pattern).partition("*")
        if specifier == pattern or (star and specifier.startswith(head) and specifier.endswith(tail)):
            middle = specifier[len(head) : len(specifier) - len(tail)]
            yield from (posixpath.join(folder, target.replace("*", middle)) for target in _strings(targets))


def _strings(data: object) -> list[str]:
    if isinstance(data, dict | list):
        return [text for part in (data.values() if isinstance(data, dict) else data) for text in _strings(part)]
    return [data] if isinstance(data, str) else []
