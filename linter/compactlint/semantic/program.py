"""The project's code, as seen from any run: its modules, their imports, and who defines a name."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator

from compactlint.base import budgets
from compactlint.base.source import ParseError, Source, Span, UnreadableError
from compactlint.semantic import effects, guesses, outline
from compactlint.semantic.index import Change, imports_in, summaries_with, summary_of
from compactlint.semantic.resolution import Imports
from compactlint.syntax import ir
from compactlint.syntax.errors import whole_file_error
from compactlint.syntax.navigation import path_to
from compactlint.syntax.words import IMPORT_WORDS, occurrences
from compactlint.workspace.files import Files

_CONSTRUCTORS = ("__init__", *outline.AFTER_FIELDS)


class Program:
    def __init__(
        self, files: Files, libraries: frozenset[str], mentions: Callable[[bytes], list[tuple[int, int]]]
    ) -> None:
        self.files = files
        self.imports = Imports(files, libraries)
        self.too_costly: set[tuple[ir.Node, int]] = set()  # functions, and the budgets that they overran
        self.opened: set[str] = set()  # by the search for users, which pays for each
        self.unread: dict[ParseError, None] = {}  # code that a config or a reply goes to, and that does not parse
        self._find_mentions = mentions
        self._mentions: dict[ir.Node | ir.Module, list[Span]] = {}
        self._changers: dict[ir.Module, dict[str, list[int]]] = {}
        self._imported: dict[str, set[str]] = {}
        self._aliases: dict[tuple[str, str, str], set[str]] = {}

    def mentions_in(self, code: ir.Function | ir.Class | ir.Module) -> list[Span]:
        """The places where code, and not a comment, prose or a comparison, mentions a feature."""
        if code not in self._mentions:
            span, body = (outline.whole(code), code.body) if isinstance(code, ir.Module) else (code.span, (code,))
            # With one byte to a character, the offsets hold for the text.
            starts = (span.start + start for start, _ in self._find_mentions(span.text.encode("ascii", "replace")))
            places = (Span(span.source, start, start + 1) for start in starts)
            self._mentions[code] = [place for place in places if outline.is_read(path_to(body, place))]
        return self._mentions[code]

    def changers(self, module: ir.Module) -> dict[str, list[int]]:
        """For each global name, the top-level statements that bind or change it."""
        if module not in self._changers:
            table = self._changers[module] = defaultdict(list)
            for index, statement in enumerate(module.body):
                for name in {*effects.changed_names(statement), *self._changed_by_call(module, statement)}:
                    is_export = name == "exports" and module.source.family.has_exports_object
                    table["module" if is_export else name].append(index)
        return self._changers[module]

    def _changed_by_call(self, module: ir.Module, statement: ir.Node) -> Iterator[str]:
        """What a call at the top level may change: a builder, or whatever `configure(callback)` lends its callback."""
        for root, method in effects.methods_called(statement):
            if guesses.CONFIGURES.match(method) or any(own.name == method for own in outline.own_methods(module)):
                yield root
        match statement:
            case ir.Call(callee=ir.Name(name=name), arguments=[ir.Function()]):
                called = (own for own in outline.top_definitions(module) if own.name == name)
                yield from (lent for own in called for lent in summary_of(own).lent)

    def changes_in_functions(self, module: ir.Module, name: str, *, is_mutable: bool) -> list[Change]:
        """Where functions may change one of a module's variables."""
        keyword = "" if is_mutable else module.source.family.rebinding_keyword
        holders = summaries_with(name, module.body, beside=keyword)
        return [change for _, summary in holders for change in summary.changes_to(name)]

    def changes_by_importers(self, module: ir.Module, name: str) -> list[Change]:
        """Where the functions of other files may change what one of a module's variables holds."""
        source, found = module.source, []
        naming = self.naming(source.path, source) - {source.path}
        for other in filter(None, map(self.files.module, sorted(naming and naming & {*self.holding(name, source)}))):
            for alias in sorted(self.aliases(other, source.path, name)):
                root, *keys = alias.split(".")
                changes = (
                    one for _, summary in summaries_with(root, other.body) for one in summary.changes_to(root, *keys)
                )
                found += [change for change in changes if not change.rebinds]
        return found

    def changes_of_attribute(self, owner: ir.Class, name: str) -> list[Change]:
        """Where a class's methods, other than its constructor, may change an attribute."""
        receiver = "this" if owner.span.family.has_this else "#0"
        methods = (
            one for one in outline.methods(owner) if one.name not in _CONSTRUCTORS and occurrences(name, one.span)
        )
        return [change for method in methods for change in summary_of(method).changes_to(receiver, name)]

    def aliases(self, importer: ir.Module, path: str, name: str) -> set[str]:
        """How a module spells a name that a file defines, through any re-exports: `name`, `other` or `module.name`."""
        if (key := (importer.source.path, path, name)) not in self._aliases:
            found = self._aliases[key] = set()  # re-exports may form a cycle
            nodes = [one for node in outline.statements(importer.body) for one in imports_in(node)]
            if importer.errors or occurrences(name, outline.whole(importer)):
                nodes += self._inner_imports(importer, stem_of(path))
            for node in nodes:
                for member, target in self._imported_members(node):
                    if member in (name, "*", None) and self._provides(target, path, name, is_named=member is not None):
                        found.add(f"{node.alias}.{name}" if member is None else node.alias if member == name else name)
        return self._aliases[key]

    def _inner_imports(self, module: ir.Module, stem: str) -> list[ir.Import]:
        return [node for _, summary in summaries_with(stem, module.body) for node in summary.imports]

    def _imported_members(self, node: ir.Import) -> Iterator[tuple[str | None, str]]:
        """Each file that an import names, with the member that it takes from there; None for the whole module."""
        first, *submodules = self.targets(node) or [""]
        yield from [(None if node.member == "default" else node.member, first)] if first else ()
        yield from ((None, path) for path in submodules)

    def _provides(self, target: str, path: str, name: str, *, is_named: bool) -> bool:
        if target == path or not (is_named or is_barrel(target)):
            return target == path
        module = self.files.module(target) if self.files.is_file(target) else None
        return module is not None and name in self.aliases(module, path, name)

    def module(self, path: str) -> ir.Module | None:
        self.opened.add(path)
        return self.files.module(path)

    def user(self, path: str) -> ir.Module | None:
        """The tree of a file that seems to use a config. If it has none, that is not passed over in silence."""
        self.opened.add(path)
        try:
            return self.files.parsed(path)
        except UnreadableError as error:
            self.unread[whole_file_error(path, str(error))] = None
            return None

    def holding(self, word: str, near: Source, *, in_import: bool = False) -> list[str]:
        """The files that hold a word and could import a file, or be imported by it."""
        folder = self.imports.search_folder(near)
        return self.files.containing(word, folder, family=near.family, in_import=in_import)

    def naming(self, path: str, near: Source) -> set[str]:
        """The files with an import that seems to name a file. No others need parsing to find who imports it."""
        return set(self.holding(stem_of(path), near, in_import=True))

    def imported_by(self, path: str) -> set[str]:
        """The project's files that a file imports at its top level."""
        if path not in self._imported:
            module = self.module(path)
            nodes = outline.statements(module.body) if module else ()
            self._imported[path] = {target for node in nodes for target in self.targets(node)}
        return self._imported[path]

    def targets(self, node: ir.Node) -> list[str]:
        """The files that a statement imports."""
        source, imports = node.span.source, imports_in(node)
        if not imports or (path := self.imports.resolve(source, imports[0].module)) is None:
            return []
        found = [path]
        if isinstance(node, ir.Import) and source.family.has_packages and not is_plain_module(path):
            # `from package import module`, or `import package.module`.
            inner = node.member or node.span.text.partition(f"{node.module}.")[2].replace(".", "/")
            if submodule := self.imports.python_module(f"{package_folder(path)}/{inner}"):
                found.append(submodule)
        return found

    def loads_at_run_time(self, importer: ir.Module, path: str) -> bool:
        """Whether a call such as `import_module("name")` names a file, and is not known to mean another."""
        for place in occurrences(stem_of(path), outline.whole(importer)):
            match path_to(importer.body, place):
                case [*_, ir.Call() as call, ir.Constant(value=str(name))] if outline.last_name(call) in IMPORT_WORDS:
                    if self.imports.resolve(importer.source, name) in (path, None):
                        return True
        return False

    def are_connected(self, first: str, second: str) -> bool:
        """Whether one file imports the other, directly or through a third."""
        return first == second or self._reaches(first, second) or self._reaches(second, first)

    def _reaches(self, importer: str, imported: str) -> bool:
        if imported in (direct := self.imported_by(importer)):
            return True
        module = self.files.module(imported)
        between = direct & self.naming(imported, module.source) if module else ()
        return any(imported in self.imported_by(path) for path in sorted(between))

    def definers(self, method: str, interface: str, near: Source) -> list[tuple[ir.Module, ir.Class]]:
        """The classes that implement a method: those that declare an interface, or else all, if there are few."""
        paths = self.holding(method, near)
        if interface and len(paths) > 1:
            declaring = self._definers(method, sorted(set(paths) & set(self.holding(interface, near))))
            if found := [(module, node) for module, node in declaring if interface in outline.base_names(node)]:
                return found
        return self._definers(method, paths)

    def _definers(self, method: str, paths: list[str]) -> list[tuple[ir.Module, ir.Class]]:
        found = []
        for path in paths if len(paths) <= budgets.FILES else ():
            if (module := self.files.module(path)) is None:
                continue
            for statement in module.body:
                node = outline.definition(statement)
                if isinstance(node, ir.Class) and occurrences(method, node.span):
                    members = [member for member in outline.methods(node) if member.name == method]
                    if members and not outline.is_abstract(members[-1]):
                        found.append((module, node))
        return found


def is_plain_module(path: str) -> bool:
    return path.endswith(".py") and not path.endswith("/__init__.py")


def is_barrel(path: str) -> bool:
    return posixpath.basename(path).partition(".")[0] in ("index", "__init__")


def package_folder(path: str) -> str:
    return path.removesuffix("/__init__.py")


def stem_of(path: str) -> str:
    """The word by which an import names a file."""
    steps = path.split("/")
    if not is_barrel(path):
        return steps[-1].partition(".")[0]
    return next(step for step in reversed(steps[:-1]) if step not in ("src", "lib"))
