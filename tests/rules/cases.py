"""Reads the cases in fixtures/cases, and judges findings against their markers. fixtures/README.md has the format."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from compactlint.base.finding import Severity
from compactlint.base.registry import all_rules

REPOSITORY = Path(__file__).parents[2]
ADVICE = {rule.name for rule in all_rules() if rule.severity is Severity.ADVICE}
FILE_HEADER = re.compile(r"^-- (\S+) --\n", re.MULTILINE)
MARKER = re.compile(r"[ \t]*@@ ([a-z0-9/, -]+)$", re.MULTILINE)


@dataclass(frozen=True)
class Expected:
    """One finding, at any of these places."""

    rule: str
    places: tuple[tuple[str, int], ...]

    def is_at(self, location):
        return any(
            location["path"] == path and (path.endswith(".ipynb") or location["line"] <= line <= location["end_line"])
            for path, line in self.places
        )


@dataclass(frozen=True)
class Case:
    judges: frozenset[str]
    files: dict[str, str]
    expected: tuple[Expected, ...]
    commands: tuple[str, ...]
    unchecked: frozenset[str]

    @classmethod
    def parse(cls, text):
        preamble, *sections = FILE_HEADER.split(text)
        judges = re.search(r"^judges:(.+)", preamble, re.MULTILINE)
        assert judges and sections, "a case needs a `judges:` line and a file"
        files, groups = {}, defaultdict(list)
        for name, content in zip(sections[::2], sections[1::2], strict=True):
            files[name] = MARKER.sub("", content)
            for marker in MARKER.finditer(content):
                place = (name, content.count("\n", 0, marker.start()) + 1)
                for rule, _, tag in (word.partition("/") for word in words(marker[1])):
                    groups[rule, tag or place].append(place)
        expected = tuple(Expected(rule, tuple(places)) for (rule, _), places in groups.items())
        commands, unchecked = (re.findall(rf"^{key}:(.+)", preamble, re.MULTILINE) for key in ("then", "unchecked"))
        return cls(frozenset(words(judges[1])), files, expected, tuple(commands), frozenset(words(" ".join(unchecked))))

    @property
    def options(self):
        return [f"--extend-select={name}" for name in sorted(self.judges & ADVICE)]

    def problems(self, findings):
        """The misses and the false alarms among findings in the JSON format."""
        spare = [finding for finding in findings if self.judges & {"all", finding["rule"]}]
        # Primary locations go first, or a related one could take the marker that another finding sits on.
        missed = [one for one in self.expected if not claim(one, spare, lambda finding: [finding])]
        missed = [one for one in missed if not claim(one, spare, lambda finding: finding["related"])]
        return [
            *(f"missed {one.rule} at {one.places[0][0]}:{one.places[0][1]}" for one in missed),
            *(f"false alarm {finding['rule']} at {finding['path']}:{finding['line']}" for finding in spare),
        ]

    def unmet(self, report):
        """What the `unchecked:` line asks of a JSON report and does not get."""
        unchecked = {entry["rule"] for entry in report["summary"]["unchecked"]}
        if self.unchecked == {"none"}:
            return [f"{rule} is left unchecked" for rule in sorted(unchecked)]
        silent = self.unchecked - unchecked - {finding["rule"] for finding in report["findings"]}
        return [f"{rule} passes in silence" for rule in sorted(silent)]


def claim(expected, findings, locations_of):
    """Take the finding that answers a marker out of the list, if there is one."""
    for finding in findings:
        if finding["rule"] == expected.rule and any(map(expected.is_at, locations_of(finding))):
            findings.remove(finding)
            return True
    return False


def words(text):
    return text.replace(",", " ").split()


CASES = {
    f"{path.parent.name}/{path.stem}": Case.parse(path.read_text(encoding="utf-8"))
    for path in sorted(REPOSITORY.glob("fixtures/cases/*/*.txtar"))
}
