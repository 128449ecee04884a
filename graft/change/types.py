"""Questions about the type around a method, and the language that it is in."""

from typing import TYPE_CHECKING

from graft.languages import rules_of
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node

if TYPE_CHECKING:
    from graft.index.view import View
    from graft.languages.rules import Rules


def rules_for(view: "View", path: str) -> "Rules":
    language = view.language(path)
    return rules_of(language)(view, language)


def owner_of(view: "View", member: Node) -> Node | None:
    """The type that has a method, which some languages declare apart from it."""
    symbol = view.graph.symbol(member)
    if symbol.parent > FILE and view.outline(member.path)[symbol.parent].kind != f.EXTENSION:
        return Node(member.path, symbol.parent)
    name, folder = symbol.name.rpartition(".")[0], member.path.rpartition("/")[0]
    types = [n for n in view.graph.named(name) if view.graph.symbol(n).kind in f.TYPE_KINDS]
    nearby = [node for node in types if node.path.rpartition("/")[0] == folder]
    return next(iter(nearby or types), None)


def supertypes(view: "View", node: Node) -> list[Node]:
    found = [node]
    for each in found:
        found += [base for base in view.graph.bases(each) if base not in found]
    return found[1:]


def subtypes(view: "View", node: Node) -> list[Node]:
    found = [node]
    for each in found:
        found += [heir for heir in view.graph.subtypes(each) if heir not in found]
    return found[1:]


def is_method(view: "View", node: Node) -> bool:
    return node.index != FILE and view.graph.symbol(node).kind == "method"


def implements(view: "View", owner: Node, method: Node) -> bool:
    return any(owner_of(view, each) == owner for each in view.graph.overriders(method))
