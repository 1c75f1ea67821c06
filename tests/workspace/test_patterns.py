import shutil
import subprocess
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.workspace.patterns import Layers


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("*.py", "a/b.py", True),
        ("/b.py", "a/b.py", False),
        ("a/*.py", "a/b/c.py", False),
        ("a/**/c.py", "a/c.py", True),
        ("gen/", "a/gen/b.py", True),
        ("gen/", "a/gen", False),
        ("*.py[cod]", "a.pyc", True),
        (r"app/\[id\].ts", "app/[id].ts", True),
        (r"\#a.py", "#a.py", True),
        ("#a.py", "#a.py", False),
        ("a.py  ", "a.py", True),
        ("*a" * 40 + "b", "a" * 200, False),
        ("**/" * 40 + "b/a", "a/" * 40 + "a", False),
    ],
)
def test_examples(pattern, path, expected):
    assert Layers().under("/p", [pattern]).covers(f"/p/{path}") is expected


FOLDERS = ["", "a/", "b/", "a/b/", "b/ab/", "a/b/a/"]
PATHS = [folder + name for folder, name in product(FOLDERS, ["a.py", "b.ts", "ab.py"])]
SEGMENTS = st.sampled_from(["a", "b", "ab", "*", "**", "*.py", "a*", "?.ts", "[ab]", "[^a]*", "a.py"])
LINES = st.builds(
    lambda start, segments, end: start + "/".join(segments) + end,
    st.sampled_from(["", "/", "!", "!/"]),
    st.lists(SEGMENTS, min_size=1, max_size=3),
    st.sampled_from(["", "/"]),
)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    root = tmp_path_factory.mktemp("git")
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    for path in PATHS:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()
    return root


@settings(derandomize=True, max_examples=150, deadline=None)
@given(lines=st.lists(LINES, min_size=1, max_size=4))
def test_agrees_with_git(repository, lines):
    (repository / ".gitignore").write_bytes("\n".join(lines).encode())
    command = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
    kept = subprocess.run(command, cwd=repository, capture_output=True, encoding="utf-8", check=True).stdout.split()
    assert {path for path in PATHS if not Layers().under("/p", lines).covers(f"/p/{path}")} == set(kept) - {
        ".gitignore"
    }
