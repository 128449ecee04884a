"""What one full pass over a view leaves behind: ranks, and the edges turned round.

Ranks only order results, so any view may borrow the newest. Edges serve only the view that they
were made from; every other one resolves afresh.
"""

import marshal
from array import array
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from graft.model.facts import FILE, IMPORTS
from graft.model.graph import EXACT, INFERRED, Callers, Edge, Node, Site
from graft.store.database import Unavailable
from graft.store.shelf import Shelf, shelve

if TYPE_CHECKING:
    from graft.index.closure import Closure
    from graft.index.view import View

RANKS, EDGES = "ranks", "edges"
VERSION = "20"
"""Raise it whenever the resolver would give other edges for the same facts."""
MOST_FILES = 20_000
"""A larger view gets no snapshot: the pass would cost more time and memory than it saves."""
EDGE_FIELDS, SITE_FIELDS = 8, 5
_VIEWS_KEPT, _TABLES = 4, 4


class Snapshot:
    def __init__(self, view: "View") -> None:
        self._view = view
        self._symbols: dict[str, dict[str, int]] = {}
        self._inward: dict[Node, list[Edge]] = {}
        self._overriding: dict[str, dict[int, list[Any]]] = {}

    # --- Ranks

    @cached_property
    def _ranks(self) -> dict[str, bytes]:
        """For each file that anything uses: its rank in one byte, then its symbols' ranks."""
        data = self._view.index.cached(RANKS, VERSION)
        return marshal.loads(data) if data else {}

    def file_rank(self, path: str) -> float:
        """From 0 to 1, by how many other files use it. 0 when that is not known."""
        return self._ranks.get(path, b"\0")[0] / 255

    def rank(self, path: str, name: str) -> float:
        if path not in self._symbols:
            packed = self._ranks.get(path)
            self._symbols[path] = marshal.loads(packed[1:]) if packed else {}
        return self._symbols[path].get(name, 0) / 255

    # --- Edges

    @cached_property
    def _stored(self) -> Any:
        data = self._view.index.cached(EDGES, _key(self._view))
        if data is None or not self._view.agrees(consulted := marshal.loads(data)):
            return None
        self._view.consulted.update(consulted)
        return [Shelf(partial(self._part, table)) for table in range(_TABLES)]

    def _part(self, table: int, number: int) -> bytes:
        data = self._view.index.cached(f"{EDGES} {table}.{number}", _key(self._view))
        if data is None:
            # A process that lives on can outlast the snapshot that it began to read.
            vars(self._view).pop("snapshot", None)
            raise Unavailable("a newer snapshot has replaced this one", busy=True)
        return data

    @property
    def exact(self) -> bool:
        return self._stored is not None

    @cached_property
    def _paths(self) -> list[str]:
        return list(self._view.files)

    @cached_property
    def closure(self) -> "Closure":
        from graft.index.closure import Closure

        return Closure(self._paths, self._stored)

    def unresolved(self, node: Node) -> list[Site]:
        """The open uses that could be of a symbol."""
        if node.index == FILE:
            return []
        outlines = self._view.outlines
        uses = self._open(outlines.symbol(node).short)
        return outlines.may_mean(node, uses, self._direct(node)) if uses else []

    def callers(self, node: Node, imports: bool = False, unresolved: bool = True) -> Callers:
        """What `Graph.callers` gives, from stored edges if this view has them."""
        if not self.exact:
            return self._view.graph.callers([node], imports)
        edges = [edge for edge in self._direct(node) if imports or edge.kind != IMPORTS]
        sites = self.unresolved(node) if unresolved else []
        for path, index, receivers in self._dispatch(node.path).get(node.index, ()):
            base = Node(self._paths[path], index)
            allowed = {(self._paths[number], inner) for number, inner in receivers}
            edges += [
                edge._replace(target=node, via=base, confidence=INFERRED)
                for edge in self._direct(base)
                if edge.receiver in allowed
            ]
        return Callers(edges, sites)

    def into(self, path: str, index: int | None = None) -> list[Edge]:
        """The stored edges that end in a file, or at one of its symbols."""
        paths = self._paths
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
            for target, number, source, kind, line, exact, receiver_path, receiver in _rows(
                self._stored[0].get(path), EDGE_FIELDS
            )
            if target == index or index is None
        ]

    def _direct(self, node: Node) -> list[Edge]:
        if node not in self._inward:
            self._inward[node] = self.into(*node)
        return self._inward[node]

    def _dispatch(self, path: str) -> dict[int, list[Any]]:
        """For each overriding method: a base, and the receivers on which that may mean it."""
        if path not in self._overriding:
            packed = self._stored[2].get(path)
            self._overriding[path] = marshal.loads(packed) if packed else {}
        return self._overriding[path]

    def _open(self, name: str) -> list[tuple[Site, bool]]:
        return [
            (Site(Node(self._paths[path], source), line, kind, name), bool(bare))
            for path, source, line, kind, bare in _rows(self._stored[1].get(name), SITE_FIELDS)
        ]


def _rows(packed: bytes | None, width: int) -> Any:
    return zip(*[iter(array("i", packed or b""))] * width, strict=True)


def _key(view: "View") -> str:
    return f"{VERSION} {view.fingerprint} {view.answers.checksum}"


def make(view: "View") -> Snapshot:
    if len(view.files) <= MOST_FILES:
        from graft.index.survey import survey

        ranks, *edges = survey(view)
        view.index.remember(RANKS, VERSION, marshal.dumps(ranks), 1)
        parts = {
            f"{EDGES} {table}.{number}": part
            for table in range(_TABLES)
            for number, part in enumerate(shelve(edges[table]))
        }
        parts[EDGES] = marshal.dumps(view.consulted)
        view.index.remember_all(parts, _key(view), _VIEWS_KEPT)
    view.snapshot = Snapshot(view)
    return view.snapshot


def exact(view: "View") -> Snapshot:
    """A view's own snapshot, made now if need be. Above `MOST_FILES` it is not exact."""
    return view.snapshot if view.snapshot.exact else make(view)
