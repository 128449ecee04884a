"""The extensions that a file can see, and the place from which a name is looked up."""

from collections import defaultdict
from typing import Protocol

from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.tuples import NamedTuple
from graft.resolve.calls import Calls
from graft.resolve.evaluator import Evaluator
from graft.resolve.members import Members
from graft.resolve.names import Names
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import Value, entity_of


class Parts(Evaluator, Protocol):
    @property
    def names(self) -> Names: ...
    @property
    def members(self) -> Members: ...
    @property
    def calls(self) -> Calls: ...


class Extension(NamedTuple):
    member: Entity
    rank: int | None
    """How a file sees it without a receiver: 0 by name, 1 by its package, 2 by a star."""
    holder: Entity | None
    """The type that declares it."""
    is_static: bool


def is_extension(slot: Value) -> bool:
    entity = entity_of(slot)
    return bool(entity and (part := entity.parent) and part.kind == f.EXTENSION)


class Sight:
    def __init__(self, resolver: Parts) -> None:
        self._resolver = resolver
        self._extensions: dict[Unit, dict[str, list[Extension]]]
        self._extensions = resolver.memo.by_unit(defaultdict(dict))

    def extensions(self, unit: Unit, name: str) -> list[Extension]:
        known = self._extensions[unit]
        if name not in known:
            known[name] = self._find_extensions(unit, name)
        return known[name]

    def _find_extensions(self, unit: Unit, name: str) -> list[Extension]:
        exprs = unit.exprs
        imports = [f.dotted_name(exprs, expr) for expr in unit.bindings.get((FILE, name), ())]
        stars = [f.dotted_name(exprs, expr) for expr in unit.bindings.get((FILE, f.STAR), ())]
        package = unit.symbols[0].namespace if unit.symbols else ""
        found = []
        for short in sorted({name, *[each.rpartition(".")[2] for each in imports]}):
            for member in self._resolver.definitions(unit, short):
                is_hidden = member.flags & f.PRIVATE and member.unit is not unit
                if not is_extension(member) or member.flags & f.LOCAL or is_hidden:
                    continue
                part = member.unit.entity(member.symbol.parent)
                holder, home = part.parent, member.symbol.namespace
                home = f"{home}.{holder.symbol.name}".lstrip(".") if holder else home
                spellings = (f"{home}.{short}".lstrip("."), f"{home}.Companion.{short}")
                rank = 0 if any(each in imports for each in spellings) else None
                if short != name and (rank is None or holder):
                    continue
                if rank is None and not holder:
                    rank = 1 if home == package else 2 if home in stars else None
                if rank is not None or holder:
                    found.append(Extension(member, rank, holder, bool(part.flags & f.STATIC)))
        return found


class Place(NamedTuple):
    resolver: Parts
    sight: Sight
    unit: Unit
    shape: f.Args | None
    """None unless the name is called."""
    receivers: tuple[int, ...]
    """The expressions of the implicit receivers, innermost first."""
