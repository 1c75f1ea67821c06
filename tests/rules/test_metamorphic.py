"""No finding may change when a case is rewritten in a way that keeps its meaning. See fixtures/README.md."""

import os
import shutil
import subprocess
import sys

import pytest

from rules.cases import CASES
from rules.metamorphic.project import ODDS, Project, mix

SEEDS = range(int(os.environ.get("METAMORPHIC_SEEDS", "1")))
ONLY = os.environ.get("METAMORPHIC_ONLY", "").replace(",", " ").split()
# Programs that print every name which a library could see.
PYTHON = {
    "shelf.py": """
from dataclasses import dataclass, asdict
LIMIT = 3
@dataclass
class Options:
    depth: int = 2
class Sender:
    def __init__(self, api): self.api, self.sent = api, 0
    def ask(self, prompt, *rest, tone="flat", **extra):
        self.sent += 1
        return self.api.create(prompt=prompt, rest=rest, tone=tone, count=f"{self.sent}", **extra)
""",
    "main.py": """
import functools, types, shelf
from shelf import Sender, Options, asdict
def tool(query): return query
sender = Sender(types.SimpleNamespace(create=dict))
print(sender.ask("a", 1, tone="dry", **asdict(Options())), shelf.LIMIT)
print(tool.__name__, functools.partial(tool, query=1)())
""",
}
JAVASCRIPT = {
    "shelf.mjs": """
export const limit = 3;
export class Sender {
  constructor(api) { this.api = api; }
  build(prompt) { return { prompt, limit }; }
  async ask(prompt, { tone = "flat", ...extra }) {
    return this.api.create({ ...this.build(prompt), tone, ...extra });
  }
}
""",
    "main.mjs": """
import { Sender } from "./shelf.mjs";
import * as shelf from "./shelf.mjs";
const create = JSON.stringify, depth = 2;
console.log(await new Sender({ create }).ask("a", { depth }), `${shelf.limit}`);
""",
}


def findings(checkout, project, options):
    checkout.write(project.files)
    report = checkout.report("--no-cache", *options)
    assert report["summary"]["errors"] == []
    return sorted((found["rule"], *project.place(found)) for found in report["findings"])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", CASES)
def test_a_rewrite_changes_no_finding(name, seed, checkout):
    case, kinds = CASES[name], ONLY or mix(name, seed)
    project = Project(case.files)
    before = findings(checkout, project, case.options)
    after = findings(checkout, project.rewrite(kinds, f"{name} {seed}"), case.options)
    assert after == before, f"changed by {', '.join(kinds)}"


@pytest.mark.parametrize(
    ("files", "command"), [(PYTHON, [sys.executable, "-B", "main.py"]), (JAVASCRIPT, ["node", "main.mjs"])]
)
def test_a_rewritten_program_prints_the_same(files, command, checkout):
    if not shutil.which(command[0]):
        pytest.skip("it needs Node")
    outputs = set()
    for seed, kinds in enumerate([(), *[[kind for kind in ODDS if kind != "importers"]] * 5]):
        checkout.write(rewritten := Project(files).rewrite(kinds, seed).files)
        assert ("Sender" in "".join(rewritten.values())) == (not kinds)
        outputs.add(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert len(outputs) == 1
