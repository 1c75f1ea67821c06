"""Finds configs that no visible call sends: constants, body builders, config files and captured request bodies."""

from collections.abc import Iterator

from msgspec import Struct

from compactlint.base.source import Span
from compactlint.clients.bodies import combined, part
from compactlint.clients.call import Call
from compactlint.clients.captured import is_captured, is_in_data_file
from compactlint.clients.configs import DEPLOYMENT_KEY, Parent, is_under, only_edits, request_from_config
from compactlint.clients.edits import CONFIG_KEYS, configures, edit_spans, is_edit
from compactlint.flow.blocks import entry
from compactlint.flow.exchange import Exchange
from compactlint.interp.values import (
    Container,
    Items,
    Known,
    Record,
    Unknown,
    Value,
    containers,
    listing,
    passing,
    reachable,
    record,
    strings_in,
)
from compactlint.spec.features import Feature, nearest

_OPTIONS = [option for feature in Feature for option in feature.options]
_ANCHOR_KEYS = (*CONFIG_KEYS, "compaction", "edits", "messages")


class _Config(Struct, frozen=True):
    written: Container  # a body, a bare config, a list of edits or one edit
    body: Value  # the request body that it amounts to
    parent: Parent | None

    @property
    def is_body(self) -> bool:
        return self.written is self.body

    def edits(self) -> frozenset[Span]:
        values = [entry(self.written, key) for key in CONFIG_KEYS]
        if not self.is_body:
            values.append(self.body)
        if "compaction" in self.written.entries:
            values.append(self.written)
        return edit_spans(*values)

    def anchor(self, edits: frozenset[Span]) -> Span | None:
        """Where the request is said to be: at its most telling key, or else at its first edit."""
        entries = self.written.entries
        keys = (entries[key].key_span for key in _ANCHOR_KEYS if key in entries)
        return next(filter(None, keys), None) or min(edits, key=lambda span: span.start, default=None)

    def is_other_profile(self, models: set[str]) -> bool:
        """Whether this is one of several profiles or deployments, which may share their edits, for another model."""
        is_listed = self.parent is not None or is_in_data_file(self.written)
        return self.is_body and is_listed and not models.issuperset(strings_in(entry(self.written, "model")))


def send_unsent(call: Call, built: list[Container]) -> None:
    """Record a request for each config that no exchange accounts for. The largest whole that holds an edit speaks."""
    filled = [made for made in built if made.entries or (type(made) is Items and made.items)]
    covered = {span for exchange in call.exchanges for span in exchange.covers} | _reported_edits(filled)
    models = {name for exchange in call.exchanges for name in exchange.request.body.get("model").strings()}
    for config in _configs(filled):
        edits = config.edits()
        covered |= _converted_edits(config, call.exchanges)
        is_accounted_for = bool(edits) and edits <= covered and not config.is_other_profile(models)
        if not is_accounted_for and (span := config.anchor(edits)):
            covered |= edits
            _send(call, config, span)


def _converted_edits(config: _Config, exchanges: list[Exchange]) -> frozenset[Span]:
    """The edits in a data file from which code builds its own. They are in the application's shape, not the API's."""
    converted: frozenset[Span] = frozenset()
    written = [held for held in reachable(config.written) if is_edit(held)] if is_in_data_file(config.written) else []
    for exchange in exchanges if written else ():
        built = (edit.field.value for edit in exchange.request.edits if not is_in_data_file(edit.field.value))
        taken = {held.span for held in reachable(*built) if type(held) is Known}
        sources = edit_spans(*(edit for edit in written if any(held.span in taken for held in reachable(edit))))
        exchange.covers |= sources
        converted |= sources
    return converted


def _reported_edits(built: list[Container]) -> frozenset[Span]:
    """The edits that a reply lists as applied, which configure nothing."""
    return edit_spans(*(entry(made, "applied_edits") for made in built if "applied_edits" in made.entries))


def _send(call: Call, config: _Config, span: Span) -> None:
    with call.machine.only(config.written.born):
        if call.machine.when:
            here = Call(call.machine, call.callee, passing(span, config.written), call.exchanges)
            request = request_from_config(here, combined(span, config.body), config.parent)
            here.send(request, part(config.body, "messages"))


def _configs(built: list[Container]) -> Iterator[_Config]:
    """Bodies, then bare configs, then lists of edits, then lone edits; of each kind, the latest first."""
    parents = _parents(built)
    for made in reversed(built):
        if configures(made) or is_captured(made) or _is_deployment(made, parents.get(made)):
            yield _Config(made, made, parents.get(made))
    for as_body in (_config_as_body, _list_as_body, _edit_as_body):
        for made in reversed(built):
            if body := as_body(made):
                yield _Config(made, body, parents.get(made))


def _parents(built: list[Container]) -> dict[Container, Parent]:
    parents = {}
    for made in built:
        for key, child in made.entries.items():
            parents.update(dict.fromkeys(containers(child.value), Parent(made, key)))
    return parents


def _is_deployment(made: Container, parent: Parent | None) -> bool:
    return is_under(parent, DEPLOYMENT_KEY) and "context_management" in made.entries


def _config_as_body(made: Container) -> Value | None:
    if not any(map(is_edit, reachable(entry(made, "edits")))):
        return None
    config = only_edits(made)
    return combined(made.span, made, record(None, context_management=config)) if made.span else config


def _list_as_body(made: Container) -> Value | None:
    if type(made) is not Items:
        return None
    members = [held for item in made.items for held in containers(item.value)]
    known = [held for held in members if type(held) is not Unknown]
    if any(type(item.value) is Known for item in made.items):
        return None  # a row of a table, such as a beta beside its edit
    return _body_with(made) if all(map(_is_plain_edit, known)) and any(map(is_edit, members)) else None


def _edit_as_body(made: Container) -> Value | None:
    return _body_with(listing(None, made)) if _is_plain_edit(made) else None


def _body_with(edits: Items) -> Record:
    return record(None, context_management=record(None, edits=edits))


def _is_plain_edit(value: Container) -> bool:
    """An edit with keys of the application's own, such as a label, only describes one."""
    return is_edit(value) and all(key == "type" or nearest(str(key), _OPTIONS) for key in value.entries)
