"""Finds the code that uses a name, in its own file and in those that import it."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from compactlint.base import budgets
from compactlint.base.families import DATA, JAVASCRIPT, PYTHON
from compactlint.base.source import ParseError, Source, Span
from compactlint.semantic import effects, outline
from compactlint.semantic.index import imports_in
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


def users_of_global(program: Program, module: ir.Module, name: str) -> Iterator[tuple[Site, str]]:
    """The sites that use a module's global, each with the name that it has there."""
    pending, seen = [(module, name)], set()
    for home, own in pending:
        if (home, own) in seen:
            continue
        seen.add((home, own))
        if own in ("default", "module", "exports") or home.source.family is DATA:
            pending += _importers_of_whole(program, home)
            continue
        yield from ((site, own) for site in sites_naming(home, own))
        for other, aliases in _importers(program, home.source, own):
            names = {alias.rpartition(".")[2] for alias in aliases}
            yield from ((site, own) for site in sites_naming(other, own) if own in names)
            pending += [(other, alias) for alias in sorted(names - {own})]


def _importers_of_whole(program: Program, module: ir.Module) -> Iterator[tuple[ir.Module, str]]:
    path = module.source.path
    for other in filter(None, map(program.user, sorted(program.naming(path, module.source) - {path}))):
        nodes = (one for node in outline.statements(other.body) for one in imports_in(node))
        yield from ((other, node.alias) for node in nodes if node.alias != "*" and path in program.targets(node))


def _importers(program: Program, source: Source, name: str) -> Iterator[tuple[ir.Module, set[str]]]:
    """The modules that import a name, each with its spellings there."""
    holders = set(program.holding(name, source)) - {source.path}
    naming = holders and program.naming(source.path, source)
    if len(holders) > budgets.FILES:  # a common word: only an import can lead to it
        by_name = program.holding(name, source, in_import=True)
        holders &= {
            *naming,
            *program.naming(_package(source), source),
            *(by_name if len(by_name) <= budgets.FILES else ()),
        }
    for path in sorted(holders, key=lambda path: (path not in naming, path)):
        if len(program.opened) * budgets.FILE_STEPS > budgets.STEPS:
            raise budgets.LimitError("too many files use the name")
        if other := program.user(path) if path in naming else program.module(path):
            is_hidden = path in naming and (other.errors or program.loads_at_run_time(other, source.path))
            if aliases := program.aliases(other, source.path, name) or ({name} if is_hidden else set()):
                yield other, aliases


def _package(source: Source) -> str:
    return f"{source.path.rpartition('/')[0]}/__init__"


def users_of_member(program: Program, module: ir.Module, owner: ir.Class, name: str) -> Iterator[Site]:
    """The sites that may use an attribute or a method of a class."""
    yield from sites_naming(module, name, as_member=True)
    source = module.source
    holders = set(program.holding(name, source)) - {source.path}
    naming = holders and {*program.holding(owner.name, source), *program.naming(source.path, source)}
    imported = program.imported_by(source.path)
    near, far = holders & (naming | imported), holders - naming - imported
    for path in (*sorted(near), *(sorted(far) if len(far) <= budgets.FILES // 2 else ())):
        other = program.user(path) if path in naming else program.module(path)
        if other and (sites := list(sites_naming(other, name, as_member=True))):
            # An interface hides its implementation from its users, but both import it.
            is_related = program.are_connected(path, source.path) or imported & program.imported_by(path)
            if is_related or _wired(program, other.source, naming):
                yield from sites


def _wired(program: Program, user: Source, importers: set[str]) -> bool:
    """Whether a file that imports a class also imports its user, and so may hand one to the other."""
    both = sorted(importers & program.naming(user.path, user))
    return len(both) <= budgets.FILES // 2 and any(user.path in program.imported_by(path) for path in both)


def sites_naming(module: ir.Module, name: str, *, as_member: bool = False) -> Iterator[Site]:
    seen = set()
    for place in occurrences(name, outline.whole(module)):
        site = _site_using(module, place)
        if site is None or site in seen or isinstance(site.statement, ir.Import):
            continue
        path = path_to(module.body, place)
        if site.error or (outline.is_read(path) and not (as_member and not isinstance(path[-1], ir.Attribute))):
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
        for path in program.files.containing(name, program.files.root, family=family):
            if (module := program.user(path)) is not None:
                sites = (_site_using(module, place) for place in occurrences(name, outline.whole(module)))
                yield from (site for site in sites if site)
