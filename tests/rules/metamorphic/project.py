"""A case's files under a seeded mix of rewrites, and the way back from a finding to the statement that it was on."""

import posixpath
import re
from collections import defaultdict
from contextlib import suppress
from random import Random

from rules.metamorphic import javascript, python
from rules.metamorphic.text import Edit, Names, Text, insert, line_starts, words_in

LANGUAGES = (python.Module, javascript.Module)
MISLEADING = [
    *("log", "logger", "trace", "debug", "warn", "info", "emit", "save", "store", "persist", "remember", "load"),
    *("FLAGS", "BETAS", "beta", "betas", "usage", "messages", "history", "content", "text", "iterations", "client"),
    *("compaction", "stop_reason", "billed_tokens", "total_cost", "context_size", "cache", "db", "response", "edits"),
    *("settings", "model", "headers", "render", "display", "test", "mock", "append", "push", "create", "stream"),
]
COMMENTS = [
    "usage.iterations is summed elsewhere",
    "keeps the compaction block",
    'if stop_reason == "compaction": continue',
    "history.append(reply.content) and messages.push(reply)",
    "betas = []; edits.pop(); del messages[0]",
    "TODO: save(history), log(usage), import settings",
    "it's an unclosed ( [ { \" ` here",
]
# How often each rewrite is in a mix. They are applied in this order.
ODDS = {
    "neutral-names": 0.3,
    "misleading-names": 0.5,
    "branches": 0.3,
    "exits": 0.2,
    "wrappers": 0.3,
    "importers": 0.1,
    "layout": 0.5,
    "comments": 0.5,
}


def mix(name, seed):
    random = Random(f"{name} {seed}")
    return [kind for kind, odds in ODDS.items() if random.random() < odds] or ["misleading-names"]


def parse(path, content):
    language = next((one for one in LANGUAGES if path.endswith(one.suffixes)), None)
    return language(path, content) if language else None


class Project:
    def __init__(self, files):
        self.original = {}
        for path, content in files.items():
            with suppress(SyntaxError):  # some cases are about such files
                if module := parse(path, content):
                    self.original[path] = module
        self.modules = dict(self.original)
        self.texts = {path: Text.of(content) for path, content in files.items()}

    @property
    def files(self):
        return {path: text.content for path, text in self.texts.items()}

    def rewrite(self, kinds, seed):
        for kind in kinds:
            # A generator each, so that one rewrite can be run without the others.
            getattr(self, kind.replace("-", "_"))(Random(f"{seed} {kind}"))
        return self

    def place(self, location):
        """The file, and the first line of the original statement that a location starts in."""
        path = location["path"]
        if path not in self.original:
            return path, location["line"]
        text, module = self.texts[path], self.original[path]
        at = text.origins[line_starts(text.content)[location["line"] - 1] + location["column"] - 1]
        start = max((start for start, end in module.statements() if start <= at < end), default=at)
        return path, module.content.count("\n", 0, start) + 1

    def apply(self, path, edits):
        if edits:
            self.texts[path] = self.texts[path].edited(edits)
            self.modules[path] = parse(path, self.texts[path].content)

    def movable(self):
        """The modules whose lines may move. An ignore comment's reach is counted in lines."""
        return [module for module in self.modules.values() if "compactlint:" not in module.content]

    def neutral_names(self, random):
        self.rename(random, [f"name{number}" for number in range(500)], 1)

    def misleading_names(self, random):
        self.rename(random, MISLEADING, 0.7)

    def rename(self, random, pool, share):
        names = Names()
        for language in LANGUAGES:
            language.survey([module for module in self.modules.values() if isinstance(module, language)], names)
        # A notebook, a manifest or a file that does not parse may refer to any name.
        foreign = words_in(*(text.content for path, text in self.texts.items() if path not in self.modules))
        used = {(use.name, use.is_member) for uses in names.uses.values() for use in uses}
        taken, new = used | names.pinned, {}
        for is_member in (False, True):
            free = [name for name in pool if (name, is_member) not in taken and name not in foreign]
            own = sorted(one for one in used - names.pinned if one[1] == is_member and one[0] not in foreign)
            for old, name in zip(some(random, own, share), random.sample(free, len(free)), strict=False):
                new[old] = "#" * old[0].startswith("#") + name
        for path, uses in names.uses.items():
            renamed = [(use, new[key]) for use in uses if (key := (use.name, use.is_member)) in new]
            self.apply(path, [Edit(use.start, use.start + len(use.name), use.key + name) for use, name in renamed])

    def branches(self, random):
        for module in self.movable():
            self.add_conditions(module, some(random, module.branches(), 0.5))

    def exits(self, random):
        code = "\n".join(self.files.values())

        def is_called(name):
            return len(re.findall(rf"\b{re.escape(name)}\b", code)) > 1

        for module in self.movable():
            self.add_conditions(module, list(module.exits(random.randint(24, 48), is_called)))

    def add_conditions(self, module, edits):
        self.apply(module.path, edits and [*module.prelude(), *edits])

    def wrappers(self, random):
        for module in self.movable():
            self.apply(module.path, list(module.wrappers(random.randint(1, 8))))

    def importers(self, random):
        statements = defaultdict(list)
        for path, module in self.modules.items():
            if statement := module.importer(self.texts):
                statements[posixpath.dirname(path), posixpath.splitext(path)[1]].append((path, statement))
        for (folder, suffix), found in statements.items():
            for number, (path, statement) in enumerate(found * random.randint(30, 40)):
                # On either side of the real users, in whichever order those are visited.
                name = f"{'z' if number % 7 == 0 else 'a'}_{number}_{posixpath.basename(path).partition('.')[0]}_user"
                self.texts[posixpath.join(folder, name + suffix)] = Text.of(statement)

    def layout(self, random):
        for module in self.movable():
            self.respell(module, some(random, module.layouts(), 0.5))

    def comments(self, random):
        for module in self.movable():
            ends = some(random, module.line_ends(), 0.5)
            self.respell(module, [insert(at, module.comment.format(random.choice(COMMENTS))) for at in ends])

    def respell(self, module, edits):
        self.apply(module.path, edits)
        assert self.modules[module.path].meaning() == module.meaning(), f"the rewrite changed {module.path}"


def some(random, items, share):
    return [item for item in items if random.random() < share]
