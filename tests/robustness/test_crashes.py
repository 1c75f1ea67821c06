"""Each input that once made a fuzzer fail, and a short seeded run of each fuzzer."""

from pathlib import Path
from random import Random

import pytest
from fuzz.mutations import mutate
from fuzz.projects import unpack
from fuzz.targets import TARGETS
from hypothesis import given, settings
from hypothesis import strategies as st

CRASHES = sorted(Path(__file__).with_name("crashes").glob("*.txtar"))


@pytest.mark.parametrize("path", CRASHES, ids=lambda path: path.stem)
def test_an_input_that_once_failed(checkout, path):
    project = unpack(path.read_bytes())
    for target in TARGETS.values():  # Each asserts what must hold for any input.
        target(project)
    checkout.write(project)
    assert checkout.report()["summary"]["cut_short"] == []


@pytest.mark.parametrize("name", TARGETS)
@settings(derandomize=True, deadline=None, max_examples=25)
@given(seed=st.integers())
def test_mutated_fixtures(name, seed):
    TARGETS[name](mutate(Random(seed), is_rough=name == "front-ends"))
