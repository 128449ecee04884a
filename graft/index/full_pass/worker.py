"""A share of the full pass, as plain data, so that other processes can work it out."""

import gc
import marshal
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from typing import Any, NamedTuple, cast

from graft.git.repo import Repo
from graft.index.derived.edges import Numbered, pack_reads
from graft.index.derived.hubs import Tally
from graft.index.derived.implicit_uses import implied
from graft.index.files.table import Table
from graft.index.full_pass.rows import Numbering, Override, Rows
from graft.index.index import Index
from graft.index.view import View
from graft.model.errors import GraftError
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.roles import PRODUCTION
from graft.process import pool

_FILES_PER_GRAPH = 3000
"""What a graph has worked out is dropped after this many files, which bounds memory."""
_MOST_DECODED = 200_000
"""Files' facts are dropped sooner if they are large. See `Sources.decoded`."""
_FILES_PER_JOB = 96
_FILES_PER_WORKER = 400
"""A worker resolves the much-used files for itself, so it must have enough to do besides."""
_MOST_WORKERS = 4
MOST_FILES = 20_000
"""No query waits for the pass over a larger view, and it has fewer workers, as each is larger."""
_TABLE = "table of a pass"
POINTS = 100
_FROM_PRODUCTION, _FROM_ELSEWHERE = POINTS, POINTS // 10
"""What one using file adds to a score. A file's uses of its own symbols count a fifth."""


Task = Callable[[View], object]
"""A module-level function that stores what it works out for a view, unless that is stored."""
_Job = list[str] | tuple[str, str]
"""Some paths, or a task's module and name."""


class Share(NamedTuple):
    """Of a run of files."""

    tables: list[dict[str, bytes]]
    """Rows for each of the snapshot's."""
    unlisted: dict[str, list[Override]]
    receivers: set[tuple[Numbered, Numbered]]
    scores: dict[str, bytes]
    """For each file that they use: its symbols' points, and `Tally.users`, both by name."""
    folders: dict[tuple[str, str], int]
    consulted: dict[str, int]


_Counts = defaultdict[str, dict[str, int]]


class ShareResolver:
    def __init__(self, view: View) -> None:
        self.view, self._numbering = view, Numbering(list(view.files))
        self._done = 0
        view.reset()
        self._names: dict[Node, tuple[str, str] | None] = {}

    def resolve(self, paths: list[str]) -> Share:
        view = self.view
        if self._done > _FILES_PER_GRAPH:
            self._done, self._names = 0, {}
            view.reset()
            gc.collect()
        self._done += len(paths)
        graph, tally, assumed = view.graph, Tally(view.sources), {}
        rows = Rows(graph, self._numbering)
        points: _Counts = defaultdict(dict)
        for path in paths:
            self._score(path, rows.add(path), points, tally)
            assumed[path] = marshal.dumps(cast(Any, tuple(implied(view.sources, graph, path))))
            if view.role(path) != PRODUCTION:
                graph.shed(path)
            if view.sources.decoded > _MOST_DECODED:
                view.sources.decoded = 0
                self._shed(graph.visited())
        # Frameworks search the whole tree, and so read many files that are no part of this share.
        self._shed(path for path in graph.visited() if view.role(path) != PRODUCTION)
        users: _Counts = defaultdict(dict)
        for (other, name), count in tally.users.items():
            users[other][name] = count
        return Share(
            [rows.edges(), rows.sites(), rows.dispatch, assumed, pack_reads(graph.take_reads())],
            rows.unlisted,
            rows.receivers,
            {path: marshal.dumps((points[path], users[path])) for path in points},
            dict(tally.folders),
            view.sources.consulted,
        )

    def run(self, task: Task) -> None:
        """What the frameworks have worked out serves it. The files' facts would only add up."""
        self._shed(self.view.graph.visited())
        task(self.view)

    def _shed(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.view.graph.shed(path)
        self.view.sources.forget_facts()

    def _score(self, path: str, nodes: set[Node], points: _Counts, tally: Tally) -> None:
        graph, names = self.view.graph, self._names
        for node in nodes.difference(names):
            name = graph.name(node) if node[1] != FILE else ""
            # Ranks count what outlines list.
            names[node] = None if graph.is_field(node) else (node[0], name)
        used = set(filter(None, map(names.__getitem__, nodes)))
        is_production = self.view.role(path) == PRODUCTION
        if is_production:
            tally.add(path, used)
        weight = _FROM_PRODUCTION if is_production else _FROM_ELSEWHERE
        for other, name in used | {(each, "") for each in dict(used) if each != path}:
            gain = weight // 5 if other == path else weight
            points[other][name] = points[other].get(name, 0) + gain


def resolve_shares(view: View, tasks: Sequence[Task] = ()) -> Iterator[Share]:
    """Of all the files, in path order. Workers, if there are any, then try the tasks."""
    paths, here = list(view.files), ShareResolver(view)
    batches = [paths[at : at + _FILES_PER_JOB] for at in range(0, len(paths), _FILES_PER_JOB)]
    named = [(task.__module__, task.__name__) for task in tasks]
    elsewhere, ready = _delegate(view, [*batches, *named]), {}
    for position, batch in enumerate(batches):
        while position not in ready and (result := next(elsewhere, None)):
            ready[result[0][0]] = result[1]
        # A worker that failed, or was never started, leaves its share to us.
        share = ready.pop(position, None)
        yield Share(*share) if share else here.resolve(batch)
    deque(elsewhere, 0)


def _delegate(view: View, jobs: list[_Job]) -> Iterator[tuple[Any, Any]]:
    most = _MOST_WORKERS if len(view.files) <= MOST_FILES else _MOST_WORKERS // 2
    workers = min(pool.worker_count(), len(view.files) // _FILES_PER_WORKER, most)
    if workers < 2 or view.table.members or not view.sources.is_stored:
        return iter(())
    view.cache.put(_TABLE, view.fingerprint, view.table.encode(), keep=2)
    place = (view.repo.root, view.sources.store.epoch, view.fingerprint)
    labels = (((position, place, job), b"") for position, job in enumerate(jobs))
    return pool.run(work, labels, workers, fresh=True)


_opened: list[ShareResolver] = []


def work(label: tuple[int, tuple[str, bytes, str], _Job], _: bytes) -> list[Any]:
    """Runs in a worker. It gives nothing if the store is no longer the one that the view is of."""
    (root, epoch, fingerprint), job = label[1:]
    try:
        if not _opened:
            index = Index(Repo(root))
            index.store.begin(create=False)
            if index.store.epoch != epoch or not (table := index.cache.get(_TABLE, fingerprint)):
                return []
            _opened.append(ShareResolver(index.view_of(Table.decode(table))))
        if isinstance(job, list):
            return list(_opened[0].resolve(job))
        _opened[0].run(getattr(import_module(job[0]), job[1]))
    except GraftError:
        pass
    return []
