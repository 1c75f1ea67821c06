"""Names a finding without its line, so that it is the same finding after the code has moved."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from compactlint.base.finding import Finding
from compactlint.base.paths import relative

UNCHECKED = "unchecked:"  # before the rule's name, so that no release takes such an entry for a fault's


class Identity(NamedTuple):
    path: str  # from the project's root
    rule: str
    anchor: str


def identity_of(finding: Finding, root: str) -> Identity:
    rule = UNCHECKED + finding.rule if finding.is_unchecked else finding.rule
    return Identity(relative(finding.location.path, root), rule, finding.anchor)


def fingerprints(findings: Iterable[Finding], root: str) -> Iterator[str]:
    """A distinct hash for each finding. Those that share an identity are told apart by their order."""
    seen: Counter[Identity] = Counter()
    for finding in findings:
        identity = identity_of(finding, root)
        seen[identity] += 1
        text = "\0".join((*identity, str(seen[identity])))
        yield hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]
