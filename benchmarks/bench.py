"""Runs and times commands, in a scratch folder with caches of its own."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

import click
import psutil

from benchmarks import packages, samples
from compactlint.workspace.cache import FOLDER_VARIABLE
from compactlint.workspace.reading import SETTLING_NANOSECONDS

COMPACTLINT = str(Path(sys.executable).with_name("compactlint"))
_PEER_RULES = Path(__file__).with_name("peers")
AST_GREP = ["ast-grep", "scan", "--rule", str(_PEER_RULES / "ast-grep.yml")]
SEMGREP = ["semgrep", "scan", "--metrics=off", "--disable-version-check", "--config", str(_PEER_RULES / "semgrep.yml")]

_PATIENCE_SECONDS = 10  # a command is not repeated once it has taken this long in all
_SAMPLING_SECONDS = 0.05


@dataclass
class Bench:
    scratch: Path
    package_folder: Path
    repeats: int

    @cached_property
    def environment(self) -> dict[str, str]:
        # Users run from compiled bytecode.
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        return {
            **inherited,
            FOLDER_VARIABLE: str(self.scratch / "cache"),
            "PRE_COMMIT_HOME": str(self.scratch / "hooks"),
        }

    @cached_property
    def packages(self) -> Path:
        packages.fetch_missing(self.package_folder)
        return self.package_folder

    def beside_semgrep(self, ours: Callable[[], float]) -> tuple[float, float]:
        """Our median and Semgrep's on the one file. They take turns, so that a slow spell of the machine hits both."""
        root = self.project(samples.small_project())
        pairs = [(ours(), self.run([*SEMGREP, "agent.py"], root)) for _ in range(self.repeats)]
        return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)

    def project(self, files: samples.Files, beside: Path | None = None) -> Path:
        """A new git repository with these files, and a copy of a folder's."""
        root = Path(mkdtemp(dir=self.scratch))
        if beside:
            shutil.copytree(beside, root, dirs_exist_ok=True)
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        self.run(["git", "init", "--quiet"], root)
        return root

    def warm(self, command: Sequence[str], folder: Path, status: int) -> None:
        time.sleep(SETTLING_NANOSECONDS / 1e9)  # The cache does not trust a file that was only just written.
        self.run(command, folder, status)

    def run(self, command: Sequence[str], folder: Path, status: int = 0) -> float:
        """Seconds by the clock. A command that ends with another status did not do the work, so it has no time."""
        if not shutil.which(command[0]):
            raise click.ClickException(f"{command[0]} is not on PATH")
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env=self.environment, capture_output=True)
        seconds = time.perf_counter() - start
        if done.returncode != status:
            output = (done.stdout[-500:] + done.stderr[-500:]).decode(errors="replace")
            raise click.ClickException(f"`{' '.join(command)}` exited {done.returncode}, not {status}:\n{output}")
        return seconds

    def time(
        self, command: Sequence[str], folder: Path, status: int = 0, before: Callable[[], object] = lambda: None
    ) -> float:
        """The median of several runs."""
        times: list[float] = []
        while len(times) < self.repeats and sum(times) < _PATIENCE_SECONDS:
            before()
            times.append(self.run(command, folder, status))
        return median(times)

    def peak_megabytes(self, command: Sequence[str], folder: Path) -> float:
        """Of a process and its workers together. On Linux, a page that they share counts once."""
        process = psutil.Popen(command, cwd=folder, env=self.environment, stdout=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                uses = [one.memory_full_info() for one in (process, *process.children(recursive=True))]
                peak = max(peak, sum(getattr(use, "pss", use.rss) for use in uses))
            time.sleep(_SAMPLING_SECONDS)
        if process.returncode not in (0, 1):
            raise click.ClickException(f"`{' '.join(command)}` exited {process.returncode}")
        return peak / 1e6


def saver(root: Path) -> Callable[[], object]:
    """Saves a new version of the agent each time, so that no cache holds its findings."""
    versions = count(1)
    return lambda: (root / "agent.py").write_text(samples.agent(next(versions)), encoding="utf-8")
