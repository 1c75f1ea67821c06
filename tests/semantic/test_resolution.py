"""What contracts/test_resolution.py cannot ask a real resolver, and one example of each rule that it can."""

import pytest

from platforms import posix_only
from semantic.trees import Link, Tree
from workspace.samples import FAULTY_EDIT


def empty(names):
    return dict.fromkeys(names.split(), "")


def options(**given):
    return {"compilerOptions": given}


def alias(target):
    return options(paths={"@/*": [target]})


@pytest.mark.parametrize(
    ("files", "importer", "specifier", "expected"),
    [
        ("a.py a/__init__.py", "m.py", "a", "a/__init__.py"),
        ("a.py a/b.py", "m.py", "a", "a.py"),
        ("a.py a/b.py", "m.py", "a.b", None),
        ("a/b.py", "m.py", "a", "a"),
        ("a/b.py src/a/c.py", "m.py", "a.c", "src/a/c.py"),
        ("a/b.py src/a/__init__.py", "m.py", "a", "src/a/__init__.py"),
        ("tools/a.py a/b.py", "tools/m.py", "a.b", "a/b.py"),
        ("p/__init__.py p/a.py a.py", "p/m.py", "a", "a.py"),
        ("p/__init__.py p/a.py", "p/m.py", "a", "p/a.py"),
        ("p/__init__.py p/openai.py", "p/openai.py", "openai", None),
        ("p/__init__.py", "p/__init__.py", "p", "p/__init__.py"),
        ("p/__init__.py p/json.py", "p/m.py", "json", None),
        ("json/data.txt", "m.py", "json", None),
        ("queue.py", "m.py", "queue", "queue.py"),
        ("anthropic/__init__.py", "m.py", "anthropic", None),
        ("p.py p/m.py", "p/m.py", ".", "p"),
        ("p/a/b.py p/q/m.py", "p/q/m.py", "..a.b", "p/a/b.py"),
        ("libs/a/pyproject.toml libs/a/src/a/__init__.py", "libs/b/m.py", "a", "libs/a/src/a/__init__.py"),
        ("x/setup.py x/a.py y/setup.py y/a.py", "m.py", "a", None),
        ("a.js a.ts", "m.ts", "./a.js", "a.ts"),
        ("a.js a/index.ts", "m.ts", "./a", "a.js"),
        ("a.ts a/index.ts", "m.ts", "./a/", "a/index.ts"),
        ("a.ts a.mts", "m.ts", "./a.mjs", "a.mts"),
        ("a.cts", "m.ts", "./a.cjs", "a.cts"),
        ("a.d.ts a.js", "m.ts", "./a", "a.js"),
        ("a.service.ts", "m.ts", "./a.service", "a.service.ts"),
        ("a.mjs", "m.js", "./a", "a.mjs"),
        ("a.json", "m.js", "./a", "a.json"),
        ("a.yaml", "m.js", "./a.yaml", "a.yaml"),
        ("a.ts", "m.ts", "a", None),
    ],
)
def test_files_and_folders(files, importer, specifier, expected, tmp_path):
    assert Tree(tmp_path, empty(files)).resolve(importer, specifier) == expected


@pytest.mark.parametrize(
    "configs",
    [
        {"tsconfig.json": options(paths={"*": ["wrong/a"], "@/*": ["right/*"], "@*": ["wrong/*"]})},
        {"tsconfig.json": options(paths={"@/a*": ["wrong/a"], "@/a": ["missing", "right/a"]})},
        {"jsconfig.json": options(baseUrl="right", paths={"@/*": ["*"]})},
        {"tsconfig.json": alias("wrong/*"), "app/tsconfig.json": alias("../right/*")},
        {"tsconfig.json": alias("right/*"), "app/tsconfig.json": alias("../wrong/*") | {"exclude": ["*.ts"]}},
        {
            "tsconfig.json": {"extends": ["./x", "./c/y.json"]},
            "x.json": alias("wrong/*"),
            "c/y.json": alias("../right/*"),
        },
        {"tsconfig.json": {"extends": "./c/x"}, "c/x.json": alias("${configDir}/right/*") | {"extends": "../tsconfig"}},
        {"tsconfig.json": {"extends": "kit/x"}, "c/package.json": {"name": "kit"}, "c/x.json": alias("../right/*")},
        {"tsconfig.json": {"extends": "kit"}, "node_modules/kit/tsconfig.json": alias("../../right/*")},
        {
            "tsconfig.json": {"files": [], "references": [{"path": "."}, {"path": "./x.json"}, {"path": "./y.json"}]},
            "x.json": alias("wrong/*") | {"include": ["vite.config.ts"]},
            "y.json": alias("right/*") | {"include": ["app/**/*"]},
        },
    ],
)
def test_the_config_that_governs(configs, tmp_path):
    tree = Tree(tmp_path / "[root]", empty("right/a.ts wrong/a.ts") | configs)
    assert tree.resolve("app/m.ts", "@/a") == "right/a.ts"


@pytest.mark.parametrize(
    ("manifest", "specifier", "expected"),
    [
        ({"main": "main.js"}, "kit", "main.js"),
        ({"main": "dist/index.js"}, "kit", "src/index.ts"),
        ({"main": "compiled/main.js"}, "kit", "src/main.ts"),
        ({"exports": {"types": "./a.d.ts", "require": "./main.js", "import": "./dist/esm/a.mjs"}}, "kit", "src/a.ts"),
        ({"exports": {"require": "./main.js"}}, "kit", "main.js"),
        ({"exports": {"./*": "./main.js", "./x/*": "./src/*.js"}}, "kit/x/a", "src/a.ts"),
        ({"imports": {"#*": "./src/*.js"}}, "#a", "src/a.ts"),
        ({}, "kit/a", "src/a.ts"),
    ],
)
def test_a_package_of_the_repository(manifest, specifier, expected, tmp_path):
    files = empty("main.js dist/index.js src/index.ts src/main.ts src/a.ts")
    files |= {"package.json": {"name": "kit"} | manifest, "tsconfig.json": options(outDir="compiled")}
    assert Tree(tmp_path, files).resolve("m.ts", specifier) == expected


@pytest.mark.parametrize("junk", [None, 1, "", "*", [], [1, {"path": 2}], {"*": 1, ".": [None], "#a": "#a"}])
def test_a_manifest_may_hold_anything(junk, tmp_path):
    keys = "extends references files include exclude paths baseUrl outDir rootDir exports imports main"
    fields = dict.fromkeys(keys.split(), junk)
    tree = Tree(tmp_path, {"tsconfig.json": fields | options(**fields), "package.json": fields | {"name": "kit"}})
    assert [tree.resolve("m.ts", one) for one in ("a", "#a", "kit", "kit/a", ".", "")] == [None] * 6


@pytest.mark.parametrize(
    ("importer", "own", "others"),
    [
        ("m.ts", "./gone ../gone app/gone @/gone #gone kit/gone", "./here react @scope/name node:fs anthropic"),
        ("loose/m.py", ".gone package.gone loose.gone", "package requests google.auth os.path anthropic.types"),
    ],
)
def test_an_unresolved_import_is_told_from_a_library(importer, own, others, tmp_path):
    files = empty("here.ts package/__init__.py loose/m.py google/ours.py") | {"kit/package.json": {"name": "kit"}}
    tree = Tree(tmp_path, files | {"tsconfig.json": options(paths={"app/*": ["src/*"], "*": ["types/*"]})})
    assert [one for one in f"{own} {others}".split() if tree.is_unresolved(importer, one)] == own.split()


@posix_only
def test_a_link_leads_to_its_target_within_the_root(tmp_path):
    Tree(tmp_path / "outside", empty("a.py"))
    (tmp_path / "real").mkdir()
    (tmp_path / "root").symlink_to("real")
    links = {"app/inner": Link("shared"), "app/outer": Link("../outside"), "app/loop": Link("app/loop")}
    tree = Tree(tmp_path / "root", empty("shared/a.py shared/a.ts") | links)
    assert tree.resolve("app/m.py", "inner.a") == "shared/a.py"
    assert tree.resolve("app/m.ts", "./inner/a") == "shared/a.ts"
    assert tree.resolve("app/m.py", "outer.a") == "app/outer/a.py"
    assert tree.resolve("app/m.py", "loop.a") is None


@posix_only
def test_a_cached_result_does_not_outlive_a_link(checkout):
    send = "import anthropic\nfrom linked import EDIT\n"
    send += 'anthropic.Anthropic().beta.messages.create(context_management={"edits": [EDIT]}, betas=[])'
    checkout.write({"main.py": send, "one.py": f"EDIT = {FAULTY_EDIT}", "two.py": "EDIT = None"})
    reports = []
    for target in ("one.py", "two.py"):
        (checkout.root / "linked.py").unlink(missing_ok=True)
        (checkout.root / "linked.py").symlink_to(target)
        reports.append(checkout.findings())
        assert reports[-1] == checkout.findings("--no-cache")
    assert reports[0] != reports[1]
