"""Remembering results in a graph of questions that may have cycles.

A question that is asked while it is being answered gets an empty answer. Whatever saw such an
answer depends on where the cycle was entered, so it is kept only until that entry returns. This
makes every answer independent of the order of questions, and lazy results equal to a full pass.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

DEEPEST = 120
_CLEAN = 1 << 30


class Open(NamedTuple):
    """Stands in a table for an answer that is provisional, or still being worked out."""

    depth: int
    answer: tuple[Any, ...]


class Memo:
    def __init__(self) -> None:
        self._depth = 0
        self._lowest = _CLEAN
        self._provisional: list[tuple[dict[Any, Any], Any]] = []

    def remember(
        self, table: dict[Any, Any], key: Any, work: Callable[..., tuple[Any, ...]], *args: Any
    ) -> tuple[Any, ...]:
        answer: tuple[Any, ...] | None = table.get(key)
        if answer is not None:
            if type(answer) is not Open:
                return answer
            self._lowest = min(self._lowest, answer.depth)
            return answer.answer
        depth, outer, mark = self._depth, self._lowest, len(self._provisional)
        if depth > DEEPEST:
            self._lowest = 0
            return ()
        table[key] = _STARTED[depth]
        self._depth, self._lowest = depth + 1, _CLEAN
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
                table[key] = Open(lowest, answer or ())
                self._provisional.append((table, key))
            else:
                del table[key]
                for other, other_key in self._provisional[mark:]:
                    del other[other_key]
                del self._provisional[mark:]
        return answer


_STARTED = [Open(depth, ()) for depth in range(DEEPEST + 1)]
