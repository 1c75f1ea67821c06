import json
import os
from contextlib import suppress
from functools import partial

import pytest

from compactlint.base.paths import Scope, relative
from compactlint.workspace import discovery, reading
from compactlint.workspace.cache import Cache
from compactlint.workspace.configuration import Overrides, load_settings
from compactlint.workspace.disk import Disk
from compactlint.workspace.root import find_root
from platforms import linux_only, posix_only
from workspace.samples import CLEARING, FAULTY, FAULTY_EDIT, SOUND, SOUND_EDIT, SPREAD_OUT


def linted(root, *named, exclude=(), force_exclude=False):
    scope = Scope([(root / name).as_posix() for name in named or ["."]])
    load = partial(load_settings, overrides=Overrides(exclude=tuple(exclude)), disk=Disk(), cache=Cache())
    listing = discovery.discover(root.as_posix(), scope, Disk(), load, force_exclude=force_exclude)
    return sorted(relative(path, root.as_posix()) for path in listing.linted)


@pytest.mark.parametrize(
    "name",
    [
        *("tests/a.py", "src/test/a.ts", "src/__tests__/a.ts", "fixtures/a.json", "x/cassettes/a.yaml"),
        *("test_a.py", "a_test.py", "conftest.py", "a.test.ts", "a.spec.js"),
        *("node_modules/a/a.js", ".venv/a.py", "dist/a.js", "build/lib/a.py"),
        *("a.min.js", "a.d.ts", "package-lock.json"),
    ],
)
def test_skipped_unless_named(checkout, name):
    checkout.write({name: ""})
    assert linted(checkout.root) == []
    assert linted(checkout.root, name) == [name]
    assert linted(checkout.root, name, force_exclude=True) == []


def test_look_alikes_are_linted(checkout):
    files = ["build/__init__.py", "contest.py", "latest/a.py", "spec.ts", "testing.py"]
    checkout.write(dict.fromkeys(files, ""))
    assert linted(checkout.root) == files


def test_skips_are_judged_from_the_root(checkout):
    checkout.write({"build/tests/app/a.py": ""})
    assert linted(checkout.root / "build/tests/app") == ["a.py"]


def test_an_environment_is_known_by_its_contents(checkout):
    checkout.write({"py311/pyvenv.cfg": "", "py311/bin/a.py": "", "env/a.py": ""})
    assert linted(checkout.root) == ["env/a.py"]


def test_a_named_test_folder_is_checked_whole(checkout):
    checkout.write({"tests/test_a.py": "", "tests/node_modules/a.js": ""})
    assert linted(checkout.root, "tests") == ["tests/test_a.py"]


def test_nested_gitignores(checkout):
    checkout.write({".gitignore": "\ufeff*.json\r\ngen/\r\n", "a/.gitignore": "!keep.json\n/b.py\n"})
    checkout.write({".git/info/exclude": "mine.py"})
    checkout.write(dict.fromkeys(["x.json", "a/keep.json", "a/b.py", "a/c/b.py", "a/gen/d.py", "mine.py"], ""))
    assert linted(checkout.root) == ["a/c/b.py", "a/keep.json"]


def test_excludes_leave_out_and_bring_back(checkout):
    checkout.write(dict.fromkeys(["legacy/a.py", "src/legacy/a.py", "src/build/a.ts"], ""))
    assert linted(checkout.root, exclude=["/legacy", "!src/build"]) == ["src/build/a.ts", "src/legacy/a.py"]


@posix_only
def test_links_neither_loop_nor_repeat(checkout, tmp_path):
    checkout.write({"a/real.py": ""})
    (tmp_path / "outside.py").touch()
    links = {
        "a/up": "..",
        "self.py": "self.py",
        "gone.py": "nowhere",
        "alias.py": "a/real.py",
        "in.py": "../outside.py",
    }
    for name, target in links.items():
        (checkout.root / name).symlink_to(target)
    assert linted(checkout.root) == ["a/real.py", "in.py"]


def test_the_root_is_the_repository_or_else_the_outermost_marked_folder(checkout, tmp_path):
    checkout.write({"a/compactlint.toml": "", "../loose/compactlint.toml": "", "../loose/b/compactlint.toml": ""})
    root, outside = checkout.root.as_posix(), tmp_path.as_posix()
    assert find_root(f"{root}/a/x.py", f"{root}/a", Disk()) == root
    assert find_root(f"{outside}/loose/b/x.py", root, Disk()) == f"{outside}/loose"
    assert find_root(f"{outside}/loose/b/x.py", outside, Disk()) == outside
    assert find_root(f"{outside}/bare/x.py", root, Disk()) == f"{outside}/bare"


def test_a_nested_project_has_its_own_settings(checkout):
    checkout.write({"a.py": FAULTY, "sub/a.py": FAULTY, "sub/compactlint.toml": f'ignore = ["{CLEARING}"]'})
    assert checkout.findings() == checkout.findings("a.py", "sub/a.py") == [("a.py", CLEARING)]


def test_force_exclude_holds_for_a_project_in_a_skipped_folder(checkout):
    checkout.write({f"{folder}/demo/compactlint.toml": "" for folder in ("fixtures", "apps")})
    checkout.write({"fixtures/demo/a.py": FAULTY, "apps/demo/a.py": FAULTY})
    hook = checkout.findings("--force-exclude", "fixtures/demo/a.py", "apps/demo/a.py")
    assert hook == checkout.findings() == [("apps/demo/a.py", CLEARING)]
    assert checkout.findings("fixtures/demo") == [("fixtures/demo/a.py", CLEARING)]


def test_skipped_files_that_mention_a_feature_are_counted(checkout):
    checkout.write({"tests/a.py": FAULTY, "tests/b.py": "", "main.go": FAULTY, "bundle.js": f"a={FAULTY_EDIT};" * 500})
    checkout.write({"chart.yaml": "{{- if .Values.on }}\nedits:\n  - type: compact_20260112\n{{- end }}\n"})
    report = checkout.report()
    assert report["findings"] == []
    skipped = [notice["path"] for notice in report["summary"]["skipped"]]
    assert skipped == ["bundle.js", "chart.yaml", "main.go", "tests/a.py"]


@posix_only
def test_a_fifo_is_refused_without_waiting(checkout):
    checkout.write({"a.py": FAULTY})
    os.mkfifo(checkout.root / "pipe.py")
    result = checkout.run()
    assert (result.exit_code, result.stderr) == (2, "error: pipe.py: cannot read the file: not a regular file\n")
    assert CLEARING in result.stdout


def test_an_unreadable_file_fails_only_the_runs_that_cover_it(checkout, monkeypatch):
    def guarded(path, mode):
        if path.endswith("secret.py"):
            raise PermissionError(13, "Permission denied")
        return open(path, mode)

    checkout.write({"a.py": "", "secret.py": ""})
    monkeypatch.setattr(reading, "open", guarded, raising=False)  # No mode keeps root from reading.
    assert checkout.run().stderr == "error: secret.py: cannot read the file: permission denied\n"
    assert checkout.run("a.py").exit_code == 0


@linux_only
@pytest.mark.parametrize("format_name", ["full", "concise", "json", "sarif", "github", "gitlab"])
def test_a_name_that_is_not_utf8(checkout, format_name):
    checkout.write({os.fsdecode(b"caf\xe9.py"): FAULTY})
    result = checkout.run("--format", format_name)
    assert (result.exit_code, result.stderr) == (1, "")
    assert CLEARING in result.stdout


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_wide_text_does_not_pass_as_clean(checkout, encoding):
    checkout.write({"a.py": FAULTY.encode(encoding)})
    assert checkout.findings() == [("a.py", "syntax-error")]


def test_a_binary_file_does_not_pass_as_clean(checkout):
    checkout.write({"video.ts": bytes(range(256))})
    assert checkout.report()["summary"]["skipped"] == [{"path": "video.ts", "message": "binary"}]
    assert checkout.run("video.ts").exit_code == 2


def test_a_file_past_the_size_limit_is_searched_and_refused(checkout, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 100)
    checkout.write({"big.py": "\n" * 100 + FAULTY, "quiet.py": "\n" * 200})
    (finding,) = checkout.report()["findings"]
    assert (finding["path"], finding["rule"]) == ("big.py", "syntax-error")
    assert "larger than the limit" in finding["message"]


def test_no_file_belongs_to_two_projects(checkout):
    checkout.write({"fixtures/demo/compactlint.toml": "", "fixtures/demo/a.py": "", "../x/a.py": "", "../x/y/b.py": ""})
    assert checkout.report(".", "fixtures/demo/a.py")["summary"]["files"] == 2
    assert checkout.report("../x/a.py", "../x/y/b.py")["summary"]["files"] == 2


@pytest.mark.parametrize(
    "names",
    [
        ["app/api/test/route.ts", "app/api/tests/[id]/route.js", "app/(admin)/dist/page.tsx"],
        ["pages/api/test/index.js", "pages/api/out/index.js", "src/routes/build/+server.js"],
        ["routers/test/__init__.py", "routers/test/ask.py"],
        ["src/commands/build/index.js", "build/release.ts", "out/publish.py"],
        ["league/fixtures/__init__.py", "league/fixtures/preview.py"],
        ["packages/snapshots/package.json", "packages/snapshots/src/digest.ts"],
    ],
)
def test_source_is_linted_whatever_its_folder_is_called(checkout, names):
    checkout.write(dict.fromkeys(names, ""))
    assert linted(checkout.root) == sorted(names)


@pytest.mark.parametrize(
    "names",
    [
        ["app/tests/helpers.py", "app/tests/unit/test_a.py"],
        ["api/package.json", "api/test/helpers.js", "api/out/index.js", "api/build/index.d.ts"],
        ["app/fixtures/request.json", "src/fixtures/sample.ts", "tests/fixtures/__init__.py"],
    ],
)
def test_tests_and_output_are_still_known_in_those_places(checkout, names):
    checkout.write(dict.fromkeys(names, ""))
    assert linted(checkout.root) == [name for name in names if name.endswith("package.json")]


def test_a_sample_folder_is_source_once_linted_code_imports_from_it(checkout):
    edit = f"export const EDIT = {FAULTY_EDIT};"
    checkout.write({"src/fixtures/a.ts": edit, "fixtures/a.ts": edit, "src/a.test.ts": 'import "./fixtures/a";'})
    assert checkout.findings() == []
    checkout.write({"src/main.ts": 'import { EDIT } from "./fixtures/a";'})
    assert checkout.findings() == [("src/fixtures/a.ts", CLEARING)]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("main.ts", 'import "./fixtures/a";'),
        ("main.ts", 'export * from "./fixtures/a";'),
        ("main.js", 'register(require("./fixtures/a"));'),
        ("main.ts", 'export const load = async () => (await import("./fixtures/a")).EDIT;'),
        ("main.py", "def load():\n    from fixtures.a import EDIT"),
        ("main.py", 'import importlib\nimportlib.import_module("fixtures.a")'),
    ],
)
def test_any_kind_of_import_makes_a_sample_folder_source(checkout, name, code):
    sample = f"fixtures/a{name[-3:]}"
    checkout.write({name: code, sample: FAULTY})
    assert checkout.findings() == [(sample, CLEARING)]


@pytest.mark.parametrize(
    "line", ["/usr/bin/python3.12", "/usr/bin/env -S uv run --script", "/usr/bin/env node", "/usr/bin/env -S npx tsx\r"]
)
def test_a_script_is_known_by_its_shebang(checkout, line):
    checkout.write({"bin/ask": f"#!{line}\n{FAULTY}", "bin/curl": f"#!/bin/sh\n{FAULTY}", "NOTES": FAULTY})
    assert checkout.findings() == checkout.findings("bin/ask") == [("bin/ask", CLEARING)]
    summary = checkout.report()["summary"]
    assert (summary["files"], [notice["path"] for notice in summary["skipped"]]) == (1, ["bin/curl"])


@pytest.mark.parametrize("long", ['const P = "{}";', "const P = `{}`;", "//# sourceMappingURL={}"])
def test_a_long_string_or_comment_does_not_make_a_script_minified(checkout, long):
    checkout.write({"a.js": f"const EDIT = {FAULTY_EDIT};\n" + long.format("Be brief; quote (a). " * 2000)})
    assert checkout.findings() == [("a.js", CLEARING)]


def test_nor_does_a_long_list_of_strings(checkout):
    checkout.write({"a.js": f"const EDIT = {FAULTY_EDIT};\nconst P = [" + '"Be brief and kind.", ' * 600 + "];"})
    assert checkout.findings() == [("a.js", CLEARING)]


def notebook(*cells, language="python"):
    cells = [{"cell_type": "code", "source": cell} for cell in cells]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}})


def test_each_file_that_a_notebook_writes_is_checked_by_itself(checkout):
    comment = f"# compactlint: ignore[{CLEARING}]\n"
    cells = [f"%%writefile a.py\n{FAULTY}", "%%writefile -a b.py\nEDIT = None", f"%%file 'c.ts'\nconst {FAULTY}"]
    cells += [f"%%writefile d.yaml\nedits:\n  - {FAULTY_EDIT}", f"%%writefile e.py\n{comment}{FAULTY}"]
    checkout.write({"a.ipynb": notebook(*cells)})
    assert [(found["cell"], found["line"]) for found in checkout.report()["findings"]] == [(1, 2), (3, 2), (4, 3)]
    assert f"const {FAULTY}" in checkout.run().stdout


def test_a_notebook_in_another_language_is_read_as_that_or_listed(checkout):
    checkout.write({f"{name}.ipynb": notebook(f"const {FAULTY}", language=name) for name in ("typescript", "julia")})
    assert checkout.findings() == [("typescript.ipynb", CLEARING)]
    assert [notice["path"] for notice in checkout.report()["summary"]["skipped"]] == ["julia.ipynb"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.go", "edit := anthropic.BetaClearToolUses20250919EditParam{}"),
        ("a.cs", "Compaction = new BetaCompactionConfig(),"),
        ("a.rb", "betas: [Anthropic::AnthropicBeta::COMPACT_2026_01_12]"),
    ],
)
def test_typed_names_in_another_language_are_listed(checkout, name, code):
    checkout.write({name: code})
    assert [notice["path"] for notice in checkout.report()["summary"]["skipped"]] == [name]


@pytest.fixture
def ignoring_case(monkeypatch, tmp_path):
    """Makes the disk answer to a name in any case, as macOS and Windows do."""
    if tmp_path.with_name(tmp_path.name.upper()).exists():
        return
    real_stat, real_open = os.stat, open

    def as_stored(path):
        found = ""
        for step in os.fspath(path).split("/")[1:] if isinstance(path, str) and path.startswith("/") else ():
            with suppress(OSError):
                step = next((name for name in os.listdir(found or "/") if name.lower() == step.lower()), step)
            found += f"/{step}"
        return found or path

    for name in ("stat", "lstat"):
        monkeypatch.setattr(os, name, lambda path, **options: real_stat(as_stored(path), **options))
    monkeypatch.setattr(reading, "open", lambda path, mode: real_open(as_stored(path), mode), raising=False)


def test_an_import_or_a_named_path_in_another_case_changes_no_finding(checkout, ignoring_case):
    agent = SPREAD_OUT["agent.py"].replace("from limits import MODEL, TRIGGER", "from app import Settings")
    agent = agent.replace("=MODEL", '="claude-opus-5"').replace("TRIGGER", "Settings.trigger")
    settings = "class Settings:\n    trigger = 950_000\n"
    checkout.write({"agent.py": agent, "app/__init__.py": "from .settings import *", "app/settings.py": settings})
    assert os.path.isfile(f"{checkout.root.as_posix()}/app/Settings.py")
    assert checkout.findings() == checkout.findings("App/SETTINGS.py") == [("app/settings.py", "trigger-near-window")]


@pytest.mark.parametrize(
    ("files", "broken"),
    [
        (
            {"a.ts": f"export const {SOUND}", "b.ts": 'import { EDIT } from "./a";\nsend({ a: 1 edits: [EDIT] });'},
            "b.ts",
        ),
        ({"a.py": SOUND, "b.py": "from a import (EDIT\nsend(EDIT)\n"}, "b.py"),
        ({"a.py": SOUND, "b.py": "from a import EDIT\nsend(EDIT)\n".encode("utf-16")}, "b.py"),
        ({"a.py": f"{SOUND}def send():\n    post(EDIT 1)\n"}, "a.py"),
        ({"a.json": f"[{SOUND_EDIT}]", "b.py": 'def send():\n    post(1 open("a.json"))\n'}, "b.py"),
        ({"a.py": SOUND, "b.py": "from a import EDIT\nsend(EDIT)\ndef other():\n    post(1 2)\n"}, None),
    ],
)
def test_a_user_of_a_config_that_cannot_be_read_is_a_finding(checkout, files, broken):
    checkout.write(files)
    assert checkout.findings() == ([(broken, "syntax-error")] if broken else [])
