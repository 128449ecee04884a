"""What production code uses, summed up for the map: hubs, and edges between folders."""

import marshal
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from graft.index.sources import Sources
from graft.model.facts import KEY_KINDS
from graft.model.roles import PRODUCTION
from graft.store.derived import DerivedCache

_KIND, _VERSION = "usage", "2"
_MOST_HUBS = 3000
_Count = tuple[tuple[str, str], int]


class Usage(NamedTuple):
    fingerprint: str
    """Of the view that was counted."""
    hubs: list[tuple[str, str, int]]
    """The path and name of a top-level symbol, and how many other files use it. Most used first."""
    folders: dict[tuple[str, str], int]
    """For two folders, the pairs of files in which the first uses the second."""


class Tally:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.users: Counter[tuple[str, str]] = Counter()
        self.folders: Counter[tuple[str, str]] = Counter()

    def add(self, path: str, used: Iterable[tuple[str, str]]) -> None:
        """Count the paths and names that a production file uses. A member counts for its type."""
        others = [(other, name.partition(".")[0]) for other, name in used if other != path]
        paths = {other for other in dict(others) if self._sources.role(other) == PRODUCTION}
        folder = path.rpartition("/")[0]
        self.folders.update((folder, other.rpartition("/")[0]) for other in paths)
        self.users.update({each for each in others if each[0] in paths and each[1]})

    def include(self, users: Mapping[tuple[str, str], int]) -> None:
        """Add the final counts of some symbols. Those that can be no hubs are dropped."""
        self.users.update(users)
        if len(self.users) > 4 * _MOST_HUBS:
            self.users = Counter(dict(self._most_used(self.users.items())))

    def _most_used(self, counts: Iterable[_Count]) -> list[_Count]:
        return sorted(counts, key=lambda item: (-item[1], item[0]))[:_MOST_HUBS]

    def usage(self) -> Usage:
        ranked = self._most_used(self.users.items())
        code = {path: self._code_in(path) for path in {path for (path, _), _ in ranked}}
        hubs = [(path, name, users) for (path, name), users in ranked if name in code[path]]
        return Usage(self._sources.fingerprint, hubs, dict(sorted(self.folders.items())))

    def _code_in(self, path: str) -> set[str]:
        """Routes, blocks, messages and the like are no hubs."""
        symbols = self._sources.outline(path)
        return {s.name.partition(".")[0] for s in symbols if s.kind not in KEY_KINDS} - {"default"}

    def keep(self, cache: DerivedCache) -> None:
        cache.put(_KIND, _VERSION, marshal.dumps(tuple(self.usage())), 1)


def stored(cache: DerivedCache) -> Usage | None:
    """What the last full pass counted, whichever view that was."""
    data = cache.get(_KIND, _VERSION)
    return Usage(*marshal.loads(data)) if data else None
