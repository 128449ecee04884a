"""Every name under which a definition can be used, for finding callers without a full pass."""

from collections.abc import Collection, Iterable, Iterator

from graft.languages.rules import Module
from graft.model import facts as f
from graft.model.tuples import NamedTuple
from graft.resolve.resolver import Resolver
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import AS_CALLEE, AS_TYPE, AS_VALUE, Field, Value, entity_of


class _Renaming(NamedTuple):
    unit: Unit
    owner: int
    name: str
    expr: int
    entity: Entity | None
    """None for a binding that is no symbol."""


class Aliases:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._by_unit: dict[Unit, dict[str, list[_Renaming]]] = resolver.memo.by_unit({})

    def names(
        self, entities: Iterable[Entity], paths: Collection[str] = (), supplied: Iterable[str] = ()
    ) -> set[str]:
        """A fixed point over the imports, exports, variables and fields that rename something."""
        resolver = self._resolver
        meant: set[object] = {*entities, *paths}
        fresh = {each.symbol.short for each in meant if isinstance(each, Entity)}
        fresh.update(supplied)
        fresh.update(
            f.folded(each.symbol.short)
            for each in meant
            if isinstance(each, Entity) and each.unit.rules.ignores_case
            if each.kind in f.CASELESS_KINDS
        )
        for path in paths:
            fresh.update(resolver.unit(path).rules.import_keys(path))

        def means(slot: Value) -> bool:
            if type(slot) is Module:
                return not meant.isdisjoint(slot.paths)
            return ((slot.unit, slot.expr) if type(slot) is Field else entity_of(slot)) in meant

        names: set[str] = set()
        pending: dict[_Renaming, None] = {}
        has_grown = True
        while has_grown:
            for name in fresh - names:
                names.add(name)
                pending.update(dict.fromkeys(self._renamings_of(name)))
            fresh, has_grown = set(), False
            for renaming in list(pending):
                unit, owner, name, expr, entity = renaming
                wants = (AS_VALUE, AS_CALLEE, AS_TYPE) if unit.rules.separate_calls else (AS_VALUE,)
                if any(means(slot) for want in wants for slot in resolver.slots(unit, expr, want)):
                    del pending[renaming]
                    meant.add(entity or (unit, expr))
                    has_grown = True
                    if owner == f.EXPORTS and name in ("default", f.WHOLE):
                        fresh.update(unit.rules.import_keys(unit.path), ["default"])
                        meant.update([unit.path] * (name == f.WHOLE))
                    else:
                        fresh.add(name)
        return names

    def _renamings_of(self, name: str) -> Iterator[_Renaming]:
        for unit in map(self._resolver.unit, self._resolver.view.having(f.ALIASES + name)):
            if unit not in self._by_unit:
                table = self._by_unit[unit] = {}
                for each in _renamings(unit):
                    for spelling in unit.spelled(each.expr):
                        table.setdefault(spelling, []).append(each)
            yield from self._by_unit[unit].get(name, ())


def _renamings(unit: Unit) -> Iterator[_Renaming]:
    for owner, name, expr in unit.links.bindings:
        if name not in (f.BASE, f.STAR):
            yield _Renaming(unit, owner, name, expr, None)
    for index, symbol in enumerate(unit.symbols):
        if symbol.kind in f.VALUE_KINDS or symbol.kind == "type":
            expr = f.type_named(unit.exprs, symbol.value) if symbol.kind == "type" else symbol.value
            yield _Renaming(unit, symbol.parent, symbol.short, expr, unit.entity(index))
