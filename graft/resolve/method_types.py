"""The parameter and result types of a method, in a form that can be compared across files."""

from graft.model import facts as f
from graft.model.tuples import NamedTuple
from graft.resolve.resolver import Resolver
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import AS_TYPE, External

_DEEPEST = 8


class Type(NamedTuple):
    name: str
    """Empty for a type parameter, or a type that was not found. It may then be any type."""
    args: "tuple[Type, ...]" = ()
    namespace: str = ""
    """Where the repository declares it."""
    package: str = ""
    """The dotted name of the outside package that declares it, or the name of our own."""


_ANY = Type("")


class MethodType(NamedTuple):
    type: Type
    indirections: tuple[str | None, ...]
    """For each parameter and result, what `f.INDIRECTIONS` says. None if an alias hides that."""

    def key(self) -> str | None:
        """Equal for two methods that match. None if a part may be any type."""
        return _key(self.type)

    def matches(self, other: "MethodType") -> bool:
        pairs = zip(self.indirections, other.indirections, strict=False)
        return _is_same(self.type, other.type) and all(
            one is None or another is None or one == another for one, another in pairs
        )


class MethodTypes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._known: dict[Entity, MethodType] = {}
        self._is_indirect = False
        """Whether the type that is being read has gone through an alias or a type parameter."""

    def of(self, method: Entity) -> MethodType:
        if method not in self._known:
            self._known[method] = self._read(method)
        return self._known[method]

    def _read(self, method: Entity) -> MethodType:
        unit, symbol = method.unit, method.symbol
        if symbol.params is None:
            return MethodType(_ANY, ())
        params = symbol.params[bool(method.flags & f.TAKES_SELF) :]
        returned = unit.exprs[symbol.value]
        results = f.operands(returned) if f.foreign_name(returned) == "tuple" else (symbol.value,)
        exprs = [*(declared for _, _, declared in params), *results]
        stated = unit.bindings.get((method.index, f.INDIRECTIONS), ())
        marks = "".join(f.foreign_name(unit.exprs[each]) or "" for each in stated).split(",")
        marks += [""] * (len(exprs) - len(marks))
        types: list[Type] = []
        indirections: list[str | None] = []
        for expr, mark in zip(exprs, marks, strict=False):
            self._is_indirect = False
            types.append(self._type(unit, expr, 0))
            indirections.append(None if self._is_indirect else mark)
        shape = "".join("..." if flags & f.VARIADIC else "_" for _, flags, _ in params)
        return MethodType(Type(f"func({shape})", tuple(types)), tuple(indirections))

    def _type(self, unit: Unit, number: int, depth: int) -> Type:
        expr = unit.exprs[number]
        op, found = expr[f.OP], _ANY
        if depth < _DEEPEST and op in (f.FOREIGN, f.FUNCTION, f.INSTANCE):
            parts = f.operands(expr)[op == f.INSTANCE :]
            args = tuple(self._type(unit, part, depth + 1) for part in parts)
            if op == f.INSTANCE:
                found = self._named(unit, f.type_named(unit.exprs, number), args, depth)
            else:
                found = Type("func" if op == f.FUNCTION else f.foreign_name(expr) or "()", args)
        self._is_indirect |= found is _ANY
        return found

    def _named(self, unit: Unit, named: int, args: tuple[Type, ...], depth: int) -> Type:
        slots = self._resolver.slots(unit, named, AS_TYPE)
        # Files for different platforms may each declare the type.
        found = set()
        for slot in slots:
            if type(slot) is External and "." in slot.name and not slot.missing:
                package, _, name = unit.rules.type_aliases.get(slot.name, slot.name).rpartition(".")
                found.add(Type(name, args, package=package))
            elif type(slot) is not Entity:
                return _ANY
            elif slot.kind == "type" and slot.symbol.value:
                self._is_indirect = True
                found.add(self._type(slot.unit, slot.symbol.value, depth + 1))
            elif not slot.symbol.short:
                found.add(Type(slot.kind))
            else:
                declared = slot.symbol.namespace
                namespace = slot.unit.rules.namespace(slot.unit.path, declared)
                found.add(Type(slot.symbol.short, args, namespace, declared))
        return found.pop() if len(found) == 1 else _ANY


def _key(of: Type) -> str | None:
    args = [key for key in map(_key, of.args) if key is not None]
    return f"{of.name}[{','.join(args)}]" if of.name and len(args) == len(of.args) else None


def _is_same(one: Type, other: Type) -> bool:
    if not one.name or not other.name:
        return True
    if one.name != other.name or len(one.args) != len(other.args):
        return False
    if bool(one.namespace) != bool(other.namespace):
        # An import of the repository's own package may not have been followed.
        is_together = one.package.rpartition(".")[2] == other.package.rpartition(".")[2]
    else:
        is_together = (one.namespace, one.package) == (other.namespace, other.package)
    return is_together and all(map(_is_same, one.args, other.args))
