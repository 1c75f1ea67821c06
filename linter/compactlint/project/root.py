"""Where a project starts, and which file holds its settings."""

import os
from collections.abc import Container, Iterable
from typing import Any

from compactlint.project.paths import as_prefix, is_within, lineage
from compactlint.project.reading import read_bytes
from compactlint.project.settings import SettingsError
from compactlint.syntax.source import UnreadableError

SETTINGS_NAME = "compactlint.toml"
PYPROJECT_NAME = "pyproject.toml"
ROOT_MARKERS = (".git", SETTINGS_NAME, PYPROJECT_NAME)


def find_root(path: str, cwd: str) -> str:
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    return marked_root(folder) or (cwd if is_within(folder, cwd) else folder)


def find_roots(paths: Iterable[str], cwd: str) -> list[str]:
    # One path stands for its folder, since a hook can name thousands.
    by_folder = {path if os.path.isdir(path) else os.path.dirname(path): path for path in paths}
    roots = {find_root(path, cwd) for path in by_folder.values()}
    # With nothing to mark a root, folders inside each other are one project.
    return sorted(root for root in roots if marked_root(root) or sum(above in roots for above in lineage(root)) == 1)


def marked_root(folder: str) -> str | None:
    """The nearest folder at or above this one with settings or `.git`."""
    return next((above for above in lineage(folder) if is_root(above, _markers_in(above))), None)


def is_root(folder: str, names: Container[str]) -> bool:
    return ".git" in names or _settings_among(folder, names) is not None


def settings_file(root: str) -> str | None:
    return _settings_among(root, _markers_in(root))


def read_table(path: str) -> object:
    """The settings in a file, unchecked; None for a `pyproject.toml` without any."""
    import tomllib

    try:
        table: Any = tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path}: the settings are not UTF-8 text") from error
    except RecursionError as error:
        raise SettingsError(f"{path}: the settings are nested too deeply") from error
    except (UnreadableError, ValueError) as error:
        raise SettingsError(f"{path}: cannot read the settings: {error}") from error
    if os.path.basename(path) != PYPROJECT_NAME:
        return table
    tools = table.get("tool")
    return tools.get("compactlint") if isinstance(tools, dict) else None


def _markers_in(folder: str) -> list[str]:
    return [name for name in ROOT_MARKERS if os.path.lexists(as_prefix(folder) + name)]


def _settings_among(folder: str, names: Container[str]) -> str | None:
    if SETTINGS_NAME in names:
        return as_prefix(folder) + SETTINGS_NAME
    pyproject = as_prefix(folder) + PYPROJECT_NAME
    return pyproject if PYPROJECT_NAME in names and _has_our_table(pyproject) else None


def _has_our_table(pyproject: str) -> bool:
    try:
        data = read_bytes(pyproject)
        return b"compactlint" in data and read_table(pyproject) is not None
    except UnreadableError:
        return False
    except SettingsError:
        # A broken file is our concern only if it seems to hold our settings; loading them then says what is wrong.
        return b"tool.compactlint" in data
