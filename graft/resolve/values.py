"""What expressions evaluate to.

Evaluation gives a tuple of alternatives. An empty one is null; `UNSURE` among them means that it
could also be anything else.
"""

from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING, Final, TypeAlias, final

from graft.languages.rules import Module
from graft.model.facts import PROPERTY, TAKES_SELF
from graft.model.tuples import NamedTuple
from graft.resolve.unit import Entity, Unit


class Unsure(Enum):
    UNSURE = "unsure"


if TYPE_CHECKING:
    Value: TypeAlias = (
        "Entity | Instance | Foreign | External | Method | Bound | Field | TypeVar | Signature"
        " | Module | Unsure"
    )
    """Code tells these apart with `type(value) is`, which mypy follows because each is final."""
else:
    # A quoted annotation in a named tuple starts Python's compiler, which takes 1.5 ms.
    Value = object

Values = tuple[Value, ...]
Env = dict[str, Values]
"""What each type parameter stands for."""
TypeRef = int | Values
"""A type in a `Signature`: the number of an expression in its unit, or the values themselves."""
Params = tuple[tuple[str, int, TypeRef], ...]
"""A name, flags and a type for each parameter."""

UNSURE: Final = Unsure.UNSURE
UNKNOWN: Values = (UNSURE,)
AS_VALUE, AS_CALLEE, AS_TYPE = range(3)
"""How a name is used, where a language keeps several things under one name."""
AS_STATIC = 3
"""As a member of a type itself. Only the search for members asks for this."""
_WIDEST = 12


@final
class Instance(NamedTuple):
    entity: Entity
    args: tuple[Values, ...] = ()
    declared: bool = True
    """Source states this type; it was not worked out."""
    bases_only: bool = False


@final
class Foreign(NamedTuple):
    """A value of a type from outside the repository."""

    name: str
    args: tuple[Values, ...] = ()
    origin: str = ""
    """The dotted name by which code named the type. Empty for a built-in value."""


@final
class External(NamedTuple):
    """A dotted name that is no definition here: outside code, or a namespace."""

    name: str
    missing: bool = False
    """It had to be defined here, and is not."""
    is_open: bool = False
    """It may be one of the repository's definitions after all, by a route that is not seen."""
    is_module: bool = False


@final
class Method(NamedTuple):
    """A member of a foreign value."""

    receiver: Foreign
    name: str
    is_inherited: bool = False
    """It was asked of one of the repository's types, which has the foreign one as a base."""
    is_final: bool = False
    """And it was asked of an instance, whose type no other in the repository derives from."""


@final
class Bound(NamedTuple):
    """A definition, reached as a member."""

    entity: Entity
    receiver: Value
    env: Env


@final
class Field(NamedTuple):
    """A binding that is no symbol, or one that computes its value."""

    unit: Unit
    expr: int
    env: Env | None = None


@final
class TypeVar(NamedTuple):
    name: str
    bound: Values


@final
class Signature(NamedTuple):
    """Something callable. Its types are expressions of `unit`, or without one, values."""

    unit: Unit | None
    params: Params | None
    result: TypeRef
    env: Env
    is_async: bool = False


class Declaration(NamedTuple):
    """A member, as a type's lineage declares it."""

    member: Entity | Field
    part: Entity
    """The type, extension or partial type whose body has it."""
    ancestor: Instance


Definition = Entity | Bound
"""A value that is one of the repository's symbols."""

HOLDS = "<holds>"
"""In the `env` of a `Bound`: what a framework says that reading the member gives."""
OPAQUE_VALUE: Values = (Foreign(""),)


def merged(groups: Iterable[Values]) -> Values:
    found: list[Value] = []
    for group in groups:
        for value in group:
            if value not in found:
                if len(found) == _WIDEST:
                    return UNKNOWN
                found.append(value)
    return tuple(found)


def is_missing(slot: Value) -> bool:
    return type(slot) is External and slot.missing


def is_setter(entity: Entity | None) -> bool:
    if entity is None or not entity.flags & PROPERTY:
        return False
    return len(entity.symbol.params or ()) > bool(entity.flags & TAKES_SELF)


def entity_of(slot: Value | None) -> Entity | None:
    return slot if type(slot) is Entity else slot.entity if type(slot) is Bound else None


def entity_in(definition: Definition) -> Entity:
    return definition if type(definition) is Entity else definition.entity


def definitions(slots: Iterable[Value]) -> list[Definition]:
    return [slot for slot in slots if type(slot) is Entity or type(slot) is Bound]


def class_instances(value: Value) -> Values | None:
    """The instances of a value that is a class itself. None for any other value."""
    if type(value) is Foreign and value.name == "type" and value.args:
        return value.args[0]
    return None
