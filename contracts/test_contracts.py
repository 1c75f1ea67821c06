"""What the linter resolves from a program's text is what the real library sends."""

from pathlib import Path

import pytest
from views import as_resolved, inspected, on_the_wire

from compactlint.spec.models import Catalogue

PROGRAMS = sorted(path for path in Path(__file__).parent.glob("programs/*/*") if path.suffix in (".py", ".mjs"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_resolved_request_is_the_one_on_the_wire(program, runner):
    (recording,) = runner.run(program)
    wire = on_the_wire(recording)
    requests = inspected(program)
    if not requests:
        assert not wire.edits, "the linter found no request"
        return
    (request,) = requests
    resolved = as_resolved(request, wire)
    assert resolved.edits == wire.edits
    assert resolved.betas == wire.betas
    assert model_ids(resolved) == model_ids(wire)


def model_ids(view):
    """Bedrock's and the frameworks' spellings name the same models."""
    return [Catalogue().find(spelling).id for spelling in view.models]
