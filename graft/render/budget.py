"""Keeping an answer within a number of tokens, measured on the text that is printed."""

from collections.abc import Callable

from graft.model.command import Param
from graft.model.text import CHARACTERS_PER_TOKEN
from graft.render.text import printable

_CUT = "… cut; raise --budget"


def budget_param(default: int | None, help: str = "The most tokens to print.") -> Param:
    return Param("budget", int, help, default, metavar="TOKENS", minimum=10)


def size(text: str) -> int:
    """The characters that a piece of text takes, with its last newline."""
    return len(printable(text)) + 1


def room_in(budget: int) -> int:
    return budget * CHARACTERS_PER_TOKEN


def most_that_fit(most: int, fits: Callable[[int], bool]) -> int:
    """The largest number up to `most` that fits, or 0."""
    if fits(most):
        return most
    low, high = 0, most
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


def within(text: str, budget: int | None) -> str:
    """The last resort, for a budget too small for even an answer's headings."""
    if budget is None or size(text) <= room_in(budget):
        return text
    kept = printable(text)[: room_in(budget) - size(_CUT)]
    return kept[: kept.rfind("\n") + 1] + _CUT
