"""TypeScript's `bundler` resolution, except that it looks for code: never a `.d.ts`, and a source before its build."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from compactlint.semantic.resolution.layout import Layout, join, strings, table
from compactlint.semantic.resolution.tsconfig import Configs

_IMPLIED = (".ts", ".tsx", ".js", ".jsx")
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
# For each suffix that an import may spell, those of the files that it may mean.
_SUFFIXES = {
    **dict.fromkeys((".ts", ".js"), _IMPLIED),
    **dict.fromkeys((".tsx", ".jsx"), (".tsx", ".ts", ".jsx", ".js")),
    **{f".{kind}{language}s": (f".{kind}ts", f".{kind}js") for kind in "mc" for language in "tj"},
}
_RELATIVE = re.compile(r"\.\.?(/|$)")
_BUILD_FOLDERS = re.compile(r"((dist|build|lib|out|esm|cjs)/)+(src/)?")


class JavaScriptResolver:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._files = layout, layout.files
        self._configs = Configs(layout, self._config_in_package)

    def resolve(self, importer: str, specifier: str) -> str | None:
        """What TypeScript finds; failing that, what a bundler or `require` may."""
        paths = (path for is_strict in (True, False) for path in self._candidates(importer, specifier, is_strict))
        return next((path for path in paths if not path.endswith(_DECLARATIONS) and self._files.is_file(path)), None)

    def is_own(self, importer: str, specifier: str) -> bool:
        # No package's name starts so. An alias may also be set in a bundler's config, which is not read.
        if specifier.startswith((".", "/", "#", "~", "$", "@/")) or _split(specifier)[0] in self._packages:
            return True
        match = _best_match(table(self._configs.governing(importer).get("paths")), specifier)
        return match is not None and match[0] not in ("*", "@*")

    def _candidates(self, importer: str, specifier: str, is_strict: bool) -> Iterator[str]:
        implied = _IMPLIED if is_strict else (*_IMPLIED, ".mts", ".cts", ".mjs", ".cjs", ".json")
        if _RELATIVE.match(specifier):
            yield from self._at(posixpath.dirname(importer), specifier, implied)
            return
        config = self._configs.governing(importer)
        base_url, aliases = strings(config.get("baseUrl")), table(config.get("paths"))
        if match := _best_match(aliases, specifier):
            base = base_url[0] if base_url else str(config.get("pathsBasePath"))
            for target in strings(aliases[match[0]]):
                path = target.replace("${configDir}", str(config.get("configDir"))).replace("*", match[1] or "*", 1)
                yield from [join(base, path)] if posixpath.splitext(target)[1] in _SUFFIXES else ()
                yield from self._at(base, path, implied)
        elif base_url:
            yield from self._at(base_url[0], specifier, implied)
        conditions = ["import", "default", *strings(config.get("customConditions"))] if is_strict else None
        name, subpath = _split(specifier)
        if specifier.startswith("#"):
            manifests = (f"{folder}/package.json" for folder in self._layout.folders_up(posixpath.dirname(importer)))
            if manifest := next(filter(self._files.is_file, manifests), None):
                for target in _mapped(self._layout.manifest(manifest).get("imports"), specifier, conditions):
                    if target.startswith("./"):
                        yield from self._target(posixpath.dirname(manifest), target)
                    elif not target.startswith("#"):
                        yield from self._candidates(importer, target, is_strict)
        elif folder := self._packages.get(name):
            paths = [path for one in self._exported(folder, subpath, conditions) for path in self._target(folder, one)]
            if not (is_strict and "exports" in self._layout.manifest(f"{folder}/package.json")):
                paths += self._at(folder, subpath, implied)
            # In a package, any TypeScript file comes before any other.
            yield from sorted(paths, key=lambda path: not path.endswith(("ts", "tsx")))
            yield from () if is_strict else self._at(f"{folder}/src", subpath, implied)

    def _at(self, folder: str, relative: str, implied: tuple[str, ...]) -> Iterator[str]:
        """A file, or else a folder's entry point."""
        path = join(folder, relative)
        if posixpath.basename(relative) not in ("", ".", ".."):
            yield from _spellings(path, implied)
        if self._files.is_folder(path):
            manifest = self._layout.manifest(f"{path}/package.json")
            for entry in strings([manifest.get(key) for key in ("source", "main", "module")]):
                yield from (*self._target(path, entry), *_spellings(join(path, entry), implied))
                yield from _spellings(join(path, entry, "index"), implied)
            yield from _spellings(f"{path}/index", implied)

    def _target(self, package: str, entry: str) -> Iterator[str]:
        """A manifest names built files; their sources are what a checkout holds."""
        config, path = self._configs.load(f"{package}/tsconfig.json"), join(package, entry)
        inner = [path.removeprefix(f"{out}/") for out in strings(config.get("outDir")) if path.startswith(f"{out}/")]
        if built := _BUILD_FOLDERS.match(entry := posixpath.normpath(entry)):
            inner.append(entry[built.end() :])
        for source in (join(package, *strings(config.get("rootDir")) or ["src"], one) for one in inner):
            # A bundler builds `a.mjs` and `a.cjs` from `a.ts`.
            yield from (*_spellings(source), *_spellings(posixpath.splitext(source)[0], _IMPLIED))
        yield from [path] if path.endswith((".ts", ".tsx")) else _spellings(path)

    def _exported(self, package: str, subpath: str, conditions: list[str] | None = None) -> list[str]:
        exports = self._layout.manifest(f"{package}/package.json").get("exports")
        has_subpaths = any(key.startswith(".") for key in table(exports))
        return _mapped(exports if has_subpaths else {".": exports}, subpath, conditions)

    def _config_in_package(self, folder: str, specifier: str) -> Iterator[str]:
        name, subpath = _split(specifier)
        installed = [f"{parent}/node_modules/{name}" for parent in self._layout.folders_up(folder)]
        for package in (*strings(self._packages.get(name)), *installed):
            yield from (join(package, target) for target in (*self._exported(package, subpath), subpath))

    @cached_property
    def _packages(self) -> dict[str, str]:
        """The folder of each of the repository's packages, by its name."""
        names = ((self._layout.manifest(path).get("name"), path) for path in self._files.named("package.json"))
        return {name: posixpath.dirname(path) for name, path in names if isinstance(name, str)}


def _split(specifier: str) -> tuple[str, str]:
    """A package's name, and the subpath as `exports` spells it."""
    name = "/".join(specifier.split("/")[: 1 + specifier.startswith("@")])
    return name, f".{specifier[len(name) :]}"


def _spellings(path: str, implied: tuple[str, ...] = ()) -> list[str]:
    stem, suffix = posixpath.splitext(path)
    spelt = [stem + other for other in _SUFFIXES.get(suffix, [suffix] if suffix else [])]
    return spelt + [path + other for other in implied]


def _best_match(patterns: dict[str, object], name: str, *, by_length: bool = False) -> tuple[str, str] | None:
    """The exact key, or else the pattern with the longest prefix, and what its star stands for."""
    if name in patterns:
        return name, ""
    parts = [pattern.partition("*") for pattern in patterns]
    fits = [(head, tail) for head, star, tail in parts if star and name.startswith(head)]
    if fits := [(head, tail) for head, tail in fits if name[len(head) :].endswith(tail)]:
        # Of equal prefixes, `paths` takes the first and a package the longest pattern.
        head, tail = max(fits, key=lambda fit: (len(fit[0]), by_length * len(fit[1])))
        return f"{head}*{tail}", name[len(head) : len(name) - len(tail)]
    return None


def _mapped(field: object, name: str, conditions: list[str] | None) -> list[str]:
    """What `exports` or `imports` maps a name to, under these conditions or under any."""

    def targets(target: object) -> list[str]:
        if isinstance(target, dict):
            target = [value for key, value in target.items() if conditions is None or key in conditions]
        return [one for part in target for one in targets(part)] if isinstance(target, list) else strings(target)

    match = _best_match(patterns := table(field), name, by_length=True)
    return [one.replace("*", match[1]) for one in targets(patterns[match[0]])] if match else []
