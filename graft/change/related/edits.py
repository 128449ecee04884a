"""The lines that a change adds to a file or removes from it."""

from collections import Counter
from collections.abc import Container
from functools import cached_property
from typing import TYPE_CHECKING

from graft.extract.word_keys import words_of
from graft.extract.words import terms_of_word
from graft.model.text import is_binary

if TYPE_CHECKING:
    from graft.index.view import View

_CONTEXT = 3
_MOST_LINES = 300
"""That are kept of each side."""
_LONGEST_LINE = 400
_TELLING_LINE = 25
"""One more copy of a shorter line, such as `else:`, is not worth noting."""


class Edit:
    """Lines are stripped and masked. One that only moved is neither added nor removed."""

    def __init__(self, before: "View", after: "View", path: str, moved: Container[bytes]) -> None:
        """`moved` are the lines of the files that code has moved to."""
        self.path = path
        self.old, self.new = lines_of(before, path), lines_of(after, path)
        gone = _only_in(self.old, self.new)
        self.added = _only_in(self.new, self.old)
        self.removed = {number: line for number, line in gone.items() if line not in moved}
        """Each by its number on its own side."""

    @cached_property
    def changed(self) -> list[bytes]:
        return [*self.added.values(), *self.removed.values()]

    @cached_property
    def context(self) -> list[bytes]:
        return [*_around(self.new, self.added), *_around(self.old, self.removed)]


def lines_of(view: "View", path: str) -> list[bytes]:
    if not view.source(path) or is_binary(view.source(path)):
        return []
    return [line.strip()[:_LONGEST_LINE] for line in view.shown(path).split(b"\n")]


def identifiers(lines: list[bytes]) -> dict[str, bytes]:
    """The words of some lines by their search term, which `egg_count` shares with `eggCount`."""
    words = sorted(words_of(b"\n".join(lines)))
    return {terms[-1]: word for word in words if (terms := terms_of_word(word))}


def _only_in(ours: list[bytes], theirs: list[bytes]) -> dict[int, bytes]:
    """By counting lines, which takes linear time where aligning them does not."""
    here, there = Counter(ours), Counter(theirs)
    found = [
        (number, line)
        for number, line in enumerate(ours, 1)
        if line and here[line] > there[line] and (not there[line] or len(line) > _TELLING_LINE)
    ]
    return dict(found[:_MOST_LINES])


def _around(lines: list[bytes], changed: dict[int, bytes]) -> list[bytes]:
    near = {n + step for n in changed for step in range(-_CONTEXT, _CONTEXT + 1)} - changed.keys()
    return [lines[number - 1] for number in sorted(near) if 0 < number <= len(lines)]
