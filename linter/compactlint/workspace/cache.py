"""Values kept between runs, in the user's cache folder. Whatever goes wrong there, the run goes on without."""

import io
import os
import pickle
import re
import sys
import time
from contextlib import suppress
from functools import cached_property
from hashlib import blake2b
from importlib.machinery import PathFinder
from typing import Any

import compactlint
import compactlint_rules
from compactlint.base.source import UnreadableError
from compactlint.workspace.reading import opened

FOLDER_VARIABLE = "COMPACTLINT_CACHE_DIR"
_DIGEST_BYTES = 16
_ENTRY_NAME = r"[0-9a-f]{32}\.entry(\.[0-9a-f]+)?"  # with the draft that a killed run leaves
_LIFETIME_SECONDS = 30 * 24 * 3600
_PARSERS = (
    "jsonschema",
    "libcst",
    "tree_sitter",
    "tree_sitter_javascript",
    "tree_sitter_toml",
    "tree_sitter_typescript",
    "yaml",
)
# An entry can name the plain data types of these modules and nothing else, so loading one runs no code of its choice.
_DATA_MODULES = frozenset(
    f"compactlint.{name}"
    for name in (
        "analysis.examination",
        "analysis.review",
        "base.finding",
        "base.outcome",
        "base.source",
        "base.verdict",
        "suppressions.comments",
    )
)


def digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=_DIGEST_BYTES).digest()


def user_cache_folder() -> str | None:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return os.path.abspath(chosen)
    from platformdirs import user_cache_dir

    folder = user_cache_dir("compactlint", appauthor=False)
    # A relative folder would lie in the checkout, which must not be able to plant an entry.
    return folder if os.path.isabs(folder) else None


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module in _DATA_MODULES and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no data type")


class Cache:
    """An entry is a checksum, which also covers its key and the linter's code, and then a pickle."""

    def __init__(self, *, enabled: bool = True) -> None:
        self.enabled = enabled

    def load(self, key: str) -> Any:
        if self._folder is None:
            return None
        with suppress(UnreadableError, pickle.UnpicklingError), opened(_entry_path(self._folder, key)) as stream:
            checksum, payload = stream.read(_DIGEST_BYTES), stream.read()
            if checksum == self._checksum(key, payload):
                return _DataUnpickler(io.BytesIO(payload)).load()
        return None

    def save(self, key: str, value: object) -> None:
        if self._folder is None:
            return
        payload = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        path = _entry_path(self._folder, key)
        # Renaming lets two runs share the folder: each sees a whole entry or none.
        draft = f"{path}.{os.urandom(4).hex()}"
        try:
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            if not os.path.exists(path):
                _remove_old_entries(self._folder)
            with open(draft, "xb") as stream:
                stream.write(self._checksum(key, payload) + payload)
            os.replace(draft, path)
        except OSError:
            with suppress(OSError):
                os.unlink(draft)

    def _checksum(self, key: str, payload: bytes) -> bytes:
        return digest(self._version + os.fsencode(key) + payload)

    @cached_property
    def _folder(self) -> str | None:
        return user_cache_folder() if self.enabled else None

    @cached_property
    def _version(self) -> bytes:
        return code_version()


def _entry_path(folder: str, key: str) -> str:
    return os.path.join(folder, f"{digest(os.fsencode(key)).hex()}.entry")


def _remove_old_entries(folder: str) -> None:
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        with suppress(OSError):
            if re.fullmatch(_ENTRY_NAME, name) and time.time() - os.stat(path).st_mtime > _LIFETIME_SECONDS:
                os.unlink(path)


def code_version() -> bytes:
    """Changes with any file of the linter, so also in an editable install, and with Python and the parsers."""
    paths = [spec.origin for name in _PARSERS if (spec := PathFinder.find_spec(name)) and spec.origin]
    for package in (*compactlint.__path__, *compactlint_rules.__path__):
        for folder, subfolders, names in os.walk(package):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            paths += [f"{folder}/{name}" for name in names]
    stamps = []
    for path in sorted(paths):
        with suppress(OSError):
            status = os.stat(path)
            stamps.append((path, status.st_mtime_ns, status.st_size))
    return digest(ascii((compactlint.__version__, sys.version, stamps)).encode())
