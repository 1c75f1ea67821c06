from project.samples import CLEARING, FAULTY, SOUND, WRONG_BETA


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
