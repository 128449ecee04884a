"""A snapshot's edges in a form quick enough to walk them all, without the resolver or outlines."""

import marshal
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from graft.index.implied import Implied, Place
from graft.index.snapshot import EDGE_FIELDS
from graft.model.facts import FILE, IMPORTS

Use = tuple[Place, int, int]
"""The symbol around a use, the kind of edge, and the line."""
_PATH, _INDEX, _KIND, _LINE, _RECEIVER = 1, 2, 3, 4, 6


class _Inward(NamedTuple):
    """The edges into one file."""

    fields: "array[int]"
    targets: list[int]
    """In order, for bisection."""
    rows: list[int]
    """The edge that each of those belongs to."""
    sources: "array[int]"
    """Each edge's source path and index, read as one number."""
    dispatch: dict[int, list[Any]]

    def into(self, index: int) -> list[int]:
        return self.rows[bisect_left(self.targets, index) : bisect_right(self.targets, index)]


class Closure:
    def __init__(self, paths: Sequence[str], stored: Sequence[Mapping[str, bytes]]) -> None:
        self._paths = paths
        self._edges, _, self._dispatch, self._implied = stored
        self._files: dict[str, _Inward] = {}

    def implied(self, path: str) -> Implied:
        return Implied(*marshal.loads(self._implied[path]))

    def used(self, path: str) -> set[int]:
        """The symbols of a file that may have a use."""
        inward = self._inward(path)
        return {*inward.targets, *inward.dispatch}

    def uses(self, path: str, index: int, seen: set[int] | None = None) -> list[Use]:
        """Those of a symbol, imports and calls through a base included.

        A walk passes one `seen` to every call. It then gets each source once, and no import of
        a symbol, which spares making a record for most edges.
        """
        inward = self._inward(path)
        groups = [(inward, inward.into(index))]
        for number, base, receivers in inward.dispatch.get(index, ()):
            other, allowed = self._inward(self._paths[number]), set(receivers)
            fields = other.fields
            rows = [
                row
                for row in other.into(base)
                if seen is None or other.sources[row] not in seen
                if (fields[at := row * EDGE_FIELDS + _RECEIVER], fields[at + 1]) in allowed
            ]
            groups.append((other, rows))
        found, paths = [], self._paths
        for (fields, _, _, sources, _), rows in groups:
            for row in rows:
                if seen is not None:
                    if sources[row] in seen:
                        continue
                    if fields[row * EDGE_FIELDS + _KIND] == IMPORTS and index != FILE:
                        continue
                    seen.add(sources[row])
                at = row * EDGE_FIELDS
                source = (paths[fields[at + _PATH]], fields[at + _INDEX])
                found.append((source, fields[at + _KIND], fields[at + _LINE]))
        return found

    def _inward(self, path: str) -> _Inward:
        inward = self._files.get(path)
        if inward is None:
            packed, dispatch = self._edges.get(path, b""), self._dispatch.get(path)
            fields = array("i", packed)
            targets, width = fields[::EDGE_FIELDS].tolist(), fields.itemsize
            inward = self._files[path] = _Inward(
                fields,
                sorted(targets),
                sorted(range(len(targets)), key=targets.__getitem__),
                array("q", packed[_PATH * width : -width])[:: EDGE_FIELDS // 2],
                marshal.loads(dispatch) if dispatch else {},
            )
        return inward
