"""What each fuzzer does with a project. A target raises on a fault, and returns whether the input parsed."""

import ast
import json
import tomllib
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import yaml
from click.testing import CliRunner

from compactlint.base.source import UnreadableError, language_of
from compactlint.cli.group import compactlint
from compactlint.engine import workers
from compactlint.syntax.decode import decode
from compactlint.syntax.navigation import children
from compactlint.syntax.parse import comments, is_templated, parse
from fuzz.projects import Project

_VIEWS = [["inspect"], *(["check", "--format", name] for name in ("full", "json", "sarif", "github", "gitlab"))]
_OTHER_PARSERS: dict[str, Callable[[str], object]] = {
    ".py": ast.parse,
    ".ipynb": json.loads,
    ".json": json.loads,
    ".toml": tomllib.loads,
    ".yaml": lambda text: list(yaml.safe_load_all(text)),
    ".yml": lambda text: list(yaml.safe_load_all(text)),
}


def front_ends(project: Project) -> bool:
    """Every file is lowered whole or refused, and every span lies within its text."""
    results = [lowers_whole(name, text.encode()) for name, text in project.items() if language_of(name)]
    return all(results)


def analysis(project: Project) -> bool:
    """The evaluator, the rules and a report run to their end."""
    with _checked_out(project):
        view = _VIEWS[sum(map(len, project.values())) % len(_VIEWS)]
        return "syntax-error" not in _run(*view)


def fixers(project: Project) -> bool:
    """Fixing settles in one run, and what the language's own parser accepted before, it accepts after."""
    with _checked_out(project):
        output = _run("check", "--fix", "--unsafe-fixes", "--format", "concise")
        assert "unsettled" not in output, "the fixes do not settle"
        assert "would not parse" not in output, "a fix breaks the syntax"
        fixed = _read(project)
        if fixed != project:
            for name, text in fixed.items():
                assert _is_valid(name, text) or not _is_valid(name, project[name]), "a fix spoilt a file"
            _run("check", "--fix", "--unsafe-fixes", "--format", "concise")
            assert _read(project) == fixed, "a second run fixes more"
        return "syntax-error" not in output


TARGETS: dict[str, Callable[[Project], bool]] = {"front-ends": front_ends, "analysis": analysis, "fixers": fixers}


def lowers_whole(name: str, data: bytes) -> bool:
    try:
        source = decode(f"/project/{name}", data)
        is_templated(source)
        spans, module = comments(source), parse(source)
    except UnreadableError:
        return False
    pending = list(module.body)
    while pending:
        node = pending.pop()
        spans.append(node.span)
        pending += children(node)
    for span in (*spans, *(error.span for error in module.errors)):
        assert 0 <= span.start <= span.end <= len(source.text), "a span lies outside the text"
    return not module.errors


@contextmanager
def _checked_out(project: Project) -> Iterator[None]:
    """Work in a copy of the project, with jobs that raise where they would report an internal error."""
    with TemporaryDirectory() as folder, chdir(folder), patch.object(workers, "_attempt", lambda job, path: job(path)):
        Path(".git").mkdir()
        for name, text in project.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text.encode())
        yield


def _run(*arguments: str) -> str:
    options = ["--no-cache", *(["--select", "all"] if arguments[0] == "check" else [])]
    result = CliRunner().invoke(compactlint, [*arguments, *options], catch_exceptions=False)
    # A mutation may spoil a settings file. Nothing else keeps the job from being done.
    assert result.exit_code < 2 or ".toml" in result.output, result.output
    return result.output


def _read(project: Project) -> Project:
    return {name: Path(name).read_bytes().decode() for name in project}


def _is_valid(name: str, text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            _OTHER_PARSERS.get(Path(name).suffix, str)(text.removeprefix("\ufeff"))
    except (SyntaxError, ValueError, RecursionError, yaml.YAMLError):
        return False
    return True
