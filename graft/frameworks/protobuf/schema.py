"""What the .proto files of a tree declare, and what the names inside them mean."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from graft.frameworks.core.applications import Applications, closest
from graft.frameworks.core.base import URL, Framework, Targets, remembered
from graft.frameworks.core.tree import Fact, Route
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent
from graft.languages.plain import proto as p
from graft.languages.rules import ancestors, closeness
from graft.model.facts import FIELD, FILE
from graft.model.graph import Node
from graft.model.records import DECLARATION, NOTE
from graft.model.tuples import NamedTuple

_VAGUE = frozenset({"proto", "protos", "pb", "gen", "go", "ts", "js", "py", "com", "src", "grpc"})


class Service(NamedTuple):
    declaration: Fact
    rpcs: dict[str, Fact]
    """By `plain` name."""


def plain(name: str) -> str:
    """Generators spell one name as `GetHen`, `getHen`, `get_hen` and `GET_HEN`."""
    return name.replace("_", "").lower()


def last_of(key: str) -> str:
    return key.rpartition(".")[2]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+\d*", text.lower())) - _VAGUE


class Schema(Framework):
    @remembered({})
    def _packages(self) -> Mapping[str, Fact]:
        return {note.path: note for note in self.find(NOTE, p.PACKAGE)}

    @remembered({})
    def _services(self) -> Mapping[str, Sequence[Service]]:
        by_node = {each.node: Service(each, {}) for each in self.find(DECLARATION, p.SERVICE)}
        for rpc in self.find(DECLARATION, p.RPC):
            if service := by_node.get(self.parent(rpc.node)):
                service.rpcs[plain(last_of(rpc.key))] = rpc
        found: dict[str, list[Service]] = {}
        for service in by_node.values():
            found.setdefault(plain(last_of(service.declaration.key)), []).append(service)
        return found

    def parent(self, node: Node) -> Node:
        return Node(node.path, self.tree.symbol(node).parent)

    def service_at(self, node: Node) -> Service:
        named = self._services()[plain(self.tree.symbol(node).short)]
        return next(each for each in named if each.declaration.node == node)

    @remembered(())
    def services(self, name: str, hint: str, path: str) -> Sequence[Service]:
        """Those that generated code means. `hint` is where that code is, or is imported from."""

        def fit(service: Service) -> int:
            return len(self._words_of(service.declaration.path) & _words(hint))

        def nearness(service: Service) -> tuple[bool, int]:
            home = service.declaration.path
            return self._applications.of(home) in ancestors(path), closeness(path, home)

        named = self._services().get(plain(name), ())
        # Each application may have its own copy of one service.
        meant = {each.declaration.key for each in _best(named, fit)}
        return _best([each for each in named if each.declaration.key in meant], nearness)

    @cached_property
    def _applications(self) -> Applications:
        return Applications(self.tree.view)

    def _words_of(self, path: str) -> set[str]:
        package = self._packages()[path]
        return _words(f"{path} {package.key} {package.text('go')}")

    def absent(self, path: str) -> Absent:
        """What a name is that a file lacks."""
        return UNKNOWN if self._packages()[path].text("broken") else MISSING

    def rpcs(self, services: Sequence[Service], name: str) -> Targets:
        found = [each.rpcs[plain(name)].node for each in services if plain(name) in each.rpcs]
        return found or (self.absent(services[0].declaration.path) if services else ())

    @remembered({})
    def by_last_name(self, kind: str) -> Mapping[str, Sequence[Fact]]:
        found: dict[str, list[Fact]] = {}
        for fact in self.find(DECLARATION, kind):
            found.setdefault(plain(last_of(fact.key)), []).append(fact)
        return found

    # --- Hooks ---

    def targets(self, use: Fact) -> Targets:
        return self._imported(use.path, use.key) if use.kind == p.IMPORT else self._type(use)

    def _imported(self, path: str, name: str) -> Targets:
        """The build sets the include paths, so a file that is not here may be elsewhere."""
        named = self._by_file_name().get(name.rpartition("/")[2], ())
        found = [Node(each, FILE) for each in named if f"/{each}".endswith("/" + name)]
        return closest(path, found) or (() if name.startswith("google/") else UNKNOWN)

    @remembered({})
    def _by_file_name(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for path in self._packages():
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def _type(self, use: Fact) -> Targets:
        """A name is looked for in the innermost scope first, and so outward."""
        key = use.key
        scope = [] if key.startswith(".") else use.text("scope").split(".")
        for length in range(len(scope), -1, -1):
            full = ".".join([*scope[:length], key.lstrip(".")]).lstrip(".")
            named = [*self.declared(p.MESSAGE).get(full, ()), *self.declared(p.ENUM).get(full, ())]
            if named:
                return [each for each in named if each.path == use.path] or closest(use.path, named)
        if key.lstrip(".").startswith("google."):
            return ()
        # One in lower case starts with a package, which may have moved to another module.
        return self.absent(use.path) if key[:1].isupper() else UNKNOWN

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        if node.index == FILE and node.path.endswith(".proto"):
            yield p.IMPORT, node.path.rpartition("/")[2]
        for each in self.declarations_of(node):
            if each.kind != FIELD:
                yield (URL, "") if each.kind == p.ROUTE else (p.TYPE, last_of(each.key))

    def routes(self) -> Iterable[Route]:
        declared = self.find(DECLARATION, p.ROUTE)
        return [Route(each.node, each.text("method"), each.key) for each in declared]

    def entry(self, node: Node) -> str:
        kinds = [each.kind for each in self.declarations_of(node)]
        return "an rpc" if p.RPC in kinds else "an rpc service" if p.SERVICE in kinds else ""


def _best(services: Sequence[Service], score: Callable[[Service], Any]) -> list[Service]:
    best = max(map(score, services), default=None)
    return [each for each in services if score(each) == best]


FRAMEWORK = Schema
