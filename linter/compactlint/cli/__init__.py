"""The command line: thin click commands over the engine."""

import gc
import io
import os
import sys

from compactlint.cli.group import compactlint
from compactlint.cli.terminal import EXIT_ERROR, EXIT_INTERRUPTED, complain


def main() -> None:
    # A run is short and frees little, so frequent collections would only cost time.
    gc.set_threshold(200_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        compactlint(prog_name="compactlint")
    except KeyboardInterrupt:
        os._exit(EXIT_INTERRUPTED)
    except Exception as error:  # Exit status 1 would read as "findings".
        complain(f"internal error: {type(error).__name__}: {error}")
        sys.exit(EXIT_ERROR)
    finally:
        gc.freeze()  # The interpreter need not collect the trees on its way out.
