"""A request in wire spelling, whichever client sends it. This is all that a rule sees."""

from collections.abc import Callable, Iterator
from functools import cached_property

from msgspec import Struct, field

from compactlint.base.intents import Remedy
from compactlint.base.rule import Unchecked
from compactlint.base.source import Span
from compactlint.interp.guards import NEVER, Guard, any_of
from compactlint.interp.values import Unknown, lineage, tested_by
from compactlint.model.betas import Betas
from compactlint.model.fields import Constant, Field, Number
from compactlint.model.handling import Handling
from compactlint.model.origins import unresolved
from compactlint.model.taints import MODEL
from compactlint.spec.features import Feature, feature_of, nearest
from compactlint.spec.models import Catalogue, Model, is_claude
from compactlint.spec.spelling import WIRE, Spelling

UNRECOGNISED_CLIENT = "unrecognised client"


class Edit(Struct, frozen=True):
    """One entry of `edits`, or the `compaction` parameter."""

    feature: Feature | None  # None for a type that is unresolved, misspelt or newer than our data
    field: Field
    span: Span  # its `type`

    @property
    def when(self) -> Guard:
        return self.field.when

    def option(self, name: str) -> Field:
        return self.field.get(name)

    def gaps(self, *names: str) -> Iterator[Unchecked]:
        """Which of these options, or of their counts or elements, could not be resolved."""
        for name in names:
            option = self.option(name)
            known = option.under(option.is_set)
            for part in (option, known.get("value"), *known.elements()):
                yield from part.gaps(f"`{name}`")

    def misspells(self, name: str) -> bool:
        """Whether an unknown key stands for this option, which is then not also missing."""
        options = self.feature.options if self.feature else ()
        return any(key not in options and nearest(key, options) == name for key in self.field.keys())  # noqa: SIM118

    def counts(self, name: str, unit: str = "input_tokens") -> list[Number]:
        """The known values of a counted option such as `trigger`; its default, without a span, where it is absent."""
        option = self.option(name)
        found = option.under(option.get("type").equals(unit)).get("value").numbers()
        default = self.feature.defaults.get(name) if self.feature else None
        if isinstance(default, dict) and default["type"] == unit and option.is_absent and not self.misspells(name):
            found.append(Number(default["value"], None, self.when))
        return found


class ModelChoice(Struct, frozen=True):
    spelling: str
    facts: Model | None
    span: Span | None
    when: Guard


class Models(Struct, frozen=True):
    known: list[ModelChoice]
    may_be_other: bool  # chosen at run time, or behind a test that cannot be resolved

    @property
    def listed(self) -> list[tuple[ModelChoice, Model]]:
        """Those that the model table knows."""
        return [(choice, choice.facts) for choice in self.known if choice.facts]


class Obstacle(Struct, frozen=True):
    """Why a call cannot carry a feature, or why a framework drops or refuses an option."""

    span: Span
    message: str
    help: str
    remedy: Remedy | None = None


class Tools(Struct, frozen=True):
    names: frozenset[str] = frozenset()
    is_complete: bool = False
    is_any_known: bool = False
    none_when: Guard = NEVER  # such as on the `else` of `if tools:`

    @property
    def is_empty(self) -> bool:
        return self.is_complete and not self.is_any_known


class Request(Struct, eq=False, dict=True):
    span: Span  # the function that is called, or the config itself
    client: str
    body: Field
    betas: Betas
    tools: Tools
    spelling: Spelling = WIRE
    is_sent: bool = True  # by a call that we can see
    never_grows: bool = False  # no conversation follows from it: it only counts tokens, or is a written-out sample
    is_runner: bool = False
    owns_history: bool = False  # the client keeps the conversation itself
    unsupported: Obstacle | None = None
    ignored: list[Obstacle] = field(default_factory=list)
    refused: list[Obstacle] = field(default_factory=list)  # values that the API takes, and the client does not
    handling: Handling = field(default_factory=Handling)
    catalogue: Catalogue = field(default_factory=Catalogue)
    max_trigger_ratio: float = 0.8
    repeats: list["Request"] = field(default_factory=list)  # what the same call sends at other times
    unsearched: Unchecked | None = None  # a budget ended the search for the other calls that send its config
    doubtful_route: Unchecked | None = None  # the call is on an object that may or may not carry the feature
    first_round: "Request | None" = None  # if this is a later turn of the same call
    depends_on: frozenset[str] = frozenset()  # the files whose code was run to learn all this
    compacts_nearby: Callable[[], bool] = bool  # whether connected code has a compaction edit

    @property
    def when(self) -> Guard:
        return self.body.when

    @property
    def config(self) -> Field:
        return self.body.get("context_management")

    @cached_property
    def edits(self) -> list[Edit]:
        """The entries of `edits`, in order. An entry that can be one of several edits is listed once for each."""
        found = []
        for element in self.config.get("edits").elements():
            for entry in element.alternatives():
                kind = entry.get("type")
                span = (kind.entry if kind.key else entry.span) or self.span
                found += [Edit(feature_of(str(name.value)), entry.under(name.when), span) for name in kind.constants()]
                if not kind.constants() and entry.may_be_set:
                    found.append(Edit(None, entry, span))
        return found

    @cached_property
    def on_demand(self) -> list[Edit]:
        parameter = self.body.get("compaction")
        entries = [entry for entry in parameter.alternatives() if entry.is_set]
        return [Edit(Feature.ON_DEMAND, entry, parameter.span or self.span) for entry in entries]

    def edits_of(self, *features: Feature) -> list[Edit]:
        return [edit for edit in (*self.edits, *self.on_demand) if edit.feature in features]

    def uses(self, *features: Feature) -> Guard:
        return any_of(edit.when for edit in self.edits_of(*features))

    @property
    def may_have_other_edits(self) -> bool:
        return any(edit.feature is None for edit in self.edits)

    def is_for_other_vendors(self, when: Guard) -> bool:
        """Whether a condition picks, from a table of models, only rows that are not Claude's."""
        tested = [value for value in tested_by(when.given(self.when)) if type(value) is Unknown]
        keys = [key for key in tested if any(is_claude(str(name)) for name in key.facts.equals)]
        others = any_of(
            picks for key in keys for name, picks in key.facts.equals.items() if name and not is_claude(str(name))
        )
        return not (when & ~others).can_hold()

    def edit_gaps(self) -> Iterator[Unchecked]:
        """The entries of a config that could be any edit. A list that is merged with its own edits is another's."""
        for edit in self.edits if self.config.is_given else ():
            is_passed_on = edit.field.is_many and self.uses(*Feature)
            if (
                edit.feature is None
                and not edit.option("type").strings()
                and edit.when.ordinarily()
                and not is_passed_on
            ):
                yield unresolved("the list of edits", edit.field.value)

    def call_gaps(self) -> Iterator[Unchecked]:
        """Why there may be a call that sends this config, and is not known."""
        if self.unsearched:
            yield self.unsearched
        elif not self.is_sent:
            yield Unchecked("no call that sends this config was found")

    def lacking_betas(self, sent: Callable[[str], Guard]) -> list[tuple[Edit, Feature]]:
        """The edits that go without their beta, given when each beta is sent."""
        found = []
        for edit in self.edits_of(*Feature):
            if (feature := edit.feature) is not None:
                needed, cure = self.uses(*(one for one in Feature if one.beta == feature.beta)), sent(feature.beta)
                if lacks(edit.when, cure) or (lacks(needed, cure, within=self.when) and (edit.when & ~cure).can_hold()):
                    found.append((edit, feature))
        return found

    def beta_gaps(self) -> Iterator[Unchecked]:
        """Where a beta is not seen on its way, though it may be added out of sight."""
        yield from filter(None, [self.unsearched])
        if self.lacking_betas(self.betas.when_sent):
            yield from self.call_gaps()
            yield self.doubtful_route or unresolved("the list of betas", *self.betas.unknowns)
        for edit in self.edits_of(*Feature):
            if edit.feature and (edit.when & ~self.betas.may_send(edit.feature.beta)).can_hold():
                yield Unchecked("the beta is not seen on every path that needs it", edit.span)

    def model_gaps(self, when: Guard) -> Iterator[Unchecked]:
        model = self.body.get("model").under(when)
        if not self.is_sent and not model.is_set:
            yield from self.call_gaps()
        elif not model.is_set:
            yield unresolved("the model", model.value)
        elif not (models := self.models(when)).known:
            yield Unchecked("a test that cannot be resolved decides which model is sent", model.span)
        elif model.is_unknown.ordinarily().can_hold():
            yield unresolved("the model", model.value)
        elif unlisted := [
            one for one in models.known if one.facts is None and (is_claude(one.spelling) or not models.listed)
        ]:
            yield Unchecked(f"`{unlisted[0].spelling}` is not a known model", unlisted[0].span)

    @property
    def idle_betas(self) -> list[Constant]:
        """Each mention of the threshold beta, if it is certain that no edit here or nearby needs it."""
        if not self.is_sent or self.uses(Feature.COMPACT) or self.may_have_other_edits or self.ignored:
            return []
        written = [beta for beta in self.betas.sent if beta.value == Feature.COMPACT.beta and beta.span]
        return written if written and not self.compacts_nearby() else []

    def models(self, when: Guard | None = None) -> Models:
        """The models that are sent under a condition, such as an edit's."""
        model = self.body.get("model").under(when or self.when)
        if any(taint.kind is MODEL for value in tested_by(model.when) for taint in value.taints):
            return Models([], may_be_other=True)
        names = [name for name in model.constants() if isinstance(name.value, str) and name.value]
        sure = [name for name in names if not _is_gated(name.when)]
        known = [ModelChoice(str(n.value), self.catalogue.find(str(n.value)), n.span, n.when) for n in sure]
        return Models(known, may_be_other=bool(model.is_unknown) or not known or sure != names)

    @cached_property
    def uses_cache(self) -> bool | None:
        """Whether a cache breakpoint is sent; None where the parts that could hold one are not all known."""
        turns = self.body.get("messages").elements()
        holders = [self.body, *turns, *self.body.get("system").elements(), *self.body.get("tools").elements()]
        # What a turn says is seldom known. It is taken for text, which holds no breakpoint.
        holders += [block for turn in turns for block in turn.get("content").elements() if block.is_set]
        breakpoints = [holder.get("cache_control") for holder in holders]
        if any(one.is_set for one in breakpoints):
            return True
        is_all_known = self.is_sent and self.spelling is WIRE and all(one.is_absent for one in breakpoints)
        return False if is_all_known else None

    @property
    def thinking_on(self) -> Guard:
        return self.body.get("thinking").get("type").equals("enabled", "adaptive")


def _is_gated(choice: Guard) -> bool:
    """Whether a name is a table's row, and the key that picks the row has been put to a test that is not resolved."""
    tested = tested_by(choice)
    keys = {
        key
        for key in tested
        if type(key) is Unknown and any(name and choice.implies(picks) for name, picks in key.facts.equals.items())
    }
    return any(value not in keys and not keys.isdisjoint(lineage(value)) for value in tested)


def lacks(needed: Guard, cure: Guard, *, within: Guard | None = None) -> bool:
    """Whether a cure is on no path that needs it.

    With `within`, the request's own condition, a need that always holds is not met by a cure that only may; nor is
    one by a cure that is sent only where it is needed, and not everywhere.
    """
    if not (needed & cure).can_hold():
        return needed.can_hold()
    ordinary = needed.ordinarily()
    if ordinary.can_hold() and not (ordinary & cure.ordinarily()).can_hold():
        return True
    if within is None:
        return False
    is_tied = not (within & cure & ~needed).can_hold()
    if not is_tied and (within & ~needed).ordinarily(in_any_environment=True).can_hold():
        return False
    return (needed & ~cure).ordinarily(in_any_environment=True).can_hold()
