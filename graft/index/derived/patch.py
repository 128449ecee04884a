"""A snapshot's edges after some edits: new rows for the affected files, and old for the rest."""

import marshal
from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from graft.index.derived.edges import (
    DISPATCH,
    EDGE_FIELDS,
    EDGES,
    SITE_FIELDS,
    SITES,
    Numbered,
    StoredEdges,
)
from graft.model.facts import FILE
from graft.store.shelf import Shelf

GONE = -2
"""The new position of a symbol that was removed."""


class Patch(NamedTuple):
    added: list[str]
    """The new files. They are numbered after the snapshot's own."""
    moves: dict[str, list[int]]
    """For each edited file, the new position of each of its old symbols."""
    affected: list[str]
    """The files that were resolved again."""
    edges: dict[str, bytes]
    sites: dict[str, bytes]
    dispatch: dict[str, bytes]

    def paths(self, files: Iterable[str]) -> list[str]:
        """The files of the edited view, by their numbers."""
        added = set(self.added)
        return [path for path in files if path not in added] + self.added

    def over(self, tables: Sequence[Shelf], files: Iterable[str]) -> StoredEdges:
        paths = self.paths(files)
        patched = _Patched(self, tables, paths)
        return StoredEdges(paths, [patched.edges, patched.sites, patched.dispatch])


class _Patched:
    def __init__(self, patch: Patch, tables: Sequence[Shelf], paths: list[str]) -> None:
        self._patch, self._tables, self._paths = patch, tables, paths
        self._affected = set(map(paths.index, patch.affected))

    @cached_property
    def _moves(self) -> dict[int, list[int]]:
        return {self._paths.index(path): moved for path, moved in self._patch.moves.items()}

    def edges(self, path: str) -> bytes:
        moved, moves = self._patch.moves.get(path), self._moves
        rows = self._kept(self._tables[EDGES].get(path), EDGE_FIELDS, 1)
        for row in rows:
            if moved and row[0] != FILE:
                row[0] = moved[row[0]]
            if row[-2] in moves:
                row[-1] = moves[row[-2]][row[-1]]
        return self._joined(rows, self._patch.edges.get(path, b""), EDGE_FIELDS, 1)

    def sites(self, name: str) -> bytes:
        rows = self._kept(self._tables[SITES].get(name), SITE_FIELDS, 0)
        return self._joined(rows, self._patch.sites.get(name, b""), SITE_FIELDS, 0)

    def _kept(self, packed: bytes, width: int, source: int) -> "list[array[int]]":
        """`source` is the column of the file that a row comes from."""
        return [row for row in _split(packed, width) if row[source] not in self._affected]

    def _joined(self, rows: "list[array[int]]", fresh: bytes, width: int, source: int) -> bytes:
        if fresh:
            rows = sorted([*rows, *_split(fresh, width)], key=lambda row: self._paths[row[source]])
        return b"".join(rows)

    def dispatch(self, path: str) -> bytes:
        if path in self._patch.affected:
            return self._patch.dispatch.get(path, b"")
        if not (packed := self._tables[DISPATCH].get(path)):
            return b""
        return marshal.dumps(
            {
                index: [
                    (*self._now((file, base)), sorted(map(self._now, receivers)))
                    for file, base, receivers in rows
                ]
                for index, rows in marshal.loads(packed).items()
            }
        )

    def _now(self, symbol: Numbered) -> Numbered:
        file, index = symbol
        return (file, self._moves[file][index]) if file in self._moves else symbol


def _split(packed: bytes, width: int) -> "list[array[int]]":
    fields = array("i", packed)
    return [fields[at : at + width] for at in range(0, len(fields), width)]
