"""Paths under Windows's rules, which `ntpath` gives on any system."""

import ntpath
from types import SimpleNamespace

import pytest

from compactlint.base import paths


@pytest.fixture(autouse=True)
def _windows(monkeypatch):
    monkeypatch.setattr(paths, "os", SimpleNamespace(path=ntpath, sep="\\"))


def test_a_path_has_one_spelling():
    assert paths.absolute(r"c:\Repo\a.py") == paths.absolute(r"..\a.py", "C:/Repo/app") == "C:/Repo/a.py"
    assert paths.absolute(r"\\host\share\a.py") == "//host/share/a.py"


def test_a_path_on_another_drive_stays_absolute():
    assert paths.relative("C:/repo/a.py", "C:/repo/app") == "../a.py"
    assert paths.relative("D:/repo/a.py", "C:/repo") == "D:/repo/a.py"


def test_folders_on_two_drives_have_the_first_drives_common_folder():
    assert paths.common_folder(["C:/repo/a", "D:/repo/a", "C:/repo/ab/c"]) == "C:/repo"
    assert paths.common_folder(["C:/a", "C:/b"]) == "C:/"


def test_the_top_of_a_drive_is_a_folder_like_any_other():
    assert paths.folders_of(["C:/a.py", "C:/app/b.py"]) == {"C:/", "C:/app"}
    assert "C:/a.py" in paths.Scope(["C:/"])
