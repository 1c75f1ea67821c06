"""The findings that a project has accepted for now, so that only new ones fail."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from compactlint.base.finding import Finding
from compactlint.base.outcome import Notice
from compactlint.base.paths import absolute
from compactlint.base.source import UnreadableError
from compactlint.base.writing import write_atomically
from compactlint.suppressions.fingerprint import Identity, identity_of
from compactlint.workspace.reading import cause_of, read_bytes

VERSION = 1


class BaselineError(Exception):
    """A baseline cannot be read or written. The message names the file and the cause, in one line."""


class Baseline(Struct, frozen=True):
    counts: Counter[Identity]

    def apply(
        self,
        findings: Sequence[Finding],
        root: str,
        *,
        may_have_moved: Callable[[str, str], bool],
        has_run: Callable[[str, str], bool],
    ) -> tuple[set[Finding], list[Notice]]:
        """The findings that are accepted, and the entries that were not met although their rule has run on their path.

        The functions are given absolute paths.
        """
        identities = [identity_of(finding, root) for finding in findings]
        former_names = self._former_names(Counter(identities), root, may_have_moved)
        unmet, accepted = self.counts.copy(), set()
        for finding, now in zip(findings, identities, strict=True):
            if unmet[identity := now._replace(path=former_names.get(now.path, now.path))]:
                unmet[identity] -= 1
                accepted.add(finding)
        stale = [
            Notice(absolute(identity.path, root), self._describe(identity, count))
            for identity, count in sorted(unmet.items())
            if count and has_run(identity.rule, absolute(identity.path, root))
        ]
        return accepted, stale

    def _former_names(
        self, found: Counter[Identity], root: str, may_have_moved: Callable[[str, str], bool]
    ) -> dict[str, str]:
        """Pair each listed file that is gone with the unlisted one that has most of its findings.

        Git is not asked, since a shallow clone in CI must come to the same answer as the hook.
        """
        listed, current = _by_file(self.counts), _by_file(found)
        candidates = [
            (-shared, _distance(old, new), old, new)
            for old, entries in listed.items()
            if old not in current
            for new, own in current.items()
            if new not in listed and (shared := (entries & own).total())
            if may_have_moved(absolute(old, root), absolute(new, root))
        ]
        names: dict[str, str] = {}
        for *_, old, new in sorted(candidates):
            if new not in names and old not in names.values():
                names[new] = old
        return names

    def _describe(self, identity: Identity, unmet: int) -> str:
        place = f" in `{identity.anchor}`" if identity.anchor else ""
        share = f" ({unmet} of {self.counts[identity]})" if self.counts[identity] > 1 else ""
        return f"{identity.rule}{place} is gone{share}"


def _distance(old: str, new: str) -> tuple[bool, ...]:
    """A file is seldom moved out of its baseline's folder, or moved and renamed at once."""
    (old_folder, old_name), (new_folder, new_name) = os.path.split(old), os.path.split(new)
    return new.startswith("../"), old_name != new_name, old_folder != new_folder


def _by_file(counts: Counter[Identity]) -> dict[str, Counter[tuple[str, str]]]:
    files: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for identity, count in counts.items():
        files[identity.path][identity.rule, identity.anchor] += count
    return files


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


def read_baseline(path: str, read: Callable[[str], bytes] = read_bytes) -> Baseline:
    try:
        return Baseline(_counts_in(json.loads(read(path))))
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
