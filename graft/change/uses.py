"""Who uses a symbol on either side of a change, by the cheapest way that is exact."""

import time
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from graft.change.compare import Difference
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Edge, Node, Site

if TYPE_CHECKING:
    from graft.index.view import View

FILES_PER_SECOND = 1500
"""Roughly how many files the resolver can search for a name."""
LAZY_FILES = 3
"""Once searches have read each file this many times over, a full pass would have cost less."""


class Uses:
    def __init__(self, difference: Difference, seconds: float | None = None) -> None:
        self.complete = True
        self.unresolved: set[Site] = set()
        self._difference, self._before, self._after = (
            difference,
            difference.before,
            difference.after,
        )
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._callers: dict[Node, list[Edge]] = {}
        self._searched = 0
        self._made = False

    def is_late(self, files: int = 0) -> bool:
        """Whether searching so many files would pass the deadline. The caller then skips them."""
        late = self._deadline is not None and (
            time.monotonic() + files / FILES_PER_SECOND > self._deadline
        )
        self.complete &= not late
        return late

    def _search(self, view: "View", node: Node) -> tuple[list[Edge], list[Site]]:
        name = f.module_key(node.path) if node.index == FILE else view.graph.symbol(node).short
        files = len(view.having(f.USES + name))
        self._searched += files + 1
        if self.is_late(files):
            return [], []
        return view.graph.callers([node], imports=True)

    def former(self, old: Node) -> list[Edge]:
        """The uses of a symbol in the older view, imports included."""
        return self._search(self._before, old)[0]

    def callers(self, new: Node) -> list[Edge]:
        """The uses of a changed symbol in the newer view. Those left open are counted."""
        if new not in self._callers:
            self._callers[new], sites = self._search(self._after, new)
            self.unresolved.update(sites)
        return self._callers[new]

    def dependents(self, node: Node) -> Iterable[Edge]:
        """The uses of any symbol of the newer view. Only their sources, kinds and lines hold."""
        if node in self._callers:
            return self._callers[node]
        if self._deadline is None and not self._made:
            if self._after.snapshot.exact or self._before.snapshot.exact:
                self._made = True
            elif self._searched > LAZY_FILES * len(self._after.files) + FILES_PER_SECOND:
                self._make_snapshot()
        if not self._made:
            return self._search(self._after, node)[0]
        if self._after.snapshot.exact:
            return self._after.snapshot.dependents(node)
        old = self._difference.earlier(node)
        if old is None:
            return self.callers(node)
        return self._carried_over(old, node)

    def _make_snapshot(self) -> None:
        """The older view's, because that is what the next run will start from too."""
        from graft.index.snapshot import exact

        self._before.snapshot = exact(self._before)
        self._made = True

    def _carried_over(self, old: Node, new: Node) -> list[Edge]:
        """Unchanged files use what they did. The changed ones are resolved afresh."""
        differing = self._difference.differing
        kept = [e for e in self._before.snapshot.dependents(old) if e.source.path not in differing]
        fresh = self._from_changed_files
        if not fresh:
            return kept
        graph = self._after.graph
        kept += fresh.get(new, ())
        if new.index != FILE and graph.symbol(new).short in self._dispatched_names:
            for base in graph.overridden(new):
                kept += graph.dispatched(new, fresh.get(base, ()))
        return kept

    @cached_property
    def _from_changed_files(self) -> dict[Node, list[Edge]]:
        by_target: dict[Node, list[Edge]] = {}
        for path in self._difference.new:
            for edge in self._after.graph.edges(path):
                by_target.setdefault(edge.target, []).append(edge)
        return by_target

    @cached_property
    def _dispatched_names(self) -> set[str]:
        return {
            self._after.graph.symbol(target).short
            for target, edges in self._from_changed_files.items()
            if any(edge.receiver for edge in edges)
        }
