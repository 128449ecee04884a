"""The calls that pass values to a function, from which its parameters are inferred."""

from collections.abc import Iterator

from graft.model import facts as f
from graft.resolve.hierarchy import Hierarchy
from graft.resolve.resolver import Resolver
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import Instance, TypeVar, class_instances, definitions, entity_in

_MOST_FILES = 100
"""The callers of a name that more files use are not looked for."""
_MOST_SUBTYPES = 64
_Calls = dict[Entity, list[tuple[Unit, int]]]
"""For each function, the file and the arguments of each call."""


class CallSites:
    def __init__(self, resolver: Resolver, hierarchy: Hierarchy) -> None:
        self._resolver, self._hierarchy = resolver, hierarchy
        self._calls_in: dict[Unit, dict[str, _Calls]] = resolver.memo.by_unit({})
        self._arguments: dict[Unit, dict[int, list[int]]] = resolver.memo.by_unit({})
        self._calls_of: _Calls = {}
        self._subtypes: dict[Entity, list[Entity]] = {}

    def subtypes(self, entity: Entity) -> list[Entity]:
        """At any remove. None at all if there are too many."""
        if entity not in self._subtypes:
            found = [entity]
            for each in found:
                if len(found) <= _MOST_SUBTYPES:
                    found += [e for e in self._hierarchy.subtypes(each) if e not in found]
            self._subtypes[entity] = found[1:] if len(found) <= _MOST_SUBTYPES else []
        return self._subtypes[entity]

    def of(self, function: Entity) -> list[tuple[Unit, int]]:
        """The file and the arguments of each call, also of the methods that it overrides."""
        if function not in self._calls_of:
            meant = [function, *self._hierarchy.overridden(function)]
            self._calls_of[function] = [
                call
                for unit, name in self._places(function)
                for each in meant
                for call in self._calls_named(unit, name).get(each, ())
            ]
        return self._calls_of[function]

    def _places(self, function: Entity) -> Iterator[tuple[Unit, str]]:
        """Each file that may call a function, and the name that it would use."""
        names, owner = [function.symbol.short], self._hierarchy.owner(function)
        if function.kind == "constructor" and owner:
            types = [owner, *self.subtypes(owner)]
            yield from ((unit, names[0]) for unit in dict.fromkeys(each.unit for each in types))
            names = list(dict.fromkeys(each.symbol.short for each in types))
            names.append(function.unit.rules.constructs)
        for name in names:
            paths = self._resolver.view.having(f.USES + name)
            for path in sorted(paths) if len(paths) <= _MOST_FILES else ():
                if self._resolver.unit(path).rules.infers_types:
                    yield self._resolver.unit(path), name

    def _calls_named(self, unit: Unit, name: str) -> _Calls:
        by_name = self._calls_in.setdefault(unit, {})
        if name not in by_name:
            found: _Calls = {}
            arguments = self._arguments_in(unit)
            for expr in dict.fromkeys(ref.expr for ref in unit.refs_named([name])):
                for callee in self._callees(unit, expr) if expr in arguments else ():
                    built = (
                        self._resolver.calls.constructors(callee) if callee.kind == "class" else ()
                    )
                    for each in [one.entity for one in built] or [callee]:
                        found.setdefault(each, []).extend((unit, a) for a in arguments[expr])
            by_name[name] = found
        return by_name[name]

    def _callees(self, unit: Unit, expr: int) -> list[Entity]:
        slots = self._resolver.slots(unit, expr)
        built = [each for slot in slots for each in class_instances(slot) or ()]
        built += [bound for each in built if type(each) is TypeVar for bound in each.bound]
        found = [each.entity for each in built if type(each) is Instance]
        return found + [entity_in(each) for each in definitions(slots)]

    def _arguments_in(self, unit: Unit) -> dict[int, list[int]]:
        """For each callee, the arguments whose values were kept."""
        if unit not in self._arguments:
            found = self._arguments[unit] = {}
            for expr in unit.exprs:
                if expr[f.OP] == f.CALL:
                    _, callee, args, *_ = expr
                    shape = unit.args(args)
                    if shape and shape.values and f.TRAILING not in shape.keywords:
                        found.setdefault(callee, []).append(args)
        return self._arguments[unit]
