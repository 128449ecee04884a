"""The resolver as frameworks see it. `graft.frameworks.core.tree.Tree` documents each method."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from graft.frameworks import FRAMEWORKS, framework_type
from graft.frameworks.core import values as plain
from graft.frameworks.core.base import Framework, is_within
from graft.frameworks.core.tree import Fact, Route, Source
from graft.frameworks.core.tree import Table as Model
from graft.languages.rules import Files, Module, ancestors, closeness, folder_of, join
from graft.model import facts as f
from graft.model.facts import FILE, Symbol
from graft.model.graph import Node
from graft.model.records import KEY_USE, Text, records_key
from graft.model.roles import TEST, role_of
from graft.resolve import reads
from graft.resolve.aliases import Aliases
from graft.resolve.hierarchy import Hierarchy
from graft.resolve.memo import Table
from graft.resolve.origins import Origins, dotted
from graft.resolve.resolver import Resolver
from graft.resolve.translation import inward, outward
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import AS_CALLEE, AS_VALUE, External, Instance, Values, entity_of, merged

T = TypeVar("T")

_COMMENT = rb"(?m)(?:^|[ \t])(?:#|//)[ \t].*"
_CODE = f.KINDS - f.KEY_KINDS


class ResolvedTree:
    def __init__(self, resolver: Resolver, hierarchy: Hierarchy, aliases: Aliases) -> None:
        self._resolver, self._hierarchy = resolver, hierarchy
        self.view: Files = reads.WatchedClosely(resolver.unwatched, resolver.reads)
        self._note = resolver.reads.add
        self.tracer = Origins(resolver, aliases)
        self._frameworks: dict[str, Framework] = {}
        self._remembered: Table[Hashable, Any] = {}
        self._facts: dict[Unit, dict[tuple[int, str], list[Fact]]] = resolver.memo.by_unit({})
        self._children: dict[Unit, dict[Hashable, dict[str, Node]]] = resolver.memo.by_unit({})
        self._imports: dict[str, frozenset[str]] = {}
        self._depends: dict[tuple[str, tuple[str, ...]], bool] = {}

    def framework(self, name: str) -> Framework:
        if name not in self._frameworks:
            self._frameworks[name] = framework_type(name)(name, self)
        return self._frameworks[name]

    def remember(self, key: Hashable, work: Callable[[], T], meanwhile: T) -> T:
        found = self._resolver.memo.remember(self._remembered, key, lambda: (work(),))
        return found[0] if found else meanwhile

    # --- Records ---

    def _entity(self, node: Node) -> Entity:
        return self._resolver.unit(node.path).entity(node.index)

    def symbol(self, node: Node) -> Symbol:
        return self._resolver.unit(node.path).symbols[node.index]

    def child(self, owner: Node, name: str) -> Node | None:
        self._note((owner.path, reads.CHILD + name))
        return self._children_of(owner).get(name)

    def children(self, owner: Node, kinds: Collection[str]) -> Mapping[str, Node]:
        holder = "" if owner.index == FILE else self.symbol(owner).name
        for kind in kinds:
            self._note((owner.path, f"{reads.CHILDREN}{kind} {holder}"))
        return self._children_of(owner, kinds)

    def _children_of(self, owner: Node, kinds: Collection[str] = _CODE) -> dict[str, Node]:
        unit = self._resolver.unit(owner.path)
        known = self._children.setdefault(unit, {})
        if (key := (owner.index, frozenset(kinds))) not in known:
            inside = ((unit.symbols[n], n) for n in unit.inside.get(owner.index, ()))
            known[key] = {
                symbol.short: Node(owner.path, index)
                for symbol, index in inside
                if symbol.kind in kinds and not symbol.flags & f.TENTATIVE
            }
        return known[key]

    def facts(self, path: str, role: int, framework: str) -> Sequence[Fact]:
        if role == KEY_USE:
            self._note((path, reads.RECORDS))
        return self._of_role(path, role, framework)

    def _of_role(self, path: str, role: int, framework: str) -> Sequence[Fact]:
        if (unit := self._resolver.unit(path)) not in self._facts:
            table = self._facts[unit] = {}
            for record in unit.records:
                if record.framework:
                    fact = Fact(self, path, record)
                    table.setdefault((record.role, record.framework), []).append(fact)
        return self._facts[unit].get((role, framework), ())

    def find(self, framework: str, role: int, kind: str) -> Sequence[Fact]:
        paths = self.view.having(records_key(framework, role, kind))
        return [e for path in paths for e in self._of_role(path, role, framework) if e.kind == kind]

    def users(self, node: Node) -> Sequence[tuple[Node, int]]:
        return self._resolver.frameworks.users(node)

    def fill(self, path: str, text: Text, given: Mapping[int, str] | None = None) -> str:
        if len(text) == 1 and isinstance(text[0], str):
            return text[0]
        return self.tracer.fill(self._resolver.unit(path), text, dict(given or {}))

    # --- Expressions ---

    def origins(self, path: str, expr: int) -> frozenset[str]:
        return frozenset(self.tracer.names(self._resolver.unit(path), expr))

    def sources(self, path: str, expr: int) -> frozenset[Source]:
        return frozenset(self.tracer.sources(self._resolver.unit(path), expr))

    def takers(self, path: str, expr: int) -> list[Node]:
        found: list[Node] = []
        for unit, each in (flows := [(self._resolver.unit(path), expr)]):
            if (parameter := self.tracer.parameter(unit, each)) and parameter[0].node not in found:
                found.append(parameter[0].node)
                given = self.tracer.given(unit, each)
                flows += [(caller, p) for caller, text in given for p in text if isinstance(p, int)]
        return found

    def definitions(self, path: str, expr: int) -> list[Node]:
        unit = self._resolver.unit(path)
        for want in (AS_CALLEE, AS_VALUE):
            slots = self._resolver.slots(unit, expr, want)
            found = [entity.node for entity in map(entity_of, slots) if entity]
            found += [Node(p, FILE) for slot in slots if type(slot) is Module for p in slot.paths]
            if found:
                return found
        return []

    def _out(self, values: Values) -> plain.Values:
        return outward(self._resolver, values)

    def values(self, path: str, expr: int) -> plain.Values:
        return self._out(self._resolver.values(self._resolver.unit(path), expr))

    def member(self, path: str, owner: plain.Value, name: str) -> plain.Values:
        self._note((name, reads.NAMED))
        unit = self._resolver.unit(path)
        owners = self._resolver.contents(unit, inward(self._resolver, (owner,)))
        return self._out(
            merged([self._resolver.members.of(unit, o, name, AS_VALUE) for o in owners])
        )

    def read(self, path: str, named: plain.Values) -> plain.Values:
        slots = inward(self._resolver, named)
        return self._out(self._resolver.contents(self._resolver.unit(path), slots))

    def call(self, path: str, functions: plain.Values) -> plain.Values:
        unit = self._resolver.unit(path)
        callees = self._resolver.contents(unit, inward(self._resolver, functions))
        return self._out(self._resolver.calls.result(unit, callees, 0))

    def each(self, path: str, collections: plain.Values) -> plain.Values:
        unit, part = self._resolver.unit(path), self._resolver.selectors.part
        wholes = self._resolver.contents(unit, inward(self._resolver, collections))
        return self._out(merged([part(unit, whole, f.EACH) for whole in wholes]))

    def top_level(self, path: str, name: str) -> plain.Values:
        self._note((name, reads.NAMED))
        self._note((path, reads.CHILD + name))
        unit = self._resolver.unit(path)
        return self._out(self._resolver.names.lookup(unit, name, FILE, AS_VALUE))

    def dotted(self, path: str, name: str) -> plain.Values:
        resolver, words = self._resolver, dotted(name).split(".")
        resolver.reads.update((word, reads.NAMED) for word in words)
        unit = resolver.unit(path)
        found: Values = (External(""),)
        if not unit.rules.namespaces:
            # Asked for a neighbour, since a module does not find itself.
            top = words.pop(0)
            found = (unit.rules.find_module(join(folder_of(path), "_"), top) or External(top),)
        for word in words:
            owners = resolver.contents(unit, found)
            found = merged([resolver.members.of(unit, each, word, AS_VALUE) for each in owners])
        return self._out(found)

    # --- Types ---

    def bases(self, node: Node) -> frozenset[str]:
        return frozenset(self.tracer.bases(self._entity(node)))

    def supertypes(self, node: Node) -> list[Node]:
        members = self._resolver.members
        lineage = members.lineage(self._entity(node))
        return [p.node for a in lineage if type(a) is Instance for p in members.parts(a.entity)]

    def subtypes(self, node: Node) -> list[Node]:
        return [entity.node for entity in self._hierarchy.subtypes(self._entity(node))]

    # --- Projects ---

    def imports(self, path: str) -> frozenset[str]:
        self._note((path, reads.IMPORTS))
        return self._imported(path)

    def imports_from(self, path: str, packages: Collection[str]) -> bool:
        for package in packages:
            self._note((path, reads.IMPORTS_FROM + package))
        return any(is_within(name, packages) for name in self._imported(path))

    def _imported(self, path: str) -> frozenset[str]:
        if path not in self._imports:
            exprs = self._resolver.unit(path).exprs
            specifiers = filter(None, map(f.specifier_of, exprs))
            self._imports[path] = frozenset(dotted(s) for s in specifiers if not s.startswith("."))
        return self._imports[path]

    def depends(self, path: str, packages: Iterable[str]) -> bool:
        key = (folder_of(path), tuple(packages))
        if key not in self._depends:
            names = "|".join(re.escape(name).replace(r"\.", "[./]") for name in key[1])
            pattern = re.compile(rf"(?i)(?<![\w/@-])(?:{names or '(?!)'})(?![\w-])".encode())
            folders = list(ancestors(path))
            files = [each for folder in folders for each in self._manifests.get(folder, ())]
            texts = (re.sub(_COMMENT, b"", self.view.consult(each) or b"") for each in files)
            self._depends[key] = any(map(pattern.search, texts))
        return self._depends[key]

    @cached_property
    def _manifests(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.view.manifests:
            found.setdefault(folder_of(path), []).append(path)
        return found

    # --- Routes ---

    @cached_property
    def active(self) -> list[str]:
        """The frameworks that this tree uses."""
        return [name for name in FRAMEWORKS if self._resolver.frameworks.is_active(name)]

    def routes(self) -> Sequence[Route]:
        def gather() -> Sequence[Route]:
            return [route for name in self.active for route in self.framework(name).routes()]

        return self.remember("routes", gather, ())

    def tables(self) -> Sequence[Model]:
        return [table for name in self.active for table in self.framework(name).tables()]

    def request(self, path: str, method: str, url: str) -> list[Route]:
        from graft.frameworks.core.urls import RouteTable

        table = self.remember("route table", lambda: RouteTable(self.routes()), None)
        found = table.match(method, url) if table else []
        # A server that a test sets up stands for another one, and only for tests.
        found = [each for each in found if _may_reach(path, each.node.path)]
        # Several applications of one repository may have the same path.
        nearest = max((closeness(path, route.node.path) for route in found), default=0)
        return [route for route in found if closeness(path, route.node.path) == nearest]


def _may_reach(path: str, server: str) -> bool:
    return role_of(server) != TEST or role_of(path) == TEST
