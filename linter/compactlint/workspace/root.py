"""Where a project starts, and which file holds a folder's settings."""

import os
from collections.abc import Container, Iterable
from typing import Any

from compactlint.base.paths import as_prefix, is_within, lineage
from compactlint.base.source import UnreadableError
from compactlint.workspace.disk import Disk
from compactlint.workspace.settings import SettingsError

SETTINGS_NAME = "compactlint.toml"
PYPROJECT_NAME = "pyproject.toml"


def repository_of(path: str) -> str | None:
    return next((above for above in lineage(path) if os.path.lexists(as_prefix(above) + ".git")), None)


def find_root(path: str, cwd: str, disk: Disk) -> str:
    """The repository. Outside one, the outermost of the working directory and the folders with settings."""
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    if repository := repository_of(folder):
        return repository
    marked = [above for above in lineage(folder) if above == cwd or settings_file(above, disk)]
    return marked[-1] if marked else folder


def find_roots(paths: Iterable[str], cwd: str, disk: Disk) -> list[str]:
    # One path stands for its folder, since a hook can name thousands.
    by_folder = {path if os.path.isdir(path) else os.path.dirname(path): path for path in paths}
    roots = {find_root(path, cwd, disk) for path in by_folder.values()}
    # With no repository to part them, folders inside each other are one project.
    return sorted(root for root in roots if repository_of(root) or sum(above in roots for above in lineage(root)) == 1)


def settings_folder(path: str, root: str, disk: Disk) -> str:
    """The nearest folder with settings at or above a path, or else the root."""
    return next((one for one in lineage(path) if is_within(one, root) and settings_file(one, disk)), root)


def settings_file(folder: str, disk: Disk, names: Container[str] | None = None) -> str | None:
    """`names` are the folder's entries, where those are at hand."""
    own, pyproject = (as_prefix(folder) + name for name in (SETTINGS_NAME, PYPROJECT_NAME))
    if disk.exists(own) if names is None else SETTINGS_NAME in names:
        return own
    return pyproject if (names is None or PYPROJECT_NAME in names) and _has_our_table(pyproject, disk) else None


def read_table(path: str, disk: Disk) -> object:
    """The settings in a file, unchecked; None for a `pyproject.toml` without any."""
    import tomllib

    try:
        table: Any = tomllib.loads(disk.read(path).decode("utf-8-sig"))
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


def _has_our_table(pyproject: str, disk: Disk) -> bool:
    try:
        data = disk.read(pyproject)
        return b"compactlint" in data and read_table(pyproject, disk) is not None
    except UnreadableError:
        return False
    except SettingsError:
        # A broken file is our concern only if it seems to hold our settings; loading them then says what is wrong.
        return b"tool.compactlint" in data
