"""Finds the code that uses a name, in its own file and in those that import it."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base import budgets
from compactlint.base.families import DATA, JAVASCRIPT, PYTHON
from compactlint.base.source import ParseError, Source, Span
from compactlint.semantic import effects, outline
from compactlint.semantic.program import Program
from compactlint.syntax import ir
from compactlint.syntax.errors import error_over
from compactlint.syntax.navigation import path_to
from compactlint.syntax.words import occurrences


class Site(Struct, frozen=True):
    """A top-level function, a method, a class's field, or a top-level statement."""

    module: ir.Module
    statement: ir.Node  # at the top level
    owner: ir.Class | None = None
    function: ir.Function | None = None
    names: tuple[str, ...] = ()  # that it binds
    error: ParseError | None = None  # over the place where it uses a name


def site_at(module: ir.Module, place: Span) -> Site | None:
    """The site around a place. Only a class is loaded to tell."""
    top = outline.statement_at(module, place)
    if top is None:
        return None
    statement = next((node for node in outline.statements((top,)) if _defines(node, place)), top)
    names, node = _bound_names(statement, place), outline.definition(statement)
    if not isinstance(node, ir.Class):
        return Site(module, top, None, node, names)
    member = next((one for one in node.parts.body if one.span.covers(place)), None)
    if member is None:
        return Site(module, top, node)
    method = outline.definition(member)
    return Site(
        module, top, node, method if isinstance(method, ir.Function) else None, tuple(effects.changed_names(member))
    )


def _bound_names(statement: ir.Node, place: Span) -> tuple[str, ...]:
    """The names that carry away what is written at a place in a top-level statement."""
    inner = [node for node in outline.statements((statement,)) if node.span.covers(place)]
    simplest = next((node for node in inner if isinstance(node, ir.Assign | ir.Call | ir.Import)), None)
    names = tuple(dict.fromkeys(effects.changed_names(simplest))) if simplest else ()
    if names not in (("module",), ("exports",)) or not isinstance(simplest, ir.Assign):
        return names
    # CommonJS exports a name as an attribute, or as a key of `module.exports`.
    if outline.last_name(simplest.target) != "exports":
        return (outline.last_name(simplest.target),)
    pairs = simplest.value.entries if isinstance(simplest.value, ir.Mapping) else ()
    keys = [pair.key for pair in pairs if isinstance(pair, ir.Pair) and pair.span.covers(place)]
    return tuple(str(key.value) for key in keys if isinstance(key, ir.Constant)) or names


def _defines(node: ir.Node, place: Span) -> bool:
    return outline.definition(node) is not None and node.span.covers(place)


def is_read(module: ir.Module, place: Span) -> bool:
    """Whether the text at a place is a value that code passes on, and not a comment, a type or a thing compared."""
    path = path_to(module.body, place)
    if path and isinstance(path[-1], ir.Import):
        return True
    if not path or not isinstance(leaf := path[-1], ir.Name | ir.Attribute | ir.Constant):
        return False
    if any(isinstance(node, ir.Assign) and outline.last_name(node.target) == "__all__" for node in path[:1]):
        return False
    if any(isinstance(node, ir.Index) and outline.last_name(node.owner) == "Literal" for node in path[-3:-1]):
        return False
    for parent in reversed(path[:-1]):
        if isinstance(parent, ir.Compare) or (isinstance(parent, ir.Case) and parent.test is leaf):
            return False
        if isinstance(parent, ir.Assign):
            return parent.target is not leaf
        if not isinstance(parent, ir.Sequence | ir.Attribute):
            break
    return True


def users_of_global(program: Program, module: ir.Module, name: str, depth: int = 3) -> Iterator[tuple[Site, str]]:
    """The sites that use a module's global, each with the name that it has there."""
    is_whole = name in ("default", "module", "exports") or module.source.family is DATA
    if not is_whole:
        yield from ((site, name) for site in sites_naming(module, name))
    for other in _importers(program, module, None if is_whole else name):
        imports = [node for node in outline.statements(other.body) if program.targets(node)]
        if is_whole:
            direct = [node for node in imports if module.source.path in program.targets(node)]
            aliases = {alias for node in direct for alias in effects.changed_names(node)}
        else:
            aliases = {name} | {n.alias for n in imports if isinstance(n, ir.Import) and n.member == name}
        for alias in sorted(aliases - {"*"}):
            if alias != name and depth:
                yield from users_of_global(program, other, alias, depth - 1)
            else:
                yield from ((site, alias) for site in sites_naming(other, alias))


def _importers(program: Program, module: ir.Module, name: str | None) -> Iterator[ir.Module]:
    source = module.source
    naming = program.naming(source.path, source)
    paths = sorted(naming) if name is None else program.holding(name, source)
    if len(paths) > budgets.CANDIDATE_FILES:
        paths = [path for path in paths if path in naming][: budgets.CANDIDATE_FILES]
    for path in paths:
        if path != source.path and (other := program.user(path) if path in naming else program.module(path)):
            defines_own = name and any(outline.definition(other.body[i]) for i in program.changers(other).get(name, ()))
            if defines_own:
                continue
            if program.reaches(path, source.path, hops=4) or (
                path in naming and program.may_import(other, source.path)
            ):
                yield other


def users_of_member(program: Program, module: ir.Module, owner: ir.Class, name: str) -> Iterator[Site]:
    """The sites that use an attribute or a method of a class."""
    yield from sites_naming(module, name, as_member=True)
    source = module.source
    naming = {*program.holding(owner.name, source), *program.naming(source.path, source)}
    paths = [path for path in program.holding(name, source) if path != source.path]
    is_rare = len(paths) <= budgets.CANDIDATE_FILES // 2
    imported = program.imported_by(source.path)
    for path in [path for path in paths if is_rare or path in naming or path in imported][: budgets.CANDIDATE_FILES]:
        other = program.user(path) if path in naming else program.module(path)
        if other and (sites := list(sites_naming(other, name, as_member=True))):
            is_connected = program.are_connected(path, source.path)
            # An interface hides its implementation from its users, but both import it.
            if is_connected or (
                is_rare and (imported & program.imported_by(path) or _wired(program, other.source, naming))
            ):
                yield from sites


def _wired(program: Program, user: Source, importers: set[str]) -> bool:
    """Whether a file that imports a class also imports its user, and so may hand one to the other."""
    both = sorted(importers & program.naming(user.path, user))
    return any(user.path in program.imported_by(path) for path in both[: budgets.CANDIDATE_FILES // 2])


def sites_naming(module: ir.Module, name: str, *, as_member: bool = False) -> Iterator[Site]:
    seen = set()
    for place in occurrences(name, outline.whole(module)):
        if as_member and module.source.text[place.start - 1] not in ".#":
            continue
        site = _site_using(module, place)
        is_new = site is not None and site not in seen and not isinstance(site.statement, ir.Import)
        if site and is_new and (site.error or is_read(module, place)):
            seen.add(site)
            yield site


def _site_using(module: ir.Module, place: Span) -> Site | None:
    site = site_at(module, place)
    if error := error_over(place, module):
        return replace(site or Site(module, ir.Opaque(error.span)), error=error)
    return site


def loaders_of(program: Program, data: ir.Module) -> Iterator[Site]:
    """The sites that name a data file, or use what importing it gives."""
    name = data.source.path.rpartition("/")[2]
    for family in (PYTHON, JAVASCRIPT):
        for path in program.files.containing(name, program.files.root, family=family)[: budgets.CANDIDATE_FILES]:
            if (module := program.user(path)) is not None:
                sites = (_site_using(module, place) for place in occurrences(name, outline.whole(module)))
                yield from (site for site in sites if site)
