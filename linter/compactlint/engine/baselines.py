"""Which baseline file applies to which projects."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from compactlint.engine.project_checker import ProjectChecker
from compactlint.project.paths import absolute, as_prefix, is_within
from compactlint.project.root import marked_root
from compactlint.project.skips import BASELINE_NAME


class BaselineUse(NamedTuple):
    path: str
    root: str  # what the paths in the file are relative to
    projects: list[ProjectChecker]
    is_chosen: bool  # a setting or an option names it, so it has to exist


def baselines_of(projects: Iterable[ProjectChecker]) -> list[BaselineUse]:
    sharing = defaultdict(list)
    for project in projects:
        sharing[project.settings.baseline or as_prefix(project.root) + BASELINE_NAME].append(project)
    return [
        BaselineUse(path, _root_for(path, group), group, any(project.settings.baseline for project in group))
        for path, group in sharing.items()
    ]


def _root_for(baseline: str, projects: list[ProjectChecker]) -> str:
    """In a monorepo, a shared baseline reads the same whichever of its projects are checked."""
    common = absolute(os.path.commonpath([project.root for project in projects]))
    home = marked_root(os.path.dirname(baseline))
    return home if home and is_within(common, home) else common
