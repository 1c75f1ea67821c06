"""Makes a process on Windows behave as it does elsewhere."""

import io
import os
import sys

_VIRTUAL_TERMINAL_PROCESSING = 0x4


def prepare() -> None:
    # Otherwise a `git.exe` in the checkout would be run in place of the one on the path.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    for stream in (sys.stdout, sys.stderr):
        if stream.isatty():
            _allow_escapes(stream.fileno())
        elif isinstance(stream, io.TextIOWrapper) and not os.environ.get("PYTHONIOENCODING"):
            # A pipe gets the ANSI code page, while CI runners and editors read UTF-8.
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _allow_escapes(descriptor: int) -> None:
    """The classic console prints colour codes as text until it is told otherwise."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
            kernel.SetConsoleMode(handle, mode.value | _VIRTUAL_TERMINAL_PROCESSING)
