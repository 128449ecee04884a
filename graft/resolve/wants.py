"""Choosing among the things that a language keeps under one name."""

from graft.languages.rules import Rules
from graft.model import facts as f
from graft.resolve.unit import Entity
from graft.resolve.values import AS_CALLEE, AS_STATIC, AS_TYPE, AS_VALUE


def wanted(found: list[Entity], want: int, rules: Rules) -> list[Entity]:
    """The definitions of a name that suit the way it is used."""
    if want == AS_TYPE:
        found = [each for each in found if each.kind != f.FIELD]
    if rules.separate_types:
        fit = [each for each in found if (each.kind in f.TYPE_KINDS) == (want == AS_TYPE)]
        return fit if fit or want != AS_VALUE else found
    if want == AS_TYPE:
        unfit = f.CALLABLE_KINDS | f.VALUE_KINDS if rules.overloading else f.CALLABLE_KINDS
        return [each for each in found if each.kind not in unfit] or (
            [] if rules.separate_calls or rules.overloading else found
        )
    if rules.separate_statics:
        on_type = want == AS_STATIC
        fit = [e for e in found if e.kind != "method" or bool(e.flags & f.STATIC) == on_type]
        # A type may extend itself with a module's methods.
        return fit or [e for e in found if on_type and e.parent and e.parent.kind == "module"]
    if rules.closed_modules and want == AS_CALLEE:
        found = [each for each in found if each.kind != "namespace"]
    if len(found) > 1 and rules.separate_calls:
        unfit = f.VALUE_KINDS if want == AS_CALLEE else f.CALLABLE_KINDS
        return [each for each in found if each.kind not in unfit] or found
    return found
