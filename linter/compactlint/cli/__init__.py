"""The command line: thin click commands over the engine."""

import gc
import io
import os
import sys

EXIT_FINDINGS = 1
EXIT_ERROR = 2
EXIT_INTERRUPTED = 130


def main() -> None:
    # Most runs end before a collection would pay for itself. This many objects take some 250 MB.
    gc.set_threshold(1_400_000, 2, 2)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed before we started
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        if sys.platform == "win32":
            from compactlint.cli.windows import prepare

            prepare()
        from compactlint.cli.group import compactlint  # Ctrl-C may come during the imports, too.

        # On Windows, click would expand `--exclude "*.js"` and a name such as `[id].ts` against the disk.
        compactlint(prog_name="compactlint", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except Exception as error:  # A traceback's exit status, 1, would read as "findings".
        print(f"error: internal error: {error!r}", file=sys.stderr)
        sys.exit(EXIT_ERROR)
    finally:
        gc.freeze()  # The interpreter need not collect the trees on its way out.
