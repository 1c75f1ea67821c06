"""Reviews a project's files, reusing each earlier review for as long as all that it read is unchanged."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from compactlint.base import memo
from compactlint.base.outcome import Notice
from compactlint.workspace.cache import Cache
from compactlint.workspace.index import Searches
from compactlint.workspace.reading import size_in
from compactlint.workspace.settings import SettingsByFolder
from compactlint.workspace.traits import CALLS_SDK
from compactlint.workspace.workspace import Answers, RecordingFiles, Workspace, searches_in

if TYPE_CHECKING:
    from compactlint.analysis.review import Review

Job: TypeAlias = Literal["seed", "sample", "comments"]
OnProgress: TypeAlias = Callable[[int, int], None]  # files done, and files to do

_SEEDS_PER_WORKER = 4  # with fewer, forking and parsing shared modules twice cost more than they save
_MEMO_ENTRIES = 4_000  # the newest are kept; a lowered function takes a few kilobytes


class Reviewer:
    def __init__(self, workspace: Workspace, cache: Cache, *, may_fork: bool, on_progress: OnProgress) -> None:
        self._workspace = workspace
        self._cache = cache
        self._key = f"reviews in {workspace.root}"
        self._may_fork = may_fork
        self._on_progress = on_progress
        self._is_changed = self._is_memo_changed = False

    @cached_property
    def _memo(self) -> memo.Memo:
        return self._cache.load(f"memo of {self._key}") or {}

    @cached_property
    def _known(self) -> dict[tuple[Job, str], tuple[str, Answers, Review]]:
        """Each review, behind the settings and the answers that it rests on."""
        return self._cache.load(self._key) or {}

    def review(
        self, job: Job, paths: Sequence[str], settings: SettingsByFolder
    ) -> tuple[dict[str, Review], list[Notice]]:
        """The reviews, in the order of the paths, and the internal errors."""
        premise = "" if job == "comments" or not paths else settings.analysis_key
        pending = [path for path in paths if not self._holds(job, path, premise)]
        errors = self._redo(job, pending, settings, premise) if pending else []
        return {path: self._known[job, path][2] for path in paths if (job, path) in self._known}, errors

    def searches(self) -> Searches:
        """The word searches that the reviews rest on."""
        return {
            search: found for _, answers, _ in self._known.values() for search, found in searches_in(answers).items()
        }

    def save(self) -> None:
        if self._is_changed:
            entries = self._workspace.index.entries
            self._cache.save(self._key, {key: known for key, known in self._known.items() if key[1] in entries})
            self._is_changed = False
        if self._is_memo_changed:
            self._cache.save(f"memo of {self._key}", self._memo)
            self._is_memo_changed = False

    def _holds(self, job: Job, path: str, premise: str) -> bool:
        known = self._known.get((job, path))
        return known is not None and known[0] == premise and self._workspace.still_gives(known[1])

    def _remember(self, added: memo.Memo) -> None:
        if added:
            self._memo.update(added)
            for key in list(self._memo)[:-_MEMO_ENTRIES]:
                del self._memo[key]
            self._is_memo_changed = True

    def _likely_effort(self, path: str) -> tuple[int, int]:
        """Long jobs go first, since one that started last would keep the other workers waiting."""
        stamp, traits = self._workspace.index.entries[path]
        return traits & CALLS_SDK, size_in(stamp)

    def _redo(self, job: Job, paths: list[str], settings: SettingsByFolder, premise: str) -> list[Notice]:
        from compactlint.analysis.jobs import review_comments, review_sample, review_seed
        from compactlint.engine.workers import JobFailure, run_jobs, worker_count

        review = {"seed": review_seed, "sample": review_sample, "comments": review_comments}[job]

        known = self._memo if self._cache.enabled else None

        def work(path: str) -> tuple[Answers, Review, memo.Memo]:
            files = RecordingFiles(self._workspace)
            with memo.using(known) as added:
                return files.answers, review(path, files, settings), added

        self._is_changed = True
        workers = min(worker_count(), len(paths) // _SEEDS_PER_WORKER) if self._may_fork and job == "seed" else 1
        paths = sorted(paths, key=self._likely_effort, reverse=True) if workers > 1 else paths
        errors = []
        self._on_progress(0, len(paths))
        for done, (path, result) in enumerate(run_jobs(work, paths, max(workers, 1)), start=1):
            if isinstance(result, JobFailure):
                self._known.pop((job, path), None)
                errors.append(Notice(path, f"internal error, so this file was not checked: {result}"))
            else:
                self._known[job, path] = (premise, *result[:2])
                self._remember(result[2])
                self._workspace.index.searches.update(searches_in(result[0]))
            self._on_progress(done, len(paths))
        return errors
