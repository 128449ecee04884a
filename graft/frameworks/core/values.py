"""What expressions stand for, as frameworks see it. An answer is a tuple of alternatives."""

from enum import Enum
from typing import Final, final

from graft.model.graph import Node
from graft.model.tuples import NamedTuple


class Absent(Enum):
    UNKNOWN = "nothing says what it is"
    MISSING = "every place that could define it was seen, and none does"


UNKNOWN: Final = Absent.UNKNOWN
MISSING: Final = Absent.MISSING


@final
class Definition(NamedTuple):
    """A symbol itself, such as a class or a function, or a file."""

    node: Node
    holds: "Values | None" = None
    """In an answer: what reading it gives, where that is not what its own code says."""


@final
class Instance(NamedTuple):
    """An object of one of the repository's types."""

    node: Node
    args: "tuple[Values, ...]" = ()


@final
class Typed(NamedTuple):
    """An object of an outside type, such as `list`. A framework's own are called `name:Type`."""

    name: str
    args: "tuple[Values, ...]" = ()


@final
class Outside(NamedTuple):
    """A dotted name from outside the repository."""

    name: str


@final
class Member(NamedTuple):
    """A member of a `Typed` value, which a library's table may describe."""

    owner: "Value"
    name: str


@final
class Returns(NamedTuple):
    """An outside function that gives these values."""

    values: "Values"


@final
class Expression(NamedTuple):
    """Whatever an expression of a file stands for."""

    path: str
    expr: int


Value = Definition | Instance | Typed | Outside | Member | Returns | Expression | Absent
Values = tuple[Value, ...]
