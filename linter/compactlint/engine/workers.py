"""Runs jobs so that none can take the others down: each on a deep stack, and many of them in forked processes."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")

# The analysis recurses as deeply as the linted code nests. The stack has room for this many frames, C frames included.
RECURSION_LIMIT = 12_000
_STACK_BYTES = 128 * 2**20
_FRAME_SLOTS = 2**17
_MAX_WORKERS = 4
_WAIT_SECONDS = 0.2

_forked_job: Callable[[str], Any]  # inherited through the fork, with all that it refers to


class JobFailure(str):
    """What went wrong inside the linter, in one line."""


def worker_count() -> int:
    # Only Linux forks safely without an exec, and a spawned worker would have to import and index everything again.
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), _MAX_WORKERS)
    return 1


def run_jobs(job: Callable[[str], T], paths: Sequence[str], workers: int) -> Iterator[tuple[str, T | JobFailure]]:
    if workers == 1:
        yield from ((path, _attempt(job, path)) for path in paths)
        return
    pending = dict.fromkeys(paths)
    while pending:
        for path, result in _run_forked(job, list(pending), workers):
            del pending[path]
            yield path, result
        if pending and workers == 1:
            culprit = next(iter(pending))
            del pending[culprit]
            yield culprit, JobFailure("the process that examined it died")
        # A worker died. With one worker, the next death tells which file is to blame.
        workers = 1


def _attempt(job: Callable[[str], T], path: str) -> T | JobFailure:
    results: list[T | JobFailure] = []

    def work() -> None:
        try:
            results.append(job(path))
        except BaseException as error:  # A panic in a native parser is no Exception.
            results.append(JobFailure(f"{type(error).__name__}: {error}".partition("\n")[0]))

    # CPython maps and unmaps a block of frames each time that the depth crosses one's end, which the evaluator does
    # constantly. One oversized frame at the bottom makes it take a single large block instead. Without it, saves
    # on five real projects took 7 to 23% more processor time (CPython 3.11, Linux).
    work.__code__ = work.__code__.replace(co_stacksize=_FRAME_SLOTS)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    usual = threading.stack_size(_STACK_BYTES)
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    threading.stack_size(usual)
    while thread.is_alive():
        thread.join(_WAIT_SECONDS)  # On Windows, Ctrl-C does not end a wait.
    return results[0]


def _run_forked(job: Callable[[str], T], paths: list[str], workers: int) -> Iterator[tuple[str, T | JobFailure]]:
    """Yields results in order, and stops early if a worker dies."""
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    global _forked_job
    _forked_job = job
    gc.freeze()  # A collection in a worker would touch, and so copy, every page that it shares with this process.
    pool = ProcessPoolExecutor(
        workers, multiprocessing.get_context("fork"), signal.signal, (signal.SIGINT, signal.SIG_DFL)
    )
    try:
        yield from zip(paths, pool.map(_attempt_forked, paths), strict=True)
    except BrokenProcessPool:
        pass
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _attempt_forked(path: str) -> Any:
    return _attempt(_forked_job, path)
