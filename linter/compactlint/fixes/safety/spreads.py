"""Whether a spread can bring in a key from code that the analysis has not seen."""

from compactlint.fixes.place import Place, members
from compactlint.fixes.safety.changes import Step, key_of
from compactlint.fixes.safety.known_calls import argument_for, results_of
from compactlint.fixes.safety.references import Library, References, binder_of
from compactlint.semantic import outline
from compactlint.syntax import ir


class Spreads:
    def __init__(self, references: References, key: str) -> None:
        self._references = references
        self._key = key
        self._visited: set[ir.Node] = set()

    def may_bring_key(self, container: Place) -> bool:
        """Into a mapping, or among a call's keywords."""
        spreads = (container.inner(one, one.value) for one in members(container.node) if isinstance(one, ir.Spread))
        return any(map(self._may_hold, spreads)) or not self._references.is_complete

    def _may_hold(self, value: Place) -> bool:
        if value.node in self._visited:
            return False
        self._visited.add(value.node)
        match value.node:
            case ir.Constant():
                return False
            case ir.Mapping():
                return self._is_given(value)
            case ir.Logical(operator="and", right=inner):
                return self._may_hold(value.inner(inner))
            case ir.Conditional(then=a, otherwise=b) | ir.Logical(left=a, right=b) | ir.Binary(left=a, right=b):
                return self._may_hold(value.inner(a)) or self._may_hold(value.inner(b))
            case ir.Name(name=name) if name != "undefined":
                return self._variable_may_hold(value, name)
            case ir.Call():
                return any(self._may_return(callee, value) for callee in self._references.callees(value))
        return not isinstance(value.node, ir.Name)

    def _is_given(self, container: Place) -> bool:
        keys = {key_of(member.key) for member in members(container.node) if isinstance(member, ir.Pair)}
        return not keys.isdisjoint({self._key, Step.ELEMENT}) or self.may_bring_key(container)

    def _may_merge(self, call: Place) -> bool:
        assert isinstance(call.node, ir.Call)
        return self._is_given(call) or any(self._may_hold(call.inner(one)) for one in call.node.arguments)

    def _may_return(self, callee: object, call: Place) -> bool:
        if isinstance(callee, Place) and isinstance(callee.node, ir.Function):
            return any(map(self._may_hold, results_of(callee)))
        return callee != Library("dict") or self._may_merge(call)

    def _variable_may_hold(self, name: Place, word: str) -> bool:
        variable = self._references.variable_at(name, word)
        bindings = self._references.bindings(variable)
        return (
            not bindings
            or any(self._is_bound_to_it(name, binding) for binding in bindings)
            or any(map(self._is_stored_at, self._references.uses(variable)))
        )

    def _is_bound_to_it(self, name: Place, binding: Place) -> bool:
        binder = binder_of(binding)
        match binder and binder.node:
            case ir.Assign(target=target, value=value) if binder and target is binding.node:
                return value is not None and self._may_hold(binder.inner(value))
            case ir.Import():
                origins = self._references.definitions(name)
                return any(not isinstance(one, Place) or self._may_hold(one) for one in origins)
            case ir.Parameter(target=target, kind=kind) if binder and target is binding.node:
                calls = self._references.callers(binder.outer)
                return not calls or any(self._is_passed(binder, call, is_rest=kind == "keywords") for call in calls)
        return True

    def _is_passed(self, parameter: Place, call: Place, *, is_rest: bool) -> bool:
        if is_rest:
            return self._is_given(call)
        argument = argument_for(parameter, call)
        return self._may_hold(argument) if argument else self.may_bring_key(call)

    def _is_stored_at(self, use: Place) -> bool:
        match use.path[-3:]:
            case (ir.Assign(target=target), ir.Index(key=key) as index, _) if target is index:
                return key_of(key) in (self._key, Step.ELEMENT)
            case (ir.Assign(target=target), ir.Attribute(name=name) as attribute, _) if target is attribute:
                return name == self._key
            case (ir.Call(), ir.Attribute(name="update"), _):
                return self._may_merge(use.outer.outer)
            case (*_, ir.Call() as call, _) if outline.last_name(call) == "assign":
                return self._may_merge(use.outer)
        return False
