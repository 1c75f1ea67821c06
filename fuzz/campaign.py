"""Runs one target for a time. It goes on after a failure, and keeps one reduced input for each distinct one."""

import signal
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from fuzz.mutations import mutate
from fuzz.projects import Project, pack

SLOW_SECONDS = 3  # of processor time, for one input
_REDUCING_SECONDS = 3


class TooSlow(BaseException):
    """No handler in the linter may swallow this."""


class Failure(NamedTuple):
    kind: str  # the same for two inputs that meet the same fault
    details: str


@dataclass
class Campaign:
    target: Callable[[Project], bool]
    folder: Path
    is_rough: bool
    inputs: int = 0
    parsed: int = 0
    failures: set[str] = field(default_factory=set)

    def run(self, minutes: float) -> None:
        @settings(deadline=None, database=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.randoms(use_true_random=True))
        def batch(random: Random) -> None:
            if time.monotonic() < end:
                self._try(mutate(Random(random.getrandbits(64) + self.inputs), is_rough=self.is_rough))

        end = time.monotonic() + minutes * 60
        signal.signal(signal.SIGPROF, _interrupt)
        self.folder.mkdir(parents=True, exist_ok=True)
        while time.monotonic() < end:
            batch()

    def _try(self, project: Project) -> None:
        (self.folder / "last-input").write_bytes(pack(project, "Kept in case the process dies."))
        outcome = self._attempt(project)
        self.inputs += 1
        self.parsed += outcome is True
        if isinstance(outcome, Failure) and outcome.kind not in self.failures:
            self.failures.add(outcome.kind)
            path = self.folder / f"{outcome.kind}.txtar"
            path.write_bytes(pack(self._reduced(project, outcome.kind), outcome.details))
            print(path, flush=True)

    def _attempt(self, project: Project) -> bool | Failure:
        signal.setitimer(signal.ITIMER_PROF, SLOW_SECONDS)
        try:
            return self.target(project)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A panic in a native parser is no Exception.
            frame = [one for one in traceback.extract_tb(error.__traceback__) if one.filename != __file__][-1]
            kind = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            return Failure(kind, "".join(traceback.format_exception(error, limit=-5)))
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def _reduced(self, project: Project, kind: str) -> Project:
        """Drop runs of lines, long ones first, for as long as the failure stays."""
        end = time.process_time() + _REDUCING_SECONDS
        for size in (1_000, 16, 8, 4, 2, 1):
            for name in project:
                for start in reversed(range(0, project[name].count("\n") + 1, size)):
                    if time.process_time() > end:
                        return project
                    lines = project[name].split("\n")
                    smaller = {**project, name: "\n".join(lines[:start] + lines[start + size :])}
                    outcome = self._attempt(smaller)
                    if isinstance(outcome, Failure) and outcome.kind == kind:
                        project = smaller
        return project


def _interrupt(*_: object) -> None:
    raise TooSlow
