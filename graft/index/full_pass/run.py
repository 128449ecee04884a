"""The full pass that makes a snapshot."""

import marshal
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graft.index.derived.edges import DISPATCH, EDGES, IMPLIED, READS, Numbered
from graft.index.derived.file_links import keep_links
from graft.index.derived.hubs import Tally
from graft.index.derived.ranks import Scores, keep_ranks
from graft.index.full_pass.rows import Numbering, Override
from graft.index.full_pass.worker import MOST_FILES, POINTS, Task, resolve_shares
from graft.store.shelf import Spool, parts_for

if TYPE_CHECKING:
    from graft.index.view import View

_POINTS, _USERS = range(2)
"""The columns of `Share.scores`."""


def ensure(view: "View", *tasks: Task, may_wait: bool = False) -> bool:
    """Whether a view has a snapshot of its own, which is made now if need be.

    With one, the tasks are done too. They are quickest in the processes that made it.
    """
    if not view.snapshot.exact and (may_wait or len(view.files) <= MOST_FILES):
        make(view, *tasks)
    for task in tasks if view.snapshot.exact else ():
        task(view)
    return view.snapshot.exact


def complete_labels(view: "View") -> None:
    view.labels.complete()


def make(view: "View", *tasks: Task) -> None:
    view.sources.store.write(lambda disk: disk.postings.merge_small())
    parts = parts_for(len(view.files))
    tables, scores = [Spool(parts) for _ in range(READS + 1)], Spool(parts)
    receivers: defaultdict[Numbered, set[Numbered]] = defaultdict(set)
    unlisted: dict[str, list[Override]] = {}
    tally, done = Tally(view.sources), 0
    for share in resolve_shares(view, [*tasks, complete_labels]):
        for table, rows in zip(tables, share.tables, strict=True):
            table.add(rows)
        scores.add(share.scores)
        for method, receiver in share.receivers:
            receivers[method].add(receiver)
        unlisted |= share.unlisted
        tally.folders.update(share.folders)
        view.sources.consulted.update(share.consulted)
        done += len(share.tables[IMPLIED])
        view.progress("Linking", done, len(view.files))
    numbering = Numbering(list(view.files))
    for path, methods in unlisted.items():
        packed = numbering.dispatch(view.graph, path, methods, receivers.__getitem__)
        tables[DISPATCH].add({path: packed})
    for part in _summed(scores, _USERS):
        tally.include({(path, name): int(n) for path in part for name, n in part[path].items()})
    tally.keep(view.cache)
    keep_ranks(view.cache, lambda: _summed(scores, _POINTS, POINTS))
    keep_links(view.cache, view.sources, tables[EDGES].parts())
    view.snapshot.save(parts, [table.parts() for table in tables])
    complete_labels(view)


def _summed(scores: Spool, column: int, unit: int = 1) -> Iterator[Scores]:
    for part in scores.pieces():
        found: Scores = {}
        for path, pieces in part.items():
            total: Counter[str] = Counter()
            for piece in pieces:
                total.update(marshal.loads(piece)[column])
            found[path] = {name: points / unit for name, points in total.items()}
        yield found
