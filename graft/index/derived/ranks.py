"""How much each file and symbol is used, as the last full pass found. Any view may borrow it."""

import marshal
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from math import log1p

from graft.store.derived import DerivedCache
from graft.store.shelf import Shelf

_KIND, _VERSION = "ranks", "2"

Scores = dict[str, dict[str, float]]
"""By path and name. A file's own is under the empty name."""


class Ranks:
    """Each is from 0 to 1, and 0 when it is not known."""

    def __init__(self, cache: DerivedCache) -> None:
        self._cache = cache
        self._symbols: dict[str, dict[str, int]] = {}

    @cached_property
    def _stored(self) -> tuple[dict[str, int], Shelf]:
        data = self._cache.get(_KIND, _VERSION)
        files, parts = marshal.loads(data) if data else ({}, 1)
        return files, Shelf(parts, lambda number: self._cache.get(f"{_KIND} {number}", _VERSION))

    def of_file(self, path: str) -> float:
        return self._stored[0].get(path, 0) / 255

    def of_symbol(self, path: str, name: str) -> float:
        if path not in self._symbols:
            packed = self._stored[1].get(path)
            self._symbols[path] = marshal.loads(packed) if packed else {}
        return self._symbols[path].get(name, 0) / 255


def keep_ranks(cache: DerivedCache, scores: Callable[[], Iterable[Scores]]) -> None:
    """`scores` gives them by the parts of a shelf."""
    highest = max((max(each.values()) for part in scores() for each in part.values()), default=1)
    scale = 255 / log1p(highest)

    def entries() -> Iterator[tuple[str, bytes]]:
        files, count = {}, 0
        for count, part in enumerate(scores(), 1):
            symbols = {}
            for path, by_name in part.items():
                scaled = {name: max(round(log1p(n) * scale), 1) for name, n in by_name.items()}
                files[path] = scaled.pop("", 0)
                symbols[path] = marshal.dumps(scaled)
            yield f"{_KIND} {count - 1}", marshal.dumps(symbols)
        yield _KIND, marshal.dumps((files, count))

    cache.put_all(entries(), _VERSION, 1)
