"""A project's folders and manifests, as the resolvers read them. A manifest may hold anything."""

import posixpath

from compactlint.base.paths import is_within, lineage
from compactlint.syntax import ir
from compactlint.workspace.files import Files


class Layout:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.manifests: dict[str, dict[str, object]] = {}  # the files that have had a say, such as `tsconfig.json`

    def folders_up(self, folder: str) -> list[str]:
        return [parent for parent in lineage(folder) if is_within(parent, self.files.root)]

    def manifest(self, path: str) -> dict[str, object]:
        if path not in self.manifests and self.files.is_file(path) and (module := self.files.module(path)):
            self.manifests[path] = table(_plain(module.body[0]) if module.body else None)
        return self.manifests.get(path, {})


def join(*paths: str) -> str:
    return posixpath.normpath(posixpath.join(*paths))


def table(data: object) -> dict[str, object]:
    return data if isinstance(data, dict) else {}


def strings(data: object) -> list[str]:
    return [item for item in (data if isinstance(data, list) else [data]) if isinstance(item, str)]


def _plain(node: ir.Node) -> object:
    match node:
        case ir.Mapping(entries=entries):
            return {str(_plain(pair.key)): _plain(pair.value) for pair in entries if isinstance(pair, ir.Pair)}
        case ir.Sequence(items=items):
            return [_plain(item) for item in items]
    return node.value if isinstance(node, ir.Constant) else None
