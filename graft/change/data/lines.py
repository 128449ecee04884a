"""The names on the lines that an edit takes from a file, and what it puts in their place."""

import re
from collections.abc import Iterator

from graft.model.tuples import NamedTuple

_LONGEST_LINE = 400
Rest = tuple[str, str]
"""A line's text before and after a name."""


class Replacement(NamedTuple):
    name: str
    line: int
    """In the older text."""
    rest: Rest
    successor: str
    """What stands in its place on an otherwise equal line, if there is one such."""


def replacements(old: list[str], new: list[str], pattern: re.Pattern[str]) -> list[Replacement]:
    old_lines, new_lines = set(old), set(new)
    removed = [
        (name, number, rest)
        for number, line in enumerate(old, 1)
        for name, rest in (names_on(line, pattern) if line not in new_lines else ())
    ]
    names = {name for name, _, _ in removed}
    successors: dict[Rest, set[str]] = {rest: set() for _, _, rest in removed}
    for line in new_lines - old_lines if removed else ():
        for name, rest in names_on(line, pattern):
            if rest in successors and name not in names:
                successors[rest].add(name)
    return [
        Replacement(name, line, rest, min(successors[rest]) if len(successors[rest]) == 1 else "")
        for name, line, rest in removed
    ]


def names_on(line: str, pattern: re.Pattern[str]) -> Iterator[tuple[str, Rest]]:
    for match in pattern.finditer(line) if len(line) <= _LONGEST_LINE else ():
        yield match[0], (line[: match.start()], line[match.end() :])
