"""The code graph of one view. Edges are resolved when they are asked for."""

from collections.abc import Iterable

from graft.languages.rules import Files, Module
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import INFERRED, Callers, Edge, Node, OpenUse, Site
from graft.resolve.fields import accessors
from graft.resolve.outward import Answers, Outward
from graft.resolve.unit import Entity
from graft.resolve.values import AS_CALLEE, Instance

_Uses = tuple[dict[Node, list[Edge]], list[OpenUse]]
"""What the uses of some names come to: edges by their target, and the uses that are open."""


class Graph(Outward):
    def __init__(self, view: Files, answers: Answers | None = None) -> None:
        super().__init__(view, answers)
        self._callers: dict[tuple[Node, bool], Callers] = {}
        self._uses_by_names: dict[tuple[frozenset[str], bool], _Uses] = {}

    # --- Inward ---

    def callers(self, nodes: Iterable[Node], imports: bool = False) -> Callers:
        """The uses of some symbols, with the calls that reach them through a base marked `via`."""
        edges: list[Edge] = []
        sites: dict[Site, None] = {}
        for node in nodes:
            direct = self.direct_callers(node, imports)
            edges += direct.edges
            sites.update(dict.fromkeys(direct.unresolved))
            for base in self.overridden(node):
                edges += self.dispatched(node, self.direct_callers(base).edges)
        return Callers(edges, list(sites))

    def dispatched(self, node: Node, edges: Iterable[Edge]) -> list[Edge]:
        """Of the edges to a method that `node` overrides, those that may run `node` instead."""
        return [
            edge._replace(target=node, via=edge.target, confidence=INFERRED)
            for edge in edges
            if edge.receiver and self.may_run(node, edge.receiver)
        ]

    def may_run(self, method: Node, receiver: Node) -> bool:
        """Whether a value that is known to be of one type could be of the method's type."""
        return self._hierarchy.may_run(self._entity(method), self._entity(receiver))

    def receivers(self, method: Node) -> list[Node] | None:
        """Every type for which `may_run` holds, if they can be listed."""
        found = self._hierarchy.receivers(self._entity(method))
        return None if found is None else [each.node for each in found]

    def direct_callers(self, node: Node, imports: bool = False) -> Callers:
        """The uses that name a symbol itself, without those that reach it through a base."""
        key = (node, imports)
        if key not in self._callers:
            self._callers[key] = self._find_callers(node, imports)
        return self._callers[key]

    def _uses_of(self, names: frozenset[str], imports: bool) -> _Uses:
        """Bound once, because a method and all that override it have the same names."""
        if (names, imports) not in self._uses_by_names:
            by_target: dict[Node, list[Edge]] = {}
            sites: list[OpenUse] = []
            paths = {path for name in names for path in self.view.having(f.USES + name)}
            for unit in map(self._resolver.unit, sorted(paths)):
                refs = [ref for ref in unit.refs_named(names) if imports or ref.kind != f.IMPORTS]
                found, open_uses = self._bind(unit, refs)
                sites += open_uses
                for edge in found:
                    by_target.setdefault(edge.target, []).append(edge)
            self._uses_by_names[names, imports] = by_target, sites
        return self._uses_by_names[names, imports]

    def _find_callers(self, node: Node, imports: bool) -> Callers:
        home = self._resolver.unit(node.path)
        entity = None if node.index == FILE else home.entity(node.index)
        by_target, sites = self._uses_of(frozenset(self.names(node)), imports)
        edges = list(by_target.get(node, ()))
        if keys := self._hooks.keys(node):
            by_target, open_uses = self._hooks.key_uses.having(frozenset(keys))
            edges = list(dict.fromkeys([*edges, *by_target.get(node, ())]))
            sites = sites + open_uses
        if entity and entity.kind == "interface" and home.rules.structural:
            for subtype in self._hierarchy.subtypes(entity):
                implied = self._structure(subtype.unit, subtype.index, subtype.symbol)
                edges += [edge for edge in implied if edge.target == node]
        return Callers(edges, self.may_mean(node, sites, edges) if entity else [])

    def names(self, node: Node) -> set[str]:
        """Every name that a use of a symbol or file can have: its own, aliases and subclasses."""
        if node.index == FILE:
            return self._aliases.names([], [node.path], supplied=self._hooks.names(node))
        entity = self._entity(node)
        builders = self._built_by(entity) if entity.kind == "constructor" else []
        meant = [entity, *builders, *accessors(entity)]
        return self._aliases.names(meant, supplied=self._hooks.names(node))

    def _built_by(self, constructor: Entity) -> list[Entity]:
        """A constructor's type, and the subtypes of every type that inherits it."""
        owner = self._hierarchy.owner(constructor)
        constructors = self._resolver.calls.constructors
        types = [owner] if owner else []
        if owner and owner.unit.rules.inherits_constructors:
            seen = {owner}
            for each in types:
                if each is owner or any(c.entity is constructor for c in constructors(each)):
                    fresh = [sub for sub in self._hierarchy.subtypes(each) if sub not in seen]
                    seen.update(fresh)
                    types += fresh
        return types

    # --- Inheritance ---

    def member(self, node: Node, name: str) -> list[Node]:
        """The definitions that a name means on a type, its own or inherited."""
        found = self._resolver.members.declared(self._entity(node), name, AS_CALLEE)
        return _nodes([member for member, _, _ in found if type(member) is Entity])

    def overrides(self, node: Node) -> list[Node]:
        """The nearest methods that this one replaces."""
        return [] if node.index == FILE else _nodes(self._hierarchy.overrides(self._entity(node)))

    def overridden(self, node: Node) -> list[Node]:
        """The methods that this one replaces, at any remove."""
        return [] if node.index == FILE else _nodes(self._hierarchy.overridden(self._entity(node)))

    def overriders(self, node: Node) -> list[Node]:
        """The methods that replace this one, at any remove."""
        return [] if node.index == FILE else _nodes(self._hierarchy.overriders(self._entity(node)))

    def type_of(self, path: str, expr: int) -> Node | None:
        """The one type of the repository that an expression's value has, if there is one."""
        values = self._resolver.values(self._resolver.unit(path), expr)
        only = values[0] if len(values) == 1 else None
        return next(iter(_nodes([only.entity])), None) if type(only) is Instance else None

    def receiver_files(self, path: str, expr: int) -> list[str]:
        """The files of the type or module in which an expression looks up a member."""
        unit = self._resolver.unit(path)
        expr = f.unscoped(unit.exprs, expr)
        if unit.exprs[expr][f.OP] not in (f.MEMBER, f.INITIALISER):
            return []
        found: list[str] = []
        for value in self._resolver.values(unit, *f.operands(unit.exprs[expr])):
            if type(value) is Module:
                found += value.paths
            elif type(owner := value.entity if type(value) is Instance else value) is Entity:
                found.append(owner.unit.path)
        return found

    def owner(self, member: Node) -> Node | None:
        """The type that has a member, which may be declared apart from it."""
        owner = self._hierarchy.owner(self._entity(member))
        return owner and owner.node

    def bases(self, node: Node) -> list[Node]:
        return [] if node.index == FILE else _nodes(self._hierarchy.bases(self._entity(node)))

    def lacking(self, node: Node, interface: Node) -> list[Node]:
        """Under structural typing, the methods of an interface that a type surely does not have.

        A method with other parameter or result types is one that it does not have.
        """
        entity, wanted = self._entity(node), self._entity(interface)
        return _nodes(self._hierarchy.structural.lacking(entity, wanted))

    def inherits_unseen(self, node: Node) -> bool:
        """Whether a type derives from one outside the repository, whose members are unknown."""
        lineage = self._resolver.members.lineage(self._entity(node))
        return any(type(ancestor) is not Instance for ancestor in lineage)

    def outside_bases(self, node: Node) -> list[str] | None:
        """The full names of a type's bases from outside. None if its members are not all seen."""
        return self._hierarchy.outside_bases(self._entity(node))

    def subtypes(self, node: Node) -> list[Node]:
        return [] if node.index == FILE else _nodes(self._hierarchy.subtypes(self._entity(node)))


def _nodes(entities: list[Entity]) -> list[Node]:
    return [entity.node for entity in entities if f.is_addressable(entity.symbol)]
