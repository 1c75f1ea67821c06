"""Whatever the evaluator calls known or absent is so, in every real run of a generated program."""

import builtins
import copy
import json
import shutil
import subprocess
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings

from compactlint.analysis.search import Search
from compactlint.clients.dispatcher import LIBRARIES
from compactlint.interp.guards import ALWAYS, NEVER, any_of, certain
from compactlint.interp.values import ABSENT, Items, Known, Record, Text, Unknown
from compactlint.semantic.program import Program
from compactlint.spec.markers import mentions
from compactlint.workspace.disk import Disk
from compactlint.workspace.workspace import RecordingFiles, Workspace
from interp.programs import JAVASCRIPT, PYTHON, Sample, samples

WORLDS = [
    ({"A": a, "B": b, "SIZE": size, "TIMES": times}, environment)
    for a, b, size, times, environment in product(
        (False, True), (False, True), ("small", "large", "other"), (0, 1, 3), ({}, {"LEVEL": "6"})
    )
]


def run_python(text):
    requests, code = [], compile(text, "program.py", "exec")
    messages = SimpleNamespace(create=lambda **request: requests.append(request))
    sdk = SimpleNamespace(Anthropic=lambda: SimpleNamespace(beta=SimpleNamespace(messages=messages)))
    for inputs, environment in WORLDS:
        system = SimpleNamespace(environ=environment, getenv=environment.get)
        modules = {"anthropic": sdk, "copy": copy, "inputs": SimpleNamespace(**inputs), "os": system}
        importer = {"__import__": lambda name, *_, modules=modules: modules[name]}
        exec(code, {"__builtins__": vars(builtins) | importer, "__name__": "__main__"})
    return requests


@pytest.fixture(scope="module")
def run_javascript():
    if not shutil.which("node"):
        pytest.skip("needs Node")
    command = ["node", Path(__file__).with_name("run_programs.cjs")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as node:

        def run(text):
            print(json.dumps([text, WORLDS]), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield run


def resolved_bodies(sample):
    root = "/project"
    path = f"{root}/program.{'py' if sample.language == PYTHON else 'cjs'}"
    workspace = Workspace(root)
    workspace.update({path: b""}, Disk({path: sample.text.encode()}))
    files = RecordingFiles(workspace)
    search = Search(Program(files, LIBRARIES, mentions))
    search.explore(files.parsed(path))
    return [exchange.request.body for exchange in search.exchanges() if exchange.request.is_sent]


def agreement(field, real):
    """The condition under which the evaluator allows that a field holds this data, or is ABSENT."""
    return any_of(one.when & _agreement(one, real) for one in field.alternatives())


def _agreement(field, real):
    value = field.value
    if isinstance(value, Unknown):
        return ALWAYS
    if isinstance(value, Known):
        return certain(value.value == real)
    if isinstance(value, Text):
        return certain(isinstance(real, str))
    if isinstance(value, Items) and isinstance(real, list):
        return _list_agreement(field.elements(), real)
    if isinstance(value, Record) and isinstance(real, dict):
        together = ALWAYS
        for key in dict.fromkeys([*real, *field.keys()]):
            together &= agreement(field.get(key), real.get(key, ABSENT))
        return together
    return certain(value is ABSENT and real is ABSENT)


def _list_agreement(elements, real):
    """Like matching a pattern, in which an element may be conditional, or stand for any run of elements."""
    matched = [ALWAYS] + [NEVER] * len(real)  # when the elements so far are the first 0, 1, 2... real ones
    for element in elements:
        if element.is_many:
            taken = [any_of(matched[: count + 1]) for count in range(len(matched))]
        else:
            taken = [NEVER] + [before and before & agreement(element, item) for before, item in zip(matched, real)]  # noqa: B905
        matched = [(element.when & now) | (~element.when & before) for before, now in zip(matched, taken, strict=True)]
    return matched[-1]


def assert_sound(sample, run):
    bodies = resolved_bodies(sample)
    requests = run(sample.text)
    distinct = {json.dumps(request): (request, world) for request, world in zip(requests, WORLDS, strict=True)}
    for request, world in distinct.values():
        assert any(agreement(body, request).can_hold() for body in bodies), f"with {world} it sends {request}"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(samples(PYTHON))
def test_python(sample):
    assert_sound(sample, run_python)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(sample=samples(JAVASCRIPT))
def test_javascript(run_javascript, sample):
    assert_sound(sample, run_javascript)


@pytest.mark.parametrize(
    "body",
    [
        "if A: box.size = 1",
        "for _ in range(TIMES): box.grow()",
        "for _ in range(TIMES): edits = [*edits, other]",
        "for _ in range(3):\n        if A: break\n        edits = [*edits, other]",
        "edits.append(edit); edits.pop()",
        "edits.append(other)\n    if A: edits.reverse()\n    s = edits[0]['type']",
        "if A: edits.insert(0, other)\n    edits[0] = SHARED",
    ],
)
def test_rare_python_shapes(body):
    assert_sound(Sample(PYTHON, f"\n    {body}"), run_python)


@pytest.mark.parametrize(
    "body",
    [
        's = "abab".replace("a", "b");',
        "Object.assign(edit, { x: undefined });",
        "other = { ...edit, ...{ x: A ? 2 : undefined } };",
        'edit.z = undefined; n = "z" in edit ? 2 : 3;',
    ],
)
def test_rare_javascript_shapes(run_javascript, body):
    assert_sound(Sample(JAVASCRIPT, body), run_javascript)


@pytest.mark.parametrize(
    ("analysed", "really_run"),
    [
        ('edit["y"] = scaled(LIMIT)', 'edit["y"] = LIMIT'),
        ('alias.pop("x")', "pass"),
        ("pass", "stamp(alias)"),
        ("edits.append(other)", "edits.insert(0, other)"),
        ("if A: edits.append(other)", "if B: edits.append(other)"),
        ("box.grow()", "pass"),
    ],
)
def test_a_wrong_value_key_order_or_condition_would_be_noticed(analysed, really_run):
    other = Sample(PYTHON, f"\n    {really_run}")
    with pytest.raises(AssertionError, match="it sends"):
        assert_sound(Sample(PYTHON, f"\n    {analysed}"), lambda _: run_python(other.text))
