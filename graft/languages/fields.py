"""Recording fields: those that a type declares, and those that assigning to `self.x` creates."""

from tree_sitter import Node

from graft.languages.builder import Builder, Draft
from graft.model import facts as f
from graft.model.tuples import NamedTuple

_MOST_ANCESTORS = 64


class _Assignment(NamedTuple):
    node: Node
    value: int
    is_typed: bool
    """The value is a type that the source states."""
    in_constructor: bool


class _Classes:
    """What the types of one blob declare and inherit, as far as that blob shows."""

    def __init__(self, builder: Builder, bindings: list[f.Binding]) -> None:
        self._builder = builder
        self.members: dict[tuple[int, str], Draft] = {}
        for symbol in builder.symbols:
            self.members.setdefault((symbol.parent, symbol.short), symbol)
        self._bases: dict[int, list[int]] = {}
        for owner, name, value in bindings:
            if name == f.BASE and (base := self._defined(value)):
                self._bases.setdefault(owner, []).append(base.index)

    def _defined(self, instance: int) -> Draft | None:
        exprs = self._builder.exprs
        named = exprs[f.type_named(exprs, instance)]
        if named[0] == f.DEF:
            return self._builder.symbols[int(named[1])]
        return self.members.get((f.FILE, named[1])) if named[0] == f.NAME else None

    def ancestors(self, owner: int) -> list[int]:
        found = [owner]
        for each in found:
            if len(found) < _MOST_ANCESTORS:
                found += [base for base in self._bases.get(each, ()) if base not in found]
        return found[1:]


class Fields(Builder):
    __slots__ = ("_field_assignments", "_field_symbols")

    def __init__(self) -> None:
        super().__init__()
        self._field_symbols: dict[tuple[int, str], Draft] = {}
        self._field_assignments: dict[tuple[int, str], list[_Assignment]] = {}

    def define(self, node: Node, name: Node | str | None, kind: str, flags: int = 0) -> Draft:
        raise NotImplementedError

    def spell(self, node: Node | None) -> str:
        raise NotImplementedError

    def comments_before(self, node: Node) -> tuple[int, int]:
        raise NotImplementedError

    def declare_field(
        self,
        node: Node,
        name: Node | str | None,
        value: int,
        flags: int = 0,
        owner: int | None = None,
    ) -> Draft:
        """A field, by default of the current owner. Declaring it again adds to what it may hold."""
        owner = self.owner if owner is None else owner
        short = name if isinstance(name, str) else self.spell(name)
        if symbol := self._field_symbols.get((owner, short)):
            symbol.value = self.union((symbol.value, value))
            return symbol
        nested = [] if flags & f.ASSIGNED else self._types_within(node)
        inside, self.owner = self.owner, owner
        symbol = self.define(node, name, f.FIELD if short else "variable", flags | f.HIDDEN)
        self.owner, symbol.value = inside, value
        if owner != f.FILE:
            symbol.namespace = self.symbols[owner].namespace
        if not flags & f.ASSIGNED:
            symbol.doc = self.comments_before(node)
        prefix = nested[0].name if nested else ""
        for inner in nested:
            if inner.kind == f.FIELD:
                inner.name = f"{symbol.name}.{inner.name.removeprefix(prefix)}"
        self._field_symbols[owner, short] = symbol
        return symbol

    def _types_within(self, node: Node) -> list[Draft]:
        """The nameless types just read inside a field, and their members, which take its name."""
        first = len(self.symbols)
        while first and self.symbols[first - 1].start >= node.start_byte:
            if self.symbols[first - 1].parent == self.owner and self.symbols[first - 1].short:
                return []
            first -= 1
        inner = self.symbols[first:]
        return inner if inner and not inner[0].short and inner[0].end <= node.end_byte else []

    def has_field(self, owner: int, name: str) -> bool:
        return (owner, name) in self._field_symbols

    def assign_field(
        self, node: Node, name: str, value: int, owner: int, is_typed: bool = False
    ) -> None:
        """Record `self.name = value`. It defines the field unless the class has it otherwise."""
        in_constructor = self.owner != f.FILE and self.symbols[self.owner].kind == "constructor"
        assignment = _Assignment(node, value, is_typed, in_constructor)
        self._field_assignments.setdefault((owner, name), []).append(assignment)

    def retype(self, symbol: Draft, value: int) -> None:
        self._field_assignments.pop((symbol.parent, symbol.short), None)
        super().retype(symbol, value)

    def finish(self) -> tuple[list[f.Symbol], f.Links]:
        if self._field_assignments:
            self._define_assigned(_Classes(self, list(self._bindings)))
        self._field_symbols.clear()
        return super().finish()

    def _define_assigned(self, classes: _Classes) -> None:
        for (owner, name), assignments in self._field_assignments.items():
            typed = [each.value for each in assignments if each.is_typed]
            value = typed[-1] if typed else self.union([each.value for each in assignments])
            if declared := self._field_symbols.get((owner, name)):
                declared.value = value if typed else self.union((declared.value, value))
            elif (owner, name) in classes.members:
                self.bind(name, value, owner)
            else:
                first = next((each for each in assignments if each.in_constructor), assignments[0])
                symbol = self.declare_field(first.node, name, value, f.ASSIGNED, owner)
                keys = [(base, name) for base in classes.ancestors(owner)]
                if any(k in classes.members or k in self._field_assignments for k in keys):
                    # It only says what the inherited field holds in this class.
                    symbol.kind = "variable"
