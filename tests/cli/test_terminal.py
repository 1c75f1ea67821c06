import io
import os
import sys

import pytest

from compactlint.cli import progress, windows
from compactlint.engine.linter import Linter
from platforms import posix_only
from workspace.samples import CLEARING, FAULTY


@pytest.mark.parametrize(
    ("environment", "arguments", "is_colored"),
    [
        ({}, [], False),
        ({"FORCE_COLOR": "1"}, [], True),
        ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, [], False),
        ({"NO_COLOR": "1"}, ["--color", "always"], True),
        ({"FORCE_COLOR": "1"}, ["--color", "never"], False),
    ],
)
def test_colour(checkout, monkeypatch, environment, arguments, is_colored):
    checkout.write({"a.py": FAULTY})
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert ("\x1b[" in checkout.run(*arguments).stdout) is is_colored


@pytest.mark.parametrize("format_name", ["full", "json"])
def test_a_closed_pipe_ends_quietly_with_the_usual_status(checkout, format_name):
    checkout.write({"a.py": FAULTY})
    reader, writer = os.pipe()
    os.close(reader)
    result = checkout.spawn("--format", format_name, "--fail-on", "never", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


def test_ctrl_c_ends_quietly(checkout, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(Linter, "check", interrupt)
    result = checkout.run()
    assert (result.exit_code, result.output) == (130, "")


def test_a_stream_that_cannot_show_every_character(checkout, monkeypatch):
    checkout.write({"中文.py": FAULTY.replace("\n", "  # 😀\n")})
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    result = checkout.spawn()
    assert (result.returncode, result.stderr) == (1, b"")
    assert CLEARING.encode() in result.stdout


@pytest.mark.parametrize(("chosen", "expected"), [("", "中".encode()), ("cp1252", rb"\u4e2d")])
def test_a_pipe_on_windows_gets_utf8_unless_told_otherwise(monkeypatch, chosen, expected):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", "backslashreplace", write_through=True)
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", {"PYTHONIOENCODING": chosen})
        for name in ("stdout", "stderr"):
            patch.setattr(sys, name, pipe)
        windows.prepare()
    pipe.write("中\udcff")
    assert pipe.buffer.getvalue() == expected + rb"\udcff"


@posix_only
def test_progress_shows_on_a_terminal_and_is_erased(monkeypatch):
    screen, terminal = os.openpty()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    with open(screen, "rb", buffering=0) as shown, open(terminal, "w", encoding="utf-8") as stderr:
        monkeypatch.setattr(sys, "stderr", stderr)
        line = progress.Progress()
        line.update(3, 7)
        with line:
            text = shown.read(1000)
        while not text.endswith(b"\r\x1b[K"):
            text += shown.read(1000)
    assert b"3 of 7" in text


def test_no_progress_goes_into_a_pipe(checkout, monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    checkout.write({"a.py": FAULTY})
    assert checkout.run().stderr == ""


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("expl", "plain,explain"),
        ("explain synt", "plain,syntax-error"),
        ("check --select all,synt", "plain,all,syntax-error"),
        ("--ignore synt", "plain,syntax-error"),
        ("--no-c", "plain,--no-cache"),
        ("src/", "file,src/"),
    ],
)
def test_shell_completion(checkout, monkeypatch, words, expected):
    monkeypatch.setenv("_COMPACTLINT_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"compactlint {words}")
    monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
    assert checkout.run().stdout.split() == [expected]
