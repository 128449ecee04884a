"""A trait's uses of members that only the classes which use the trait have."""

from graft.model import facts as f
from graft.model.graph import INFERRED
from graft.resolve.hierarchy import Hierarchy
from graft.resolve.resolver import Resolver
from graft.resolve.unit import Entity, Unit
from graft.resolve.uses import Target, Use
from graft.resolve.values import AS_CALLEE, AS_VALUE, Instance, TypeVar, entity_of


def on_hosts(resolver: Resolver, hierarchy: Hierarchy, unit: Unit, kind: int, expr: int) -> Use:
    """It stays unresolved as well, since code outside the repository may use the trait too."""
    targets: dict[Entity, Target] = {}
    op, *fields = unit.exprs[expr]
    if op == f.MEMBER and unit.exprs[fields[0]][:2] == (f.TYPEVAR, f.SELF):
        receiver, name = fields
        want, kinds = (
            (AS_CALLEE, f.CALLABLE_KINDS) if kind == f.CALLS else (AS_VALUE, f.VALUE_KINDS)
        )
        for host in _hosts(hierarchy, _traits(resolver, unit, receiver)):
            own = Instance(host)
            for member in map(entity_of, resolver.members.on(own, name, want, own)):
                if member and member.kind in kinds and f.is_addressable(member.symbol):
                    # Through its own type, a call reaches every override below any host.
                    owner = hierarchy.owner(member)
                    targets[member] = Target(member.node, kind, INFERRED, owner and owner.node)
    return Use(tuple(targets.values()), True)


def _traits(resolver: Resolver, unit: Unit, receiver: int) -> list[Entity]:
    own = [each for each in resolver.values(unit, receiver) if type(each) is TypeVar]
    types = (bound.entity for each in own for bound in each.bound if type(bound) is Instance)
    return [each for each in types if each.kind == "trait"]


def _hosts(hierarchy: Hierarchy, traits: list[Entity]) -> list[Entity]:
    """The types that use them, directly or through other traits."""
    found: dict[Entity, None] = {}
    for trait in traits:
        fresh = [each for each in hierarchy.subtypes(trait) if each not in found]
        found.update(dict.fromkeys(fresh))
        traits += [each for each in fresh if each.kind == "trait"]
    return list(found)
