"""Finding the symbol around an offset."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property

from graft.languages.builder import Draft
from graft.model.facts import FILE


class Nesting:
    def __init__(self, symbols: Iterable[Draft]) -> None:
        self._symbols = symbols

    @cached_property
    def _stretches(self) -> tuple[list[int], list[int]]:
        """Where each stretch of the text starts, and the symbol that owns it."""
        waiting = sorted(self._symbols, key=lambda each: (-each.start, each.index))
        starts = sorted({0, *(at for each in waiting for at in (each.start, each.end))})
        owners: list[int] = []
        around: list[Draft] = []
        for at in starts:
            while waiting and waiting[-1].start <= at:
                around.append(waiting.pop())
            while around and around[-1].end <= at:
                around.pop()
            owners.append(around[-1].index if around else FILE)
        return starts, owners

    def innermost(self, offset: int) -> int:
        """The last symbol to start of those around a byte."""
        starts, owners = self._stretches
        return owners[bisect_right(starts, offset) - 1]
