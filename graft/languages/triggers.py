"""What the frameworks of one language watch for, in the form in which a walk tests it."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from graft.model.calls import BlockRole

NEVER = re.compile("(?!)")


class Names(dict[str, int]):
    """For a name, one bit for each of some patterns that it matches."""

    def __init__(self, *patterns: str) -> None:
        self._sources = patterns

    @cached_property
    def _patterns(self) -> list[tuple[int, re.Pattern[str]]]:
        """Most are never needed when only an edited file is read."""
        return [(1 << at, re.compile(each)) for at, each in enumerate(self._sources) if each]

    def __missing__(self, name: str) -> int:
        found = self[name] = sum([bit for bit, each in self._patterns if each.fullmatch(name)])
        return found


class NamesAmong(dict[str, int]):
    """Only some of the bits. Files concern many sets of frameworks, which share the matching."""

    def __init__(self, names: Names, bits: int) -> None:
        self._names, self._bits = names, bits

    def __missing__(self, name: str) -> int:
        found = self[name] = self._names[name] & self._bits
        return found


class Triggers(NamedTuple):
    """`Framework` describes the fields that have the names of its own."""

    calls: Mapping[str, int] = Names()
    read_whole: Mapping[str, int] = Names()
    """Of `calls`. The others are read as far as `Framework.keyword_calls` needs."""
    decorators: Mapping[str, int] = Names()
    assignments: Mapping[str, int] = Names()
    results: Mapping[str, int] = Names()
    supplied: Mapping[str, int] = Names()
    injected: Mapping[str, int] = Names()
    returns: bool = False
    strings: tuple[re.Pattern[bytes], ...] = ()
    passing: re.Pattern[str] = NEVER
    """After a callee's name, in lower case: one of its first arguments may be a key."""
    arguments: re.Pattern[str] = NEVER
    returned: re.Pattern[str] | None = None
    blocks: Mapping[str, BlockRole] = {}


NO_TRIGGERS = Triggers()
