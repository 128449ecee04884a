"""What runs a symbol although no line of code names it, and which symbols are tests."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from graft.languages import rules_of
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node, Place
from graft.model.roles import TEST, role_of
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.sources import Sources
    from graft.resolve.graph import Graph


class Implied(NamedTuple):
    """For one file, by the symbols' positions."""

    tests: Collection[int]
    """Test functions, or the file if its cases have no names of their own."""
    always: dict[int, list[Place]]
    if_unused: dict[int, list[Place]]
    """Assumed callers of a symbol with no explicit references."""
    others: Collection[str]
    """The other files that those mention."""


def implied(view: "Sources", graph: "Graph", path: str) -> Implied:
    symbols, in_tests = view.outline(path), view.role(path) == TEST
    tests = {n for n, symbol in enumerate(symbols) if symbol.flags & f.TEST}
    if not in_tests and tests and not rules_of(view.language(path)).tests_beside_code:
        tests = set()
    always: dict[int, list[Place]] = {}
    if_unused: dict[int, list[Place]] = {}
    for index in sorted(tests) if in_tests else ():
        for scope in {FILE, symbols[index].parent}:
            always.setdefault(scope, []).append((path, index))
    is_open: dict[int, bool] = {}
    assumed = graph.assumed_callers(path)
    for index, symbol in enumerate(symbols):
        if index in tests or index in always:
            continue
        if index in assumed:
            always[index] = [(node.path, node.index) for node in assumed[index]]
            continue
        owner = symbol.parent
        while owner > FILE and symbols[owner].flags & f.HIDDEN:
            owner = symbols[owner].parent
        kind = symbols[owner].kind if owner > FILE else ""
        if kind in f.CALLABLE_KINDS or kind in f.VALUE_KINDS:
            if_unused[index] = [(path, owner)]
        elif kind in f.TYPE_KINDS and symbol.kind in f.CALLABLE_KINDS:
            # The language calls operators, and a library calls the methods that replace its own.
            if symbol.short[:2] == symbol.short[-2:] == "__" and symbol.kind != "constructor":
                always[index] = [(path, owner)]
                continue
            if owner not in is_open:
                is_open[owner] = owner in always or graph.inherits_unseen(Node(path, owner))
            if is_open[owner]:
                if_unused[index] = [(path, owner)]
    if in_tests and not tests and _runs_as_a_whole(view, path):
        tests.add(FILE)
        # A class's body may hold the cases, as blocks without names.
        for index, symbol in enumerate(symbols):
            if symbol.kind == "class" and symbol.short.endswith(("Test", "Spec")):
                always.setdefault(index, []).append((path, FILE))
    others = {user[0] for users in always.values() for user in users} - {path}
    return Implied(tests, always, if_unused, others)


def _runs_as_a_whole(view: "Sources", path: str) -> bool:
    *folders, name = path.split("/")
    return not rules_of(view.language(path)).tests_are_functions and (
        role_of(name) == TEST or "__tests__" in folders or folders[-1:] in (["test"], ["tests"])
    )
