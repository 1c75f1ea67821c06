"""Runs intents on text in which «…» marks a span, and single guillemets a second one."""

import re

from compactlint.base.intents import Remedy
from compactlint.base.source import Span
from compactlint.fixes.draft import splice_of
from compactlint.fixes.plan import plan
from compactlint.fixes.splices import spliced
from compactlint.syntax.decode import decode
from compactlint.syntax.parse import parse


def unmarked(text):
    return re.sub("[«»‹›]", "", text)


def load(suffix, text, encoding="utf-8"):
    return parse(decode(f"/project/agent.{suffix}", text.encode(encoding)))


def planned(module, *intents):
    return plan(Remedy("Fix it", intents), lambda path: module)


def applied(module, fix):
    return spliced(module.source.text, [splice_of(edit, module.source) for edit in fix.edits])


def fixed(suffix, text, intents_at, encoding="utf-8"):
    """The text after the intent, or the tuple of intents, made from its spans; None if no fix is offered."""
    module = load(suffix, unmarked(text), encoding)
    spans = [
        Span(module.source, *(len(unmarked(text[: text.index(mark)])) for mark in marks))
        for marks in ("«»", "‹›")
        if marks[0] in text
    ]
    intents = intents_at(*spans)
    fix = planned(module, *(intents if isinstance(intents, tuple) else [intents]))
    return fix and applied(module, fix)
