"""Which occurrences of a name are definitions, or uses that are bound to one."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property

from graft.index.view import View
from graft.model.facts import DEFINES, FIELDS, FILE, IMPORTS, USES, is_addressable
from graft.model.graph import Node

Binding = tuple[int, Node, int]
"""A line, what a use on it is bound to, and the kind of edge."""


class BoundLines:
    """A use that is not sure, or that leads outside the repository, is not counted as bound.

    A library may hand out the repository's own names: Django's `settings`, a Laravel facade.
    """

    def __init__(self, view: View, name: str, own: Collection[Node]) -> None:
        """`own` are the definitions that the question is about."""
        self._view, self._name, self._own = view, name, own

    def elsewhere(self, path: str) -> Counter[int]:
        """How many occurrences on each line are known to mean something else."""
        outline = self._view.sources.outline(path)
        lines = Counter(s.line for s in outline if s.short == self._name and is_addressable(s))
        uses = {each[:2] for each in self._bindings(path) if each[1] not in self._own}
        # One use may have several targets, such as a class and its constructor.
        lines.update({line for line, _ in uses})
        return lines

    def imports(self, path: str) -> set[int]:
        """The lines that import one of the definitions in question."""
        found = self._bindings(path)
        return {line for line, target, kind in found if kind == IMPORTS and target in self._own}

    def _bindings(self, path: str) -> list[Binding]:
        if self._view.snapshot.has_edges:
            return self._stored.get(path, [])
        if not self._definitions or path not in self._users:
            return []
        graph = self._view.graph
        sure = graph.bound_elsewhere(path, self._name)
        return [
            (site.line, target, site.kind)
            for site, targets, *_ in graph.outcomes(path, [self._name])
            if site.line in sure or site.kind == IMPORTS
            for target in targets
            if target in self._definitions
        ]

    @cached_property
    def _users(self) -> set[str]:
        return set(self._view.having(USES + self._name))

    @cached_property
    def _stored(self) -> dict[str, list[Binding]]:
        found: dict[str, list[Binding]] = {}
        edges = self._view.snapshot.edges
        unsure = {(site.source.path, site.line) for site, _ in edges.open_uses(self._name)}
        for node in self._definitions:
            for (path, _), kind, line in edges.direct_uses(*node):
                if kind == IMPORTS or (path, line) not in unsure:
                    found.setdefault(path, []).append((line, node, kind))
        return found

    @cached_property
    def _definitions(self) -> set[Node]:
        """Every symbol of that name, and every file that an import could call so."""
        return {*self._symbols(), *self._files()}

    def _symbols(self) -> Iterator[Node]:
        sources, name = self._view.sources, self._name
        for path in {*sources.having(DEFINES + name), *sources.having(FIELDS + name)}:
            for index, symbol in enumerate(sources.outline(path)):
                if symbol.short.lstrip("@") == name.lstrip("@") and is_addressable(symbol):
                    yield Node(path, index)

    def _files(self) -> Iterator[Node]:
        for path in self._view.files:
            if self._name in path and stem_of(path) == self._name:
                yield Node(path, FILE)


_STANDS_FOR_ITS_FOLDER = frozenset({"__init__", "index", "mod", "init", "page", "route", "+page"})


def stem_of(path: str) -> str:
    """The shortest name by which code refers to a file."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0] or name
    return folders[-1] if folders and stem in _STANDS_FOR_ITS_FOLDER else stem
