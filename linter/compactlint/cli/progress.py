"""A line of progress on a terminal, for runs that take a while."""

import os
import sys
import threading
from itertools import cycle

DELAY_SECONDS = 1.0
_FRAME_SECONDS = 0.1
_ERASE_LINE = b"\r\x1b[K"


class Progress:
    def __init__(self) -> None:
        self._status = "Reading files"
        self._finished = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def __enter__(self) -> "Progress":
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            self._painter.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        if self._painter.is_alive():
            self._painter.join()

    def update(self, done: int, total: int) -> None:
        self._status = f"Examining files: {done} of {total}"

    def _paint(self) -> None:
        if self._finished.wait(DELAY_SECONDS):
            return
        # Writing to the descriptor takes no lock, which a worker forked at this moment would inherit.
        terminal = sys.stderr.fileno()
        for frame in cycle("|/-\\"):
            os.write(terminal, _ERASE_LINE + f"{frame} {self._status}".encode())
            if self._finished.wait(_FRAME_SECONDS):
                break
        os.write(terminal, _ERASE_LINE)
