"""One file's share of the full pass, as plain data, so that other processes can work it out."""

import marshal
from array import array
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from graft.extract import pool
from graft.git.repo import Repo
from graft.index.implied import Place, implied
from graft.index.index import Index
from graft.index.table import Table
from graft.index.view import View
from graft.model.errors import GraftError
from graft.model.facts import FILE, HIDDEN, IMPORTS, OVERRIDES
from graft.model.graph import EXACT, Node
from graft.model.roles import PRODUCTION
from graft.resolve.graph import Graph

_FILES_PER_GRAPH = 3000
"""What a graph has worked out is dropped after this many files, which bounds memory."""
_FILES_PER_JOB = 96
_FILES_PER_WORKER = 400
"""A worker resolves the much-used files for itself, so it must have enough to do besides."""
_MOST_WORKERS = 4


Override = tuple[int, list[Place] | None, list[Place] | None]
"""A method's position, the methods that it replaces, and `Graph.receivers`."""


class Digest(NamedTuple):
    edges: dict[str, bytes]
    """The snapshot's rows, by their target's path."""
    sites: dict[str, bytes]
    """The snapshot's rows of unresolved uses, by name."""
    defined: list[str]
    used: set[tuple[str, str]]
    """The path and name of each symbol that it uses. A file has the empty name."""
    receivers: list[tuple[int, int, int, int]]
    """Each method that it calls on a type, then that type, by file number and position."""
    overriding: list[Override]
    implied: bytes
    consulted: dict[str, int]


class Digester:
    def __init__(self, view: View) -> None:
        self._view = view
        self.numbers = {path: number for number, path in enumerate(view.files)}
        self._graph, self._done = Graph(view, view.answers.of), 0

    def digest(self, path: str) -> Digest:
        view, numbers, number = self._view, self.numbers, self.numbers[path]
        self._done += 1
        if self._done % _FILES_PER_GRAPH == 0:
            self._graph = Graph(view, view.answers.of)
        graph = self._graph
        found, open_uses = graph.examine(path)
        edges: defaultdict[str, list[int]] = defaultdict(list)
        sites: defaultdict[str, list[int]] = defaultdict(list)
        overriding: dict[Node, None] = {}
        used, receivers = set(), set()
        for source, target, kind, line, confidence, _, receiver in found:
            if kind == OVERRIDES:
                overriding[source] = None
                continue
            other, index = target
            held = (numbers[receiver[0]], receiver[1]) if receiver else (-1, -1)
            edges[other] += (index, number, source[1], kind, line, confidence == EXACT, *held)
            if receiver:
                receivers.add((numbers[other], index, *held))
            if kind != IMPORTS:
                used.add(target)
        for (source, line, kind, name), bare in open_uses:
            sites[name] += (number, source[1], line, kind, bare)
        digest = Digest(
            {other: array("i", rows).tobytes() for other, rows in edges.items()},
            {name: array("i", rows).tobytes() for name, rows in sites.items()},
            [symbol.short for symbol in view.outline(path) if not symbol.flags & HIDDEN],
            {(node[0], graph.name(node) if node[1] != FILE else "") for node in used},
            list(receivers),
            [
                (node.index, _places(graph.overridden(node)), _places(graph.receivers(node)))
                for node in overriding
            ],
            marshal.dumps(cast(Any, tuple(implied(view, graph, path)))),
            view.consulted,
        )
        if view.role(path) != PRODUCTION:
            graph.shed(path)
        return digest


def _places(nodes: list[Node] | None) -> list[Place] | None:
    return None if nodes is None else [(path, index) for path, index in nodes]


def digests(view: View) -> Iterator[tuple[str, Digest]]:
    """Every file's digest, in path order."""
    paths, here = list(view.files), Digester(view)
    batches = [paths[at : at + _FILES_PER_JOB] for at in range(0, len(paths), _FILES_PER_JOB)]
    elsewhere, ready = _delegate(view, batches), {}
    for position, batch in enumerate(batches):
        while position not in ready and (result := next(elsewhere, None)):
            ready[result[0][0]] = result[1]
        # A worker that failed, or was never started, leaves its share to us.
        shares = ready.pop(position, None) or map(here.digest, batch)
        yield from zip(batch, (Digest(*share) for share in shares), strict=True)
    next(elsewhere, None)


def _delegate(view: View, batches: list[list[str]]) -> Iterator[tuple[Any, Any]]:
    index = view.index
    workers = min(pool.worker_count(), len(view.files) // _FILES_PER_WORKER, _MOST_WORKERS)
    if workers < 2 or type(index) is not Index or not view.is_stored:
        return iter(())
    place, table = (index.repo.root, index.store.epoch), view.table.encode()
    jobs = (((position, place, batch), table) for position, batch in enumerate(batches))
    return pool.run(work, jobs, workers, fresh=True)


_opened: list[Digester] = []


def work(label: tuple[int, tuple[str, bytes], list[str]], table: bytes) -> list[Any]:
    """Runs in a worker. It gives nothing if the store is no longer the one that the view is of."""
    _, (root, epoch), paths = label
    try:
        if not _opened:
            index = Index(Repo(root))
            index.begin(create=False)
            if index.store.epoch != epoch:
                return []
            _opened.append(Digester(View(index, Table.decode(table))))
        return [tuple(_opened[0].digest(path)) for path in paths]
    except GraftError:
        return []
