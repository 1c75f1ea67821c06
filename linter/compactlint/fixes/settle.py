"""Applies fixes in memory, pass after pass, until none is left to apply."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct

from compactlint.base.finding import Finding
from compactlint.base.outcome import Notice
from compactlint.base.source import Language, Source, UnreadableError
from compactlint.fixes.change import Change
from compactlint.fixes.draft import Draft, splice_of
from compactlint.fixes.splices import Splice
from compactlint.syntax.decode import decode

__all__ = ["Change", "Settled", "settle"]

MAX_PASSES = 20

_Splices: TypeAlias = dict[str, set[Splice]]
_Identity: TypeAlias = tuple[str, str, str, str]


class Settled(Struct, frozen=True):
    changes: list[Change]
    fixed: list[Finding]  # each as it was found, in the text of its pass
    remaining: list[Finding]  # in the changed text
    refused: list[Notice]


def settle(
    check: Callable[[dict[str, str]], Sequence[Finding]],
    source: Callable[[str], Source | None],
    may_change: Callable[[str], bool],
    *,
    unsafe: bool,
    read_bytes: Callable[[str], bytes] = lambda path: Path(path).read_bytes(),
    obstacle: Callable[[str], str | None] = lambda path: None,
) -> Settled:
    """Nothing is written. `check` lints with the given texts in place of those files; `source` gives a file as it
    was read. A notebook's source lacks its JSON, so that comes from `read_bytes`. `obstacle` says why a file that
    may change cannot.
    """
    return _Settling(check, source, may_change, read_bytes, obstacle, unsafe).run()


def _identity(finding: Finding) -> _Identity:
    """What stays the same when other edits move a finding."""
    return finding.rule, finding.location.path, finding.anchor, finding.message


class _Settling:
    def __init__(
        self,
        check: Callable[[dict[str, str]], Sequence[Finding]],
        source: Callable[[str], Source | None],
        may_change: Callable[[str], bool],
        read_bytes: Callable[[str], bytes],
        obstacle: Callable[[str], str | None],
        unsafe: bool,
    ) -> None:
        self._check = check
        self._source = source
        self._may_change = may_change
        self._read_bytes = read_bytes
        self._obstacle = obstacle
        self._unsafe = unsafe
        self._drafts: dict[str, Draft] = {}
        self._refused: dict[_Identity, Notice] = {}

    def run(self) -> Settled:
        original = findings = list(self._check({}))
        fixed: list[Finding] = []
        for _ in range(MAX_PASSES):
            chosen = self._choose(findings)
            if not chosen:
                return Settled(_changes(self._drafts), fixed, findings, list(self._refused.values()))
            drafts = self._apply(list(chosen.values()))
            if drafts is None:
                broken = [finding for finding, splices in chosen.items() if self._apply([splices]) is None]
                self._refuse(broken or list(chosen), "the result would not parse")
                continue
            after = list(self._check({change.source.path: change.text for change in _changes(drafts)}))
            if useless := _survivors(list(chosen), findings, after):
                self._refuse(useless, "the finding would remain")
                continue
            self._drafts, findings = drafts, after
            fixed += chosen
        paths = sorted({finding.location.path for finding in fixed})
        return Settled(
            [], [], original, [Notice(path, f"not fixed: unsettled after {MAX_PASSES} passes") for path in paths]
        )

    def _refuse(self, findings: list[Finding], reason: str) -> None:
        for finding in findings:
            notice = Notice(finding.location.path, f"{finding.rule} not fixed: {reason}")
            self._refused[_identity(finding)] = notice

    def _choose(self, findings: list[Finding]) -> dict[Finding, _Splices]:
        """Fixes that keep clear of each other. The rest are found again in the next pass."""
        chosen: dict[Finding, _Splices] = {}
        taken: _Splices = {}
        touched: set[tuple[str, int]] = set()
        for finding in findings:
            wanted = self._splices_of(finding)
            # The very same edit from two findings is no clash: it is made once.
            new = [(path, splice) for path in wanted for splice in wanted[path] if splice not in taken.get(path, ())]
            reach = {(path, offset) for path, splice in new for offset in splice.reach}
            if wanted and touched.isdisjoint(reach):
                chosen[finding] = wanted
                touched |= reach
                _merge(taken, wanted)
        return chosen

    def _splices_of(self, finding: Finding) -> _Splices:
        fix = finding.fix
        if fix is None or not (fix.is_safe or self._unsafe) or _identity(finding) in self._refused:
            return {}
        if not all(self._may_change(edit.location.path) for edit in fix.edits):
            return {}
        splices: _Splices = {}
        for edit in fix.edits:
            draft, obstacle = self._draft(edit.location.path), self._obstacle(edit.location.path)
            if draft is None or obstacle:
                self._refuse([finding], obstacle or "the file changed after it was read")
                return {}
            _merge(splices, {edit.location.path: {splice_of(edit, draft.source)}})
        return splices

    def _draft(self, path: str) -> Draft | None:
        if path not in self._drafts and (source := self._source(path)) and (change := self._unchanged(source)):
            self._drafts[path] = Draft(change, source)
        return self._drafts.get(path)

    def _unchanged(self, source: Source) -> Change | None:
        if source.language is not Language.NOTEBOOK:
            return Change(source, source.text)
        try:
            data = self._read_bytes(source.path)
            current = decode(source.path, data)
        except (OSError, UnreadableError):
            return None
        document = data.decode(source.encoding)
        return (
            Change(source, document, document) if (current.text, current.cells) == (source.text, source.cells) else None
        )

    def _apply(self, fixes: list[_Splices]) -> dict[str, Draft] | None:
        merged: _Splices = {}
        for splices in fixes:
            _merge(merged, splices)
        drafts = dict(self._drafts)
        for path, own in merged.items():
            draft = drafts[path].edited(list(own))
            if draft is None:
                return None
            drafts[path] = draft
        return drafts


def _merge(into: _Splices, more: _Splices) -> None:
    for path, splices in more.items():
        into.setdefault(path, set()).update(splices)


def _survivors(chosen: list[Finding], before: list[Finding], after: list[Finding]) -> list[Finding]:
    """The findings that outlive their own fix, which would be applied again in every pass."""
    expected = Counter(map(_identity, before)) - Counter(map(_identity, chosen))
    excess = Counter(map(_identity, after)) - expected
    return [finding for finding in chosen if _identity(finding) in excess]


def _changes(drafts: dict[str, Draft]) -> list[Change]:
    changes = (drafts[path].change for path in sorted(drafts))
    return [change for change in changes if change.text != change.original]
