"""`typing.NamedTuple`, for the modules that a query or a hook imports.

The standard one compiles a constructor for each class, which takes a twentieth of a command's time.
This one does so for the few classes that are used often.
"""

from collections import _tuplegetter, namedtuple  # type: ignore[attr-defined]
from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar, Self

__all__ = ["NamedTuple"]

_USES_UNCOMPILED = 60


class _Tuple(tuple[Any, ...]):
    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Self:
        made = tuple.__new__(cls, values)
        if len(made) != len(cls._fields):
            raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(made)}")
        return made

    def _replace(self, /, **changes: Any) -> Self:
        made = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"Got unexpected field names: {list(changes)}")
        return made

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"{type(self).__name__}({listed})"


class _Maker(type):
    def __new__(mcs, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(mcs, name, bases, body)
        made: Any = type(name, (_Tuple,), {**body, "__slots__": ()})
        made._fields = fields = tuple(made.__annotations__)
        made._field_defaults = {each: body[each] for each in fields if each in body}
        for position, field in enumerate(fields):
            setattr(made, field, _tuplegetter(position, None))
        made.__new__ = _first_constructor(made)
        return made


def _first_constructor(made: Any) -> Any:
    """It gives way to the standard one when it has been used often, or wrongly."""
    fields, defaults, uses = made._fields, made._field_defaults, count()

    def __new__(cls: Any, /, *values: Any, **named: Any) -> Any:
        rest, known = fields[len(values) :], defaults | named
        is_right = len(values) <= len(fields) and known.keys() >= set(rest) >= named.keys()
        if is_right and next(uses) < _USES_UNCOMPILED:
            return tuple.__new__(cls, (*values, *map(known.get, rest)))
        standard = namedtuple(made.__name__, fields, defaults=defaults.values())  # type: ignore[misc]
        made.__new__ = staticmethod(standard.__new__)
        return cls(*values, **named)

    return staticmethod(__new__)


if TYPE_CHECKING:
    from typing import NamedTuple
else:
    NamedTuple = _Maker("NamedTuple", (), {})
