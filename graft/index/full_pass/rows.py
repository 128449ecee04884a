"""Resolving files into the rows that a snapshot stores."""

import marshal
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from graft.index.derived.edges import Numbered
from graft.languages import CASELESS_LANGUAGES, rules_of
from graft.model.facts import IMPORTS, OVERRIDES, folded
from graft.model.graph import EXACT, Node, Place

if TYPE_CHECKING:
    from graft.resolve.graph import Graph

Override = tuple[int, list[Place], list[Place] | None]
"""A method's position, the methods that it replaces, and `Graph.receivers`."""


class Numbering:
    """Rows name a file by its number."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths, self.numbers = paths, {path: number for number, path in enumerate(paths)}

    def dispatch(
        self,
        graph: "Graph",
        path: str,
        methods: list[Override],
        called_on: Callable[[Numbered], Iterable[Numbered]] = lambda _: (),
    ) -> bytes:
        """For each overriding method: its bases, and the receivers on which those may mean it.

        `called_on` gives the receivers that a base has, for a method that cannot list its own.
        """
        numbers, found = self.numbers, defaultdict(list)
        for index, bases, types in methods:
            possible = sorted({(numbers[other], position) for other, position in types or ()})
            for other, position in bases:
                if types is None:
                    possible = [
                        (file, inner)
                        for file, inner in sorted(called_on((numbers[other], position)))
                        if graph.may_run(Node(path, index), Node(self.paths[file], inner))
                    ]
                if possible:
                    found[index].append((numbers[other], position, possible))
        return marshal.dumps(dict(found))


class Rows:
    def __init__(self, graph: "Graph", numbering: Numbering) -> None:
        self._graph, self._numbering = graph, numbering
        self._edges: defaultdict[str, list[int]] = defaultdict(list)
        self._sites: defaultdict[str, list[int]] = defaultdict(list)
        self.dispatch: dict[str, bytes] = {}
        self.unlisted: dict[str, list[Override]] = {}
        """The files whose dispatch depends on the receivers that a method has in all the files."""
        self.receivers: set[tuple[Numbered, Numbered]] = set()
        """Each such method that these files call on a type, and that type."""

    def edges(self) -> dict[str, bytes]:
        return {path: array("i", rows).tobytes() for path, rows in self._edges.items()}

    def sites(self) -> dict[str, bytes]:
        return {name: array("i", rows).tobytes() for name, rows in self._sites.items()}

    def add(self, path: str) -> set[Node]:
        """Returns what the file uses."""
        graph, numbers, edges = self._graph, self._numbering.numbers, self._edges
        found, open_uses = graph.examine(path)
        overriding: dict[Node, None] = {}
        number, used = numbers[path], set()
        language = graph.view.language(path)
        rules, ignores_case = rules_of(language), language in CASELESS_LANGUAGES
        is_unlisted = rules.structural or rules.generic_functions
        for source, target, kind, line, confidence, _, receiver in found:
            if kind == OVERRIDES:
                overriding[source] = None
                continue
            other, index = target
            file, inner = -1, -1
            if receiver:
                file, inner = numbers[receiver[0]], receiver[1]
                if is_unlisted or (rules.extensions and graph.symbol(receiver).kind == "trait"):
                    self.receivers.add(((numbers[other], index), (file, inner)))
            edges[other] += (index, number, source[1], kind, line, confidence == EXACT, file, inner)
            if kind != IMPORTS:
                used.add(target)
        for (source, line, kind, name), bare in open_uses:
            self._sites[name] += (number, source[1], line, kind, bare)
            if ignores_case:
                self._sites[folded(name)] += (number, source[1], line, kind, bare)
        methods = [self._override(node) for node in overriding]
        if any(types is None for _, _, types in methods):
            self.unlisted[path] = methods
        elif methods:
            self.dispatch[path] = self._numbering.dispatch(graph, path, methods)
        return used

    def _override(self, method: Node) -> Override:
        bases, types = self._graph.overridden(method), self._graph.receivers(method)
        return method.index, _places(bases), None if types is None else _places(types)


def _places(nodes: list[Node]) -> list[Place]:
    return [(path, index) for path, index in nodes]
