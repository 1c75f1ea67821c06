"""The findings that a project has accepted for now, so that only new ones fail."""

import json
from collections import Counter
from collections.abc import Callable, Iterable

from msgspec import Struct

from compactlint.findings.finding import Finding
from compactlint.findings.fingerprint import Identity, identity_of
from compactlint.findings.outcome import Notice
from compactlint.fixes.write import write_atomically
from compactlint.project.paths import absolute
from compactlint.project.reading import cause_of, read_bytes
from compactlint.syntax.source import UnreadableError

VERSION = 1


class BaselineError(Exception):
    """A baseline cannot be read or written. The message names the file and the cause, in one line."""


class Baseline(Struct, frozen=True):
    counts: Counter[Identity]

    def apply(
        self, findings: Iterable[Finding], root: str, in_scope: Callable[[str], bool], rules: frozenset[str]
    ) -> tuple[list[Finding], int, list[Notice]]:
        """The new findings, how many others were accepted, and the entries that this run should have met and did not.

        `in_scope` is given absolute paths.
        """
        unmet = self.counts.copy()
        new = []
        for finding in findings:
            identity = identity_of(finding, root)
            if unmet[identity]:
                unmet[identity] -= 1
            else:
                new.append(finding)
        stale = [
            Notice(absolute(identity.path, root), self._describe(identity, count))
            for identity, count in sorted(unmet.items())
            if count and identity.rule in rules and in_scope(absolute(identity.path, root))
        ]
        return new, self.counts.total() - unmet.total(), stale

    def _describe(self, identity: Identity, unmet: int) -> str:
        place = f" in `{identity.anchor}`" if identity.anchor else ""
        share = f" ({unmet} of {self.counts[identity]})" if self.counts[identity] > 1 else ""
        return f"{identity.rule}{place} is gone{share}"


def write_baseline(path: str, findings: Iterable[Finding], root: str) -> None:
    """Sorted, one entry a line, and with no line numbers: a diff shows just what came and went."""
    counts = Counter(identity_of(finding, root) for finding in findings)
    entries = ",".join(
        "\n    " + json.dumps({**identity._asdict(), "count": count}, ensure_ascii=False)
        for identity, count in sorted(counts.items())
    )
    text = f'{{\n  "version": {VERSION},\n  "findings": [{entries}\n  ]\n}}\n'
    try:
        # A file name that is not UTF-8 comes out as JSON escapes, and reads back the same.
        write_atomically(path, text.encode(errors="backslashreplace"))
    except OSError as error:
        raise BaselineError(f"cannot write the baseline {path}: {cause_of(error)}") from error


def read_baseline(path: str) -> Baseline:
    try:
        return Baseline(_counts_in(json.loads(read_bytes(path))))
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno} is not valid JSON"
    except RecursionError:
        cause = "it is nested too deeply"
    except (UnreadableError, ValueError) as error:
        cause = str(error)
    raise BaselineError(f"cannot read the baseline {path}: {cause}")


def _counts_in(document: object) -> Counter[Identity]:
    match document:
        case {"version": int(version)} if version > VERSION:
            raise ValueError(f"it has format {version} and this release reads format {VERSION}; upgrade compactlint")
        case {"version": 1, "findings": list(entries)}:
            counts: Counter[Identity] = Counter()
            for number, entry in enumerate(entries, 1):
                match entry:
                    case {"path": str(path), "rule": str(rule), "anchor": str(anchor), "count": int(n)} if n > 0:
                        counts[Identity(path, rule, anchor)] += n
                    case _:
                        raise ValueError(f"entry {number} needs a `path`, a `rule`, an `anchor` and a `count` above 0")
            return counts
    raise ValueError("it is not a baseline; `--write-baseline` writes one")
