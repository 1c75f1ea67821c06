"""Chooses a report's format. Each is a module here with a `write`, imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from compactlint.base.outcome import Outcome
    from compactlint.reports.view import View

FORMATS = ("full", "concise", "json", "sarif", "github", "gitlab")


def write_report(format: str, outcome: "Outcome", view: "View", stream: TextIO) -> None:
    import_module(f"compactlint.reports.{format}").write(outcome, view, stream)
