"""A snapshot's edges in a form quick enough to walk them all, without the resolver or outlines."""

import marshal
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence

from graft.index.implied import Implied, Place
from graft.index.snapshot import EDGE_FIELDS

Use = tuple[Place, int, int]
"""The symbol around a use, the kind of edge, and the line."""


class Closure:
    def __init__(self, paths: Sequence[str], stored: Sequence[Mapping[str, bytes]]) -> None:
        self._paths = paths
        self._edges, _, self._dispatch, self._implied = stored
        self._uses: dict[str, dict[int, list[Use]]] = {}
        self._calls: dict[int, dict[tuple[int, int, int], list[Use]]] = {}

    def implied(self, path: str) -> Implied:
        return Implied(*marshal.loads(self._implied[path]))

    def uses(self, path: str) -> Mapping[int, list[Use]]:
        """Those of each symbol in a file, imports and calls through a base included."""
        if path not in self._uses:
            found = self._uses[path] = defaultdict(list)
            fields, uses = self._unpack(path)
            for target, use in zip(fields[::EDGE_FIELDS], uses, strict=True):
                found[target].append(use)
            packed = self._dispatch.get(path)
            for index, bases in marshal.loads(packed).items() if packed else ():
                for number, base, receivers in bases:
                    calls = self._by_receiver(number)
                    for receiver in receivers:
                        found[index] += calls[base, *receiver]
        return self._uses[path]

    def _by_receiver(self, number: int) -> dict[tuple[int, int, int], list[Use]]:
        if number not in self._calls:
            found = self._calls[number] = defaultdict(list)
            fields, uses = self._unpack(self._paths[number])
            keys = zip(*(fields[column::EDGE_FIELDS] for column in (0, 6, 7)), strict=True)
            for key, use in zip(keys, uses, strict=True):
                found[key].append(use)
        return self._calls[number]

    def _unpack(self, path: str) -> tuple["array[int]", list[Use]]:
        fields = array("i", self._edges.get(path, b""))
        numbers, indexes, kinds, lines = (fields[column::EDGE_FIELDS] for column in range(1, 5))
        sources = zip(map(self._paths.__getitem__, numbers), indexes, strict=True)
        return fields, list(zip(sources, kinds, lines, strict=True))
