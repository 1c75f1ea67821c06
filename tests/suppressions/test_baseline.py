from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from compactlint.base.outcome import Notice
from compactlint.base.paths import absolute
from compactlint.base.source import Location
from compactlint.suppressions.baseline import BaselineError, read_baseline, write_baseline
from reports.samples import finding_at

# Written by the first release. Never regenerate it: every later release must still open it.
FORMAT_1 = Path(__file__).with_name("baseline-format-1.json")
ROOT = absolute("/repo")  # with a drive on Windows


def found(path="app/agent.py", anchor="turn", line=1, root=ROOT):
    return finding_at(Location(f"{root}/{path}", line, 1, line, 5), anchor=anchor)


ACCEPTED = [found("配置.py", ""), found(line=3), found(line=9)]


def apply(findings, path=FORMAT_1, root=ROOT, in_scope=lambda path: True, rules=("syntax-error",), gone=()):
    accepted, stale = read_baseline(str(path)).apply(
        findings,
        root,
        may_have_moved=lambda old, new: old.endswith(gone),
        has_run=lambda rule, path: rule in rules and in_scope(path),
    )
    new = [finding for finding in findings if finding not in accepted]
    return new, len(findings) - len(new), stale


def test_format_1_opens():
    assert apply(ACCEPTED) == ([], 3, [])


def test_what_is_written(tmp_path):
    write_baseline(str(tmp_path / "b.json"), ACCEPTED, ROOT)
    assert (tmp_path / "b.json").read_text("utf-8") == FORMAT_1.read_text("utf-8")


def test_moved_lines_reworded_messages_and_another_checkout_change_nothing():
    moved = replace(found(line=400, root=absolute("/ci/job")), message="Other words")
    assert apply([moved], root=absolute("/ci/job"))[:2] == ([], 1)


@pytest.mark.parametrize(
    "new", [found(line=20), found(anchor="other"), found("b.py"), replace(found(), rule="invalid-config")]
)
def test_anything_else_is_new(new):
    assert apply([*ACCEPTED, new]) == ([new], 3, [])


def test_entries_follow_a_file_that_is_gone_to_the_one_with_most_of_its_findings():
    renamed, other = [found("core/bot.py", line=3), found("core/bot.py", line=9)], found("b.py")
    assert apply([ACCEPTED[0], other, *renamed], gone=("agent.py",)) == ([other], 3, [])


def test_entries_follow_no_copy_and_no_other_fault():
    copy, other = found("copy.py"), found("new.py", anchor="ask")
    assert apply([ACCEPTED[0], copy])[0] == [copy]
    assert apply([ACCEPTED[0], other], gone=("agent.py",))[0] == [other]


def test_entries_are_stale_only_where_the_run_looked():
    assert apply(ACCEPTED[:2])[2] == [Notice(f"{ROOT}/app/agent.py", "syntax-error in `turn` is gone (1 of 2)")]
    assert apply([], in_scope=lambda path: path == f"{ROOT}/配置.py")[2] == [
        Notice(f"{ROOT}/配置.py", "syntax-error is gone")
    ]
    assert apply([], rules=["invalid-config"])[2] == []


def test_a_bom_and_crlf_are_accepted(tmp_path):
    (tmp_path / "b.json").write_text(FORMAT_1.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert apply(ACCEPTED, tmp_path / "b.json") == ([], 3, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b'{"version": 2}', "has format 2 .* upgrade compactlint"),
        (b'{"version": 1,\n<<<<<<< HEAD', "line 2 is not valid JSON"),
        (b"[]", "not a baseline"),
        (b'{"version": 1, "findings": [{"path": "a"}]}', "entry 1 needs"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"\xff": 1}', "can't decode"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(tmp_path, content, cause):
    if content:
        (tmp_path / "b.json").write_bytes(content)
    with pytest.raises(BaselineError, match=f"^cannot read the baseline .*b.json: .*{cause}.*$"):
        read_baseline(str(tmp_path / "b.json"))


def test_a_failed_write_gets_one_line(tmp_path):
    with pytest.raises(BaselineError, match="cannot write the baseline"):
        write_baseline(str(tmp_path / "missing/b.json"), [], ROOT)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.builds(found, st.text('ab"\\\n总\udcff', min_size=1, max_size=3), st.text(max_size=3))))
def test_whatever_is_written_is_accepted_in_any_order(tmp_path_factory, findings):
    path = tmp_path_factory.getbasetemp() / "baseline.json"
    write_baseline(str(path), findings, ROOT)
    assert apply(findings[::-1], path) == ([], len(findings), [])
