"""Which types derive from which, and which methods override which."""

from functools import cached_property
from typing import TYPE_CHECKING

from graft.model import facts as f
from graft.model.impls import TRAIT
from graft.resolve.aliases import Aliases
from graft.resolve.fields import inherited
from graft.resolve.lineage import LONGEST_LINEAGE
from graft.resolve.resolver import Resolver
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import (
    AS_CALLEE,
    AS_STATIC,
    AS_TYPE,
    AS_VALUE,
    External,
    Instance,
    entity_of,
)

if TYPE_CHECKING:
    from graft.resolve.structural import Structural

_OWNER_KINDS = f.TYPE_KINDS | {f.EXTENSION, "object", "module"}


class Hierarchy:
    def __init__(self, resolver: Resolver, aliases: Aliases) -> None:
        self._resolver, self._members, self._aliases = resolver, resolver.members, aliases
        by_entity = resolver.memo.by_entity
        self._overrides: dict[Entity, list[Entity]] = by_entity({})
        self._overriders: dict[tuple[str, str], dict[Entity, list[Entity]]] = {}
        self._stated_subtypes: dict[Entity, list[Entity]] = {}
        self._receivers: dict[Entity, list[Entity]] = by_entity({})

    @cached_property
    def structural(self) -> "Structural":
        from graft.resolve.structural import Structural

        return Structural(self._resolver, self._naming_as_base)

    def implemented(self, entity: Entity) -> list[Entity]:
        """The interfaces that a type satisfies without naming them."""
        return self.structural.implemented(entity) if entity.unit.rules.structural else []

    def bases(self, entity: Entity) -> list[Entity]:
        stated = [base.entity for base in self._members.bases(entity) if type(base) is Instance]
        return list(dict.fromkeys([*stated, *self.implemented(entity)]))

    def outside_bases(self, entity: Entity) -> list[str] | None:
        members, names = self._members, []
        if any(members.declared(entity, each, AS_VALUE) for each in entity.unit.rules.catch_all):
            return None
        ancestors = [each.entity for each in members.lineage(entity) if type(each) is Instance]
        for part in (part for ancestor in ancestors for part in members.parts(ancestor)):
            unit = part.unit
            if part.flags & f.WRAPPED or not unit.complete:
                return None
            for expr in unit.bindings.get((part.index, f.BASE), ()):
                slots = self._resolver.slots(unit, f.type_named(unit.exprs, expr), AS_TYPE)
                if (builtin := f.foreign_name(unit.exprs[expr])) is not None:
                    names.append(builtin)
                elif len(slots) == 1 and type(slots[0]) is External:
                    names.append(slots[0].name)
                elif len(slots) != 1 or entity_of(slots[0]) not in ancestors:
                    return None
        return names

    def subtypes(self, entity: Entity) -> list[Entity]:
        """The types that name this one as a base, or that implement it by their methods."""
        found = dict.fromkeys(self._naming_as_base(entity))
        if entity.unit.rules.structural and entity.kind == "interface":
            for method in self.structural.providers(entity):
                owner = self.owner(method)
                for each in self.structural.carriers(owner, method) if owner else ():
                    if entity in self.implemented(each):
                        found[each] = None
        return list(found)

    def _naming_as_base(self, entity: Entity) -> list[Entity]:
        if entity in self._stated_subtypes:
            return self._stated_subtypes[entity]
        resolver, twins = self._resolver, set(self._members.parts(entity))
        stated = {
            (path, owner, expr)
            for name in self._aliases.names([entity])
            for path in resolver.view.having(f.SUBTYPES + name)
            for owner, expr in resolver.unit(path).derived.get(name, ())
        }
        found: dict[Entity, None] = {}
        for path, owner, expr in sorted(stated):
            unit = resolver.unit(path)
            bases = resolver.values(unit, expr)
            if any(type(base) is Instance and base.entity in twins for base in bases):
                found.update((own.entity, None) for own in self._members.own(unit, owner))
        self._stated_subtypes[entity] = list(found)
        return self._stated_subtypes[entity]

    def owner(self, method: Entity) -> Entity | None:
        """The type that a method belongs to."""
        parent = method.parent
        if parent is None or parent.kind not in _OWNER_KINDS:
            return None
        if parent.kind != f.EXTENSION:
            return parent
        return next((own.entity for own in self._members.own(parent.unit, parent.index)), None)

    def overrides(self, method: Entity) -> list[Entity]:
        """The nearest methods of supertypes that this one replaces."""
        if method not in self._overrides:
            self._overrides[method] = self._find_overridden(method)
        return self._overrides[method]

    def _find_overridden(self, method: Entity) -> list[Entity]:
        rules = method.unit.rules
        if method.kind == f.FIELD:
            # Where fields are bound at compile time, one only hides another.
            is_static = rules.overloading or rules.structural
            return [] if is_static else inherited(self._resolver, method)[:1]
        if rules.generic_functions and (generics := self._generics(method)):
            return generics
        can_override = method.kind == "method" and not method.flags & (f.HIDDEN | f.LOCAL)
        if rules.impls:
            traits = self._trait_of(method) if can_override else []
            return [
                e for each in traits for e in each.unit.defined(each.index, method.symbol.short)
            ]
        owner = self.owner(method) if can_override else None
        found: dict[Entity, None] = {}
        bases = self.bases(owner) if owner else []
        if owner and rules.structural:
            # A call reaches another type's method only through an interface.
            carriers = self.structural.carriers(owner, method)
            bases += [interface for each in carriers for interface in self.implemented(each)]
            bases = [base for base in dict.fromkeys(bases) if base.kind == "interface"]
        want = AS_STATIC if method.flags & f.STATIC and rules.separate_statics else AS_CALLEE
        for base in bases:
            declared = self._members.declared(base, method.symbol.short, want)
            others = [
                each for each, _, _ in declared if type(each) is Entity and each is not method
            ]
            fitting = [each for each in others if self._replaces(method, each)]
            if len(fitting) > 1 and rules.overloading:
                # A type parameter fits any type, so an overload with the very types comes first.
                fitting.sort(key=lambda each: _parameter_types(each) != _parameter_types(method))
            found.update(dict.fromkeys(fitting[:1]))
        return list(found)

    def _trait_of(self, method: Entity) -> list[Entity]:
        """The trait that the block around a method implements, if it is the repository's."""
        stated = method.unit.bindings.get((method.symbol.parent, TRAIT), ())
        values = (each for expr in stated for each in self._resolver.values(method.unit, expr))
        return [each.entity for each in values if type(each) is Instance]

    def _generics(self, function: Entity) -> list[Entity]:
        unit = function.unit
        bases = unit.bindings.get((function.index, f.BASE), ())
        slots = (slot for base in bases for slot in self._resolver.slots(unit, base))
        return [each for each in slots if type(each) is Entity and each.flags & f.ABSTRACT]

    def _replaces(self, method: Entity, other: Entity) -> bool:
        if other.kind != "method" or other.flags & f.HIDDEN:
            return False
        rules = method.unit.rules
        ours, theirs = method.symbol.params, other.symbol.params
        if method.flags & f.STATIC and not rules.inherits_statics:
            return False
        if not rules.overloading or ours is None or theirs is None:
            return True
        if len(ours) != len(theirs) or method.flags & f.STATIC:
            return False
        for (name, flags, declared), (base_name, base_flags, base_declared) in zip(
            ours, theirs, strict=True
        ):
            is_relabelled = (flags ^ base_flags) & f.KEYWORD_ONLY or (
                flags & f.KEYWORD_ONLY and name != base_name
            )
            one, another = (
                _type_names(method.unit, declared),
                _type_names(other.unit, base_declared),
            )
            if is_relabelled or (one and another and one != another):
                return False
        return True

    def overridden(self, method: Entity) -> list[Entity]:
        """Every method that a call could name and still run this one."""
        found, level = {method: None}, [method]
        for _ in range(LONGEST_LINEAGE):
            above = (other for each in level for other in self.overrides(each))
            level = [other for other in dict.fromkeys(above) if other not in found]
            if not level:
                break
            found.update(dict.fromkeys(level))
        return list(found)[1:]

    def overriders(self, method: Entity) -> list[Entity]:
        """Every method that replaces this one, at any remove."""
        if method.unit.rules.generic_functions and method.kind == "function":
            paths = self._resolver.view.having(f.SUBTYPES + method.symbol.short)
            return [
                unit.entity(owner)
                for unit in map(self._resolver.unit, paths)
                for owner in dict(unit.derived.get(method.symbol.short, ()))
                if method in self._generics(unit.entity(owner))
            ]
        if method.kind == f.FIELD:
            name = method.symbol.short
            units = map(self._resolver.unit, self._resolver.view.having(f.FIELDS + name))
            namesakes = (
                unit.entity(index)
                for unit in units
                for index, symbol in enumerate(unit.symbols)
                if (symbol.short, symbol.kind) == (name, f.FIELD)
            )
            return [each for each in namesakes if method in self.overridden(each)]
        if method.kind != "method":
            return []
        key = (method.unit.family, method.symbol.short)
        if key not in self._overriders:
            table: dict[Entity, list[Entity]] = {}
            for each in self._methods_named(method.unit, method.symbol.short):
                for base in self.overridden(each):
                    table.setdefault(base, []).append(each)
            self._overriders[key] = table
        return self._overriders[key].get(method, [])

    def receivers(self, method: Entity) -> list[Entity] | None:
        """Every type for which `may_run` holds, if they can be listed."""
        owner = self.owner(method)
        if owner is None or method.unit.rules.structural or method.unit.rules.generic_functions:
            return None
        if owner not in self._receivers:
            stated = [a.entity for a in self._members.lineage(owner) if type(a) is Instance]
            parts = (part for each in stated for part in self._members.parts(each))
            self._receivers[owner] = [part for part in parts if part.kind != f.EXTENSION]
        return self._receivers[owner]

    def may_run(self, method: Entity, receiver: Entity) -> bool:
        """Whether a call on a type, or of a generic function, may run a method that overrides."""
        owner = self.owner(method)
        if owner is None and receiver.kind == "trait":
            return any(self._members.derives(receiver, each) for each in self._trait_of(method))
        if receiver.kind == "function" or owner is None:
            return receiver.kind == "function"
        if not method.unit.rules.structural:
            return self._members.derives(owner, receiver)
        if receiver.kind != "interface":
            return receiver is not owner
        carriers = self.structural.carriers(owner, method)
        return any(self.structural.satisfies(each, receiver) for each in carriers)

    def _methods_named(self, asking: Unit, name: str) -> list[Entity]:
        name = f.folded(name) if asking.rules.ignores_case else name
        return [each for each in self._resolver.definitions(asking, name) if each.kind == "method"]


def _parameter_types(method: Entity) -> list[object]:
    return [_type_names(method.unit, declared) for _, _, declared in method.symbol.params or ()]


def _type_names(unit: Unit, expr: int) -> list[str]:
    """How a parameter's type is spelled. Nothing for a type parameter, which could be anything."""
    if (builtin := f.foreign_name(unit.exprs[expr])) is not None:
        return [builtin] if builtin else []
    return unit.spelled(f.type_named(unit.exprs, expr))
