"""What a change breaks, what it reaches, what it forgot, and which tests run it."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from graft.change.bindings import rebindings
from graft.change.broken import broken
from graft.change.compare import Difference, Row, place
from graft.change.overrides import siblings
from graft.change.reach import Reach
from graft.change.uses import Uses
from graft.model.graph import Node

if TYPE_CHECKING:
    from graft.index.view import View


class Bounds(NamedTuple):
    depth: int | None = 2
    """How far `impacted` goes. None: to the end."""
    test_depth: int | None = None
    rows: int = 5000
    """For each list. `totals` still counts the rest."""
    seconds: float | None = None
    """A soft deadline for following uses. With one, no snapshot of edges is read or made."""


QUICK = Bounds(depth=1, test_depth=3, rows=50, seconds=0.08)
"""For a hook that an agent waits on."""


class Review:
    """The work is done in order of importance, so that a deadline cuts the least."""

    def __init__(
        self, before: "View", after: "View", bounds: Bounds, paths: Iterable[str] | None = None
    ) -> None:
        self._bounds = bounds
        self.difference = difference = Difference(before, after, paths)
        self._uses = uses = Uses(difference, bounds.seconds)
        rebound = rebindings(difference) if difference.changes else []
        self._broken = broken(difference, rebound, uses) if difference.changes else []
        taken = {(row["path"], row["name"]) for row in self._broken}
        self._siblings = []
        for row in siblings(difference, uses):
            if (key := (row["path"], row["name"])) not in taken:
                taken.add(key)
                self._siblings.append(row)
        limits = (bounds.depth, bounds.test_depth)
        furthest = None if None in limits else max(limit or 0 for limit in limits)
        self._reach = Reach(difference, rebound, uses, furthest)

    @cached_property
    def tests(self) -> list[Node]:
        return self._reach.tests()

    def report(self, wanted: Callable[[str], bool] = bool) -> dict[str, Any]:
        """Only the rows whose path is `wanted`, though chains pass through any file."""
        reach, most = self._reach, self._bounds.rows
        changed = [c for c in self.difference.changes if c.listed and wanted(c.node.path)]
        impacted, tests, untested = (
            [node for node in nodes if wanted(node.path)]
            for nodes in (
                reach.impacted(self._bounds.depth),
                self.tests,
                reach.untested(self.tests),
            )
        )
        faults, relatives = (
            [row for row in rows if wanted(row["path"])] for rows in (self._broken, self._siblings)
        )
        return {
            "changed": [self.difference.row(change) for change in changed[:most]],
            "broken": faults[:most],
            "impacted": [reach.row(node, at_use=True) for node in impacted[:most]],
            "tests": [reach.row(node, at_use=False) for node in tests[:most]],
            "untested": [place(self.difference.after, node) for node in untested[:most]],
            "siblings": relatives[:most],
            "unresolved": len(self._uses.unresolved),
            "depth": self._bounds.depth,
            "complete": self._uses.complete,
            "totals": {
                "changed": len(changed),
                "broken": len(faults),
                "impacted": len(impacted),
                "tests": len(tests),
                "untested": len(untested),
                "siblings": len(relatives),
            },
        }


def review(
    before: "View", after: "View", bounds: Bounds | None = None, paths: Iterable[str] | None = None
) -> dict[str, Any]:
    """`paths`, when given, are the only files that can differ."""
    return Review(before, after, bounds or Bounds(), paths).report()


def changes_between(before: "View", after: "View") -> list[Row]:
    return Difference(before, after).rows()
