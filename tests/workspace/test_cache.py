import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from compactlint.analysis import jobs
from compactlint.workspace import cache, inventory, reading
from workspace.samples import CLEARING, FAULTY, SOUND, SPREAD_OUT


@pytest.fixture
def examined(monkeypatch):
    """The names of the files that are analysed, with projects of any size and files of any age cached."""
    monkeypatch.setattr(inventory, "SMALL_FILE_COUNT", -1)
    names, examine = [], jobs.examine

    def spy(path, files, settings):
        names.append(os.path.basename(path))
        return examine(path, files, settings)

    monkeypatch.setattr(jobs, "examine", spy)
    return names


def entries():
    return list(Path(os.environ[cache.FOLDER_VARIABLE]).glob("*"))


def test_only_what_an_edit_touches_is_examined_again(checkout, examined):
    checkout.write({**SPREAD_OUT, "other/config.ts": "export const edit = { type: 'clear_tool_uses_20250919' };"})
    first = checkout.report()
    assert checkout.report() == first
    assert examined == ["agent.py", "config.ts"]
    checkout.write({"limits.py": SPREAD_OUT["limits.py"].replace("190", "100")})
    assert checkout.findings() == [("other/config.ts", CLEARING)]
    assert examined[2:] == ["agent.py"]


def test_settled_files_are_not_read_again(checkout, examined, monkeypatch):
    monkeypatch.setattr(reading, "SETTLING_NANOSECONDS", 0)
    checkout.write({"a.py": "", "tests/b.py": FAULTY})
    first = checkout.report()
    monkeypatch.setattr("compactlint.workspace.index.traits_of", None)
    assert checkout.report() == first


def test_a_fresh_file_has_no_stamp_to_trust(checkout):
    checkout.write({"a.py": ""})
    os.utime("a.py", (0, 0))
    assert reading.stamp_of(os.stat("a.py")) is None


def test_new_code_discards_the_cache(checkout, examined, monkeypatch, tmp_path):
    monkeypatch.setattr("compactlint_rules.__path__", [*cache.compactlint_rules.__path__, str(tmp_path / "rules")])
    (tmp_path / "rules").mkdir()
    checkout.write({"a.py": FAULTY})
    for text in ("old", "newer"):
        (tmp_path / "rules/rule.py").write_bytes(text.encode())
        checkout.run()
    assert examined == ["a.py", "a.py"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"a.py", b"b.py")]
)
def test_a_corrupt_cache_is_ignored(checkout, examined, damage):
    checkout.write({"a.py": FAULTY})
    first = checkout.report()
    for entry in entries():
        entry.write_bytes(damage(entry.read_bytes()))
    assert checkout.report() == first
    assert examined == ["a.py", "a.py"]


def test_a_cache_that_cannot_be_written_is_done_without(checkout, monkeypatch):
    checkout.write({"a.py": FAULTY})
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(checkout.root / "a.py/cache"))
    assert checkout.findings() == [("a.py", CLEARING)]


def test_no_cache_writes_none(checkout):
    checkout.write({"a.py": FAULTY})
    checkout.run("--no-cache")
    assert entries() == []


def test_an_entry_cannot_name_code(checkout):
    cache.Cache().save("key", os.getcwd)
    assert entries()
    assert cache.Cache().load("key") is None


def test_two_runs_share_a_cache(checkout):
    checkout.write(SPREAD_OUT)
    with ThreadPoolExecutor() as pool:
        runs = [*pool.map(lambda _: checkout.spawn(), range(2)), checkout.spawn()]
    assert {(run.returncode, run.stdout, run.stderr) for run in runs} == {(1, runs[0].stdout, b"")}


def imported(checkout, *arguments):
    lines = checkout.spawn(*arguments, python=["-v"], encoding="utf-8").stderr.splitlines()
    return {line.split("'")[1] for line in lines if line.startswith("import '")}


def test_quiet_and_warm_runs_import_no_parser(checkout):
    heavy = {"libcst", "tree_sitter", "jsonschema", "yaml", "rich", "pygls", "compactlint.analysis.examine"}
    checkout.write({"plain.py": "x = 1\n", ".gitignore": "*.log\n"})
    assert imported(checkout) & heavy == set()
    checkout.write({**SPREAD_OUT, "a.py": "# compactlint: ignore[syntax-error]\n"})
    assert "libcst" in imported(checkout, "--format", "concise")
    assert imported(checkout, "--format", "concise") & heavy == set()


def test_a_save_that_changes_no_statement_needs_neither_parser_nor_validator(checkout):
    checkout.write({"edit.py": SOUND})
    assert {"libcst", "jsonschema"} <= imported(checkout)
    checkout.write({"edit.py": f"# A comment.\n{SOUND}"})
    assert imported(checkout) & {"libcst", "jsonschema", "compactlint.analysis.jobs"} == {"compactlint.analysis.jobs"}


VERSIONS = {
    "agent.py": [SPREAD_OUT["agent.py"], FAULTY, "x = ("],
    "limits.py": [SPREAD_OUT["limits.py"], SPREAD_OUT["limits.py"].replace("190", "100")],
    "limits/__init__.py": [SPREAD_OUT["limits.py"].replace("190", "250")],
    "caller.py": ["from agent import ask\nprint(ask([]).content[0].text)\n", "ask = 1\n"],
    "edit.py": [FAULTY, SOUND, f"# compactlint: ignore[{CLEARING}]\n{FAULTY}"],
    "compactlint.toml": [SPREAD_OUT["compactlint.toml"], 'exclude = ["caller.py"]', f'ignore = ["{CLEARING}"]'],
    ".gitignore": ["edit.py\n"],
}
CHANGES = [(name, text) for name, texts in VERSIONS.items() for text in (*texts, None)]


@settings(derandomize=True, max_examples=12, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(changes=st.lists(st.sampled_from(CHANGES), min_size=4, max_size=8))
def test_the_cache_never_changes_a_report(checkout, examined, monkeypatch, changes):
    monkeypatch.setattr(reading, "SETTLING_NANOSECONDS", 20_000_000)
    shutil.rmtree(checkout.root / "limits", ignore_errors=True)
    checkout.write(SPREAD_OUT)
    for name, text in changes:
        if text is not None:
            checkout.write({name: text})
        elif os.path.exists(name):
            os.replace(name, "renamed.py")
        assert checkout.report() == checkout.report("--no-cache")


def test_old_entries_are_cleared_away_and_nothing_else_is(checkout):
    cache.Cache().save("old", 1)
    bystander = entries()[0].with_name("notes.txt")
    bystander.touch()
    for path in entries():
        os.utime(path, (0, 0))
    cache.Cache().save("new", 2)
    assert (cache.Cache().load("old"), cache.Cache().load("new"), bystander.exists()) == (None, 2, True)
