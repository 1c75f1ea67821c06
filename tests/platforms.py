"""Marks for the tests that need something which not every system has."""

import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell, modes, links or file names")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits, forks or file names")
