"""The project's code, as seen from any run: its modules, their imports, and who defines a name."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable

from compactlint.base import budgets
from compactlint.base.source import ParseError, Source, Span, UnreadableError
from compactlint.semantic import effects, outline
from compactlint.semantic.resolution import Imports
from compactlint.syntax import ir
from compactlint.syntax.errors import error_over, whole_file_error
from compactlint.syntax.navigation import path_to
from compactlint.syntax.words import IMPORT_WORDS, Change, changes, occurrences
from compactlint.workspace.files import Files

_CONSTRUCTORS = ("__init__", *outline.AFTER_FIELDS)
_IMPORT_REACH = 300  # characters between an import's keyword and the module's name


class Program:
    def __init__(self, files: Files, libraries: frozenset[str], mentions: Callable[[bytes], bool]) -> None:
        self.files = files
        self.imports = Imports(files, libraries)
        self._mentions = mentions
        self.too_costly: set[tuple[ir.Node, int]] = set()  # functions, and the budgets that they overran
        self.wanted: set[Hashable] = set()  # calls and imports that a request has turned out to need
        self.opened: set[str] = set()  # by the search for users, which pays for each
        self.unread_users: dict[ParseError, None] = {}  # code that the search for users led to, and that does not parse
        self._changes: dict[tuple[ir.Module | ir.Class, str], list[Change]] = {}
        self._hot: dict[Span, bool] = {}
        self._changers: dict[ir.Module, dict[str, list[int]]] = {}
        self._imported: dict[str, set[str]] = {}

    def is_hot(self, span: Span) -> bool:
        """Whether a stretch of code mentions a feature."""
        if span not in self._hot:
            self._hot[span] = self._mentions(span.text.encode(errors="replace"))
        return self._hot[span]

    def changers(self, module: ir.Module) -> dict[str, list[int]]:
        """For each global name, the top-level statements that bind or change it."""
        if module not in self._changers:
            table = self._changers[module] = defaultdict(list)
            for index, statement in enumerate(module.body):
                for name in {*effects.changed_names(statement), *effects.lent_to_callback(module, statement)}:
                    is_export = name == "exports" and module.source.family.has_exports_object
                    table["module" if is_export else name].append(index)
        return self._changers[module]

    def changes_in_functions(self, module: ir.Module, name: str) -> list[Change]:
        """Where functions may change one of a module's variables."""
        if (module, name) not in self._changes:
            is_defined = any(outline.definition(module.body[index]) for index in self.changers(module).get(name, ()))
            found = [] if is_defined else _in_functions(module, changes(name, outline.whole(module)))
            self._changes[module, name] = found
        return self._changes[module, name]

    def changes_by_importers(self, module: ir.Module, name: str) -> list[Change]:
        """Where the functions of other files may change what one of a module's variables holds."""
        source, found = module.source, []
        paths = sorted(set(self.holding(name, source)) & self.naming(source.path, source) - {source.path})
        for other in filter(None, map(self.files.module, paths[: budgets.CANDIDATE_FILES // 4])):
            within = outline.whole(other)
            made = changes(name, within, owners=(stem_of(source.path),))
            if any(source.path in self.targets(other.body[index]) for index in self.changers(other).get(name, ())):
                made += changes(name, within)
            if made and self.may_import(other, source.path):
                found += [change for change in _in_functions(other, made) if not change.rebinds]
        return found

    def changes_of_attribute(self, owner: ir.Class, name: str) -> list[Change]:
        """Where a class's methods, other than its constructor, may change an attribute."""
        if (owner, name) not in self._changes:
            constructors = [method.span for method in outline.methods(owner) if method.name in _CONSTRUCTORS]
            found = changes(name, owner.span, owners=("self", "this", "cls"))
            self._changes[owner, name] = [one for one in found if not any(at.covers(one.place) for at in constructors)]
        return self._changes[owner, name]

    def module(self, path: str) -> ir.Module | None:
        self.opened.add(path)
        return self.files.module(path)

    def user(self, path: str) -> ir.Module | None:
        """The tree of a file that seems to use a config. If it has none, that is not passed over in silence."""
        self.opened.add(path)
        try:
            return self.files.parsed(path)
        except UnreadableError as error:
            self.unread_users[whole_file_error(path, str(error))] = None
            return None

    def holding(self, word: str, near: Source) -> list[str]:
        """The files that hold a word and could import a file, or be imported by it."""
        folder = self.imports.search_folder(near)
        return self.files.containing(word, folder, family=near.family)

    def naming(self, path: str, near: Source) -> set[str]:
        """The files with an import that seems to name a file. No others need parsing to find who imports it."""
        folder = self.imports.search_folder(near)
        return set(self.files.containing(stem_of(path), folder, family=near.family, in_import=True))

    def imported_by(self, path: str) -> set[str]:
        """The project's files that a file imports at its top level."""
        if path not in self._imported:
            module = self.module(path)
            nodes = outline.statements(module.body) if module else ()
            self._imported[path] = {target for node in nodes for target in self.targets(node)}
        return self._imported[path]

    def targets(self, node: ir.Node) -> list[str]:
        """The files that a statement imports."""
        source = node.span.source
        specifier = outline.required(node.value) if isinstance(node, ir.Assign) else None
        if isinstance(node, ir.Import):
            specifier = node.module
        if specifier is None or (path := self.imports.resolve(source, specifier)) is None:
            return []
        found = [path]
        if isinstance(node, ir.Import) and source.family.has_packages and not is_plain_module(path):
            # `from package import module`, or `import package.module`.
            inner = node.member or node.span.text.partition(f"{node.module}.")[2].replace(".", "/")
            if submodule := self.imports.python_module(f"{package_folder(path)}/{inner}"):
                found.append(submodule)
        return found

    def reaches(self, importer: str, imported: str, hops: int = 2) -> bool:
        """Whether one file imports another, directly or nearly."""
        if importer == imported or imported in (direct := self.imported_by(importer)):
            return True
        if hops == 1:
            return False
        module = self.files.module(imported)
        names_it = self.naming(imported, module.source) if module else set()
        between = sorted(path for path in direct if path in names_it or (hops > 2 and is_barrel(path)))
        return any(self.reaches(path, imported, hops - 1) for path in between[: budgets.CANDIDATE_FILES])

    def may_import(self, importer: ir.Module, imported: str) -> bool:
        """Whether an import at any depth names a file, and is not known to mean another of that name."""
        source, stem = importer.source, stem_of(imported)
        for word in IMPORT_WORDS:
            for place in occurrences(word, outline.whole(importer)):
                nearby = Span(source, max(0, place.start - _IMPORT_REACH), place.end + _IMPORT_REACH)
                if not occurrences(stem, nearby):
                    continue
                if error_over(place, importer):
                    return True
                for node in path_to(importer.body, place)[-3:]:
                    if isinstance(node, ir.Import | ir.Call) and occurrences(stem, node.span):
                        targets = self.targets(node)
                        if imported in targets or not targets:
                            return True
        return False

    def are_connected(self, first: str, second: str) -> bool:
        return self.reaches(first, second) or self.reaches(second, first)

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
        for path in paths if len(paths) <= budgets.CANDIDATE_FILES // 2 else ():
            if (module := self.files.module(path)) is None:
                continue
            for statement in module.body:
                node = outline.definition(statement)
                if isinstance(node, ir.Class) and occurrences(method, node.span):
                    members = [member for member in outline.methods(node) if member.name == method]
                    if members and not outline.is_abstract(members[-1]):
                        found.append((module, node))
        return found


def _in_functions(module: ir.Module, found: list[Change]) -> list[Change]:
    tops = ((change, outline.statement_at(module, change.place)) for change in found)
    return [change for change, top in tops if top and outline.definition(top)]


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
