"""The shape of a type: the places that give it members, and its supertypes in lookup order."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from graft.model import facts as f
from graft.model.tuples import NamedTuple
from graft.resolve.generics import env_of, substitute
from graft.resolve.memo import Table
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import (
    AS_TYPE,
    UNKNOWN,
    UNSURE,
    Foreign,
    Instance,
    TypeVar,
    Value,
    Values,
    merged,
)

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator

LONGEST_LINEAGE = 64
"""Supertypes beyond this many are unknown, so that a long chain of bases costs linear time."""
_FEW_PARTS = 8


class _PartIndex(NamedTuple):
    """Spares a type with many extensions a pass over them all for each of its members."""

    parts: tuple[Entity, ...]
    by_member: dict[str, list[Entity]]
    may_hide: bool


class Lineages:
    def __init__(self, resolver: "Evaluator") -> None:
        self._resolver = resolver
        self._remember = resolver.memo.remember
        self._resolving: set[Entity] = set()
        """The types whose parts or bases are being looked up, and which inherit nothing yet."""
        self._known_parts: Table[Entity, Entity] = resolver.memo.by_entity({})
        self._known_bases: Table[Entity, Value] = resolver.memo.by_entity({})
        self._part_indexes: dict[Entity, _PartIndex] = resolver.memo.by_entity({})
        self._lineages: Table[Entity, Value] = resolver.memo.by_entity({})
        self._orders: Table[Entity, Value] = resolver.memo.by_entity({})

    def parts(self, entity: Entity) -> tuple[Entity, ...]:
        """A type, and every other place that gives it members."""
        if not entity.unit.rules.extensions or entity in self._resolving:
            return (entity,)
        return self._remember(self._known_parts, entity, self._parts, entity) or (entity,)

    def parts_with(self, entity: Entity, name: str) -> Sequence[Entity]:
        """Those of a type's parts that may declare a member."""
        parts = self.parts(entity)
        if len(parts) <= _FEW_PARTS:
            return parts
        return self._part_index(entity, parts).by_member.get(name, ())

    def may_hide(self, entity: Entity) -> bool:
        """Whether a type may have members of its own that the facts lack."""
        parts = self.parts(entity)
        if len(parts) <= _FEW_PARTS:
            return any(map(_may_hide, parts))
        return self._part_index(entity, parts).may_hide

    def _part_index(self, entity: Entity, parts: tuple[Entity, ...]) -> _PartIndex:
        index = self._part_indexes.get(entity)
        if index is None or index.parts is not parts:
            index = self._part_indexes[entity] = _PartIndex(parts, {}, any(map(_may_hide, parts)))
            for part in parts:
                for name in part.unit.members[part.index]:
                    index.by_member.setdefault(name, []).append(part)
        return index

    def _parts(self, entity: Entity) -> tuple[Entity, ...]:
        symbol, parts = entity.symbol, [entity]
        self._resolving.add(entity)
        try:
            for unit in self._near(entity.unit, f.DEFINES + symbol.short, entity.flags & f.PARTIAL):
                home = unit.rules.namespace(unit.path, symbol.namespace)
                if home == entity.unit.rules.namespace(entity.unit.path, symbol.namespace):
                    parts += [
                        other
                        for other in unit.named(symbol.short)
                        if other.flags & f.PARTIAL and other is not entity
                        if other.symbol.name == symbol.name
                        if other.symbol.namespace == symbol.namespace
                    ]
            twins = set(parts)
            is_local = entity.kind == "object" and bool(entity.flags & f.PRIVATE)
            for extension in self._extensions(entity.unit, symbol.short, is_local):
                if any(type(v) is Instance and v.entity in twins for v in self.extended(extension)):
                    parts.append(extension)
        finally:
            self._resolving.discard(entity)
        return tuple(parts)

    def _near(self, unit: Unit, key: str, needed: int = 1) -> list[Unit]:
        paths = self._resolver.view.having(key) if needed else ()
        units = (self._resolver.unit(path) for path in paths if unit.rules.reaches(unit.path, path))
        return [other for other in units if other.family == unit.family]

    def _extensions(self, unit: Unit, name: str, is_local: bool = False) -> list[Entity]:
        return [
            other.entity(index)
            for other in ([unit] if is_local else self._near(unit, f.EXTENSIONS + name))
            for index in other.extensions.get(name, ())
        ]

    def extended(self, extension: Entity) -> Values:
        """An instance of the type that an extension adds to."""
        resolver, unit = self._resolver, extension.unit
        if unit.rules.open_extensions and unit.exprs[extension.symbol.value][f.OP] == f.FOREIGN:
            return resolver.values(unit, extension.symbol.value)
        named = resolver.slots(unit, f.type_named(unit.exprs, extension.symbol.value), AS_TYPE)
        return merged([resolver.instance(each) for each in resolver.contents(unit, named)])

    def own(self, unit: Unit, index: int) -> tuple[Instance, ...]:
        """An instance of a type, or of what an extension extends, as its own methods see it."""
        entity = unit.entity(index)
        if entity.kind == f.EXTENSION:
            return tuple(each for each in self.extended(entity) if type(each) is Instance)
        return (Instance(entity, _own_args(entity)),)

    def bases(self, entity: Entity) -> Values:
        return self._remember(self._known_bases, entity, self._bases, entity)

    def _bases(self, entity: Entity) -> Values:
        parts = self.parts(entity)
        # While its bases are looked up by name, a type inherits nothing.
        entered = entity not in self._resolving
        self._resolving.add(entity)
        try:
            return tuple(
                base if type(base) in (Instance, Foreign) else UNSURE
                for part in parts
                for expr in part.unit.bindings.get((part.index, f.BASE), ())
                for base in self._resolver.values(part.unit, expr) or UNKNOWN
            )
        finally:
            if entered:
                self._resolving.discard(entity)

    def lineage(self, entity: Entity) -> Values:
        """An instance of a type and of each supertype, in lookup order, in its own parameters."""
        known = self._lineages.get(entity)
        if type(known) is tuple and entity not in self._resolving:
            return known
        own = (Instance(entity, _own_args(entity)),)
        if entity in self._resolving:
            return own
        return self._remember(self._lineages, entity, self._lineage, own[0]) or own

    def _lineage(self, own: Instance) -> Values:
        found: dict[Entity | str | None, Value] = {}
        for base in self.bases(own.entity):
            for ancestor in self.ancestry(base) if type(base) is Instance else (base,):
                key = _identity(ancestor)
                # A shared ancestor comes after all that derive from it.
                found.pop(key, None)
                found[key] = ancestor
        found.pop(own.entity, None)
        if own.entity.unit.rules.structural:
            # Of embedded types, the shallowest comes first.
            order, seen = [own.entity], {own.entity}
            for entity in order:
                for base in self.bases(entity):
                    if type(base) is Instance and base.entity in found and base.entity not in seen:
                        seen.add(base.entity)
                        order.append(base.entity)
            found = {key: found[key] for key in order if key in found} | found
        lineage = (own, *found.values())
        return lineage if len(lineage) <= LONGEST_LINEAGE else (*lineage[:LONGEST_LINEAGE], UNSURE)

    def lookup_order(self, entity: Entity) -> Values:
        """The lineage, with each prepended mixin moved before the type that has it."""
        lineage = self.lineage(entity)
        if len(lineage) == 1:
            return lineage
        return self._remember(self._orders, entity, self._reordered, lineage) or lineage

    def _reordered(self, lineage: Values) -> Values:
        found: dict[Entity | str | None, Value] = {}
        for ancestor in lineage:
            for part in self.parts(ancestor.entity) if type(ancestor) is Instance else ():
                for expr in part.unit.bindings.get((part.index, f.PREPENDED), ()):
                    for mixin in self._resolver.values(part.unit, expr):
                        for each in self.lineage(mixin.entity) if type(mixin) is Instance else ():
                            found.setdefault(_identity(each), each)
            found.setdefault(_identity(ancestor), ancestor)
        return tuple(found.values())

    def ancestry(self, instance: Instance) -> Values:
        """The lineage of an instance's type, with the instance's own type arguments."""
        lineage, names = self.lineage(instance.entity), instance.entity.symbol.type_params
        if not names:
            return lineage
        env = env_of(names, instance.args)
        return tuple(substitute((ancestor,), env)[0] for ancestor in lineage)

    def derives(self, entity: Entity, base: Entity) -> bool:
        twins = self.parts(base) if base.flags & f.PARTIAL else (base,)
        return any(type(a) is Instance and a.entity in twins for a in self.lineage(entity))


def _may_hide(part: Entity) -> bool:
    return bool(part.flags & f.WRAPPED) or not part.unit.complete


def _identity(ancestor: Value) -> Entity | str | None:
    """What tells one supertype from another, whatever its type arguments."""
    if type(ancestor) is Instance:
        return ancestor.entity
    return ancestor.name if type(ancestor) is Foreign else None


def _own_args(entity: Entity) -> tuple[Values, ...]:
    names = entity.symbol.type_params
    return tuple([(TypeVar(name, ()),) for name in names]) if names else ()
