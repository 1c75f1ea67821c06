"""Import resolution against the real resolvers, on seeded trees."""

import json
import os
import subprocess
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from itertools import product
from pathlib import Path
from random import Random

import pytest

from semantic.trees import Link, Tree

SEEDS = range(int(os.environ.get("RESOLUTION_SEEDS", "30")))
DOTTED = [".".join(names) for length in (1, 2, 3) for names in product("ab", repeat=length)]
STEMS = ["a", "a/index", "a/b", "a/b/index", "b", "b.c", "index"]
SUFFIXES = [".ts", ".tsx", ".js", ".jsx", ".d.ts"]
ENDINGS = ["", "/", ".js", ".jsx", ".ts", ".tsx"]


def some(random, items, share):
    return [item for item in items if random.random() < share]


def shuffled(random, table, share=0.6):
    chosen = some(random, table.items(), share)
    return dict(random.sample(chosen, len(chosen)))


def find_spec(name, path):
    """A module's file, or a namespace package's first folder."""
    for step in name.split("."):
        # By its last name alone, or a namespace package would look for its parent in `sys.modules`.
        if not (spec := PathFinder.find_spec(step, path)):
            return None
        path = list(spec.submodule_search_locations or ())
    return os.path.realpath(spec.origin or path[0])


@pytest.mark.parametrize("seed", SEEDS)
def test_python(seed, tmp_path):
    random, root = Random(seed), tmp_path.resolve()
    roots = ["tools", ".", "src"]  # of `python tools/run.py`, with the project installed
    names = [name.replace(".", "/") + end for name in DOTTED for end in (".py", "/__init__.py", "/other.py")]
    files = {f"{folder}/{name}": "" for folder in roots for name in some(random, names, 0.15)}
    tree = Tree(root, files | {"tools/run.py": "", "shared/a.py": "", "src/linked": Link("shared")})
    path = [str(root / folder) for folder in roots]

    def ours(importer, name):
        return (found := tree.resolve(importer, name)) and str(root / found)

    for name in (*DOTTED, "linked", "linked.a", "linked.b"):
        # The path is inferred, so where this one leads to no file, a shorter one may be taken.
        answers = [found for at in range(len(path)) if (found := find_spec(name, path[at:]))]
        assert ours("tools/run.py", name) == min(answers, key=os.path.isdir, default=None), name
    for importer in (name for name in files if name.startswith("src/") and name.count("/") > 1):
        package = ".".join(importer.split("/")[1:-1])
        if find_spec(package, path[2:]) in (str((root / importer).parent / end) for end in ("", "__init__.py")):
            for name in (".", ".a", ".b.a", *["..b"] * ("." in package)):
                assert ours(importer, name) == find_spec(resolve_name(name, package), path[2:]), (importer, name)


def compiler_options(random, up):
    targets = [f"{up}{folder}/*" for folder in ("src", "src/a", "shared", "missing")] + ["${configDir}/shared/*"]
    patterns = ("@/*", "@/a/*", "@/a*", "@/*.js", "*", "@acme/*")
    paths = {pattern: random.sample(targets, 2) for pattern in patterns}
    paths |= {"@/a": [f"{up}shared/b"], "@/b": [f"{up}shared/a.js"]}
    options = {"paths": shuffled(random, paths), "baseUrl": random.choice([f"{up}.", f"{up}src", None])}
    return {"compilerOptions": shuffled(random, options | {"customConditions": ["development"]})}


def subpaths(random, prefix):
    def target(name):
        plain = [f"./{folder}{name}{end}" for folder in ("", "code/") for end in (".js", ".jsx")] + ["./entry.ts"]
        conditions = {key: random.choice(plain) for key in ("import", "development", "default")}
        return random.choice([*plain, plain[:2], shuffled(random, conditions)])

    return shuffled(random, {f"{prefix}a": target("b"), f"{prefix}*": target("*"), f"{prefix}a/*": target("*")})


def typescript_tree(random):
    folders = ("src", "shared", "pkg", "pkg/code", "code")
    names = [stem + suffix for stem in STEMS for suffix in SUFFIXES] + ["m.mts", "m.mjs", "m.cts", "m.cjs", "d.json"]
    files = {f"{folder}/{name}": "" for folder in folders for name in some(random, names, 0.3)}
    bases = ["./configs/base", "./configs/other.json", "@acme/config/base.json", "installed"]
    package = {
        "main": random.choice(["code/a.js", "code/a", "entry.ts"]),
        "exports": subpaths(random, "./") | {".": "./b.js"},
    }
    app = random.choice([{"include": ["src"]}, {"include": ["**/m*.ts"]}, {"files": []}, {"exclude": ["src/*.ts"]}])
    solution = {"files": [], "references": [{"path": "./tsconfig.app.json"}, {"path": "./tsconfig.rest.json"}]}
    return files | {
        **dict.fromkeys(["src/main.ts", "entry.ts", "pkg/entry.ts"], ""),
        "shared/empty.txt": "",
        "src/linked": Link("shared"),
        "package.json": {"imports": subpaths(random, "#") | {"#kit": "@acme/kit"}},
        "tsconfig.json": compiler_options(random, "./")
        | {"extends": random.sample(bases, random.randint(0, 3))}
        | random.choice([{}, solution]),
        "tsconfig.app.json": compiler_options(random, "./") | app | {"extends": random.choice(bases)},
        "tsconfig.rest.json": compiler_options(random, "./"),
        "configs/base.json": compiler_options(random, "../") | {"extends": "./other"},
        "configs/other.json": compiler_options(random, "../"),
        "config/package.json": {"name": "@acme/config"},
        "config/base.json": compiler_options(random, "../"),
        "node_modules/installed/tsconfig.json": compiler_options(random, "../../"),
        "pkg/package.json": {"name": "@acme/kit"} | shuffled(random, package),
        "node_modules/@acme/kit": Link("pkg"),
        "node_modules/@acme/config": Link("config"),
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_typescript(seed, tmp_path):
    root = tmp_path.resolve()
    tree = Tree(root, files := typescript_tree(Random(seed)))
    names = [stem + ending for stem in ("a", "a/b", "b", "b.c") for ending in ENDINGS] + ["m.mjs", "m.cjs", "d.json"]
    prefixes = ("./", "../shared/", "./linked/", "@/", "", "#", "@acme/kit/")
    specifiers = [".", "../pkg", "@acme/kit", "#kit", *(prefix + name for prefix in prefixes for name in names)]
    asked = json.dumps([[str(root / "tsconfig.json"), str(root / "src/main.ts"), one] for one in specifiers])
    script = Path(__file__).parent / "resolvers/resolve.mjs"
    answers = json.loads(subprocess.run(["node", script], input=asked, text=True, stdout=subprocess.PIPE).stdout)
    theirs = {one: answer and os.path.relpath(answer, root) for one, answer in zip(specifiers, answers, strict=True)}
    assert sum(map(bool, theirs.values())) > 20
    # Where `exports` or `imports` would refuse a name, the code that was meant is still worth reading.
    lenient = ("#", "@acme/kit") if "exports" in files["pkg/package.json"] else ("#",)
    theirs = {one: answer for one, answer in theirs.items() if answer or not one.startswith(lenient)}
    assert {one: tree.resolve("src/main.ts", one) for one in theirs} == theirs
