"""Everything that depends on a change, nearest first."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, takewhile
from operator import itemgetter
from typing import TYPE_CHECKING

from graft.change.bindings import Rebinding
from graft.change.compare import BODY, SIGNATURE, Change, Difference, place
from graft.change.hierarchy import is_method
from graft.change.overrides import is_marked
from graft.change.refs import refs_with
from graft.change.uses import Groups, Uses, unseen_uses
from graft.index.derived.edges import Use
from graft.model import facts as f
from graft.model.command import Row
from graft.model.facts import FILE, IMPORTS
from graft.model.graph import Node, Place
from graft.model.roles import TEST
from graft.summaries.texts import area_name

if TYPE_CHECKING:
    from graft.index.view import View

IMPLIED = -1
"""The kind of an implicit use, such as that of a fixture by a test."""
LONGEST_CHAIN = 12
MOST_GUESSED_FROM = 1500
"""A change that reaches more symbols than this has most tests already."""

Step = tuple[int, Place | Change, Use]
"""How a symbol was reached: its depth, the next symbol on the way or the change, and the use."""


class Impact:
    def __init__(
        self,
        difference: Difference,
        rebound: list[Rebinding],
        uses: Uses,
        depth: int | None,
        is_enough: Callable[[int, int], bool],
    ) -> None:
        """`is_enough` gets the depth and the number of tests so far, and can end the search."""
        self.has_all_tests = True
        self._difference, self._view, self._uses = difference, difference.after, uses
        self._places: dict[Place, Row] = {}
        self._chains: dict[Place, list[Row]] = {}
        self._unused: dict[str, set[int]] = {}
        self._first: dict[Place, Groups] = {}
        self._taken: dict[int, list[Use]] = {}
        self._former: dict[int, tuple[list[Use], list[Use]]] = {}
        self._changed = {c.new: c for c in difference.changes if c.new and c.listed}
        self._steps: dict[Place, Step] = {
            node: (0, change, (node, IMPLIED, 0))
            for node, change in self._changed.items()
            if _runs(change)
        }
        self.tests = [node for node in self._steps if node[1] in uses.implied(node[0]).tests]
        """Nearest first, and the guesses last."""
        level: list[Place] = []
        for change in sorted(difference.changes, key=lambda each: not each.listed):
            found = self._first_uses(change, rebound)
            if change.new:
                self._first[change.new] = found
            self._add(found, 1, change, level)
        reached = 1
        seen: set[int] = set()
        while level := self._collect_tests(level):
            if reached == depth or uses.is_late():
                break
            if is_enough(reached, len(self.tests)):
                self.has_all_tests = False
                break
            reached, previous, level = reached + 1, level, []
            for node in previous:
                self._add(self._next_uses(node, seen), reached, node, level)
        self._can_go_on = uses.complete and (depth is None or not level)
        self._sure = set(self._steps) if depth is None and self.has_all_tests else None
        self._guesses: dict[Place, list[Use]] = {}
        if self._sure and len(self._sure) - len(self.tests) <= MOST_GUESSED_FROM:
            self._follow_guesses()

    def _follow_guesses(self) -> None:
        """Follow unresolved calls in tests, whose objects often come from untyped fixtures."""
        level: list[Place] = []
        for node, (depth, _, _) in list(self._steps.items()):
            self._guesses[node] = self._uses.guesses(Node(*node))
            self._add([self._guesses[node]], depth + 1, node, level)
        taken: dict[int, list[Use]] = {}
        while previous := self._collect_tests(level):
            level = []
            for node in previous:
                role, uses = self._view.role, unseen_uses(self._next_uses(node), taken)
                found = [use for use in uses if role(use[0][0]) == TEST]
                self._add([found], self._steps[node][0] + 1, node, level)
        self.tests.sort(key=lambda node: (self._is_guess(node), self._steps[node][0]))

    def _is_guess(self, node: Place) -> bool:
        return self._sure is not None and node not in self._sure

    def _add(self, uses: Groups, depth: int, toward: Place | Change, level: list[Place]) -> None:
        steps = self._steps
        for use in unseen_uses(uses, self._taken):
            if use[0] not in steps:
                steps[use[0]] = (depth, toward, use)
                level.append(use[0])

    def _collect_tests(self, level: list[Place]) -> list[Place]:
        """Record a level's tests, and give the symbols that the search goes on from."""
        rest = []
        for path, nodes in groupby(sorted(level), key=itemgetter(0)):
            found, tests = list(nodes), self._uses.implied(path).tests
            if tests:
                self.tests += [node for node in found if node[1] in tests]
                if path not in self._unused:
                    self._unused[path] = self._uses.unused_tests(path)
                found = [node for node in found if node[1] not in self._unused[path]]
            rest += found
        return rest

    def _first_uses(self, change: Change, rebound: list[Rebinding]) -> Groups:
        old, new = change.old, change.new
        direct: list[Use] = []
        shared: Groups = []
        if new and _runs(change) and (change.listed or new.index != FILE):
            found = self._uses.callers(new)
            found = self._running(new, found, bool(old) or _may_be_a_callback(self._view, new))
            direct += found[0]
            shared += found[1:]
        if old and change.change not in (BODY, SIGNATURE):
            named, *dispatched = self._uses.former(old)
            direct += self._in_newer_view(
                [u for u in named if u[1] != IMPORTS or old.index == FILE]
            )
            for group in dispatched:
                if id(group) not in self._former:
                    self._former[id(group)] = (group, self._in_newer_view(group))
                shared.append(self._former[id(group)][1])
        if new and new.index == FILE and old:
            direct += self._within_file(change, new, {r.name for r in rebound if r.owner == old})
        return [direct, *shared]

    def _in_newer_view(self, uses: list[Use]) -> list[Use]:
        """Uses of the older view, each placed in what became of the symbol around it."""
        difference = self._difference
        return [
            (successor, kind, -line if source[0] in difference.differing else line)
            for source, kind, line in uses
            if (successor := difference.later(Node(*source)))
        ]

    def _within_file(self, change: Change, file: Node, rebound: set[str]) -> Iterator[Use]:
        """The users of a name that is now imported from elsewhere, and the variables written to."""
        for outcome in self._view.graph.outcomes(file.path, rebound) if rebound else ():
            if outcome.site.kind != IMPORTS:
                yield outcome.site.source, outcome.site.kind, outcome.site.line
        written = {each.words[0] for each in change.statements if each.words and not each.is_import}
        for index, symbol in enumerate(self._view.outline(file.path)):
            is_global = symbol.parent == FILE and symbol.kind in f.VALUE_KINDS
            if is_global and symbol.short.encode() in written:
                yield (file.path, index), IMPLIED, 0

    def _next_uses(self, node: Place, seen: set[int] | None = None) -> Groups:
        # Going on through the importers' importers would reach everything.
        if node[1] == FILE and node in self._steps and self._steps[node][2][1] == IMPORTS:
            return self._running(node, [[]])
        if node[1] != FILE and self._view.outline(node[0])[node[1]].kind == "route":
            return self._running(node, [self._requests(node)], False)
        needs_all = node[1] in self._uses.implied(node[0]).if_unused
        return self._running(node, self._uses.dependents(node, None if needs_all else seen))

    def _requests(self, route: Place) -> list[Use]:
        """A page that links to a route, or code that spells its URL out, does not run it."""
        view, found = self._view, []
        for use in self._uses.dependents(route)[0]:
            (path, _), _, line = use
            side = self._difference.before if line < 0 else view
            is_sure = not line or view.role(path) == TEST or path not in side.files
            if is_sure or any(u.is_request for u in side.graph.key_uses(path, [abs(line)])):
                found.append(use)
        return found

    def _running(self, node: Place, groups: Groups, may_be_callback: bool = True) -> Groups:
        """A symbol's uses without its imports, and with its implicit callers."""
        path, index = node
        uses, *shared = groups
        if uses and index != FILE:
            uses = [use for use in uses if use[1] != IMPORTS and use[0] != node]
        implied = self._uses.implied(path)
        others = implied.always.get(index)
        if not others and may_be_callback and not uses and not any(shared):
            others = implied.if_unused.get(index)
        return [uses + [(other, IMPLIED, 0) for other in others] if others else uses, *shared]

    # --- Answers ---

    def impacted(self, depth: int | None) -> list[Place]:
        """Nearest and most central first. Tests have a list of their own."""
        view, steps, tests = self._view, self._steps, set(self.tests)
        near = list(takewhile(lambda node: depth is None or steps[node][0] <= depth, steps))
        in_tests = {path for path in {node[0] for node in near} if view.role(path) == TEST}
        nodes = [n for n in near if not (n[0] in in_tests or n in tests or n in self._changed)]

        def order(node: Place) -> tuple[object, ...]:
            depth, toward, _ = steps[node]
            # A type has changed with its field, but most of its users never touch that field.
            is_of_owner = isinstance(toward, Change) and not toward.listed
            return depth, is_of_owner, -view.snapshot.rank(node[0], self._place(node)["name"]), node

        return sorted(nodes, key=order)

    def untested(self) -> list[Node]:
        """The changed symbols from which no chain of uses leads to a test."""
        view = self._view
        is_tested: dict[Place | int, bool] = dict.fromkeys(self.tests, True)
        return [
            node
            for node in (self._changed if self._can_go_on else ())
            if node.index != FILE and view.role(node.path) != TEST
            if view.graph.symbol(node).kind not in ("type", "namespace")
            if not self._leads_to_a_test(node, is_tested)
        ]

    def _leads_to_a_test(self, start: Place, known: dict[Place | int, bool]) -> bool:
        """A shared group of uses is a step of its own, by its id. `known` gains the answers."""
        came_from: dict[Place | int, Place | int | None] = {start: None}
        pending = list(came_from)
        for current in pending:
            step: Place | int | None = current
            is_test = (
                not isinstance(current, int) and current[1] in self._uses.implied(current[0]).tests
            )
            if is_test or known.get(current):
                while step is not None:
                    known[step], step = True, came_from[step]
                return True
            for following in () if current in known else self._following(current):
                if following not in came_from:
                    came_from[following] = current
                    pending.append(following)
        known.update(dict.fromkeys(pending, False))
        return False

    def _following(self, step: Place | int) -> list[Place | int]:
        if isinstance(step, int):
            return [use[0] for use in self._taken[step]]
        uses, *shared = self._first[step] if step in self._first else self._next_uses(step)
        self._taken.update((id(group), group) for group in shared)
        return [*(use[0] for use in (*uses, *self._guesses.get(step, ()))), *map(id, shared)]

    def dependent_rows(self, nodes: Iterable[Place]) -> Iterator[Row]:
        for node in nodes:
            _, kind, line = self._steps[node][2]
            row = self._row(node)
            row["line"] = (self._line_now(node, -line) if line < 0 else line) or row["line"]
            row["kind"] = "implied" if kind == IMPLIED else f.EDGE_KINDS[kind]
            folder = (node[0].rpartition("/")[0] or ".") + "/"
            row["area"] = area_name(self._view, node[0]) or folder
            yield row

    def test_row(self, node: Place) -> Row:
        return {**self._row(node), "guess": self._is_guess(node)}

    def _row(self, node: Place) -> Row:
        return {**self._place(node), "depth": self._steps[node][0], "chain": self._chain(node)}

    def _chain(self, node: Place) -> list[Row]:
        depth, toward, _ = self._steps[node]
        if isinstance(toward, Change):
            view = self._view if toward.new else self._difference.before
            return [place(view, toward.node)] if depth else []
        if toward not in self._chains:
            chain, hop = [], toward
            while not isinstance(following := self._steps[hop][1], Change):
                chain.append(hop)
                hop = following
            shown = map(self._place, [*chain, hop][: LONGEST_CHAIN - 1])
            self._chains[toward] = [*shown, *self._chain(hop)]
        return self._chains[toward]

    def _line_now(self, node: Place, old_line: int) -> int:
        """Where a line of the older view is now. 0 if it was rewritten."""
        before, new = self._difference.before, Node(*node)
        old = self._difference.earlier(new)
        if old is None:
            return 0
        text, lines = before.lines(old.path)[old_line - 1], self._view.lines(new.path)
        symbol = self._view.graph.symbol(new)
        guess = old_line + symbol.line - before.graph.symbol(old).line
        equal = (n for n in range(symbol.start_line, symbol.end_line + 1) if lines[n - 1] == text)
        return min(equal, key=lambda number: abs(number - guess), default=0)

    def _place(self, node: Place) -> Row:
        if node not in self._places:
            self._places[node] = place(self._view, Node(*node))
        return self._places[node]


def _may_be_a_callback(view: "View", added: Node) -> bool:
    """Whether a new symbol shows a sign of overriding a method that a library calls."""
    if added.index == FILE or view.role(added.path) == TEST or not is_method(view, added):
        return True
    exprs, name = view.links(added.path).exprs, view.graph.symbol(added).short
    return is_marked(view, added) or any(
        name in names and named[0] == f.MEMBER and exprs[named[1]][0] == f.SUPER
        for ref, names in refs_with(view, added.path, "owner", {added.index})
        for named in [exprs[f.unscoped(exprs, ref.expr)]]
    )


def _runs(change: Change) -> bool:
    """False for a file in which only imports changed: that matters to the names' users alone."""
    is_edited_file = change.node.index == FILE and change.change == BODY
    return not (is_edited_file and all(statement.is_import for statement in change.statements))
