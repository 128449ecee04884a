"""One blob's expressions, each of which has one number."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from graft.model import facts as f
from graft.model.facts import NOTHING, OPAQUE, Expr

_WIDEST_UNION = 8
_MOST_MARKS = 1 << 16
_UNUSED: Expr = (f.UNKNOWN,)


class ExpressionTable:
    typed_arguments: ClassVar[bool] = False
    """Keep the values of every call's arguments, because they choose among overloads."""

    # Python is slow to find attributes and methods of an object with over 30 in its `__dict__`.
    # So the base classes of walkers have slots, and leave those to the languages.
    __slots__ = ("_numbers", "exprs", "marks")

    def __init__(self) -> None:
        self.exprs: list[Expr] = [_UNUSED, (f.FOREIGN, ""), (f.UNION,)]
        self._numbers = {expr: number for number, expr in enumerate(self.exprs)}
        self.marks = 0

    def expr(self, *expr: Any) -> int:
        size = len(self.exprs)
        number = self._numbers.setdefault(expr, size)
        if number == size:
            self.exprs.append(expr)
        return number

    def member(self, receiver: int, name: str) -> int:
        return self.expr(f.MEMBER, receiver, name)

    def instance(self, named: int, *arguments: int) -> int:
        return self.expr(f.INSTANCE, named, *arguments) if named else 0

    def of_type(self, named: int, arguments: Iterable[int] = ()) -> int:
        """As `instance`, for a name that may be a type parameter's, which is a value already."""
        return named if self.exprs[named][0] == f.TYPEVAR else self.instance(named, *arguments)

    def first(self, choices: Sequence[int]) -> int:
        return choices[0] if len(choices) == 1 else self.expr(f.FIRST, *choices)

    def foreign(self, name: str, *arguments: int) -> int:
        return self.expr(f.FOREIGN, name, *arguments)

    def part(self, whole: int, selector: str | int) -> int:
        return self.expr(f.PART, whole, selector) if whole else 0

    def this(self, named: int, *arguments: int) -> int:
        """The receiver of a method of the type that `named` names."""
        return self.expr(f.TYPEVAR, f.SELF, self.instance(named, *arguments))

    def marked(self, value: int) -> int:
        self.marks += 1
        return self.expr(f.MARKED, value, self.marks % _MOST_MARKS)

    def is_marked(self, value: int) -> bool:
        """Whether a value is marked, or comes from a chain of calls on one that is."""
        while (op := self.exprs[value][f.OP]) in (f.CALL, f.MEMBER, f.PART, f.SCOPED):
            value = f.operands(self.exprs[value])[0]
        return bool(op == f.MARKED)

    def union(self, values: Iterable[int]) -> int:
        parts: dict[int, None] = dict.fromkeys(values)
        if len(parts) == 1:
            (only,) = parts
            return only
        choices, parts = parts, {}
        for value in choices:
            expr = self.exprs[value]
            if expr[0] == f.UNION:
                parts.update(dict.fromkeys(expr[1:]))
            else:
                parts[value] = None
        if len(parts) == 1:
            return next(iter(parts))
        return self.expr(f.UNION, *parts) if len(parts) <= _WIDEST_UNION else 0

    def args(self, values: Sequence[int], splat: bool = False, keywords: Sequence[str] = ()) -> int:
        """The values are the positional ones, then one for each keyword."""
        count = len(values) - len(keywords)
        if not self.typed_arguments and (not values or max(values) <= NOTHING):
            values = ()
        return self.expr(f.ARGS, count, splat, tuple(keywords), *values)

    def shape(self, args: int) -> int:
        """Arguments as a use records them: without their values, unless those choose overloads."""
        expr = self.exprs[args]
        return args if len(expr) <= 4 or self.typed_arguments else self.expr(*expr[:4])

    def _reachable(self, roots: set[int]) -> list[Expr]:
        """The table with what nothing needs blanked out, which keeps every number as it is."""
        exprs, needed = self.exprs, {0, OPAQUE, NOTHING}
        while roots := roots - needed:
            needed |= roots
            roots = {
                operand
                for expr in map(exprs.__getitem__, roots)
                if (where := f.OPERANDS[expr[0]])
                for operand in expr[where]
            }
        return [expr if number in needed else _UNUSED for number, expr in enumerate(exprs)]
