"""The text that is piped in, which `--fix` has to pipe out again."""

import shutil
import sys

from compactlint.cli.terminal import Failure, output
from compactlint.syntax.limits import MAX_FILE_BYTES
from compactlint.workspace.reading import TOO_LARGE


class Stdin:
    def __init__(self) -> None:
        self.data = b""  # what has been read, or what that has become

    def read(self) -> bytes:
        self.data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        if len(self.data) > MAX_FILE_BYTES:
            raise Failure(f"cannot read stdin: {TOO_LARGE}")
        return self.data

    def give_back(self) -> None:
        with output() as stream:
            stream.buffer.write(self.data)
            if not sys.stdin.isatty():
                shutil.copyfileobj(sys.stdin.buffer, stream.buffer)
