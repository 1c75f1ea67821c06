"""What discovery leaves out by default, judged by names and by where they stand."""

import re
from collections.abc import Callable, Collection, Container, Iterable
from enum import Enum, auto

BASELINE_NAME = "compactlint-baseline.json"

# Why a file is skipped, as the summary says it.
TEST = "test code"
BUILD_OUTPUT = "build output"
MINIFIED = "minified"
BINARY = "binary"
DECLARATION = "a declaration file"
EXCLUDED = "excluded"
OTHER_LANGUAGE = "not in a language that compactlint reads"

_FOREIGN_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".jj"}
    | {".venv", "venv", ".tox", ".nox", ".eggs", ".pixi", ".direnv", ".pyenv", "site-packages", "__pypackages__"}
    | {"node_modules", "bower_components", ".yarn", ".pnpm-store", ".npm", ".nvm", ".terraform"}
    | {"__pycache__", ".cache", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".ipynb_checkpoints"}
    | {".next", "_next", ".nuxt", ".output", ".svelte-kit", ".turbo", ".vercel", ".wrangler", ".serverless"}
)
# These names mean the same wherever they stand. The others may be a route's, a command's or a package's as well.
_ALWAYS_BUILD = frozenset({"_build", "cdk.out", "htmlcov"})
_ALWAYS_TEST = frozenset({"__tests__", "__mocks__", "__fixtures__", "__snapshots__", "testdata", "cassettes"})
_BUILD_FOLDERS = frozenset({"build", "dist", "out"})
_TEST_FOLDERS = frozenset({"tests", "test"})
SAMPLE_FOLDERS = frozenset({"fixtures", "snapshots"})

_MANIFESTS = frozenset({"package.json", "deno.json", "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"})
# Web frameworks turn the folders below these into the steps of a URL, and know a handler by its file's name.
_ROUTE_ROOTS = frozenset({"app", "api", "pages", "routes", "routers"})
_ROUTE_FILE = re.compile(r"(?:route|page|\+server|\+page\.server)\.[cm]?[jt]sx?")
_CODE_FILE = re.compile(r"\.(?:py|[cm]?[jt]sx?)$")
_UNBUILT_FILE = re.compile(r"(?<!\.d)\.(?:py|[cm]?tsx?)$")  # no compiler or bundler writes one
_GENERATED_FILES = frozenset(
    {"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "packages.lock.json", "pylock.toml", BASELINE_NAME}
)
_TEST_FILE = re.compile(r"^test_.*\.py$|_test\.py$|^conftest\.py$|\.(?:test|spec)\.")
_DECLARATION_SUFFIXES = (".d.ts", ".d.mts", ".d.cts")
# Code that can send a request and cannot be checked. It is counted, so that silence about it is not taken for a pass.
OTHER_LANGUAGE_SUFFIXES = (
    *(".go", ".rs", ".java", ".kt", ".kts", ".scala", ".groovy", ".clj", ".cs", ".fs", ".vb", ".rb", ".php", ".swift"),
    *(".ex", ".exs", ".dart", ".c", ".cc", ".cpp", ".lua", ".sh", ".bash", ".ps1", ".vue", ".svelte", ".astro"),
)


class Context(Enum):
    """What kind of folder something lies in."""

    PROJECT = auto()  # the root, or a folder with a manifest
    ROUTES = auto()
    OTHER = auto()

    def inside(self, name: str, entries: Iterable[str]) -> "Context":
        if not _MANIFESTS.isdisjoint(entries):
            return Context.PROJECT
        return Context.ROUTES if self is Context.ROUTES or name in _ROUTE_ROOTS else Context.OTHER


def is_foreign_folder(name: str) -> bool:
    """Whether a folder holds other people's code or a tool's own files, and is never entered."""
    return name in _FOREIGN_FOLDERS


def is_environment(names: Container[str]) -> bool:
    """Whether a folder with these entries is a virtual environment, whatever it is called."""
    return "pyvenv.cfg" in names or "conda-meta" in names


def is_generated(name: str) -> bool:
    return name in _GENERATED_FILES


def why_skip_folder(
    name: str, entries: Collection[str], context: Context, names_below: Callable[[], list[str]]
) -> str | None:
    if name in _ALWAYS_TEST or name in _ALWAYS_BUILD:
        return TEST if name in _ALWAYS_TEST else BUILD_OUTPUT
    if name not in _BUILD_FOLDERS | _TEST_FOLDERS | SAMPLE_FOLDERS:
        return None
    if context is Context.ROUTES and _is_route(names_below()):
        return None
    if name in _BUILD_FOLDERS:
        is_source = any(map(_UNBUILT_FILE.search, entries)) and (name != "dist" or "__init__.py" in entries)
        return BUILD_OUTPUT if not is_source and (context is Context.PROJECT or name == "dist") else None
    is_package = name in SAMPLE_FOLDERS and ("__init__.py" in entries or not _MANIFESTS.isdisjoint(entries))
    return None if is_package else TEST


def _is_route(names: list[str]) -> bool:
    holds_tests = any(why_skip_file(name) == TEST for name in names)
    return any(map(_ROUTE_FILE.fullmatch, names)) or (not holds_tests and any(map(_CODE_FILE.search, names)))


def why_skip_file(name: str) -> str | None:
    if name.endswith(_DECLARATION_SUFFIXES):
        return DECLARATION
    if ".min." in name:
        return MINIFIED
    return TEST if ("test" in name or "spec" in name) and _TEST_FILE.search(name) else None
