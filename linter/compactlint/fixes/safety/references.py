"""Where a variable is bound and read, and what a callee is. Whatever cannot be ruled out is included."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

from compactlint.base import budgets
from compactlint.base.families import PYTHON
from compactlint.base.source import Source, Span
from compactlint.fixes.place import Place
from compactlint.semantic import outline
from compactlint.semantic.program import Program, is_plain_module, package_folder, stem_of
from compactlint.syntax import ir
from compactlint.syntax.errors import error_over
from compactlint.syntax.limits import MAX_NESTING
from compactlint.syntax.navigation import children
from compactlint.syntax.words import occurrences

_REFLECTION = ("eval", "exec", "globals", "locals")
_PYTHON_CASE = re.compile(r"^[ \t]*case\b", re.MULTILINE)
_ALIASES = 6  # followed from a name to what it stands for


class Variable(NamedTuple):
    scope: Place  # a function, or with an empty path the module
    name: str


class Library(NamedTuple):
    name: str  # dotted from its package; a built-in's has one step


Definition: TypeAlias = Place | ir.Module | Library


class References:
    def __init__(self, program: Program) -> None:
        self.is_complete = True  # until code may get at a name in a way that cannot be seen
        self._program = program
        self._opened: set[str] = set()
        self._mentions: dict[tuple[Place, str], list[Place]] = {}
        self._is_local = cache(self._find_if_local)

    def mentions(self, scope: Place, name: str) -> list[Place]:
        """Every name, attribute, string and import within a scope that is spelt so."""
        if (scope, name) not in self._mentions:
            text = scope.node.span if scope.path else outline.whole(scope.module)
            words = occurrences(name, text)
            # The cases of a `match` read its subject outside their own spans, maybe by a name that no code spells.
            may_be_subject = text.source.family is PYTHON and (bool(words) or not name.isidentifier())
            is_scattered = may_be_subject and bool(_PYTHON_CASE.search(text.text))
            near = list(_around(scope, [word.start for word in words], with_rest=is_scattered))
            self._mentions[scope, name] = [place for place in near if _spelling(place.node) == name]
            self.is_complete &= all(len(place.path) < MAX_NESTING for place in near)
            self.is_complete &= not (scope.module.errors and any(error_over(word, scope.module) for word in words))
        return self._mentions[scope, name]

    def variable_at(self, place: Place, name: str) -> Variable:
        scopes = (scope for scope in place.enclosing(ir.Function) if self._is_local(scope, name))
        return Variable(next(scopes, Place(place.module, ())), name)

    def _find_if_local(self, scope: Place, name: str) -> bool:
        binders = filter(None, map(binder_of, self.mentions(scope, name)))
        return any(one.function is scope.node and _declares(one.node, name) for one in binders)

    def bindings(self, variable: Variable) -> list[Place]:
        """The names in targets, and the imports, that give it a value."""
        return [place for place in self._own(variable) if binder_of(place)]

    def uses(self, variable: Variable) -> list[Place]:
        """Where it is read. In other files that may be an import or a key of a pattern, which binds it anew."""
        scope = variable.scope
        self.is_complete &= not any(_is_called(one) for word in _REFLECTION for one in self.mentions(scope, word))
        found = [place for place in self._own(variable) if not binder_of(place) or _is_updated(place)]
        return found if scope.path else found + self.imports_of(scope.module, variable.name)

    def imports_of(self, module: ir.Module, name: str) -> list[Place]:
        """Where other files get at one of a module's variables."""
        found, path = [], module.source.path
        holders = self._holding(stem_of(path), module, in_import=True)
        imports = [place for other in holders for place in self._importing(other, path)]
        for place in imports:
            match place.node:
                case ir.Import(member="*"):
                    found += self._as_own(place.module, name)
                case ir.Import(member=member) if member == name:
                    found.append(place)
                case ir.Call() if name == "default":
                    found.append(place)
                case node if _yields_module(node, path):
                    self.is_complete &= self._is_only_looked_into(place)
        for other in self._holding(name, module) if imports and name != "default" else ():
            if other is not module:
                found += [place for place in self._in(other, name) if self._may_be_member(place, module)]
        return found

    def definitions(self, place: Place, depth: int = _ALIASES) -> list[Definition]:
        """What an expression stands for. One that cannot be resolved stands for itself."""
        match place.node:
            case ir.Name(name=name) if depth:
                return self._of_variable(self.variable_at(place, name), depth - 1) or [Library(name)]
            case ir.Attribute(owner=owner, name=name) if depth:
                owners = self.definitions(place.inner(owner), depth)
                return [one for found in owners for one in self._member(found, name, depth - 1) or [place]]
            case ir.Call(callee=callee) if depth:
                if specifier := outline.required(place.node):
                    return self._module(place, specifier)
                callees = self.definitions(place.inner(callee), depth - 1)
                return [Library(f"{one.name}()") if isinstance(one, Library) else place for one in callees]
        return [place]

    def callees(self, call: Place) -> list[Definition]:
        """As `definitions`, with every method of that name for a receiver that cannot be resolved."""
        assert isinstance(call.node, ir.Call)
        callee = call.inner(call.node.callee)
        found = self.definitions(callee)
        if not isinstance(callee.node, ir.Attribute) or callee not in found:
            return found
        name, own = callee.node.name, self.class_of_receiver(callee.inner(callee.node.owner))
        methods = own and [one for one in self._methods(call.module, name) if one.outer.outer == own]
        methods = methods or [one for other in self._holding(name, call.module) for one in self._methods(other, name)]
        return [*methods] or [Library(f"?.{name}")]

    def callers(self, function: Place) -> list[Place]:
        """The calls of a function, a method or a constructor."""
        match function.path[-3:]:
            case (ir.Class(), ir.Assign(), ir.Function(name="__init__")):
                return self.callers(function.outer.outer)
            case (ir.Class(), ir.Assign(target=ir.Name(name=name)), _):
                mentions = (one for other in self._holding(name, function.module) for one in self._in(other, name))
                uses = [one for one in mentions if isinstance(one.node, ir.Attribute)]
            case (*_, ir.Assign(target=ir.Name(name=name)), _):
                uses = self._through_imports(self.variable_at(function.outer, name), set())
            case _:
                uses = [function]
        self.is_complete &= all(map(_is_called, uses))
        return [use.outer for use in uses if _is_called(use)]

    def class_of_receiver(self, place: Place) -> Place | None:
        """The class, if a name is a method's `self` or `this`."""
        if not isinstance(place.node, ir.Name):
            return None
        methods = [one for one in place.enclosing(ir.Function) if is_method(one)]
        return methods[0].outer.outer if methods and receiver_of(methods[0]) == place.node.name else None

    def _through_imports(self, variable: Variable, seen: set[Variable]) -> list[Place]:
        found = []
        seen.add(variable)
        for use in self.uses(variable):
            if not isinstance(use.node, ir.Import):
                found.append(use)
            elif (alias := self.variable_at(use, use.node.alias)) not in seen:
                found += self._through_imports(alias, seen)
        return found

    def _own(self, variable: Variable) -> Iterator[Place]:
        for place in self.mentions(*variable):
            node = place.node
            is_variable = isinstance(node, ir.Name) or (isinstance(node, ir.Import) and node.alias == variable.name)
            if is_variable and not _is_member_declaration(place) and self.variable_at(place, variable.name) == variable:
                yield place

    def _in(self, module: ir.Module, name: str) -> list[Place]:
        return self.mentions(Place(module, ()), name)

    def _as_own(self, importer: ir.Module, name: str) -> list[Place]:
        """A star import, which stands in as an import of just that name."""
        return [Place(importer, (ir.Import(Span(importer.source, 0, 0), "", name, name),))]

    def _holding(self, word: str, near: ir.Module, *, in_import: bool = False) -> list[ir.Module]:
        """Tests and excluded files count: a fix breaks them all the same."""
        files, family = self._program.files, near.source.family
        paths = [
            path
            for skipped in (False, True)
            for path in files.containing(word, files.root, family=family, in_import=in_import, skipped=skipped)
        ]
        is_affordable = len(self._opened.union(paths)) <= budgets.FILES
        self._opened.update(paths if is_affordable else ())
        modules = list(filter(None, map(files.module, paths))) if is_affordable else []
        self.is_complete &= len(modules) == len(paths)
        return modules

    def _importing(self, module: ir.Module, path: str) -> Iterator[Place]:
        """The imports, and the calls of `require`, that name a file."""
        words = [word.start for word in occurrences(stem_of(path), outline.whole(module))]
        for place in _around(Place(module, ()), words):
            is_required = isinstance(place.node, ir.Call) and outline.required(place.node)
            statement = ir.Assign(place.node.span, place.node, place.node) if is_required else place.node
            if (is_required or isinstance(statement, ir.Import)) and path in self._program.targets(statement):
                yield place
            elif isinstance(place.node, ir.Call) and outline.last_name(place.node) in ("import_module", "__import__"):
                self.is_complete = False

    def _is_only_looked_into(self, module: Place) -> bool:
        """Whether an imported module serves only to name its members, and is never passed on as a whole."""
        match module.path[-2:]:
            case (*_, ir.Import(alias=alias)) | (ir.Assign(target=ir.Name(name=alias)), _):
                uses = (use for use in self._own(self.variable_at(module, alias)) if not binder_of(use))
                return all(isinstance(use.parent, ir.Attribute) for use in uses)
            case (ir.Assign(target=ir.Mapping(entries=entries)), _):
                return not any(isinstance(entry, ir.Spread) for entry in entries)
        return module.parent is None or isinstance(module.parent, ir.Attribute)

    def _may_be_member(self, place: Place, module: ir.Module) -> bool:
        match place.path[-4:]:
            case (*_, ir.Attribute(owner=owner)):
                return module in self.definitions(place.inner(owner))
            case (ir.Assign(target=target, value=ir.Node() as value), pattern, ir.Pair(key=key), node):
                is_key = pattern is target and key is node
                return is_key and module in self.definitions(place.outer.outer.outer.inner(value))
        return False

    def _of_variable(self, variable: Variable, depth: int) -> list[Definition]:
        found: list[Definition] = []
        for place in self.bindings(variable):
            match place.path[-2:]:
                case (*_, ir.Import(module=specifier, member=member)):
                    for origin in self._module(place, specifier):
                        found += self._member(origin, member, depth) or [origin] if member else [origin]
                case (ir.Assign(target=target, value=ir.Node() as value), name) if name is target:
                    found += self.definitions(place.outer.inner(value), depth)
                case _:
                    found += self._of_required(place, depth) or [place]
        return found or (self._of_stars(variable, depth) if depth else [])

    def _of_required(self, name: Place, depth: int) -> list[Definition]:
        match name.path[-4:]:
            case (ir.Assign(value=ir.Node() as value), ir.Mapping(), ir.Pair(key=ir.Constant(value=str(key))), _):
                owners = self.definitions(name.outer.outer.outer.inner(value), depth)
                return [one for owner in owners for one in self._member(owner, key, depth)]
        return []

    def _of_stars(self, variable: Variable, depth: int) -> list[Definition]:
        top = variable.scope
        stars = (node for node in top.module.body if isinstance(node, ir.Import) and node.alias == "*")
        origins = (one for star in stars for one in self._module(top.inner(star), star.module))
        modules = (one for one in origins if isinstance(one, ir.Module))
        return [one for module in modules for one in self._member(module, variable.name, depth - 1)]

    def _module(self, importer: Place, specifier: str) -> list[Definition]:
        if (path := self._program.imports.resolve(importer.module.source, specifier)) is None:
            return [importer if specifier.startswith(".") else Library(specifier)]
        module = self._program.files.module(path) if self._program.files.is_file(path) else None
        return [module or _namespace(path, importer)]

    def _member(self, owner: Definition, name: str, depth: int) -> list[Definition]:
        if isinstance(owner, Library):
            return [Library(f"{owner.name}.{name}")]
        if not isinstance(owner, ir.Module):
            return []
        path = owner.source.path
        if owner.source.family.has_packages and not is_plain_module(path):
            inner = self._program.imports.python_module(f"{package_folder(path)}/{name}")
            if inner:
                return [self._program.files.module(inner) or _namespace(inner, Place(owner, ()))]
        return self._of_variable(Variable(Place(owner, ()), name), depth - 1) if depth > 0 else []

    def _methods(self, module: ir.Module, name: str) -> list[Place]:
        members = (one.outer for one in self._in(module, name) if _is_member_declaration(one))
        return [one.inner(method) for one in members if isinstance(method := outline.definition(one.node), ir.Function)]


def binder_of(name: Place) -> Place | None:
    """The import, assignment, loop or parameter that binds this very mention."""
    if isinstance(name.node, ir.Import):
        return name
    place = name
    while isinstance(name.node, ir.Name) and (parent := place.parent):
        if isinstance(parent, ir.Assign | ir.For | ir.Parameter):
            return place.outer if parent.target is place.node else None
        is_default = isinstance(parent, ir.Default) and parent.target is place.node
        is_entry = isinstance(parent, ir.Pair) and parent.value is place.node
        if not (is_default or is_entry or isinstance(parent, ir.Sequence | ir.Mapping | ir.Spread)):
            break
        place = place.outer
    return None


def is_method(function: Place) -> bool:
    return len(function.path) > 2 and isinstance(function.path[-3], ir.Class)


def receiver_of(method: Place) -> str | None:
    """The name by which a method knows its instance."""
    assert isinstance(method.node, ir.Function)
    if method.module.source.family is not PYTHON:
        return "this"
    parameters = method.node.parts.parameters
    is_static = "staticmethod" in outline.decorator_names(method.node)
    return outline.last_name(parameters[0].target) if parameters and not is_static else None


def _namespace(folder: str, near: Place) -> ir.Module:
    """A package without `__init__.py`."""
    return ir.Module(Source(f"{folder}/__init__.py", near.module.source.language, ""), (), [])


def _declares(binder: ir.Node, name: str) -> bool:
    if isinstance(binder, ir.Import):
        return binder.alias == name
    return not isinstance(binder, ir.Assign | ir.For) or binder.binding is not ir.Binding.OUTER


def _is_updated(name: Place) -> bool:
    return isinstance(name.parent, ir.Assign) and name.parent.operator is not None


def _is_called(place: Place) -> bool:
    return isinstance(place.parent, ir.Call) and place.parent.callee is place.node


def _is_member_declaration(place: Place) -> bool:
    match place.path[-3:]:
        case (ir.Class(), ir.Assign(target=target), node):
            return node is target
    return False


def _yields_module(node: ir.Node, path: str) -> bool:
    """Whether an import of a file gives the module itself, as `from package import module` does."""
    return not isinstance(node, ir.Import) or node.member in (None, stem_of(path))


def _around(scope: Place, offsets: list[int], *, with_rest: bool = False) -> Iterator[Place]:
    """The nodes in a scope that cover any of some offsets, and maybe the rest. No other function is loaded."""
    for node in children(scope.node) if scope.path else scope.module.body:
        is_near = bisect_left(offsets, node.span.start) < bisect_left(offsets, node.span.end)
        is_near |= with_rest and not isinstance(node, ir.Function | ir.Class)
        if is_near and len(scope.path) < MAX_NESTING:
            yield scope.inner(node)
            yield from _around(scope.inner(node), offsets, with_rest=with_rest)


def _spelling(node: ir.Node) -> object:
    match node:
        case ir.Name(name=name) | ir.Attribute(name=name) | ir.Import(alias=name):
            return name
    return node.value if isinstance(node, ir.Constant) else None
