"""What discovery leaves out by default, judged by name."""

import re
from collections.abc import Container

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
_BUILD_FOLDERS = frozenset({"build", "_build", "dist", "out", "cdk.out", "htmlcov"})
_TEST_FOLDERS = frozenset(
    {"tests", "test", "__tests__", "__mocks__"}
    | {"fixtures", "__fixtures__", "testdata", "snapshots", "__snapshots__", "cassettes"}
)
_GENERATED_FILES = frozenset(
    {"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "packages.lock.json", "pylock.toml", BASELINE_NAME}
)
_TEST_FILE = re.compile(r"^test_.*\.py$|_test\.py$|^conftest\.py$|\.(?:test|spec)\.")
_DECLARATION_SUFFIXES = (".d.ts", ".d.mts", ".d.cts")
# Code that can send a request and cannot be checked. It is counted, so that silence about it is not taken for a pass.
OTHER_LANGUAGE_SUFFIXES = (".go", ".rs", ".java", ".kt", ".cs", ".rb", ".php", ".swift", ".ex", ".vue", ".svelte")


def is_foreign_folder(name: str) -> bool:
    """Whether a folder holds other people's code or a tool's own files, and is never entered."""
    return name in _FOREIGN_FOLDERS


def is_environment(names: Container[str]) -> bool:
    """Whether a folder with these entries is a virtual environment, whatever it is called."""
    return "pyvenv.cfg" in names or "conda-meta" in names


def is_generated(name: str) -> bool:
    return name in _GENERATED_FILES


def why_skip_folder(name: str, names: Container[str]) -> str | None:
    if name in _TEST_FOLDERS:
        return TEST
    return BUILD_OUTPUT if name in _BUILD_FOLDERS and "__init__.py" not in names else None


def why_skip_file(name: str) -> str | None:
    if name.endswith(_DECLARATION_SUFFIXES):
        return DECLARATION
    if ".min." in name:
        return MINIFIED
    return TEST if ("test" in name or "spec" in name) and _TEST_FILE.search(name) else None
