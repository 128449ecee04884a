"""What the frameworks of one language watch for, in the form in which a walk tests it."""

import re
from collections.abc import Mapping

from graft.model.calls import BlockRole
from graft.model.tuples import NamedTuple

NEVER = re.compile("(?!)")


class Names:
    """Patterns for whole names, each under a bit. Files share the matching of each name."""

    def __init__(self) -> None:
        self.sources: dict[int, str] = {}
        self._patterns: dict[int, _Choice] = {}
        self._known: dict[str, tuple[int, int]] = {}
        """The bits that were tried for a name, and those that matched."""

    def among(self, bits: int) -> "NamesAmong":
        return NamesAmong(self, sum(bit for bit, each in self.sources.items() if each) & bits)

    def matching(self, name: str, bits: int) -> int:
        tried, found = self._known.get(name, (0, 0))
        if untried := bits & ~tried:
            for bit, source in self.sources.items():
                if bit & untried:
                    if bit not in self._patterns:
                        self._patterns[bit] = _Choice(source)
                    found |= bit * self._patterns[bit].matches(name)
            self._known[name] = (tried | bits, found)
        return found & bits


class _Choice:
    """Most of a pattern is plain names, and compiling those would slow the reading of an edit."""

    def __init__(self, source: str) -> None:
        has_flags = re.match(r"\(\?[a-z]+\)", source)
        parts = [source] if has_flags else _alternatives(source)
        self._plain = {part for part in parts if part.isidentifier()}
        rest = "|".join(part for part in parts if part not in self._plain)
        self._rest = re.compile(rest) if len(parts) > len(self._plain) else NEVER

    def matches(self, name: str) -> bool:
        return name in self._plain or self._rest.fullmatch(name) is not None


def _alternatives(source: str) -> list[str]:
    parts, start, depth = [], 0, 0
    for mark in re.finditer(r"\\.|\[(?:\\.|[^]])+]|[(|)]", source):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "|" and not depth:
            parts.append(source[start : mark.start()])
            start = mark.end()
    return list(dict.fromkeys([*parts, source[start:]]))


class NamesAmong(dict[str, int]):
    """For a name, which of some patterns it matches."""

    def __init__(self, names: Names, bits: int) -> None:
        self._names, self._bits = names, bits

    def __missing__(self, name: str) -> int:
        found = self[name] = self._names.matching(name, self._bits)
        return found


def names_matching(pattern: str) -> NamesAmong:
    names = Names()
    names.sources[1] = pattern
    return names.among(1)


_NO_NAMES = names_matching("")


class Triggers(NamedTuple):
    """`Framework` describes the fields that have the names of its own."""

    calls: Mapping[str, int] = _NO_NAMES
    read_whole: Mapping[str, int] = _NO_NAMES
    """Of `calls`. The others are read as far as `Framework.keyword_calls` needs."""
    decorators: Mapping[str, int] = _NO_NAMES
    assignments: Mapping[str, int] = _NO_NAMES
    results: Mapping[str, int] = _NO_NAMES
    supplied: Mapping[str, int] = _NO_NAMES
    injected: Mapping[str, int] = _NO_NAMES
    returns: bool = False
    strings: tuple[re.Pattern[bytes], ...] = ()
    passing: re.Pattern[str] = NEVER
    """After a callee's name, in lower case: one of its first arguments may be a key."""
    arguments: re.Pattern[str] = NEVER
    returned: re.Pattern[str] | None = None
    blocks: Mapping[str, BlockRole] = {}


NO_TRIGGERS = Triggers()
