"""One file's facts, decoded no further than resolution needs, and its definitions."""

from _weakref import ref
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar, final

from graft.languages.rules import Files, Rules
from graft.model import facts as f
from graft.model.facts import (
    CASELESS_KINDS,
    EXTENSION,
    FILE,
    GLOBAL,
    HIDDEN,
    LOCAL,
    TENTATIVE,
    Args,
    Expr,
    Links,
    Ref,
    Symbol,
    args_of,
    folded,
)
from graft.model.graph import Node
from graft.model.records import CONSTANT, DECLARATION, Record

_UNSURE = HIDDEN | TENTATIVE
CONSTRUCTOR = "<init>"
"""The name under which a type's constructors are looked up."""
new = tuple.__new__
"""Makes a named tuple from all of its fields, in half the time that calling its class takes."""
_Key = TypeVar("_Key")


@final
class Entity:
    """A definition. There is one object for each, so identity is equality."""

    __slots__ = ("__weakref__", "flags", "index", "kind", "node", "symbol", "unit")

    def __init__(self, unit: "Unit", index: int, symbol: Symbol) -> None:
        self.unit, self.index, self.symbol = unit, index, symbol
        self.kind, self.flags = symbol.kind, symbol.flags
        self.node = new(Node, (unit.path, index))

    @property
    def parent(self) -> "Entity | None":
        return None if self.symbol.parent == FILE else self.unit.entity(self.symbol.parent)

    def __repr__(self) -> str:
        return f"<{self.unit.path}:{self.symbol.name}>"


class Unit:
    def __init__(
        self, view: Files, path: str, rules: Rules, label: Callable[[Entity], object]
    ) -> None:
        """`label` gives nothing for a tentative symbol that its framework does not confirm."""
        self._label = label
        self.view, self.path, self.rules = view, path, rules
        self.family = rules.family or rules.language
        self.node = Node(path, FILE)
        self.entities: dict[int, Entity] = {}
        self._shed: dict[int, ref[Entity]] = {}

    @cached_property
    def symbols(self) -> list[Symbol]:
        return self.view.outline(self.path)

    @cached_property
    def links(self) -> Links:
        return self.view.links(self.path)

    @cached_property
    def exprs(self) -> list[Expr]:
        return self.links.exprs

    @cached_property
    def complete(self) -> bool:
        """Whether a name that the facts lack is surely not in the file."""
        return not (self.view.has_errors(self.path) or self.view.failure(self.path))

    @cached_property
    def children(self) -> dict[tuple[int, str], list[int]]:
        """The symbols that each name means in each owner."""
        table: dict[tuple[int, str], list[int]] = {}
        symbols = self.symbols
        for index, symbol in enumerate(symbols):
            if symbol.flags & LOCAL or symbol.kind == EXTENSION:
                continue
            if symbol.kind == "constructor":
                table.setdefault((symbol.parent, CONSTRUCTOR), []).append(index)
                if symbol.parent != FILE and symbols[symbol.parent].short == symbol.short:
                    continue
            table.setdefault((symbol.parent, symbol.short), []).append(index)
            if symbol.flags & GLOBAL and symbol.parent != FILE:
                table.setdefault((FILE, symbol.short), []).append(index)
        for (owner, name), indexes in list(table.items()) if self.rules.ignores_case else ():
            if caseless := [each for each in indexes if symbols[each].kind in CASELESS_KINDS]:
                table.setdefault((owner, folded(name)), []).extend(caseless)
        return table

    @cached_property
    def inside(self) -> dict[int, list[int]]:
        """The symbols directly in each owner."""
        return _positions(symbol.parent for symbol in self.symbols)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return self._in_any_case(_positions(symbol.short for symbol in self.symbols))

    def _in_any_case(self, table: dict[str, list[_Key]]) -> dict[str, list[_Key]]:
        for name, held in list(table.items()) if self.rules.ignores_case else ():
            table.setdefault(folded(name), []).extend(held)
        return table

    @cached_property
    def extensions(self) -> dict[str, list[int]]:
        """The extensions, by each name that they have for the type that they extend."""
        table: dict[str, list[int]] = {}
        for index, symbol in enumerate(self.symbols):
            if symbol.kind == EXTENSION:
                for name in set(self.spelled(f.type_named(self.exprs, symbol.value))):
                    table.setdefault(name, []).append(index)
        return table

    @cached_property
    def derived(self) -> dict[str, list[tuple[int, int]]]:
        """By the name of a base: each symbol that states it, and the expression."""
        table: dict[str, list[tuple[int, int]]] = {}
        for owner, name, expr in self.links.bindings:
            if name == f.BASE and owner not in (FILE, f.EXPORTS):
                for base in self.spelled(f.type_named(self.exprs, expr)):
                    table.setdefault(base, []).append((owner, expr))
        return self._in_any_case(table)

    @cached_property
    def bindings(self) -> dict[tuple[int, str], list[int]]:
        table: dict[tuple[int, str], list[int]] = {}
        for owner, name, expr in self.links.bindings:
            table.setdefault((owner, name), []).append(expr)
        return table

    @cached_property
    def members(self) -> dict[int, set[str]]:
        """The names that each owner defines or binds."""
        table: dict[int, set[str]] = defaultdict(set)
        for owner, name in (*self.children, *self.bindings):
            table[owner].add(name)
        return table

    @cached_property
    def owners(self) -> set[int]:
        """The owners that have bindings."""
        return {owner for owner, _, _ in self.links.bindings}

    @cached_property
    def _refs_by_expr(self) -> dict[int, list[int]]:
        return _positions(f.ref_column(self.links.refs, "expr"))

    @cached_property
    def _used_by_name(self) -> dict[str, list[int]]:
        table: dict[str, list[int]] = defaultdict(list)
        exprs, symbols, spelled = self.exprs, self.symbols, f.spelled
        for expr in self._refs_by_expr:
            for name in spelled(exprs, symbols, expr):
                table[name].append(expr)
        return self._in_any_case(table)

    @cached_property
    def _refs_by_source(self) -> dict[Node, list[int]]:
        owners = f.ref_column(self.links.refs, "owner")
        sources = {owner: self.visible(owner) for owner in set(owners)}
        return _positions(sources[owner] for owner in owners)

    def refs_named(self, names: Iterable[str]) -> list[Ref]:
        """The uses that are spelled with one of some names, in source order."""
        used, positions = self._used_by_name, self._refs_by_expr
        exprs = {expr for name in names for expr in used.get(name, ())}
        return f.refs_at(self.links.refs, sorted(at for expr in exprs for at in positions[expr]))

    def refs_from(self, source: Node) -> list[Ref]:
        """The uses in a symbol, and not in another inside it that answers may name."""
        return f.refs_at(self.links.refs, self._refs_by_source.get(source, ()))

    @cached_property
    def records(self) -> Sequence[Record]:
        return self.view.records(self.path)

    @cached_property
    def constants(self) -> dict[str, list[Record]]:
        table: dict[str, list[Record]] = {}
        for record in self.records:
            if record.role == CONSTANT:
                table.setdefault(record.kind, []).append(record)
        return table

    @cached_property
    def declarers(self) -> dict[int, str]:
        """The framework that declared each of some symbols."""
        return {each.owner: each.framework for each in self.records if each.role == DECLARATION}

    def shed(self) -> None:
        """Drop what can be loaded again. Entities that are still held keep their identity."""
        for name in _SHED:
            vars(self).pop(name, None)
        self._shed.update({index: ref(entity) for index, entity in self.entities.items()})
        self.entities.clear()
        self._shed = {index: held for index, held in self._shed.items() if held()}

    @property
    def is_loaded(self) -> bool:
        return bool(self.entities) or not _SHED.isdisjoint(vars(self))

    def spelled(self, expr: int) -> list[str]:
        return f.spelled(self.exprs, self.symbols, expr)

    def named(self, name: str) -> list[Entity]:
        """The symbols of a name, whatever their owner."""
        return [*map(self.entity, self._by_name.get(name, ()))]

    def methods(self, owner: int) -> list[Entity]:
        inside = self.inside.get(owner, ())
        return [self.entity(index) for index in inside if self.symbols[index].kind == "method"]

    def args(self, expr: int) -> Args | None:
        return args_of(self.exprs[expr])

    def entity(self, index: int) -> Entity:
        entity = self.entities.get(index)
        if entity is None:
            held = self._shed.get(index)
            entity = (held and held()) or Entity(self, index, self.symbols[index])
            self.entities[index] = entity
        return entity

    def defined(self, owner: int, name: str) -> list[Entity]:
        indexes = self.children.get((owner, name))
        return [*map(self.entity, indexes)] if indexes else []

    def _is_shown(self, index: int) -> bool:
        return not self.symbols[index].flags & HIDDEN and bool(self._label(self.entity(index)))

    def visible(self, index: int) -> Node:
        """A symbol if answers may name it, or else the nearest such around it."""
        while index != FILE and self.symbols[index].flags & _UNSURE and not self._is_shown(index):
            index = self.symbols[index].parent
        return self.node if index == FILE else new(Node, (self.path, index))


_SHED = {name for name, held in vars(Unit).items() if isinstance(held, cached_property)}


def _positions(keys: Iterable[_Key]) -> dict[_Key, list[int]]:
    table: dict[_Key, list[int]] = defaultdict(list)
    for position, key in enumerate(keys):
        table[key].append(position)
    return table
