"""What git knows of a repository's files. Nothing here changes the repository."""

import os
from collections.abc import Mapping

from compactlint.base.paths import as_prefix

_PLAIN_FILE = b"100"  # how its mode starts; links and submodules have others


class GitError(Exception):
    """The message names the cause, in one line."""


class Repository:
    def __init__(self, root: str, environment: Mapping[str, str] | None = None) -> None:
        """Inside a hook, git's own variables say which index is being committed. They hold for no other repository."""
        self.root = root
        self._environment = environment or {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}

    def tracked(self) -> list[str]:
        return self._paths(self._run("ls-files", "-z"))

    def has_commit(self) -> bool:
        return not self._run("cat-file", "--batch-check", stdin=b"HEAD\n").endswith(b"missing\n")

    def changed_since_head(self) -> dict[str, bytes | None]:
        """Each path that may differ from HEAD in the index or on the disk, with its blob there if it has one."""
        return self._differences("diff-index", "HEAD") | self.staged()

    def staged(self) -> dict[str, bytes | None]:
        return self._differences("diff-index", "--cached", "HEAD")

    def unstaged(self) -> dict[str, bytes | None]:
        """Each path that differs between the index and the disk, with its blob in the index."""
        return self._differences("diff")

    def contents(self, blobs: Mapping[str, bytes]) -> dict[str, bytes]:
        output, contents, start = self._run("cat-file", "--batch", stdin=b"\n".join([*blobs.values(), b""])), {}, 0
        for path in blobs:
            end = output.index(b"\n", start)
            if (size := output[start:end].rpartition(b" ")[2]).isdigit():  # a partial clone may lack the blob
                contents[path] = output[end + 1 : (end := end + 1 + int(size))]
            start = end + 1
        return contents

    def _differences(self, command: str, *arguments: str) -> dict[str, bytes | None]:
        options = ("-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules")
        fields = self._run(command, *options, *arguments, "--").split(b"\0")
        rows = (row.removeprefix(b":").split() for row in fields[:-1:2])
        blobs = (blob if mode.startswith(_PLAIN_FILE) else None for mode, _, blob, *_ in rows)
        return dict(zip(self._paths(b"\0".join(fields[1::2])), blobs, strict=True))

    def _paths(self, listing: bytes) -> list[str]:
        prefix = as_prefix(self.root)
        return [prefix + name for name in os.fsdecode(listing).split("\0") if name]

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        import subprocess

        # A checkout's own configuration could name a program as its file monitor.
        command = ["git", "--git-dir=.git", "--work-tree=.", "--no-optional-locks", "-c", "core.fsmonitor=false"]
        try:
            done = subprocess.run(
                [*command, *arguments], cwd=self.root, env=self._environment, input=stdin, capture_output=True
            )
        except OSError as error:
            raise GitError(f"cannot run git: {error.strerror}") from error
        if done.returncode:
            raise GitError(os.fsdecode(done.stderr).strip().partition("\n")[0])
        return done.stdout
