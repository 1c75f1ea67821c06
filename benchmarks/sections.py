"""What is measured. Each section yields rows of the table."""

import asyncio
import json
import shlex
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import yaml

from benchmarks import samples
from benchmarks.bench import AST_GREP, COMPACTLINT, SEMGREP, Bench, saver
from benchmarks.editor import recheck_seconds
from benchmarks.packages import LITELLM, PACKAGES
from benchmarks.table import costs, faster, memory

CHECK = [COMPACTLINT, "check"]
COLD = [*CHECK, "--no-cache"]
FINDINGS = 1  # the exit status
_IDENTITY = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "commit.gpgsign=false"]

# What grows, how a project of a size is made, the smaller of the two sizes, and the exit status.
_GROWTH: list[tuple[str, Callable[[int], samples.Files], int, int]] = [
    ("files with no mention", samples.quiet_project, 1_000, 0),
    ("files with a request", samples.files_with_requests, 50, FINDINGS),
    ("requests in one file", samples.requests_in_one_file, 30, FINDINGS),
    ("log lines", samples.log, 300, FINDINGS),
    ("lines of Python", samples.long_file, 10_000, FINDINGS),
    ("lines of TypeScript", samples.long_typescript, 5_000, FINDINGS),
]


def packages(bench: Bench) -> Iterator[str]:
    ast_grep = bench.time(AST_GREP, bench.packages)
    yield faster("Nine packages, no cache", bench.time(COLD, bench.packages, FINDINGS), "ast-grep", ast_grep, 2)
    bench.warm(CHECK, bench.packages, FINDINGS)
    yield faster("Nine packages, warm cache", bench.time(CHECK, bench.packages, FINDINGS), "ast-grep", ast_grep, 5)


def semgrep(bench: Bench) -> Iterator[str]:
    seconds = sum(bench.run([*SEMGREP, "."], bench.packages / name) for name in PACKAGES)
    ours = bench.time(COLD, bench.packages, FINDINGS)
    yield faster("Nine packages, no cache", ours, "Semgrep, one by one", seconds, 40)


def _saving(bench: Bench, root: Path) -> Callable[[], float]:
    """Times the check of one more save of the agent, with the cache warm."""
    command, save = [*CHECK, "agent.py"], saver(root)
    bench.warm(command, root, FINDINGS)

    def check_save() -> float:
        save()
        return bench.run(command, root, FINDINGS)

    return check_save


def one_file(bench: Bench) -> Iterator[str]:
    root = bench.project(samples.small_project())
    save = _saving(bench, root)
    seconds, peer = bench.beside_semgrep(lambda: bench.run([*COLD, "agent.py"], root, FINDINGS))
    yield faster("A 300-line file, no cache", seconds, "Semgrep", peer, 6)
    seconds, peer = bench.beside_semgrep(save)
    yield faster("Saving it in a small project", seconds, "Semgrep", peer, 8)
    seconds = asyncio.run(recheck_seconds(bench, root))
    yield faster("Editing it in the language server", seconds, "Semgrep", peer, 40)


def litellm(bench: Bench) -> Iterator[str]:
    root = bench.project({"agent.py": samples.agent()}, beside=bench.packages / LITELLM)
    seconds, peer = bench.beside_semgrep(_saving(bench, root))
    yield faster("Saving the 300-line file inside litellm, warm", seconds, "Semgrep", peer, 4)
    yield memory("Peak memory on litellm, no cache", bench.peak_megabytes(COLD, root), 400)


def quiet(bench: Bench) -> Iterator[str]:
    files = samples.quiet_project()
    root, changed = bench.project(files), list(files)[:3]
    bench.run(["git", "add", "."], root)
    bench.run(["git", *_IDENTITY, "commit", "--no-verify", "--message=start"], root)
    for name in changed:
        (root / name).write_text(f"{files[name]}\nRETRIES = 3\n", encoding="utf-8")
    bench.run(["git", "add", "."], root)
    (manifest,) = yaml.safe_load((samples.REPOSITORY / ".pre-commit-hooks.yaml").read_bytes())
    # git sets this variable during a commit, and the hook then reads the staged text.
    command = ["env", "GIT_INDEX_FILE=.git/index", COMPACTLINT, *shlex.split(manifest["entry"])[1:], *changed]
    bench.warm(command, root, 0)
    floor = bench.time([sys.executable, "-c", "import click"], root)
    yield costs("A commit with no mention of the features", bench.time(command, root), "`import click`", floor, 2)


def commands(bench: Bench) -> Iterator[str]:
    root = bench.project(samples.small_project())
    save = saver(root)
    check = bench.time(CHECK, root, FINDINGS, save)
    jobs = [
        *((f"check --format {name}", FINDINGS) for name in ("concise", "json", "sarif", "github", "gitlab")),
        ("inspect", 0),
        ("check --fix", FINDINGS),
        ("check --fix --unsafe-fixes", 0),
        ("check --write-baseline", 0),
        ("check --baseline compactlint-baseline.json", 0),
    ]
    for job, status in jobs:
        yield costs(f"`{job}`", bench.time([COMPACTLINT, *job.split()], root, status, save), "`check`", check)


def hook(bench: Bench) -> Iterator[str]:
    """pre-commit installs the hook from this repository's last commit."""
    ours = {"repo": str(samples.REPOSITORY), "rev": "HEAD", "hooks": [{"id": "compactlint"}]}
    idle = {"repo": "local", "hooks": [{"id": "idle", "name": "idle", "entry": "true", "language": "system"}]}
    config = {".pre-commit-config.yaml": json.dumps({"repos": [ours, idle]})}
    run = [sys.executable, "-m", "pre_commit", "run"]
    for job, files, status in (
        ("no mention", samples.quiet_project(), 0),
        ("the 300-line file changed", samples.small_project(), FINDINGS),
    ):
        root = bench.project(files | config)
        bench.run(["git", "add", "."], root)
        bench.warm([*run, "compactlint"], root, status)
        # With --all-files, pre-commit does not set the unstaged save aside.
        seconds = bench.time(
            [*run, "compactlint", "--all-files"], root, status, saver(root) if status else lambda: None
        )
        floor = bench.time([*run, "idle", "--all-files"], root)
        yield costs(f"The pre-commit hook, {job}", seconds, "a hook that does nothing", floor)


def scaling(bench: Bench) -> Iterator[str]:
    for what, make, size, status in _GROWTH:
        small, large = (bench.time(COLD, bench.project(make(count)), status) for count in (size, 10 * size))
        yield costs(f"{10 * size:,} {what}", large, f"{size:,}", small, 12)


SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (packages, one_file, litellm, quiet, commands, hook, scaling, semgrep)
}
USUAL = [name for name, section in SECTIONS.items() if section is not semgrep]
