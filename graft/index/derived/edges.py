"""A snapshot's edges, in a form quick enough to walk them all without the resolver or outlines."""

import marshal
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from graft.model.facts import FILE, IMPORTS
from graft.model.graph import EXACT, INFERRED, Edge, Node, OpenUse, Place, Site

if TYPE_CHECKING:
    from graft.index.derived.implicit_uses import Implied

Use = tuple[Place, int, int]
"""The symbol around a use, the kind of edge, and the line."""
Numbered = tuple[int, int]
"""A file's number in the snapshot, and a symbol's position in it."""
_Dispatch = tuple[str, int, Numbered]
"""A base method's path and position, and the type that it is called on."""
EDGES, SITES, DISPATCH, IMPLIED, READS = range(5)
"""The tables: edges by their target's path, open uses by name, two by path, and what was read."""
EDGE_FIELDS, SITE_FIELDS = 8, 5
_PATH, _INDEX, _KIND, _LINE, _RECEIVER = 1, 2, 3, 4, 6


def using_files(packed: bytes) -> list[int]:
    """The numbers of the files that the edges into one file come from."""
    return sorted(set(array("i", packed)[_PATH::EDGE_FIELDS]))


def pack_reads(reads: Iterable[tuple[str, str]]) -> dict[str, bytes]:
    packed: dict[str, bytes] = {}
    for subject, how in reads:
        packed[subject] = packed.get(subject, b"") + f"{how}\0".encode(errors="surrogatepass")
    return packed


def ways_read(packed: bytes) -> set[str]:
    return set(packed.decode(errors="surrogatepass").split("\0"))


class _EdgesInto:
    """The edges into one file."""

    def __init__(self, packed: bytes, dispatch: bytes) -> None:
        self.fields = fields = array("i", packed)
        targets, width = fields[::EDGE_FIELDS].tolist(), fields.itemsize
        self.targets = sorted(targets)
        self._rows = sorted(range(len(targets)), key=targets.__getitem__)
        self.sources = array("q", packed[_PATH * width : -width])[:: EDGE_FIELDS // 2]
        """Each edge's source path and index, read as one number."""
        self.dispatch: dict[int, list[Any]] = marshal.loads(dispatch) if dispatch else {}
        """For each overriding method: a base, and the receivers on which that may mean it."""
        self._by_receiver: dict[int, dict[Numbered, list[int]]] = {}

    def by_receiver(self, index: int) -> dict[Numbered, list[int]]:
        if index not in self._by_receiver:
            groups = self._by_receiver[index] = {}
            for row in self.into(index):
                at = row * EDGE_FIELDS + _RECEIVER
                if self.fields[at] >= 0:
                    groups.setdefault((self.fields[at], self.fields[at + 1]), []).append(row)
        return self._by_receiver[index]

    def into(self, index: int) -> list[int]:
        return self._rows[bisect_left(self.targets, index) : bisect_right(self.targets, index)]


class StoredEdges:
    def __init__(self, paths: Sequence[str], tables: Sequence[Callable[[str], bytes]]) -> None:
        self._paths, self._tables = paths, tables
        self._edges, self._sites, self._dispatch, *_ = tables
        self._files: dict[str, _EdgesInto] = {}
        self._dispatched: dict[_Dispatch, list[Use]] = {}

    def implied(self, path: str) -> "Implied":
        from graft.index.derived.implicit_uses import Implied

        return Implied(*marshal.loads(self._tables[IMPLIED](path)))

    def used(self, path: str) -> set[int]:
        """The symbols of a file that may have a use."""
        inward = self._inward(path)
        return {*inward.targets, *inward.dispatch}

    def open_uses(self, name: str) -> list[OpenUse]:
        fields = iter(array("i", self._sites(name)))
        return [
            (Site(Node(self._paths[path], source), line, kind, name), bool(bare))
            for path, source, line, kind, bare in zip(*[fields] * SITE_FIELDS, strict=True)
        ]

    def into(self, path: str, index: int | None = None) -> list[Edge]:
        """The edges that end in a file, or at one of its symbols."""
        inward = self._inward(path)
        rows = range(len(inward.targets)) if index is None else inward.into(index)
        return self._decoded(path, rows)

    def dispatched(self, node: Node) -> list[Edge]:
        """The calls of a method's bases that may run it."""
        return [
            edge._replace(target=node, via=edge.target, confidence=INFERRED)
            for key in self._through_bases(*node)
            for edge in self._edges_on(*key)
        ]

    def uses(self, path: str, index: int, seen: set[int] | None = None) -> list[Use]:
        """Those that name a symbol, imports included.

        A walk passes one `seen` to every call. It then gets each source once, and no import of
        a symbol, which spares making a record for most edges.
        """
        inward, found, paths = self._inward(path), [], self._paths
        fields, sources = inward.fields, inward.sources
        for row in inward.into(index):
            at = row * EDGE_FIELDS
            if seen is not None:
                if sources[row] in seen or (fields[at + _KIND] == IMPORTS and index != FILE):
                    continue
                seen.add(sources[row])
            source = (paths[fields[at + _PATH]], fields[at + _INDEX])
            found.append((source, fields[at + _KIND], fields[at + _LINE]))
        return found

    def dispatched_uses(self, path: str, index: int) -> list[list[Use]]:
        """The calls of a method's bases that may run it, in lists that other overrides share."""
        found = []
        for key in self._through_bases(path, index):
            if key not in self._dispatched:
                edges = self._edges_on(*key)
                self._dispatched[key] = [(edge.source, edge.kind, edge.line) for edge in edges]
            found.append(self._dispatched[key])
        return found

    def direct_uses(self, path: str, index: int) -> Iterator[Use]:
        """Those that are bound to the symbol itself, imports included."""
        inward, paths = self._inward(path), self._paths
        fields = inward.fields
        for row in inward.into(index):
            at = row * EDGE_FIELDS
            source = (paths[fields[at + _PATH]], fields[at + _INDEX])
            yield source, fields[at + _KIND], fields[at + _LINE]

    def receivers(self, path: str, index: int) -> Collection[Numbered]:
        """The types on which a method is called."""
        return self._inward(path).by_receiver(index).keys()

    def _through_bases(self, path: str, index: int) -> Iterator[_Dispatch]:
        for number, base, receivers in self._inward(path).dispatch.get(index, ()):
            called = self.receivers(self._paths[number], base)
            yield from ((self._paths[number], base, each) for each in receivers if each in called)

    def _edges_on(self, path: str, base: int, receiver: Numbered) -> list[Edge]:
        return self._decoded(path, self._inward(path).by_receiver(base).get(receiver, ()))

    def _decoded(self, path: str, rows: Iterable[int]) -> list[Edge]:
        paths, fields = self._paths, self._inward(path).fields
        return [
            Edge(
                Node(paths[number], source),
                Node(path, target),
                kind,
                line,
                EXACT if exact else INFERRED,
                None,
                Node(paths[receiver_path], receiver) if receiver_path >= 0 else None,
            )
            for target, number, source, kind, line, exact, receiver_path, receiver in (
                fields[row * EDGE_FIELDS : (row + 1) * EDGE_FIELDS] for row in rows
            )
        ]

    def _inward(self, path: str) -> _EdgesInto:
        inward = self._files.get(path)
        if inward is None:
            inward = _EdgesInto(self._edges(path), self._dispatch(path))
            self._files[path] = inward
        return inward
