"""What expressions evaluate to.

Evaluation gives a tuple of alternatives. An empty one is null; `UNSURE` among them means that it
could also be anything else.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from graft.model.facts import FILE, PROPERTY, TAKES_SELF, Symbol
from graft.model.graph import Node

if TYPE_CHECKING:
    from graft.resolve.unit import Unit
else:
    # A quoted annotation in a named tuple starts Python's compiler, which takes 1.5 ms.
    Unit = object

Value = Any
"""An instance of a class below, a `Module`, or `UNSURE`. Code tells them apart by exact type."""
Values = tuple[Value, ...]
Env = dict[str, Values]
"""What each type parameter stands for."""

UNSURE = "unsure"
UNKNOWN: Values = (UNSURE,)
AS_VALUE, AS_CALLEE, AS_TYPE = range(3)
"""How a name is used, where a language keeps several things under one name."""
AS_STATIC = 3
"""As a member of a type itself. Only the search for members asks for this."""
CONSTRUCTOR = "<init>"
_WIDEST = 12
new = tuple.__new__
"""Makes a named tuple from all of its fields, in half the time that calling its class takes."""


class Entity:
    """A definition. There is one object for each, so identity is equality."""

    __slots__ = ("flags", "index", "kind", "memo", "node", "symbol", "unit")

    def __init__(self, unit: Unit, index: int, symbol: Symbol) -> None:
        self.unit, self.index, self.symbol = unit, index, symbol
        self.kind, self.flags = symbol.kind, symbol.flags
        self.node = new(Node, (unit.path, index))
        self.memo: dict[Any, Any] = {}

    @property
    def parent(self) -> "Entity | None":
        return None if self.symbol.parent == FILE else self.unit.entity(self.symbol.parent)

    def __repr__(self) -> str:
        return f"<{self.unit.path}:{self.symbol.name}>"


class Instance(NamedTuple):
    entity: Entity
    args: tuple[Values, ...] = ()
    declared: bool = True
    """Source states this type; it was not worked out."""
    bases_only: bool = False


class Foreign(NamedTuple):
    """A value of a type from outside the repository."""

    name: str
    args: tuple[Values, ...] = ()


class External(NamedTuple):
    """A dotted name that is no definition here: outside code, or a namespace."""

    name: str
    missing: bool = False
    """It had to be defined here, and is not."""


class Method(NamedTuple):
    """A member of a foreign value."""

    receiver: Foreign
    name: str


class Bound(NamedTuple):
    """A definition, reached as a member."""

    entity: Entity
    receiver: Value
    env: Env


class Field(NamedTuple):
    """A binding that is no symbol, or one that computes its value."""

    unit: Unit
    expr: int
    env: Env | None = None


class TypeVar(NamedTuple):
    name: str
    bound: Values


class Signature(NamedTuple):
    """Something callable. Its types are expressions of `unit`, or without one, values."""

    unit: Unit | None
    params: tuple[tuple[str, int, Any], ...] | None
    result: Any
    env: Env
    is_async: bool = False


OPAQUE_VALUE: Values = (Foreign(""),)


def merged(groups: Iterable[Values]) -> Values:
    found: list[Value] = []
    for group in groups:
        for value in group:
            if value not in found:
                found.append(value)
    return tuple(found) if len(found) <= _WIDEST else UNKNOWN


def is_missing(slot: Value) -> bool:
    return type(slot) is External and slot.missing


def is_setter(entity: Entity | None) -> bool:
    if entity is None or not entity.flags & PROPERTY:
        return False
    return len(entity.symbol.params or ()) > bool(entity.flags & TAKES_SELF)


def entity_of(slot: Value) -> Entity | None:
    kind = type(slot)
    found: Entity | None = slot if kind is Entity else slot.entity if kind is Bound else None
    return found
