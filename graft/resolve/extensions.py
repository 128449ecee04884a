"""Members that the repository adds to outside types, or to every type."""

from typing import TYPE_CHECKING

from graft.model import facts as f
from graft.resolve import library
from graft.resolve.generics import env_of
from graft.resolve.unit import Unit
from graft.resolve.values import (
    AS_TYPE,
    UNKNOWN,
    Bound,
    Entity,
    External,
    Foreign,
    Instance,
    Value,
    Values,
    entity_of,
)

if TYPE_CHECKING:
    from graft.resolve.resolver import Resolver


def added_to(resolver: "Resolver", unit: Unit, value: Foreign | Instance, name: str) -> Values:
    """The members of a name that extensions give a value through its outside types."""
    rules = unit.rules
    if not (rules.open_extensions or resolver.view.having(f.EXTENSIONS + str(value[0]))):
        return ()
    candidates = resolver.remember(
        resolver.added, (unit.family, name), _named, resolver, unit, name
    )
    candidates = tuple(
        (member, part, extended)
        for member, part, extended in candidates
        if rules.reaches(unit.path, part.unit.path)
        and not (rules.open_extensions and member.flags & f.PRIVATE and part.unit is not unit)
        and (not rules.imported_extensions or in_sight(resolver, unit, member))
    )
    if not candidates:
        return ()
    ancestry = resolver.members.ancestry(value) if isinstance(value, Instance) else (value,)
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


def declared_in(resolver: "Resolver", asking: Unit, namespace: External, name: str) -> Values:
    """The extension functions at the top of a namespace, which an import can name."""
    return tuple(
        member
        for member in _members(resolver, asking, name)
        if member.symbol.namespace == namespace.name and member.parent and not member.parent.parent
    )


def in_sight(resolver: "Resolver", unit: Unit, slot: Value) -> bool:
    """False for an extension's member whose namespace a file neither is in nor imports."""
    member = entity_of(slot)
    part = member and member.parent
    if member is None or part is None or part.kind != f.EXTENSION or member.unit is unit:
        return True
    if "sight" not in unit.memo:
        unit.memo["sight"] = _sight(resolver, unit)
    namespace, seen = member.symbol.namespace, unit.memo["sight"]
    holder = part.parent.symbol.short if part.parent else member.symbol.short
    # One that is declared in a type also comes into scope by inheriting from that type.
    is_inherited = part.parent is not None and not member.flags & f.TAKES_SELF
    return is_inherited or namespace in seen or (namespace, holder) in seen


def _sight(resolver: "Resolver", unit: Unit) -> set[str | tuple[str, str]]:
    """The namespaces that a file sees whole, and each (namespace, name) that it imports."""
    seen: set[str | tuple[str, str]] = set()
    for declared in {symbol.namespace for symbol in unit.symbols} or {""}:
        seen.update(unit.rules.visible(unit.path, declared))
    imports = [(unit, expr) for owner, _, expr in unit.links.bindings if owner == f.FILE]
    imports += [(resolver.unit(path), expr) for path, expr in unit.rules.shared_stars(unit.path)]
    for importer, number in imports:
        expr = importer.exprs[number]
        if expr[0] == f.MODULE:
            seen.add(expr[1])
        elif expr[0] == f.MEMBER and importer.exprs[expr[1]][0] == f.MODULE:
            seen.add((importer.exprs[expr[1]][1], expr[2]))
    return seen


def inside(resolver: "Resolver", extension: Entity, name: str, want: int) -> Values:
    """What a bare name means as a member of the outside type that an extension extends."""
    unit = extension.unit
    if unit.rules.open_extensions and want != AS_TYPE:
        for value in resolver.values(unit, extension.symbol.value):
            found = resolver.members.of(unit, value, name, want) if type(value) is Foreign else ()
            if found and (type(found[0]) is Bound or library.member(unit.rules, value, name)):
                return found
    return tuple(unit.defined(extension.index, name))


def _named(
    resolver: "Resolver", asking: Unit, name: str
) -> tuple[tuple[Entity, Entity, str | Entity], ...]:
    """Each member of that name in an extension, with the outside type's name or our own type.

    One of our own types has most extensions among its parts, but not those that name an alias.
    """
    found: list[tuple[Entity, Entity, str | Entity]] = []
    for member in _members(resolver, asking, name):
        part = member.unit.entity(member.symbol.parent)
        for extended in resolver.members.extended(part):
            if type(extended) is Foreign and extended.name:
                found.append((member, part, extended.name))
            elif type(extended) is Instance and extended.entity.symbol.short != part.symbol.short:
                found.append((member, part, extended.entity))
    return tuple(found)


def _members(resolver: "Resolver", asking: Unit, name: str) -> list[Entity]:
    return [
        unit.entity(index)
        for unit in map(resolver.unit, resolver.view.having(f.DEFINES + name))
        for index, symbol in enumerate(unit.symbols if unit.family == asking.family else ())
        if symbol.short == name and not symbol.flags & f.LOCAL and symbol.parent != f.FILE
        if unit.symbols[symbol.parent].kind == f.EXTENSION
    ]
