"""The extensions that a file can see, and the place from which a name is looked up."""

from collections.abc import Collection, Iterator
from typing import Protocol

from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.tuples import NamedTuple
from graft.resolve.calls import Calls
from graft.resolve.evaluator import Evaluator
from graft.resolve.members import Members
from graft.resolve.memo import Table
from graft.resolve.names import Names
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import UNKNOWN, Instance, Value, entity_of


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
        self._listed: Table[str, tuple[Entity | None, Entity]] = {}
        self._indexes: dict[str, dict[Entity | None, list[Entity]]] = {}
        self._stars: dict[Unit, set[str]] = resolver.memo.by_unit({})

    def extensions(
        self, unit: Unit, name: str, types: Collection[Entity] | None = None
    ) -> Iterator[Extension]:
        """Those of a name. With `types`, none that extend another of the repository's types."""
        imports = [f.dotted_name(unit.exprs, e) for e in unit.bindings.get((FILE, name), ())]
        for short in sorted({name, *[each.rpartition(".")[2] for each in imports]}):
            index = self._index(unit, short)
            for extended in index if types is None or not index else (None, *types):
                for member in index.get(extended, ()):
                    found = self._seen(unit, member, imports)
                    if found and (short == name or (found.rank == 0 and not found.holder)):
                        yield found

    def _index(self, unit: Unit, name: str) -> dict[Entity | None, list[Entity]]:
        """By the type that they extend, or None if that is not just one of the repository's."""
        if name in self._indexes:
            return self._indexes[name]
        listed = self._resolver.memo.remember(self._listed, name, self._list, unit, name)
        index: dict[Entity | None, list[Entity]] = {}
        for extended, member in listed:
            index.setdefault(extended, []).append(member)
        if self._listed.get(name) is listed:
            self._indexes[name] = index
        return index

    def _list(self, unit: Unit, name: str) -> tuple[tuple[Entity | None, Entity], ...]:
        found = []
        for member in self._resolver.definitions(unit, name):
            if is_extension(member) and not member.flags & f.LOCAL:
                part = member.unit.entity(member.symbol.parent)
                first, *others = self._resolver.values(part.unit, part.symbol.value) or UNKNOWN
                extended = first.entity if type(first) is Instance and not others else None
                found.append(
                    (None if extended and extended.flags & f.PARTIAL else extended, member)
                )
        return tuple(found)

    def _seen(self, unit: Unit, member: Entity, imports: list[str]) -> Extension | None:
        if member.flags & f.PRIVATE and member.unit is not unit:
            return None
        part, short = member.unit.entity(member.symbol.parent), member.symbol.short
        holder, home = part.parent, member.symbol.namespace
        home = f"{home}.{holder.symbol.name}".lstrip(".") if holder else home
        rank = None
        if f"{home}.{short}".lstrip(".") in imports or f"{home}.Companion.{short}" in imports:
            rank = 0
        elif not holder:
            if home == (unit.symbols[0].namespace if unit.symbols else ""):
                rank = 1
            elif home in self._starred(unit):
                rank = 2
            else:
                return None
        return Extension(member, rank, holder, bool(part.flags & f.STATIC))

    def _starred(self, unit: Unit) -> set[str]:
        if unit not in self._stars:
            stars = unit.bindings.get((FILE, f.STAR), ())
            self._stars[unit] = {f.dotted_name(unit.exprs, expr) for expr in stars}
        return self._stars[unit]


class Place(NamedTuple):
    resolver: Parts
    sight: Sight
    unit: Unit
    shape: f.Args | None
    """None unless the name is called."""
    receivers: tuple[int, ...]
    """The expressions of the implicit receivers, innermost first."""
