"""Everything that depends on a change, nearest first."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graft.change.bindings import Rebinding
from graft.change.compare import ADDED, BODY, SIGNATURE, Change, Difference, Row, place
from graft.change.implied import implied_dependents, is_test
from graft.change.uses import Uses
from graft.llm.texts import area_name
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Edge, Node
from graft.model.roles import TEST

IMPLIED = -1
"""The kind of a step that is no edge."""
LONGEST_CHAIN = 12


class Step(NamedTuple):
    """How a symbol was reached."""

    depth: int
    toward: Node | Change
    """The next symbol on the way to the change, or the change itself."""
    kind: int = IMPLIED
    line: int = 0


class Reach:
    def __init__(
        self, difference: Difference, rebound: list[Rebinding], uses: Uses, depth: int | None
    ) -> None:
        self._difference, self._view, self._uses = difference, difference.after, uses
        self._places: dict[Node | Change, Row] = {}
        self._dependents: dict[Node, list[Node]] = {}
        changes = difference.changes
        self.steps = {c.new: Step(0, c) for c in changes if c.new and c.listed and _runs(c)}
        """In order of depth."""
        self._changed = {c.new for c in changes if c.new and c.listed}
        level: list[Node] = []
        for change in changes:
            level += self._add(change.new, 1, change, self._first_steps(change, rebound))
        reached = 1
        while level and (depth is None or reached < depth) and not uses.is_late():
            reached += 1
            level = [
                found
                for node in level
                for found in self._add(node, reached, node, self._next_steps(node))
            ]
        self.is_exhausted = not level and uses.complete

    def _add(
        self,
        node: Node | None,
        depth: int,
        toward: Node | Change,
        uses: list[tuple[Node, int, int]],
    ) -> list[Node]:
        steps, fresh = self.steps, []
        for source, kind, line in uses:
            if source not in steps:
                steps[source] = Step(depth, toward, kind, line)
                fresh.append(source)
        if node is not None:
            self._dependents[node] = [use[0] for use in uses]
        return fresh

    def _first_steps(self, change: Change, rebound: list[Rebinding]) -> list[tuple[Node, int, int]]:
        difference, old, new = self._difference, change.old, change.new
        found: list[tuple[Node, int, int]] = []
        if new and _runs(change) and (change.listed or new.index != FILE):
            found += self._with_implied(new, self._uses.callers(new))
        if old and change.change not in (BODY, SIGNATURE):
            for edge in _running(old, self._uses.former(old)):
                if source := difference.later(edge.source):
                    found.append((source, edge.kind, self._line_now(edge)))
        if new and new.index == FILE and old:
            found += self._within_file(change, new, [r for r in rebound if r.owner == old])
        return found

    def _line_now(self, edge: Edge) -> int:
        return 0 if edge.source.path in self._difference.differing else edge.line

    def _within_file(
        self, change: Change, file: Node, rebound: list[Rebinding]
    ) -> Iterator[tuple[Node, int, int]]:
        """The users of a name that is now imported from elsewhere, and the variables written to."""
        if names := {each.name for each in rebound}:
            for outcome in self._view.graph.outcomes(file.path, names):
                if outcome.site.kind != f.IMPORTS:
                    yield outcome.site.source, outcome.site.kind, outcome.site.line
        written = {each.words[0] for each in change.statements if each.words and not each.is_import}
        for index, symbol in enumerate(self._view.outline(file.path)):
            is_global = symbol.parent == FILE and symbol.kind in f.VALUE_KINDS
            if is_global and symbol.short.encode() in written:
                yield Node(file.path, index), IMPLIED, 0

    def _next_steps(self, node: Node) -> list[tuple[Node, int, int]]:
        if node.index == FILE and self.steps[node].kind == f.IMPORTS:
            # Going on through the importers' importers would reach everything.
            return self._with_implied(node, ())
        return self._with_implied(node, self._uses.dependents(node))

    def _with_implied(self, node: Node, edges: Iterable[Edge]) -> list[tuple[Node, int, int]]:
        found = [(edge.source, edge.kind, edge.line) for edge in _running(node, edges)]
        implied = implied_dependents(self._view, node, is_used=bool(found))
        return found + [(each, IMPLIED, 0) for each in implied] if implied else found

    # --- Answers ---

    def impacted(self, depth: int | None) -> list[Node]:
        """Nearest and most central first. Tests have a list of their own."""
        view, steps = self._view, self.steps
        nodes = [
            node
            for node, step in steps.items()
            if 0 < step.depth <= (depth or step.depth)
            and node not in self._changed
            and view.role(node.path) != TEST
            and not is_test(view, node)
        ]
        rank = view.snapshot.rank
        return sorted(
            nodes,
            key=lambda node: (steps[node].depth, -rank(node.path, self._place(node)["name"]), node),
        )

    def tests(self) -> list[Node]:
        """Nearest first."""
        found = [node for node in self.steps if is_test(self._view, node)]
        return sorted(found, key=lambda node: (self.steps[node].depth, node))

    def untested(self, tests: Iterable[Node]) -> list[Node]:
        """The changed functions and types from which no chain of uses leads to a test."""
        view, tested = self._view, set(tests)
        untested: set[Node] = set()
        found = []
        for change in self._difference.changes if self.is_exhausted else ():
            node = change.new
            if node is None or node.index == FILE or not change.listed:
                continue
            if view.role(node.path) == TEST or view.graph.symbol(node).kind in (
                "type",
                "namespace",
            ):
                continue
            seen, pending = {node}, [node]
            while pending and (current := pending.pop()) not in tested:
                fresh = set(self._dependents.get(current, ())) - seen - untested
                seen |= fresh
                pending += fresh
            if current in tested:
                tested.add(node)
            else:
                untested |= seen
                found.append(node)
        return found

    def row(self, node: Node, at_use: bool) -> Row:
        step = self.steps[node]
        row = {**self._place(node), "depth": step.depth}
        if at_use:
            row["line"] = step.line or row["line"]
            row["kind"] = "implied" if step.kind == IMPLIED else f.EDGE_KINDS[step.kind]
            folder = node.path.rpartition("/")[0] + "/" if "/" in node.path else "./"
            row["area"] = area_name(self._view, node.path) or folder
        chain: list[Row] = []
        while step.depth:
            chain.append(self._place(step.toward))
            if isinstance(step.toward, Change):
                break
            step = self.steps[step.toward]
        row["chain"] = (
            chain if len(chain) <= LONGEST_CHAIN else [*chain[: LONGEST_CHAIN - 1], chain[-1]]
        )
        return row

    def _place(self, key: Node | Change) -> Row:
        if isinstance(key, Change):
            if key.new is None:
                return place(self._difference.before, key.node)
            key = key.new
        if key not in self._places:
            self._places[key] = place(self._view, key)
        return self._places[key]


def _runs(change: Change) -> bool:
    """False for a file in which only imports changed: that matters to the names' users alone."""
    is_file = change.new is not None and change.new.index == FILE and change.change != ADDED
    return not (is_file and change.change == BODY and all(s.is_import for s in change.statements))


def _running(node: Node, edges: Iterable[Edge]) -> list[Edge]:
    """Importing a symbol does not run it, and neither does overriding it."""
    idle = (f.OVERRIDES,) if node.index == FILE else (f.OVERRIDES, f.IMPORTS)
    return [edge for edge in edges if edge.kind not in idle and edge.source != node]
