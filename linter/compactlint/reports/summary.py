"""The lines that close a report: what was found, what was not looked at, and what can be fixed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TextIO

from msgspec import Struct

from compactlint.base.finding import Finding, Severity
from compactlint.base.outcome import Outcome
from compactlint.base.wording import counted, listed
from compactlint.reports.text import SEVERITY_COLORS, paint, plain, with_code
from compactlint.reports.view import View

_MOST_DETAILS = 10
_DETAIL = "  - "


class Line(Struct, frozen=True):
    text: str
    style: str = ""
    is_detail: bool = False  # it names files, under the line that counts them


def write_summary(outcome: Outcome, view: View, stream: TextIO) -> None:
    for line in summary_lines(outcome, view):
        rows = [_DETAIL + line.text if line.is_detail else line.text]
        if view.width and len(rows[0]) > view.width:
            from textwrap import wrap

            hang = " " * (len(_DETAIL) if line.is_detail else 2)
            rows = wrap(rows[0], view.width, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False)
        for row in rows:
            pieces = with_code(row, line.style, view.color)
            stream.write("".join(paint(text, style, view.color) for text, style in pieces) + "\n")


def summary_lines(outcome: Outcome, view: View) -> Iterator[Line]:
    summary = outcome.summary
    if view.quiet:
        yield from unchecked_lines(outcome, view, strict=True)
        return
    if summary.fixed:
        rules = Counter(finding.rule for finding in summary.fixed)
        names = [rule if count == 1 else f"{rule} ({count:,})" for rule, count in sorted(rules.items())]
        yield Line(f"Fixed {counted(len(summary.fixed), 'finding')}: {listed(names, len(names))}.", "green")
    yield _verdict(outcome)
    if offer := _fix_offer(outcome.findings, view):
        yield Line(offer)
    if summary.errors:
        yield Line(f"The run is incomplete: {counted(len(summary.errors), 'job')} could not be done.", "bold red")
    yield from _coverage(outcome, view)
    yield from unchecked_lines(outcome, view, strict=True)
    yield from unchecked_lines(outcome, view, strict=False)
    hidden = {"silenced by comments": summary.suppressed, "in the baseline": summary.baselined}
    hidden["that this commit does not touch"] = summary.untouched
    if parts := [f"{counted(number, 'finding')} {why}" for why, number in hidden.items() if number]:
        yield Line(f"Not shown: {listed(parts)}.", "dim")
    if stale := summary.stale_baseline:
        entries = counted(len(stale), "stale entry", "stale entries")
        yield Line(f"The baseline has {entries}; `--write-baseline` brings it up to date.", "yellow")
        yield from _details([f"{view.path(notice.path)}: {plain(notice.message)}" for notice in stale])


def unchecked_lines(outcome: Outcome, view: View, *, strict: bool) -> Iterator[Line]:
    """What fails a strict run, or else the rest: one line for each place and reason."""
    summary, rules = outcome.summary, defaultdict[tuple[str, str], set[str]](set)
    if view.quiet and not strict:
        return
    for one in summary.unchecked:
        if one.fails_strict == strict:
            rules[view.place(one.location), plain(one.message)].add(one.rule)
    if rules:
        heading = f"Could not finish checking at {counted(len({place for place, _ in rules}), 'place')}"
        yield Line(f"{heading}, which fails a strict run:", "red") if strict else Line(f"{heading}:", "yellow")
        # To accept a failure, one needs every rule's name.
        named = {key: listed(sorted(names), len(names) if strict else 3) for key, names in rules.items()}
        yield from _details([f"{place}: {reason} ({names})" for (place, reason), names in named.items()])


def _verdict(outcome: Outcome) -> Line:
    counts = Counter(finding.severity for finding in outcome.findings)
    if not counts:
        summary = outcome.summary
        verdict = "No findings remain" if summary.fixed else "No findings"
        extent = " in what could be checked" if summary.unchecked else ""
        return Line(f"{verdict}{extent}.", "bold" if summary.errors or extent else "bold green")
    present = [severity for severity in reversed(Severity) if counts[severity]]
    parts = [counted(counts[each], "suggestion" if each is Severity.ADVICE else each) for each in present]
    return Line(f"Found {listed(parts)}.", f"bold {SEVERITY_COLORS[present[0]]}")


def _fix_offer(findings: Sequence[Finding], view: View) -> str:
    safety = Counter(finding.fix.is_safe for finding in findings if finding.fix)
    safe, unsafe = safety[True], safety[False]
    if not unsafe:
        return f"`--fix` would fix {safe:,}." if safe else ""
    if view.unsafe_fixes or not safe:
        return f"`--fix --unsafe-fixes` would fix {safe + unsafe:,}."
    return f"`--fix` would fix {safe:,}, and with `--unsafe-fixes` {unsafe:,} more."


def _coverage(outcome: Outcome, view: View) -> Iterator[Line]:
    summary = outcome.summary
    files = counted(summary.files, "file")
    hidden = summary.suppressed + summary.baselined + summary.untouched
    if not summary.requests and (outcome.findings or summary.unchecked or summary.errors or hidden):
        yield Line(f"Checked {files}.", "dim")
    elif not summary.requests:
        yield Line(f"Checked {files} and found no request that compacts or edits its context.", "dim")
    else:
        yield Line(f"Checked {counted(summary.requests, 'request')} in {files}.", "dim")
    if summary.skipped:
        skipped = counted(len(summary.skipped), "file that mentions", "files that mention")
        yield Line(f"Skipped {skipped} a feature:", "dim")
        by_reason = defaultdict(list)
        for notice in summary.skipped:
            by_reason[notice.message].append(view.path(notice.path))
        for reason, paths in by_reason.items():
            yield Line(f"{plain(reason)}: {listed(paths, 2)}", "dim", is_detail=True)


def _details(texts: Sequence[str]) -> Iterator[Line]:
    yield from (Line(text, is_detail=True) for text in texts[:_MOST_DETAILS])
    if len(texts) > _MOST_DETAILS:
        yield Line(f"and {len(texts) - _MOST_DETAILS:,} more, which `--format json` lists", is_detail=True)
