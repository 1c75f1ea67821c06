"""Says where a value that could not be resolved comes from."""

from compactlint.base.rule import Unchecked
from compactlint.interp.taints import DEFERRED, PARAMETER, UNRESOLVED
from compactlint.interp.values import ENVIRONMENTS, Text, Unknown, Value, options, reachable


def unresolved(subject: str, *values: Value) -> Unchecked:
    """Why some part of a request is not known, placed where the trail of its first unknown value ends."""
    pieces = [piece for text in reachable(*values) if type(text) is Text for _, piece in text.parts]
    held = (one for value in reachable(*values, *pieces) for _, one in options(value) if type(one) is Unknown)
    unknown = min(held, key=lambda one: (not one.taints, one.created), default=None)
    if unknown is None:
        return Unchecked(f"{subject} is only known at run time")
    return Unchecked(
        f"{subject} {_origin(unknown)}", next((link.span for link in unknown.ancestry() if link.span), None)
    )


def _origin(unknown: Unknown) -> str:
    kinds = {taint.kind for taint in unknown.taints}
    if unknown.name.startswith(ENVIRONMENTS):
        return "is read from the environment"
    if UNRESOLVED in kinds:
        return "comes from an import that could not be resolved"
    if DEFERRED in kinds:
        return "comes from code that is too large to follow"
    if PARAMETER in kinds:
        return "is an argument that no visible caller resolves"
    return "comes from outside the project, or is computed at run time"
