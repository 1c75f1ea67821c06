import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactlint.base.families import JAVASCRIPT, PYTHON
from compactlint.workspace.disk import Disk
from compactlint.workspace.workspace import RecordingFiles, Workspace
from workspace.samples import FAULTY_EDIT


def update(workspace, texts):
    overlays = {f"/p/{name}": text.encode() for name, text in texts.items()}
    workspace.update(dict.fromkeys(overlays), Disk(overlays))
    return RecordingFiles(workspace)


def test_searches_keep_to_the_word_the_folder_and_the_language():
    texts = {"a/x.py": "ask()", "a/y.py": "task; ask_all", "a/z.ts": "ask", "ab/x.py": "ask", "a/n.ipynb": r'"1\nask"'}
    files = update(Workspace("/p"), texts)
    assert files.containing("ask", "/p/a", family=PYTHON) == ["/p/a/n.ipynb", "/p/a/x.py"]
    assert files.containing("ask", "/p", family=JAVASCRIPT) == ["/p/a/z.ts"]
    assert files.named("x.py") == ["/p/a/x.py", "/p/ab/x.py"]


@pytest.mark.parametrize(
    ("name", "text", "is_import"),
    [
        ("x.py", "from app.agent import ask", True),
        ("x.py", "from app import (\r\n    agent as core,  # why\r\n    tools,\r\n)", True),
        ("x.py", "from app import tools, \\\n    agent", True),
        ("x.py", 'core = import_module(\n    "app.agent"\n)', True),
        ("x.ts", "import {\n  ask,\n} from './agent';", True),
        ("x.js", "const core = require('./agent');", True),
        ("x.py", "import app\nagent = app.start()", False),
        ("x.ts", "await agent.ask();", False),
    ],
)
def test_a_search_can_keep_to_imports(name, text, is_import):
    files = update(Workspace("/p"), {name: text})
    assert (
        bool(files.containing("agent", "/p", family=PYTHON if name.endswith(".py") else JAVASCRIPT, in_import=True))
        is is_import
    )


def test_a_module_is_parsed_again_only_after_an_edit():
    workspace = Workspace("/p")
    first = update(workspace, {"a.py": "x = 1", "b.py": ""}).module("/p/a.py")
    assert update(workspace, {"a.py": "x = 1", "b.py": "y = 2"}).module("/p/a.py") is first
    assert update(workspace, {"a.py": "x = 2"}).module("/p/a.py").source.text == "x = 2"


def test_no_module_comes_from_outside_the_root(tmp_path):
    (tmp_path / "a.py").write_bytes(b"x = 1")
    root = tmp_path.as_posix()
    assert RecordingFiles(Workspace(root)).module(f"{root}/a.py") is not None
    assert RecordingFiles(Workspace(f"{root}/inner")).module(f"{root}/a.py") is None


def test_a_log_yields_its_mentions_with_their_line_numbers():
    files = update(Workspace("/p"), {"a.jsonl": f"{{}}\r\n{FAULTY_EDIT}\r\n\r\n{FAULTY_EDIT}"})
    assert [line.first_line for line in files.log_lines("/p/a.jsonl")] == [2, 4]


STATES = st.dictionaries(st.sampled_from(["a.py", "b.py", "c/d.py"]), st.text("ab _\n", max_size=6))


@settings(derandomize=True)
@given(st.lists(STATES, max_size=5))
def test_a_kept_search_follows_every_change(states):
    workspace = Workspace("/p")
    for texts in states:
        expected = sorted(f"/p/{name}" for name, text in texts.items() if re.search(r"\bab\b", text))
        assert update(workspace, texts).containing("ab", "/p", family=PYTHON) == expected
