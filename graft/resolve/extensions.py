"""Members that the repository adds to outside types, or to every type."""

from typing import TYPE_CHECKING

from graft.model import facts as f
from graft.resolve import library
from graft.resolve.generics import env_of
from graft.resolve.unit import Unit
from graft.resolve.values import AS_TYPE, UNKNOWN, Bound, Entity, Foreign, Instance, Values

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
    )
    if not candidates:
        return ()
    ancestry = resolver.members.ancestry(value) if isinstance(value, Instance) else (value,)
    outside = [each for each in ancestry if type(each) is Foreign]
    views = [
        (n, each.args)
        for each in outside
        for n in (each.name, *library.supertypes(rules, each.name))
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


def inside(resolver: "Resolver", extension: Entity, name: str, want: int) -> Values:
    """What a bare name means as a member of the outside type that an extension extends."""
    unit = extension.unit
    if unit.rules.open_extensions and want != AS_TYPE:
        for value in resolver.values(unit, extension.symbol.value):
            found = resolver.members.of(unit, value, name, want) if type(value) is Foreign else ()
            if found and (type(found[0]) is Bound or library.member(unit.rules, value, name)):
                return found
    return tuple(unit.defined(extension.index, name))


def _named(resolver: "Resolver", asking: Unit, name: str) -> tuple[tuple[Entity, Entity, str], ...]:
    """Each member of that name in an extension of an outside type, with the type's name."""
    found = []
    for unit in map(resolver.unit, resolver.view.having(f.DEFINES + name)):
        for index, symbol in enumerate(unit.symbols if unit.family == asking.family else ()):
            if symbol.short != name or symbol.flags & f.LOCAL or symbol.parent == f.FILE:
                continue
            part = unit.entity(symbol.parent)
            for extended in resolver.members.extended(part) if part.kind == f.EXTENSION else ():
                if type(extended) is Foreign and extended.name:
                    found.append((unit.entity(index), part, extended.name))
    return tuple(found)
