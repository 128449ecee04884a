"""How well an argument suits a parameter, which chooses among overloads of one arity."""

from graft.languages.rules import Rules
from graft.resolve import library
from graft.resolve.members import Members
from graft.resolve.values import (
    UNSURE,
    Foreign,
    Instance,
    Signature,
    TypeVar,
    Value,
    Values,
    entity_of,
)

_SAME, _SUBTYPE, _GENERIC, _POSSIBLE, _UNLIKELY, _WRONG = 30, 20, 5, 0, -10, -80
_FARTHEST = 10
"""A supertype loses a point for each step up, to this many."""
_TOP_TYPES = frozenset({"Object", "object", "Any", "any", "AnyRef", "dynamic"})


class Suitability:
    def __init__(self, members: Members, rules: Rules) -> None:
        self._members, self._rules = members, rules

    def of(self, declared: Values, held: Values) -> int:
        return max((self._one(one, other) for one in declared for other in held), default=_POSSIBLE)

    def _one(self, declared: Value, held: Value) -> int:
        if type(held) is TypeVar and held.bound:
            return self.of((declared,), held.bound)
        wanted, got = type(declared), type(held)
        if wanted is TypeVar:
            return min(self.of(declared.bound, (held,)), _GENERIC)
        if wanted is Foreign and declared.name in _TOP_TYPES:
            return _POSSIBLE
        if got is Instance and wanted in (Instance, Foreign):
            return self._own(declared, held)
        if got is Foreign and held.name:
            if wanted is Foreign:
                return self._outside(declared, held)
            return _WRONG if wanted is Instance or wanted is Signature else _POSSIBLE
        if got is Signature or entity_of(held):
            return self._function(declared, held)
        return _UNLIKELY if got is Instance and wanted is Signature else _POSSIBLE

    def _own(self, declared: Instance | Foreign, held: Instance) -> int:
        lineage = self._members.lineage(held.entity)
        if isinstance(declared, Foreign):
            scores = [self._outside(declared, a) for a in lineage if type(a) is Foreign]
            return min(max(scores, default=_WRONG), _SUBTYPE - _FARTHEST)
        if held.entity is declared.entity:
            return _SAME
        if self._members.derives(held.entity, declared.entity):
            steps = len(lineage) - len(self._members.lineage(declared.entity))
            return _SUBTYPE - min(steps, _FARTHEST)
        return _UNLIKELY if UNSURE in lineage or declared.entity.kind == "interface" else _WRONG

    def _outside(self, declared: Foreign, held: Foreign) -> int:
        inner = min(sum(map(self.of, declared.args, held.args)), 0)
        if declared.name.lower() == held.name.lower():
            return _SAME + inner
        wider = library.supertypes(self._rules, held.name)
        if declared.name in wider:
            return _SUBTYPE - min(wider.index(declared.name), _FARTHEST) + inner
        return _UNLIKELY + inner

    def _function(self, declared: Value, held: Value) -> int:
        wanted = type(declared)
        if wanted is Foreign and (found := library.member(self._rules, declared, "<call>")):
            declared, wanted = found[0], Signature
        if wanted is Signature:
            is_lambda = type(held) is Signature and held.params and declared.params is not None
            is_other = is_lambda and len(held.params) > len(declared.params)
            return _UNLIKELY if is_other else _SUBTYPE
        if wanted is Instance:
            return _SUBTYPE if declared.entity.kind == "interface" else _UNLIKELY
        return _POSSIBLE
