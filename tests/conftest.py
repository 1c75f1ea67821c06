"""Keeps tests away from the user's cache and terminal, and gives them a project to lint."""

import json
import os
import subprocess
import sys
import sysconfig
import zlib

import pytest
from click.testing import CliRunner

from compactlint.cli.group import compactlint
from compactlint.workspace.cache import FOLDER_VARIABLE

LONGEST_ID = 200


def pytest_make_parametrize_id(val):
    """pytest puts a test's id into an environment variable, and Windows caps those at 32,767 characters."""
    if isinstance(val, str | bytes) and len(val) > LONGEST_ID:
        return f"{val[:40]!a}...{zlib.crc32(ascii(val).encode()):08x}"
    return None


@pytest.fixture(autouse=True, scope="session")
def _private_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(tmp_path_factory.mktemp("cache")))
        for name in ("NO_COLOR", "FORCE_COLOR", *(name for name in os.environ if name.startswith("GIT_"))):
            patch.delenv(name, raising=False)
        yield


class Checkout:
    """A repository that is the working directory."""

    def __init__(self, root):
        self.root = root
        (root / ".git").mkdir(parents=True)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *arguments, stdin=None):
        return CliRunner().invoke(compactlint, arguments, input=stdin, catch_exceptions=False)

    def spawn(self, *arguments, python=(), **options):
        """In a process of its own, for what depends on real streams or on a fresh interpreter."""
        command = [sys.executable, *python, "-m", "compactlint", *arguments]
        return subprocess.run(command, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options})

    def report(self, *arguments, stdin=None):
        return json.loads(self.run("--format", "json", *arguments, stdin=stdin).stdout)

    def findings(self, *arguments, stdin=None):
        """Each finding's path and rule."""
        return [(found["path"], found["rule"]) for found in self.report(*arguments, stdin=stdin)["findings"]]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    checkout = Checkout(tmp_path / "repository")
    monkeypatch.chdir(checkout.root)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "cache"))
    return checkout


@pytest.fixture
def installed(monkeypatch):
    """Puts this environment's `compactlint` and `python3` first on the path, for shells and hooks."""
    monkeypatch.setenv("PATH", f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}")
