"""No finding may change when a case is rewritten in a way that keeps its meaning. See fixtures/README.md."""

import os

import pytest

from rules.cases import CASES
from rules.metamorphic.project import Project, mix

SEEDS = range(int(os.environ.get("METAMORPHIC_SEEDS", "1")))
ONLY = os.environ.get("METAMORPHIC_ONLY", "").replace(",", " ").split()


def findings(checkout, project, options):
    checkout.write(project.files)
    report = checkout.report("--no-cache", *options)
    assert report["summary"]["errors"] == []
    return sorted((found["rule"], *project.place(found)) for found in report["findings"])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", CASES)
def test_a_rewrite_changes_no_finding(name, seed, checkout):
    case, kinds = CASES[name], ONLY or mix(name, seed)
    project = Project(case.files)
    before = findings(checkout, project, case.options)
    after = findings(checkout, project.rewrite(kinds, f"{name} {seed}"), case.options)
    assert after == before, f"changed by {', '.join(kinds)}"
