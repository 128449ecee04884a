"""Collecting one blob's facts: local scopes, symbols, bindings and uses."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import ClassVar, Self, TypeVar

from graft.languages.expression_table import ExpressionTable
from graft.model import facts as f
from graft.model.facts import FILE, NOTHING, OPAQUE, Links, Parameter, Symbol

_PENDING = -1

T = TypeVar("T")


class Scope(dict[str, int]):
    """Local names and what they stand for. `with builder.scope():` opens one."""

    __slots__ = ("_stack", "declared")

    def __init__(self, stack: list["Scope"]) -> None:
        self._stack = stack
        self.declared: set[str] = set()

    def __enter__(self) -> Self:
        self._stack.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.pop()


class Draft:
    """A symbol that is still being described. Inside `with`, it owns what is found."""

    __slots__ = (*Symbol._fields, "index", "results", "_builder", "_outer")
    name: str
    short: str
    kind: str
    line: int
    start_line: int
    end_line: int
    start: int
    end: int
    flags: int
    signature: tuple[int, int]

    def __init__(self, builder: "Builder") -> None:
        self._builder, self._outer = builder, FILE
        self.index, self.parent = len(builder.symbols), builder.owner
        self.namespace = builder.namespace
        self.doc = (0, 0)
        self.params: Sequence[Parameter] | None = None
        self.value = 0
        self.type_params: Sequence[str] = ()
        self.results: list[int] = []
        """What its return statements give. They stand in for a `value` that is not declared."""

    def __enter__(self) -> Self:
        builder = self._builder
        self._outer, builder.owner = builder.owner, self.index
        builder.scopes.append(Scope(builder.scopes))
        return self

    def __exit__(self, *exception: object) -> None:
        self._builder.owner = self._outer
        self._builder.scopes.pop()


class Builder(ExpressionTable):
    contextual: ClassVar[bool] = True
    """A name that is not local may belong to a symbol around it, not only to the file."""

    __slots__ = (
        *("symbols", "scopes", "owner", "namespace", "renamed", "needed"),
        *("_bindings", "_refs", "_imported", "_forwards", "_credits"),
    )

    def __init__(self) -> None:
        super().__init__()
        self.symbols: list[Draft] = []
        self.scopes: list[Scope] = []
        self.owner = FILE
        self.namespace = ""
        """The declared package or namespace that new symbols belong to, joined with dots."""
        self._bindings: dict[f.Binding, None] = {}
        self._refs: dict[tuple[int, int, int, int, int], None] = {}
        self._imported: set[int] = set()
        self._forwards: set[int] = set()
        self._credits: dict[int, int] = {}
        self.renamed: dict[str, str] = {}
        """For each name that an import binds, the other name that it has where it comes from."""
        self.needed: set[int] = set()
        """Expressions to keep although no symbol, binding or use has them."""

    # --- Local names ---

    def scope(self) -> Scope:
        return Scope(self.scopes)

    def local(self, name: str) -> int | None:
        for scope in reversed(self.scopes):
            if name in scope:
                value = scope[name]
                if value == _PENDING:
                    value = scope[name] = len(self.exprs)
                    self.exprs.append((f.ALIAS, 0))
                    self._forwards.add(value)
                return value
        return None

    def outer(self, name: str) -> int:
        """A name, passing over the locals."""
        return self.expr(f.NAME, name, self.owner if self.contextual else FILE)

    def name(self, name: str) -> int:
        value = self.local(name)
        return self.outer(name) if value is None else value

    def named(self, dotted: str) -> int:
        """What a name such as `a.b` means in the current owner. It records no use."""
        first, *rest = dotted.split(".")
        value = self.name(first)
        for name in rest:
            value = self.member(value, name)
        return value

    def hoist(self, name: str) -> None:
        """Announce a local that code may use before its `let`."""
        self.scopes[-1].setdefault(name, _PENDING)

    def let(self, name: str, value: int, declared: bool = False) -> None:
        """Bind a name in the innermost scope. `assign` leaves a declared type as it is."""
        if not self.scopes:
            self.bind(name, value)
            return
        scope = self.scopes[-1]
        if self._forwards:
            earlier = scope.get(name, _PENDING)
            if earlier in self._forwards and self.exprs[earlier] == (f.ALIAS, 0):
                self.exprs[earlier] = (f.ALIAS, value)
        scope[name] = value
        if declared:
            scope.declared.add(name)

    def assign(self, name: str, value: int) -> bool:
        """Add to what an existing local may hold. False if there is no such local."""
        for scope in reversed(self.scopes):
            if name in scope:
                if name not in scope.declared and scope[name] != _PENDING:
                    scope[name] = self.union((scope[name], value))
                return True
        return False

    def narrowed(self, name: str, instance: int, holds: bool) -> dict[str, int]:
        """What a local stands for once a test for a type has held, or has failed."""
        held = self.local(name)
        if held is None or not (holds or held):
            return {}
        return {name: instance if holds else self.expr(f.WITHOUT, held, instance)}

    def guarded(self, name: str, function: int) -> dict[str, int]:
        """What a local stands for once a function, which may be a type guard, has accepted it."""
        held = self.local(name)
        if held is None or self.exprs[held][0] in (f.DEF, f.ALIAS):
            return {}
        return {name: self.expr(f.GUARDED, held, function)}

    # --- Bindings and uses ---

    def bind(self, name: str, value: int, owner: int | None = None) -> None:
        """Record an import, an export, a base or a member, by default of the current owner."""
        self._bindings[self.owner if owner is None else owner, name, value] = None

    def exports(self) -> list[tuple[str, int]]:
        """Each name that other files see so far, with its expression."""
        return [(name, value) for owner, name, value in self._bindings if owner == f.EXPORTS]

    def imports(self, line: int, value: int, name: str = "", local: bool = False) -> None:
        """Record an import, and the name (or STAR) that it binds here or in the local scope."""
        self.use(f.IMPORTS, value, line)
        if (held := self.exprs[value])[f.OP] == f.MEMBER and held[-1] not in (name, "default"):
            self.renamed[name] = held[-1]
        if local and name and name != f.STAR:
            self._imported.add(value)
            self.let(name, value)
        elif name:
            self.bind(name, value, self.owner if self.contextual else FILE)

    def use(self, kind: int, named: int, line: int, args: int = 0) -> None:
        if named > NOTHING:
            self._refs[line, self.owner, kind, named, args] = None

    def uses(self) -> list[f.RawRef]:
        return list(self._refs)

    def use_from(self, owner: int, kind: int, named: int, line: int) -> None:
        if named > NOTHING:
            self._refs[line, owner, kind, named, 0] = None

    def reassign_uses(self, heirs: Mapping[tuple[int, int], Sequence[int]]) -> None:
        """Give the uses that an owner has on a line to other symbols."""
        if heirs:
            self._refs = {
                (line, heir, kind, named, args): None
                for line, owner, kind, named, args in self._refs
                for heir in heirs.get((owner, line), (owner,))
            }

    def discarding(self, visit: Callable[[T], int], code: T) -> int:
        """Code that is visited a second time, for its value, leaves no use and no symbol."""
        kept, count = (self._refs, self._bindings), len(self.symbols)
        self._refs, self._bindings = {}, {}
        try:
            return visit(code)
        finally:
            self._refs, self._bindings = kept
            for symbol in self.symbols[count:]:
                symbol.kind, symbol.flags = "variable", f.HIDDEN | f.LOCAL

    def read(self, name: str, line: int) -> int:
        """A bare name that is used as a value or a type."""
        value = self.scopes[-1].get(name) if self.scopes else None
        if value is None or value == _PENDING:
            value = self.local(name)
        if value is None:
            value = self.outer(name)
        elif not (
            self.exprs[value][0] == f.DEF or value in self._imported or value in self._forwards
        ):
            return value
        self._refs[line, self.owner, f.REFERENCES, value, 0] = None
        return value

    def read_member(self, receiver: int, name: str, line: int) -> int:
        value = self.expr(f.MEMBER, receiver, name)
        if receiver != OPAQUE:
            self._refs[line, self.owner, f.REFERENCES, value, 0] = None
        return value

    def read_type(self, named: int, line: int, *arguments: int) -> int:
        """Record a use of a name that can only mean a type, and give an instance of it."""
        self.use(f.REFERENCES, named, line, f.AS_A_TYPE)
        return self.instance(named, *arguments)

    def write_member(self, receiver: int, name: str, line: int) -> int:
        value = self.member(receiver, name)
        self.use(f.REFERENCES, value, line, f.WRITTEN)
        return value

    def initialise(self, built: int, name: str, line: int) -> None:
        """Record a key of a literal that should be the value `built`, or a keyword of a callee."""
        if built > NOTHING:
            self.use(f.REFERENCES, self.expr(f.INITIALISER, built, name), line)

    def call(self, callee: int, args: int, line: int, types: Sequence[int] = ()) -> int:
        """Record a call, or a construction, and give its result."""
        if callee <= NOTHING:
            return 0
        self._refs[line, self.owner, f.CALLS, callee, self.shape(args)] = None
        return self.expr(f.CALL, callee, args, *types)

    def base(self, instance: int, line: int, kind: int = f.EXTENDS) -> None:
        """Give the current type or extension a supertype, in lookup order."""
        self.bind(f.BASE, instance)
        named = f.type_named(self.exprs, instance)
        self.forget(named, line)
        self.use(kind, named, line)

    def forget(self, named: int, line: int) -> None:
        """Take back a reference that turned out to be a use of another kind."""
        for args in (0, f.AS_A_TYPE):
            self._refs.pop((line, self.owner, f.REFERENCES, named, args), None)

    def returns(self, value: int) -> None:
        if self.owner != FILE:
            self.symbols[self.owner].results.append(value)

    # --- Symbols ---

    def draft(self, short: str, kind: str, flags: int) -> Draft:
        """A new child of the current owner. The caller says where it is."""
        symbol = Draft(self)
        symbol.name, symbol.short, symbol.kind, symbol.flags = short, short, kind, flags
        for outer in self.around():
            if outer.kind == f.EXTENSION or not (
                outer.flags & f.HIDDEN or outer.kind in ("namespace", "route")
            ):
                symbol.name = f"{outer.name}.{short}" if outer.name else short
                break
        self.symbols.append(symbol)
        return symbol

    def definition(self, symbol: Draft) -> int:
        return self.expr(f.DEF, symbol.index)

    def retype(self, symbol: Draft, value: int) -> None:
        """Say what a symbol holds, whatever the code assigns to it."""
        symbol.value = value

    def credit(self, hidden: Draft, shown: Draft) -> None:
        """Count the uses inside a hidden symbol, such as an overload signature, as another's."""
        self._credits[hidden.index] = shown.index

    def _credited(self, owner: int) -> int:
        inner = owner
        while inner != FILE and inner not in self._credits and self.symbols[inner].flags & f.HIDDEN:
            inner = self.symbols[inner].parent
        return self._credits.get(inner, owner)

    def around(self) -> Iterable[Draft]:
        """The current owner and those around it, innermost first."""
        index = self.owner
        while index != FILE:
            yield self.symbols[index]
            index = self.symbols[index].parent

    def finish(self) -> tuple[list[Symbol], Links]:
        symbols = [
            tuple.__new__(Symbol, (
                s.name, s.short, s.kind, s.line, s.start_line, s.end_line, s.start, s.end,
                s.parent, s.flags, s.signature, s.doc,
                None if s.params is None else tuple(s.params),
                s.value or (self.union(s.results) if s.results else 0),
                tuple(s.type_params), s.namespace,
            ))
            for s in self.symbols
        ]  # fmt: skip
        if self._credits:
            self._refs = {(r[0], self._credited(r[1]), *r[2:]): None for r in self._refs}
        exprs = self.exprs
        named = [r for r in self._refs if exprs[r[3]][0] in _PLAIN_NAMING or self._names(r)]
        named.sort()
        refs = list(chain.from_iterable(named))
        roots = {*refs[3::5], *refs[4::5], *[binding[2] for binding in self._bindings]}
        roots.update(self.needed, [symbol.value for symbol in symbols])
        roots.update([param[2] for symbol in symbols for param in symbol.params or ()])
        # Drafts point back here, and the collector would have to find that cycle.
        self.symbols = []
        return symbols, Links(self._reachable(roots), list(self._bindings), refs)

    def _names(self, ref: tuple[int, int, int, int, int]) -> bool:
        """Whether a use spells a name, rather than reading a local that holds a computed value."""
        expr = self.exprs[ref[3]]
        if expr[0] == f.ALIAS and ref[2] == f.REFERENCES:
            return self.exprs[expr[1]][0] == f.DEF or expr[1] in self._imported
        return bool(expr[0] == f.ALIAS)


_PLAIN_NAMING = f.NAMING - {f.ALIAS}
