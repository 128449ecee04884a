"""Remembering results in a graph of questions that may have cycles.

A question that is asked while it is being answered gets an empty answer. Whatever saw such an
answer depends on where the cycle was entered, so it is kept only until that entry returns. This
makes every answer independent of the order of questions, and lazy results equal to a full pass.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, TypeVarTuple, final

from graft.resolve.unit import Entity, Unit

DEEPEST = 120
_CLEAN = 1 << 30

_Key = TypeVar("_Key")
_Item = TypeVar("_Item")
_Args = TypeVarTuple("_Args")


@final
class Open(Generic[_Item]):
    """Stands in a table for an answer that is provisional, or still being worked out."""

    __slots__ = ("answer", "depth")

    def __init__(self, depth: int, answer: tuple[_Item, ...]) -> None:
        self.depth, self.answer = depth, answer


Table = dict[_Key, tuple[_Item, ...] | Open[_Item]]
"""The answers to one kind of question. A plain tuple is final, and needs no call of `remember`."""


class Memo:
    def __init__(self) -> None:
        self._depth = 0
        self._lowest = _CLEAN
        self._provisional: list[tuple[Table[Any, Any], object]] = []
        self._by_unit: list[dict[Any, Any]] = []
        self._by_entity: list[dict[Any, Any]] = []

    def by_unit(self, table: dict[Unit, _Item]) -> dict[Unit, _Item]:
        """Register a table, so that `forget` drops a file's entry from it."""
        self._by_unit.append(table)
        return table

    def by_entity(self, table: dict[Entity, _Item]) -> dict[Entity, _Item]:
        """Register a table, so that `forget` drops the entries of a file's definitions from it."""
        self._by_entity.append(table)
        return table

    def forget(self, unit: Unit) -> None:
        for table in self._by_unit:
            table.pop(unit, None)
        entities = set(unit.entities.values())
        for table in self._by_entity if entities else ():
            for entity in table.keys() & entities:
                del table[entity]

    def remember(
        self,
        table: Table[_Key, _Item],
        key: _Key,
        work: Callable[[*_Args], tuple[_Item, ...]],
        *args: *_Args,
    ) -> tuple[_Item, ...]:
        known = table.get(key)
        if known is not None:
            if type(known) is not Open:
                return known
            self._lowest = min(self._lowest, known.depth)
            return known.answer
        depth, outer, mark = self._depth, self._lowest, len(self._provisional)
        if depth > DEEPEST:
            self._lowest = 0
            return ()
        table[key] = _STARTED[depth]
        self._depth, self._lowest = depth + 1, _CLEAN
        answer: tuple[_Item, ...] = ()
        try:
            answer = work(*args)
        except BaseException:
            self._lowest = 0
            raise
        finally:
            lowest, self._depth, self._lowest = self._lowest, depth, outer
            if lowest == _CLEAN:
                table[key] = answer
            elif lowest < depth:
                self._lowest = min(outer, lowest)
                table[key] = Open(lowest, answer)
                self._provisional.append((table, key))
            else:
                del table[key]
                for other, other_key in self._provisional[mark:]:
                    del other[other_key]
                del self._provisional[mark:]
        return answer


_STARTED: list[Open[Any]] = [Open(depth, ()) for depth in range(DEEPEST + 1)]
