"""The names on the lines that an edit takes from a file, and what it puts in their place."""

import re
from collections.abc import Iterator

from graft.model.patterns import lazy_pattern
from graft.model.tuples import NamedTuple

WORD = lazy_pattern(r"(?<![\w$@])(?=[\w-]{3})[A-Za-z_]\w{0,60}+(?:-\w{1,30}+){0,6}+")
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


def replacements(old: list[str], new: list[str], pattern: re.Pattern[str]) -> Iterator[Replacement]:
    old_lines, new_lines = set(old), set(new)
    removed = [(number, line) for number, line in enumerate(old, 1) if line not in new_lines]
    names = {name for _, line in removed for name, _ in names_on(line, pattern)}
    # By a hash of the rest, since a copy of the line for each word would be large.
    successors: dict[int, str] = {}
    for line in new_lines - old_lines if names else ():
        for name, rest in names_on(line, pattern):
            if name not in names:
                successors[hash(rest)] = "" if hash(rest) in successors else name
    for number, line in removed:
        for name, rest in names_on(line, pattern):
            yield Replacement(name, number, rest, successors.get(hash(rest), ""))


def names_on(line: str, pattern: re.Pattern[str]) -> Iterator[tuple[str, Rest]]:
    for match in pattern.finditer(line) if len(line) <= _LONGEST_LINE else ():
        yield match[0], (line[: match.start()], line[match.end() :])
