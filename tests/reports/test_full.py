import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from rich.cells import cell_len
from rich.text import Text

from compactlint.base.finding import Confidence, Related
from compactlint.base.source import Location
from reports.samples import AGENT, DROPPED, finding_at, place, report, source_of, view_of


def frame(source, code, **view):
    """The lines between the heading and the end of the rail, without the rail."""
    lines = report("full", [finding_at(place(source, code))], view_of(source, **view)).splitlines()
    return [line[7:] for line in lines[3 : lines.index("     ╰─")]]


def test_a_finding_in_full():
    assert report("full", [DROPPED]).splitlines() == [
        "error[syntax-error]",
        "Only the text goes back into `history`",
        "     ╭─ app/agent.py:5:20",
        "   4 │ reply = send(history, EDITS)",
        "   5 │ history.append(reply.content[0].text)",
        "     │                ^^^^^^^^^^^^^^^^^^^^^",
        "   6 │ return reply",
        "     ├─ app/agent.py:1:19",
        '   1 │ EDITS = [{"type": "compact_20260112"}]',
        "     │                   ────────────────── compaction is on",
        "     ╰─",
        " cost  Each later request pays for a new summary.",
        " help  Append `reply.content`.",
        "  fix  Append the whole content (--fix --unsafe-fixes)",
        "",
        "Found 1 error.",
        "`--fix --unsafe-fixes` would fix 1.",
        "Checked 1 request in 3 files.",
    ]


def test_colour_changes_nothing_but_the_backticks():
    coloured = report("full", [DROPPED], view_of(AGENT, color=True))
    assert "\x1b[1;31m" in coloured
    assert Text.from_ansi(coloured).plain.replace("`", "").strip() == report("full", [DROPPED]).replace("`", "").strip()


@pytest.mark.parametrize("end", ["", "\n", "\r\n", "\r"])
def test_carets_sit_under_wide_characters_and_tabs(end):
    assert frame(source_of(f'\tx\t= ["总结🙂", "对话"]{end}'), '"对话"') == [
        'x    = ["总结🙂", "对话"]',
        "                  ^^^^^^",
    ]


def test_a_long_line_is_shown_around_its_mark():
    code, carets = frame(source_of("a" * 100_000 + "HERE" + "z" * 100_000), "HERE")
    assert (code[0], code[-1], len(code)) == ("…", "…", 73)
    assert code.index("HERE") == carets.index("^^^^")


def test_a_long_range_shows_its_start_and_its_end():
    text = "x = [\n" + "".join(f"    {number},\n" for number in range(20)) + "]\n"
    assert frame(source_of(text), text[4:]) == ["╭ x = [", "│     0,", "│     1,", "│     2,", "┆", "╰ ]"]


def test_a_notebook_frame_stays_within_its_cell():
    notebook = source_of("a = 1\nb = 2\nc = 3\n", "/repo/n.ipynb", cells=((0, 1), (6, 4), (12, 5)))
    assert frame(notebook, "2") == ["b = 2", "    ^"]
    assert "n.ipynb:cell 4:1:5" in report("full", [finding_at(place(notebook, "2"))], view_of(notebook))


@pytest.mark.parametrize("path", [AGENT.path, "/repo/huge.jsonl"])
def test_a_place_without_source_keeps_its_words(path):
    gone = Location(path, 900, 1, 900, 2)
    finding = finding_at(gone, related=(Related(gone, "see here"),), count=1200, confidence=Confidence.MEDIUM)
    output = report("full", [finding])
    assert "inferred from connected code · on 1,200 lines" in output
    assert "│ see here" in output


def test_related_places_are_capped():
    assert "╰─ and 3 more places" in report("full", [replace(DROPPED, related=DROPPED.related * 9)])


TEXT = st.text("ab `[]/\t\n总🙂\x1b\u0301", max_size=200)


@settings(derandomize=True, deadline=None)
@given(TEXT, TEXT, st.integers(0, 200), st.integers(0, 200), st.sampled_from([40, 80, 120]), st.booleans())
def test_no_line_is_wider_than_the_terminal(code, words, start, length, width, color):
    source = source_of(code)
    location = source.locate(min(start, len(code)), min(start + length, len(code)))
    finding = finding_at(location, message=words, help=words, related=(Related(location, words),))
    output = report("full", [finding], view_of(source, width=width, color=color))
    assert max(map(cell_len, Text.from_ansi(output).plain.split("\n"))) <= width
