"""Asking the frameworks of a tree what the language alone cannot say."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from graft.frameworks import FRAMEWORKS, frameworks_of
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.records import RESULT, Label, Labels, records_key
from graft.resolve.aliases import Aliases
from graft.resolve.hierarchy import Hierarchy
from graft.resolve.memo import Table
from graft.resolve.resolver import Resolver
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import External, Foreign, Instance, Value, Values

if TYPE_CHECKING:
    from graft.frameworks.core.base import Framework
    from graft.frameworks.core.tree import Fact
    from graft.frameworks.core.values import Values as PlainValues
    from graft.resolve.key_uses import KeyUses
    from graft.resolve.tree import ResolvedTree


class Hooks:
    """A framework is imported only if the tree has one of its records, and is asked something."""

    def __init__(self, resolver: Resolver, hierarchy: Hierarchy, aliases: Aliases) -> None:
        self._resolver, self._hierarchy, self._aliases = resolver, hierarchy, aliases
        self._remember = resolver.memo.remember
        self._by_language: dict[str, list[Framework]] = {}
        self._by_package: dict[tuple[str, str], list[Framework]] = {}
        self._by_type: Table[Entity, Framework] = resolver.memo.by_entity({})
        self._labels: Table[Entity, Label] = {}
        self._results: dict[Unit, dict[int, list[Fact]]] = resolver.memo.by_unit({})

    @cached_property
    def tree(self) -> "ResolvedTree":
        from graft.resolve.tree import ResolvedTree

        return ResolvedTree(self._resolver, self._hierarchy, self._aliases)

    @cached_property
    def key_uses(self) -> "KeyUses":
        from graft.resolve.key_uses import KeyUses

        return KeyUses(self._resolver, self.tree)

    def is_active(self, name: str) -> bool:
        if package := FRAMEWORKS[name].package:
            return package in self._npm_packages
        return bool(self._resolver.view.having(records_key(name)))

    @cached_property
    def _npm_packages(self) -> set[str]:
        """Those that frameworks are known by, and that a manifest names."""
        view, found = self._resolver.view, set[str]()
        packages = [each.package for each in FRAMEWORKS.values() if each.package]
        for path in view.manifests:
            text = view.consult(path) or b"" if path.endswith("package.json") else b""
            found.update(name for name in packages if f'"{name}"'.encode() in text)
        return found

    @cached_property
    def active(self) -> "list[Framework]":
        return [self.tree.framework(name) for name in FRAMEWORKS if self.is_active(name)]

    def _serving(self, unit: Unit) -> "list[Framework]":
        language = unit.rules.language
        if language not in self._by_language:
            names = filter(self.is_active, frameworks_of(language))
            self._by_language[language] = [self.tree.framework(name) for name in names]
        return self._by_language[language]

    def _owning(self, unit: Unit, outside: str) -> "list[Framework]":
        if not (serving := self._serving(unit)):
            return serving
        key = (unit.rules.language, outside)
        if key not in self._by_package:
            self._by_package[key] = [each for each in serving if each.answers_for(outside)]
        return self._by_package[key]

    def _inward(
        self, found: "PlainValues", name: str = "", receiver: Value | None = None
    ) -> Values:
        from graft.resolve.translation import inward

        return inward(self._resolver, found, name, receiver)

    # --- For the resolver. Each gives nothing if no framework has an answer. ---

    def member(self, unit: Unit, owner: Value, name: str) -> Values:
        """The owner is an instance, a class itself, an outside name or a framework's own value."""
        asked: Sequence[Framework] = ()
        held = owner.args[0][0] if type(owner) is Foreign and owner.name == "type" else owner
        if type(held) is Instance:
            if self._serving(held.entity.unit):
                asked = self._remember(self._by_type, held.entity, self._extended_by, held.entity)
        elif type(held) is External:
            asked = self._owning(unit, held.name)
        elif type(held) is Foreign and (prefix := held.name.partition(":")[0]) in FRAMEWORKS:
            asked = [self.tree.framework(prefix)]
        for framework in asked:
            from graft.resolve.translation import outward

            for each in outward(self._resolver, (owner,)):
                if found := framework.member_from(unit.path, each, name):
                    return self._inward(found, name, owner)
        return ()

    def read_field(self, owner: Instance, name: str, declared: Values, receiver: Value) -> Values:
        entity = owner.entity
        if not self._serving(entity.unit):
            return ()
        for framework in self._remember(self._by_type, entity, self._extended_by, entity):
            from graft.frameworks.core.values import Instance as PlainInstance
            from graft.resolve.translation import outward

            known = outward(self._resolver, declared)
            if found := framework.read_field(PlainInstance(entity.node), name, known):
                return declared if found == known else self._inward(found, name, receiver)
        return ()

    def _extended_by(self, entity: Entity) -> "tuple[Framework, ...]":
        return tuple(each for each in self._serving(entity.unit) if each.extends(entity.node))

    def lookup(self, unit: Unit, name: str) -> Values:
        for framework in self._serving(unit):
            if found := framework.lookup(unit.path, name):
                return self._inward(found, name)
        return ()

    def imports_name(self, unit: Unit, name: str) -> bool:
        return any(e.imports_names and e.lookup(unit.path, name) for e in self._serving(unit))

    def value(self, unit: Unit, marked: int) -> Values:
        if unit not in self._results:
            results = self._results[unit] = {}
            for name in dict.fromkeys(r.framework for r in unit.records if r.role == RESULT):
                for fact in self.tree.facts(unit.path, RESULT, name):
                    results.setdefault(fact.expr("result"), []).append(fact)
        for fact in self._results[unit].get(marked, ()):
            framework = self.tree.framework(fact.record.framework)
            if framework.confirms(fact) and (found := framework.value(fact)):
                return self._resolver.contents(unit, self._inward(found))
        return ()

    def type_name(self, unit: Unit, outside: str) -> str:
        names = (each.types.get(outside) for each in self._owning(unit, outside))
        return next(filter(None, names), "")

    def label(self, entity: Entity) -> Label | None:
        """Of a tentative symbol."""
        return next(iter(self._remember(self._labels, entity, self._find_label, entity)), None)

    def _find_label(self, entity: Entity) -> tuple[Label, ...]:
        if name := entity.unit.declarers.get(entity.index):
            framework = self.tree.framework(name)
            for fact in framework.declarations_of(entity.node):
                if framework.confirms(fact) and (label := framework.label(fact)):
                    return (label,)
        return ()

    # --- For the graph ---

    def labels(self, unit: Unit) -> Labels:
        tentative = (each for each in map(unit.entity, unit.declarers) if each.flags & f.TENTATIVE)
        return {each.index: label for each in tentative if (label := self.label(each))}

    def names(self, node: Node) -> Iterator[str]:
        return (name for framework in self.active for name in framework.names(node))

    def keys(self, node: Node) -> list[tuple[str, str]]:
        return [key for framework in self.active for key in framework.keys(node)]

    def users(self, node: Node) -> list[tuple[Node, int]]:
        by_target, _ = self.key_uses.having(frozenset(self.keys(node)))
        return [(edge.source, edge.line) for edge in by_target.get(node, ())]

    def migration_folders(self, node: Node) -> list[str]:
        return [folder for each in self.active for folder in each.migration_folders(node)]

    def entry(self, node: Node) -> str:
        return next(filter(None, (framework.entry(node) for framework in self.active)), "")

    def assumed_callers(self, unit: Unit) -> dict[int, list[Node]]:
        found: dict[int, list[Node]] = {}
        for framework in self._serving(unit):
            for index, callers in framework.assumed_callers(unit.path).items():
                found.setdefault(index, []).extend(callers)
        return found
