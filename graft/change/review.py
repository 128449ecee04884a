"""What a change breaks, what it reaches, what it forgot, and which tests run it."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from graft.change.bindings import rebindings
from graft.change.broken import breakage
from graft.change.compare import Difference, place
from graft.change.data import Stranded
from graft.change.impact import Impact
from graft.change.mentions import Mentions
from graft.change.migrations import unmigrated
from graft.change.siblings import is_generated, siblings
from graft.change.template_variables import unpassed_variables
from graft.change.unread import unread_users
from graft.change.uses import Uses
from graft.model.command import Row
from graft.model.facts import EXTENDS, FILE, IMPLEMENTS
from graft.model.graph import Place
from graft.model.roles import TEST
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View

_SIBLING = ("path", "name", "line", "reason")


class Bounds(NamedTuple):
    depth: int | None = 2
    """How far `impacted` goes. None: to the end."""
    test_depth: int | None = None
    rows: int = 2000
    """For each list. `totals` still counts the rest."""
    seconds: float | None = None
    """A soft deadline, in CPU time, for following uses. With one, no snapshot is made."""
    urgent_seconds: float | None = None
    """Time of its own for finding what broke, before `seconds` starts to run."""
    most_tests: int | None = None
    """Beyond `depth`, the search ends once it has more tests than this."""


QUICK = Bounds(depth=1, test_depth=3, rows=50, seconds=0.05, urgent_seconds=0.6, most_tests=4)
"""For a hook that an agent waits on."""


class Review:
    """The work is done in order of importance, so that a deadline cuts the least."""

    def __init__(
        self,
        before: "View",
        after: "View",
        bounds: Bounds,
        paths: Iterable[str] | None = None,
        others: Callable[[], list[str]] = list,
    ) -> None:
        """`paths` are the only sources that can differ. `others` gives the other files that do."""
        self._bounds = bounds
        self.difference = difference = Difference(before, after, paths, others)
        self.uses = uses = Uses(difference, bounds.urgent_seconds or bounds.seconds)
        rebound = rebindings(difference) if difference.changes else []
        self._broken, doubtful = breakage(difference, rebound, uses)
        self.checked = uses.complete
        """Whether every use that could have broken was looked at."""
        self._mentions = Mentions(
            difference, uses, {(row["path"], row["line"]) for row in (*self._broken, *doubtful)}
        )
        self.unread = {} if uses.is_late() else unread_users(difference)
        """Why each file that was not fully parsed matters to the change."""
        if bounds.urgent_seconds and bounds.seconds is not None:
            uses.allow(bounds.seconds)
        taken = {(row["path"], row["name"]) for row in self._broken}
        self._siblings = [{key: row[key] for key in _SIBLING} for row in doubtful]
        self._siblings += self._mentions.rows
        listed = {(row["path"], row["line"]) for row in (*self._broken, *self._siblings)}
        unpassed = list(unpassed_variables(difference, uses))
        self._stranded = Stranded(difference, uses)
        for row in (*unpassed, *self._stranded.rows):
            if (row["path"], row["line"]) not in listed:
                listed.add((row["path"], row["line"]))
                self._siblings.append(row)
        self._left_over = [row["path"] for row in self._siblings]
        self._siblings += unmigrated(difference)
        self._parallels: list[tuple[Row, str]] = []
        for row in sorted(siblings(difference, uses), key=lambda r: after.role(r["path"]) == TEST):
            key = (row["path"], row["name"])
            if key not in taken and not is_generated(after, row["path"]):
                taken.add(key)
                self._siblings.append(row)
                if edited := row.pop("parallel_to", ""):
                    self._parallels.append((row, edited))
        limits = (bounds.depth, bounds.test_depth)
        furthest = None if None in limits else max(limit or 0 for limit in limits)
        self._impact = Impact(difference, rebound, uses, furthest, self._is_enough)

    @property
    def complete(self) -> bool:
        """Whether the deadline has cut nothing."""
        return self.uses.complete

    def _is_enough(self, depth: int, tests: int) -> bool:
        most, needed = self._bounds.most_tests, self._bounds.depth
        return most is not None and needed is not None and depth >= needed and tests > most

    def withdraw_parallels(self, changes_alone: Callable[[str, str], bool]) -> list[Row]:
        """Take back the other overrides of an edited body. It gets that body's file, and theirs."""
        withdrawn = [row for row, edited in self._parallels if changes_alone(edited, row["path"])]
        gone = set(map(id, withdrawn))
        self._siblings = [row for row in self._siblings if id(row) not in gone]
        return withdrawn

    def warned_files(self) -> set[str]:
        return {row["path"] for row in (*self._broken, *self._siblings)}

    def runnable(self) -> list[Place]:
        """The tests to run. One that subclasses inherit runs as part of each, and of its file."""
        tests, view = self._impact.tests, self.difference.after
        if len(tests) > Bounds().rows:
            return tests
        owners = {t: (t[0], view.outline(t[0])[t[1]].parent) for t in tests if t[1] != FILE}
        classes = sorted({owner for owner in owners.values() if owner[1] != FILE})
        files: set[str] = set()
        for owner in classes:
            for subclass, kind, _ in self.uses.dependents(owner)[0]:
                if kind in (EXTENDS, IMPLEMENTS):
                    files.update((owner[0], subclass[0]))
                    classes += [] if subclass in classes else [subclass]
        return [*tests, *((path, FILE) for path in sorted(files))]

    def report(self, wanted: Callable[[str], bool] = bool) -> dict[str, Any]:
        """Only the rows whose path is `wanted`, though chains pass through any file."""
        reach, most = self._impact, self._bounds.rows
        changed = [c for c in self.difference.changes if c.listed and wanted(c.node.path)]
        impacted = [node for node in reach.impacted(self._bounds.depth) if wanted(node[0])]
        tests = [node for node in reach.tests if wanted(node[0])]
        untested = [node for node in reach.untested() if wanted(node.path)]
        broken, relatives = (
            [row for row in rows if wanted(row["path"])] for rows in (self._broken, self._siblings)
        )
        return {
            "changed": [self.difference.row(change) for change in changed[:most]],
            "broken": broken[:most],
            "impacted": list(reach.dependent_rows(impacted[:most])),
            "tests": [reach.test_row(node) for node in tests[:most]],
            "untested": [place(self.difference.after, node) for node in untested[:most]],
            "siblings": relatives[:most],
            "unresolved": len(self.uses.unresolved),
            "left_over": sum(map(wanted, self._left_over)),
            "mentions_omitted": self._mentions.omitted,
            "all_mentions": self._mentions.is_complete and self._stranded.is_complete,
            "all_tests": reach.has_all_tests,
            "depth": self._bounds.depth,
            "totals": {
                "changed": len(changed),
                "broken": len(broken),
                "impacted": len(impacted),
                "tests": len(tests),
                "untested": len(untested),
                "siblings": len(relatives),
            },
        }


def changes_between(before: "View", after: "View") -> list[Row]:
    return Difference(before, after).rows()
