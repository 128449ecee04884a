"""Members that the repository adds to outside types, or to every type."""

from typing import TYPE_CHECKING

from graft.model import facts as f
from graft.model.tuples import NamedTuple
from graft.resolve import library
from graft.resolve.generics import env_of
from graft.resolve.memo import Table
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import (
    AS_TYPE,
    UNKNOWN,
    Bound,
    External,
    Foreign,
    Instance,
    Value,
    Values,
    entity_of,
)

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator


_Sight = set[str | tuple[str, str]]
"""The namespaces that a file sees whole, and each (namespace, name) that it imports."""


class _Added(NamedTuple):
    member: Entity
    extension: Entity
    extended: str | Entity
    """An outside type's name, or one of the repository's types."""


class Extensions:
    def __init__(self, resolver: "Evaluator") -> None:
        self._resolver = resolver
        self._added: Table[tuple[str, str], _Added] = {}
        self._sights: dict[Unit, _Sight] = resolver.memo.by_unit({})

    def added_to(self, unit: Unit, value: Foreign | Instance, name: str) -> Values:
        """The members of a name that extensions give a value through its outside types."""
        resolver, rules = self._resolver, unit.rules
        if not rules.open_extensions and not (
            type(value) is Foreign and resolver.view.having(f.EXTENSIONS + value.name)
        ):
            return ()
        named = resolver.memo.remember(self._added, (unit.family, name), self._named, unit, name)
        candidates = [
            (member, part, extended)
            for member, part, extended in named
            if rules.reaches(unit.path, part.unit.path)
            and not (rules.open_extensions and member.flags & f.PRIVATE and part.unit is not unit)
            and (not rules.imported_extensions or self.in_sight(unit, member))
        ]
        if not candidates:
            return ()
        ancestry = resolver.members.ancestry(value) if type(value) is Instance else (value,)
        outside = [each for each in ancestry if type(each) is Foreign]
        views: list[tuple[str | Entity, tuple[Values, ...]]] = [
            (each.entity, ()) for each in ancestry if type(each) is Instance
        ]
        views += [
            (n, each.args)
            for each in outside
            for n in (each.name, *library.supertypes(rules, each.name))
            if n == each.name or n not in rules.conversions
        ]
        for wanted, args in (*views, (f.ANYTHING, ((value,),))):
            found = tuple(
                Bound(member, value, {**env_of(part.symbol.type_params, args), f.SELF: (value,)})
                for member, part, extended in candidates
                if extended == wanted
            )
            if found:
                return found
        # An outside type may have supertypes that the rules do not list.
        is_unsure = any(not library.knows(rules, each.name) for each in outside)
        return UNKNOWN if rules.open_extensions and is_unsure else ()

    def declared_in(self, asking: Unit, namespace: External, name: str) -> Values:
        """The extension functions at the top of a namespace, which an import can name."""
        return tuple(
            member
            for member in self._members(asking, name)
            if member.symbol.namespace == namespace.name
            if member.parent and not member.parent.parent
        )

    def in_sight(self, unit: Unit, slot: Value) -> bool:
        """False for an extension's member whose namespace a file neither is in nor imports."""
        member = entity_of(slot)
        part = member and member.parent
        if member is None or part is None or part.kind != f.EXTENSION or member.unit is unit:
            return True
        if unit not in self._sights:
            self._sights[unit] = self._sight(unit)
        namespace, seen = member.symbol.namespace, self._sights[unit]
        holder = part.parent.symbol.short if part.parent else member.symbol.short
        # One that is declared in a type also comes into scope by inheriting from that type.
        is_inherited = part.parent is not None and not member.flags & f.TAKES_SELF
        return is_inherited or namespace in seen or (namespace, holder) in seen

    def _sight(self, unit: Unit) -> _Sight:
        seen: _Sight = set()
        for declared in {symbol.namespace for symbol in unit.symbols} or {""}:
            seen.update(unit.rules.visible(unit.path, declared))
        imports = [(unit, expr) for owner, _, expr in unit.links.bindings if owner == f.FILE]
        shared = unit.rules.shared_stars(unit.path)
        imports += [(self._resolver.unit(path), expr) for path, expr in shared]
        for importer, expr in imports:
            if (specifier := f.specifier_of(importer.exprs[expr])) is not None:
                seen.add(specifier)
            elif imported := f.imported_member(importer.exprs, expr):
                seen.add(imported)
        return seen

    def inside(self, extension: Entity, name: str, want: int) -> Values:
        """What a bare name means as a member of the outside type that an extension extends."""
        resolver, unit = self._resolver, extension.unit
        if unit.rules.open_extensions and want != AS_TYPE:
            for value in resolver.values(unit, extension.symbol.value):
                if type(value) is not Foreign:
                    continue
                found = resolver.members.of(unit, value, name, want)
                if found and (type(found[0]) is Bound or library.member(unit.rules, value, name)):
                    return found
        return tuple(unit.defined(extension.index, name))

    def _named(self, asking: Unit, name: str) -> tuple[_Added, ...]:
        """Each member of that name in an extension.

        One of our own types has most extensions among its parts, but not those that name an alias.
        """
        found = []
        for member in self._members(asking, name):
            part = member.unit.entity(member.symbol.parent)
            for each in self._resolver.members.extended(part):
                if type(each) is Foreign and each.name:
                    found.append(_Added(member, part, each.name))
                elif type(each) is Instance and each.entity.symbol.short != part.symbol.short:
                    found.append(_Added(member, part, each.entity))
        return tuple(found)

    def _members(self, asking: Unit, name: str) -> list[Entity]:
        return [
            each
            for each in self._resolver.definitions(asking, name)
            if not each.flags & f.LOCAL and (part := each.parent) and part.kind == f.EXTENSION
        ]
