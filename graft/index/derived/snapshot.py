"""What one full pass over a view leaves behind: ranks, and the edges by their target.

Ranks only order results, so any view may borrow the newest. Edges serve the view that they were
made from, and with a patch those that differ from it by a few edits.
"""

import marshal
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from graft.index.derived.file_links import FileLinks, stored_links
from graft.index.derived.lsp_edges import LspEdges
from graft.index.derived.ranks import Ranks
from graft.index.sources import Sources
from graft.model.facts import FILE, IMPORTS, folded
from graft.model.graph import Callers, Node, Site
from graft.store.database import Unavailable
from graft.store.derived import DerivedCache
from graft.store.shelf import Shelf

if TYPE_CHECKING:
    from graft.index.derived.edges import StoredEdges
    from graft.resolve.graph import Graph

_EDGES, _FILES, _PATCH = "edges", "edges of", "edges patch"
VERSION = "37"
"""Raise it whenever the resolver would give other edges for the same facts."""
_VIEWS_KEPT, _TABLES = 4, 5


class Snapshot:
    def __init__(
        self,
        sources: Sources,
        cache: DerivedCache,
        lsp_edges: LspEdges,
        graph: Callable[[], "Graph"],
    ) -> None:
        self._sources, self._cache, self._lsp_edges, self._graph = sources, cache, lsp_edges, graph

    def save(self, parts: int, tables: Sequence[Iterable[dict[str, bytes]]]) -> None:
        """Store what a full pass found: each table, by the parts of its shelf."""

        def entries() -> Iterator[tuple[str, bytes]]:
            for table, each in enumerate(tables):
                for number, part in enumerate(each):
                    yield f"{_EDGES} {table}.{number}", marshal.dumps(part)
            yield _FILES, marshal.dumps(self._sources.table.blobs())
            yield _EDGES, marshal.dumps((parts, self._sources.consulted))

        self._cache.put_all(entries(), self._key, _VIEWS_KEPT)
        self._forget()

    # --- Ranks

    @cached_property
    def _ranks(self) -> Ranks:
        return Ranks(self._cache)

    def file_rank(self, path: str) -> float:
        """From 0 to 1, by how many other files use it. 0 when that is not known."""
        return self._ranks.of_file(path)

    def rank(self, path: str, name: str) -> float:
        return self._ranks.of_symbol(path, name)

    @cached_property
    def links(self) -> FileLinks:
        return stored_links(self._cache)

    # --- Edges

    @property
    def _key(self) -> str:
        return f"{VERSION} {self._sources.fingerprint} {self._lsp_edges.checksum}"

    @cached_property
    def _stored(self) -> list[Shelf] | None:
        return self.tables(self._key)

    def tables(self, key: str) -> list[Shelf] | None:
        """Those of any snapshot, if the unwatched files that it rests on are as they were."""
        if (data := self._cache.get(_EDGES, key)) is None:
            return None
        parts, consulted = marshal.loads(data)
        if not self._adopt(consulted):
            return None
        return [Shelf(parts, partial(self._part, key, table)) for table in range(_TABLES)]

    def _adopt(self, consulted: dict[str, int]) -> bool:
        """Whether some unwatched files are as noted. If so, this view now rests on them too."""
        if is_same := self._sources.agrees(consulted):
            self._sources.consulted.update(consulted)
        return is_same

    def _part(self, key: str, table: int, number: int) -> bytes:
        data = self._cache.get(f"{_EDGES} {table}.{number}", key)
        if data is None:
            # A process that lives on can outlast the snapshot that it began to read.
            self._forget()
            raise Unavailable("a newer snapshot has replaced this one", busy=True)
        return data

    def _forget(self) -> None:
        """Read from the store again."""
        for name in ("_ranks", "links", "_stored", "_patch", "edges"):
            if name in self.__dict__:
                delattr(self, name)

    @property
    def exact(self) -> bool:
        """Whether it was made from this very view."""
        return self._stored is not None

    @property
    def has_edges(self) -> bool:
        return self.exact or self._patch is not None

    @cached_property
    def edges(self) -> "StoredEdges":
        """Only if it `has_edges`. What they imply is there only if it is `exact`."""
        from graft.index.derived.edges import StoredEdges

        if self._stored:
            return StoredEdges(list(self._sources.files), [each.get for each in self._stored])
        from graft.index.derived.patch import Patch

        fields, tables = self._patch
        return Patch(*fields).over(tables, list(self._sources.files))

    # --- Patches

    def bases(self) -> Iterator[tuple[str, list[list[str]]]]:
        """The key and `Table.blobs` of each snapshot that a patch may start from."""
        # A language server's answers lapse with the file that they point to, whatever its edit.
        for key in self._cache.keys(_EDGES) if self._key.endswith(" 0") else ():
            is_usable = key.startswith(f"{VERSION} ") and key.endswith(" 0")
            if is_usable and (data := self._cache.get(_FILES, key)):
                yield key, marshal.loads(data)

    @cached_property
    def _patch(self) -> Any:
        data = self._cache.get(_PATCH, self._key)
        base, consulted, fields = marshal.loads(data) if data else ("", {}, None)
        if fields is None or not self._adopt(consulted):
            return None
        return (fields, tables) if (tables := self.tables(base)) else None

    @property
    def may_be_patched(self) -> bool:
        """Whether there are snapshots with which that has not been tried."""
        keys, data = self._cache.keys(_EDGES), self._cache.get(_PATCH, self._key)
        return bool(keys) and (data is None or marshal.loads(data) != (keys, {}, None))

    def save_patch(self, base: str, fields: tuple[Any, ...]) -> None:
        data = marshal.dumps((base, self._sources.consulted, fields))
        self._cache.put(_PATCH, self._key, data, _VIEWS_KEPT)
        self._forget()

    def save_no_patch(self) -> None:
        data = marshal.dumps((self._cache.keys(_EDGES), {}, None))
        self._cache.put(_PATCH, self._key, data, _VIEWS_KEPT)

    # --- Uses

    def unresolved(self, node: Node) -> list[Site]:
        """The open uses that could be of a symbol."""
        if node.index == FILE:
            return []
        from graft.resolve.describe import Descriptions

        outlines = Descriptions(self._sources)
        name = outlines.symbol(node).short
        uses = self.edges.open_uses(name)
        if outlines.ignores_case(node):
            others = self.edges.open_uses(folded(name))
            uses = [(site._replace(name=name), is_bare) for site, is_bare in others] or uses
        return outlines.may_mean(node, uses, self.edges.into(*node)) if uses else []

    def callers(self, node: Node, imports: bool = False, unresolved: bool = True) -> Callers:
        """What `Graph.callers` gives, from stored edges if this view has them."""
        if not self.has_edges:
            return self._graph().callers([node], imports)
        edges = [edge for edge in self.edges.into(*node) if imports or edge.kind != IMPORTS]
        sites = self.unresolved(node) if unresolved else []
        return Callers(edges + self.edges.dispatched(node), sites)
