"""What a run leaves in globals and on `self`, where other functions will find it."""

from typing import NamedTuple

from compactlint.clients.edits import holds_config
from compactlint.flow.exchange import Exchange
from compactlint.flow.history import History
from compactlint.interp import classes
from compactlint.interp.machine import Machine
from compactlint.interp.modules import ModuleValue, scope_of
from compactlint.interp.scopes import Instance
from compactlint.interp.trace import Action
from compactlint.interp.values import Value, containers, reachable
from compactlint.semantic.references import Site, sites_naming, users_of_global
from compactlint.syntax import ir


class Store(NamedTuple):
    name: str
    is_attribute: bool


def stores_of(machine: Machine, site: Site) -> set[Store]:
    """The globals and attributes in which a function itself leaves a config."""
    if site.function is None:
        return set()
    changes = [*machine.events[Action.WRITE], *machine.events[Action.ADD]]
    own = [event for event in changes if site.function.span.covers(event.span) and holds_config(event.value)]
    found = {
        Store(event.name, type(event.subject) is Instance)
        for event in own
        if event.name and isinstance(event.subject, Instance | ModuleValue)
    }
    changed = {event.subject for event in own}
    return found | {store for store, value in _lasting(machine, site) if not changed.isdisjoint(containers(value))}


def sharers_of_history(machine: Machine, site: Site, exchanges: list[Exchange]) -> list[Site]:
    """The functions that use a global or an attribute into which a reply was written."""
    compacting = [exchange for exchange in exchanges if exchange.compacted]
    targets = {write.target for exchange in compacting for write in History(machine, exchange, []).writes}
    if not targets:
        return []
    stores = [store for store, value in _lasting(machine, site) if not targets.isdisjoint(containers(value))]
    family = classes.ancestors(machine, classes.class_named(machine, site.module, site.owner)) if site.owner else []
    modules = dict.fromkeys(filter(None, (machine.program.files.module(of.node.span.source.path) for of in family)))
    names = [store.name for store in stores if store.is_attribute]
    sites = [user for module in modules for name in names for user in sites_naming(module, name)]
    for module, name, value in _globals(machine):
        if not targets.isdisjoint(reachable(value)):
            sites += [user for user, _ in users_of_global(machine.program, module, name)]
    functions = [one for one in dict.fromkeys(sites) if one.function and one.function.name != "__init__"]
    return [one for one in functions if one.owner in (None, *(of.node for of in family))]


def changes_global(machine: Machine, exchange: Exchange) -> bool:
    """Whether a compacting request's history is a global, which the function's callers may go on to use."""
    values = [value for _, _, value in _globals(machine)] if exchange.compacted else []
    return not exchange.whole_sources.isdisjoint(reachable(*values))


def _globals(machine: Machine) -> list[tuple[ir.Module, str, Value]]:
    """The globals that have been worked out, each in the module that defines it."""
    found = []
    for scope in machine.modules.values():
        body, changers = scope.module.body, machine.program.changers(scope.module)
        for name, value in scope.variables.items():
            if containers(value) and any(not isinstance(body[index], ir.Import) for index in changers.get(name, ())):
                found.append((scope.module, name, value))
    return found


def _lasting(machine: Machine, site: Site) -> list[tuple[Store, Value]]:
    variables = scope_of(machine, site.module).variables
    found = [(Store(name, is_attribute=False), value) for name, value in variables.items()]
    if site.owner and (instance := classes.class_named(machine, site.module, site.owner).symbolic):
        found += [(Store(str(key), is_attribute=True), entry.value) for key, entry in instance.entries.items()]
    return found
