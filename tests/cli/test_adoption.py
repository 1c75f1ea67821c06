import re

import pytest

from rules.cases import CASES
from workspace.samples import CLEARING, FAULTY, SOUND, WRONG_BETA


def test_from_a_faulty_repository_to_a_guarded_one(checkout):
    checkout.write({"old.py": FAULTY, "agent.py": WRONG_BETA})
    assert checkout.run().exit_code == 1

    assert checkout.run("--write-baseline").stderr == "Recorded 2 findings in compactlint-baseline.json.\n"
    checkout.write({"old.py": f"import os\n\n\n{FAULTY}".replace('"', "'")})
    assert checkout.run().exit_code == checkout.run("old.py").exit_code == 0
    assert checkout.report()["summary"]["baselined"] == 2

    checkout.write({"new.py": FAULTY})
    assert (checkout.run().exit_code, checkout.findings()) == (1, [("new.py", CLEARING)])

    comment = f"# compactlint: ignore[{CLEARING}] one-off job\n"
    checkout.write({"new.py": comment + FAULTY})
    assert checkout.run().exit_code == 0

    checkout.write({"new.py": comment + SOUND})
    assert (checkout.run().exit_code, checkout.findings()) == (1, [("new.py", "unused-suppression")])

    checkout.write({"new.py": SOUND, "old.py": SOUND})
    assert checkout.run().exit_code == 0
    assert [notice["path"] for notice in checkout.report()["summary"]["stale_baseline"]] == ["old.py"]
    assert checkout.report("agent.py")["summary"]["stale_baseline"] == []


def test_one_baseline_serves_the_projects_of_a_monorepo(checkout):
    for name in "ab":
        checkout.write({f"{name}/x.py": FAULTY, f"{name}/compactlint.toml": 'baseline = "../known.json"'})
    checkout.run("--baseline", "known.json", "--write-baseline")
    for arguments in ([], ["a"], ["b/x.py"]):
        report = checkout.report(*arguments)
        assert (report["findings"], report["summary"]["stale_baseline"]) == ([], [])


def test_recording_one_folder_cannot_drop_the_entries_of_another(checkout):
    checkout.write({"a/x.py": FAULTY, "b/x.py": FAULTY})
    checkout.run("--write-baseline")
    before = checkout.read("compactlint-baseline.json")
    assert checkout.run("--write-baseline", "a").exit_code == 2
    assert checkout.read("compactlint-baseline.json") == before


def test_a_service_can_accept_a_fault_in_a_library_that_it_imports(checkout):
    checkout.write(CASES["files/service-with-its-own-settings-imports-a-lossy-library-py"].files)
    assert "services/support/compactlint-baseline.json" in checkout.run("--write-baseline", "services/support").stderr
    assert checkout.run().exit_code == checkout.run("services/support").exit_code == 0


def test_what_the_baseline_accepts_can_be_shown_and_fixed(checkout):
    checkout.write({"agent.py": WRONG_BETA})
    checkout.run("--write-baseline")
    assert checkout.report("--fix")["summary"]["fixed"] == []
    assert len(checkout.report("--fix", "--no-baseline")["summary"]["fixed"]) == 1


@pytest.mark.parametrize(
    ("line", "is_silenced"), [("blocks = [", True), ("history.append({", True), ("context_management=", False)]
)
def test_a_comment_on_any_line_of_fault_silences_a_finding(checkout, line, is_silenced):
    files = CASES["hook/hook-fails-on-the-file-that-holds-the-allow-list-py"].files
    comment = "  # compactlint: ignore[compaction-block-dropped]"
    pattern = rf'(?m)^ *{re.escape(line)}(?!"role": "user").*'
    checkout.write({name: re.sub(pattern, rf"\g<0>{comment}", text) for name, text in files.items()})
    rules = {rule for _, rule in checkout.findings()}
    assert rules == (set() if is_silenced else {"compaction-block-dropped", "unused-suppression"})


def test_a_baseline_follows_no_rename_into_a_file_of_another_baseline(checkout):
    checkout.write({"lib/a.py": FAULTY, "service/a.py": FAULTY, "service/compactlint.toml": ""})
    checkout.run("--write-baseline")
    (checkout.root / "lib/a.py").rename("lib/b.py")
    assert checkout.findings() == []
    (checkout.root / "lib/b.py").unlink()
    assert [notice["path"] for notice in checkout.report()["summary"]["stale_baseline"]] == ["lib/a.py"]
