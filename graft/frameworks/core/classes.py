"""Questions about classes and their members, for frameworks that are built on subclassing."""

from graft.frameworks.core.base import Framework, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import UNKNOWN, Definition, Values
from graft.languages.builder import Draft
from graft.languages.recorder import Recorder
from graft.model.facts import FILE
from graft.model.graph import Node


def class_around(file: Recorder) -> Draft | None:
    """The class in whose body the current call stands."""
    owner = file.symbols[file.code.owner] if file.code.owner != FILE else None
    return owner if owner and owner.kind == "class" else None


def nodes_in(values: Values) -> list[Node]:
    return [each.node for each in values if type(each) is Definition]


class Classes(Framework):
    def declared_in(self, owner: Node, name: str) -> Node | None:
        """A member that a class or one of its bases in the tree declares."""
        found = (self.tree.child(each, name) for each in self.tree.supertypes(owner))
        return next(filter(None, found), None)

    def attribute(self, owner: Node, name: str) -> Values:
        """What a class attribute, such as `model`, holds."""
        found = self.declared_in(owner, name)
        return self.tree.read(owner.path, (Definition(found),)) if found else ()

    def classes(self, fact: Fact, detail: str) -> list[Node]:
        named = nodes_in(self.tree.values(fact.path, fact.expr(detail)))
        return [each for each in named if self.is_class(each)]

    def is_class(self, node: Node) -> bool:
        return node.index != FILE and self.tree.symbol(node).kind == "class"

    def parent(self, node: Node) -> Node:
        return Node(node.path, FILE if node.index == FILE else self.tree.symbol(node).parent)

    @remembered(frozenset({"?"}))
    def outside_bases(self, node: Node) -> frozenset[str]:
        """Its `bases`, without the names by which the project's own were imported."""
        tops = {each: each.partition(".")[0] for each in self.tree.bases(node)}
        own = {top for top in set(tops.values()) if self._is_own_package(node.path, top)}
        return frozenset(each for each, top in tops.items() if top not in own)

    def _is_own_package(self, path: str, name: str) -> bool:
        found = self.tree.dotted(path, name) if name.isidentifier() else (UNKNOWN,)
        return name not in self.packages and (not found or bool(nodes_in(found)))

    def descendants(self, node: Node) -> list[Node]:
        found = {node: None}
        for each in (pending := [node]):
            fresh = [sub for sub in self.tree.subtypes(each) if sub not in found]
            found.update(dict.fromkeys(fresh))
            pending += fresh
        return list(found)[1:]
