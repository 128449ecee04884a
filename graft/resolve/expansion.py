"""The value of a macro's rule, given those of its arguments."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from graft.model import facts as f
from graft.resolve.unit import Unit
from graft.resolve.values import AS_VALUE, UNKNOWN, Foreign, Instance, Value, Values, merged

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator

_MOST_STEPS = 64


class Expansion:
    def __init__(
        self,
        resolver: "Evaluator",
        unit: Unit,
        arguments: list[Values],
        methods: Callable[[Value, str, int], Values],
    ) -> None:
        """`methods` gives what a receiver, a name and an ARGS expression call."""
        self._resolver, self._unit, self._methods = resolver, unit, methods
        self._given = {f"${position}": held for position, held in enumerate(arguments)}
        self._steps = 0

    def values(self, number: int) -> Values:
        resolver, unit = self._resolver, self._unit
        op, *fields = unit.exprs[number]
        self._steps += 1
        if self._steps > _MOST_STEPS:
            return UNKNOWN
        if op == f.TYPEVAR and fields[0] in self._given:
            return self._given[fields[0]]
        if op == f.UNION:
            return merged([self.values(part) for part in fields])
        if op == f.FOREIGN:
            return (Foreign(fields[0], tuple(map(self.values, fields[1:]))),)
        if op == f.PART:
            whole, selector = fields
            return merged([resolver.selectors.part(unit, e, selector) for e in self.values(whole)])
        if op == f.MEMBER:
            owner, name = fields
            slots = [resolver.members.of(unit, each, name, AS_VALUE) for each in self.values(owner)]
            return resolver.contents(unit, merged(slots))
        if op == f.CALL and unit.exprs[fields[0]][f.OP] == f.MEMBER:
            (_, receiver, name), args = unit.exprs[fields[0]], fields[1]
            owners = self.values(receiver)
            if any(isinstance(each, Instance | Foreign) for each in owners):
                called = merged([self._methods(each, name, args) for each in owners])
                return resolver.calls.result(unit, resolver.contents(unit, called), args)
        return resolver.values(unit, number)
