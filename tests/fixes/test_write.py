import os
import subprocess

import pytest

from compactlint.fixes.change import Change
from compactlint.fixes.diff import unified_diff
from compactlint.fixes.write import WriteError, write_atomically, write_change
from compactlint.syntax.decode import decode
from platforms import posix_only

AS_SAVED = [
    b"a = 1\n",
    b"a = 1",
    b"\xef\xbb\xbfa = 1\r\nb = 2\r\n",
    b"# coding: latin-1\na = 1  # \xe9\n",
    "a = 1  # \u2028 \f 好\rb = 2\n".encode(),
]


def change_of(file, data):
    file.write_bytes(data)
    source = decode(file.as_posix(), data)
    return Change(source, source.text.replace("a = 1", "a = 2"))


def test_a_new_file_is_created(tmp_path):
    write_atomically(str(tmp_path / "new"), b"data")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("new", b"data")]


@pytest.mark.parametrize("link", [pytest.param(os.symlink, marks=posix_only), os.link])
def test_mode_and_links_stay(tmp_path, link):
    file, other = tmp_path / "file", tmp_path / "other"
    file.write_bytes(b"old and longer")
    file.chmod(0o750)
    mode = file.stat().st_mode  # Windows keeps only some of the bits.
    link(file, other)
    write_atomically(str(other), b"new")
    assert file.read_bytes() == b"new"
    assert file.samefile(other)
    assert file.stat().st_mode == mode
    assert sorted(tmp_path.iterdir()) == [file, other]


@pytest.mark.parametrize("data", AS_SAVED)
def test_encoding_and_line_ends_stay(tmp_path, data):
    file = tmp_path / "agent.py"
    write_change(change_of(file, data))
    assert file.read_bytes() == data.replace(b"a = 1", b"a = 2")


def test_a_file_that_changed_is_left_alone(tmp_path):
    file = tmp_path / "agent.py"
    change = change_of(file, b"a = 1\n")
    file.write_bytes(b"a = 3\n")
    with pytest.raises(WriteError, match="changed after it was read"):
        write_change(change)
    assert file.read_bytes() == b"a = 3\n"


def test_a_failed_write_leaves_the_file_and_nothing_else(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    file = tmp_path / "agent.py"
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(WriteError, match="No space left"):
        write_change(change_of(file, b"a = 1\n"))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"a = 1\n"]


@pytest.mark.parametrize("data", AS_SAVED)
@pytest.mark.parametrize("name", ["agent.py", "my 代理.py", pytest.param('a"b\tc.py', marks=posix_only)])
def test_git_applies_the_diff(tmp_path, data, name):
    file = tmp_path / name
    patch = unified_diff(change_of(file, data), name).encode("utf-8", "surrogateescape")
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply"], input=patch, cwd=tmp_path, check=True)
    assert file.read_bytes() == data.replace(b"a = 1", b"a = 2")
