"""What runs a symbol although no line of code names it."""

import re
from typing import TYPE_CHECKING

from graft.change.types import has_foreign_base
from graft.languages.rules import folder_of
from graft.model import facts as f
from graft.model.facts import FILE, Symbol
from graft.model.graph import Node
from graft.model.roles import TEST, role_of

if TYPE_CHECKING:
    from graft.index.view import View

_TESTS_BESIDE_CODE = frozenset({"rust", "zig"})
_SHARED_FIXTURES = "conftest.py"


def is_test(view: "View", node: Node) -> bool:
    """A test function, or a test file whose cases have no names of their own."""
    if node.index != FILE:
        return bool(view.outline(node.path)[node.index].flags & f.TEST) and (
            view.role(node.path) == TEST or view.language(node.path) in _TESTS_BESIDE_CODE
        )
    name = node.path.rpartition("/")[2]
    if view.role(node.path) != TEST or name == _SHARED_FIXTURES:
        return False
    if any(symbol.flags & f.TEST for symbol in view.outline(node.path)):
        return False
    runs_as_a_whole = view.language(node.path) not in ("python", "go")
    folders = node.path.split("/")[:-1]
    return runs_as_a_whole and (
        role_of(name) == TEST or "__tests__" in folders or folders[-1:] in (["test"], ["tests"])
    )


def implied_dependents(view: "View", node: Node, is_used: bool) -> list[Node]:
    """`is_used`: some line does name it."""
    symbols = view.outline(node.path)
    in_tests = view.role(node.path) == TEST
    if node.index == FILE:
        return _tests_within(node, symbols) if in_tests else []
    symbol = symbols[node.index]
    if in_tests:
        if symbol.flags & f.TEST:
            return []
        if symbol.kind in f.TYPE_KINDS and (tests := _tests_within(node, symbols)):
            return tests
        if symbol.flags & f.WRAPPED and (users := _fixture_users(view, node, symbol)):
            return users
    owner = Node(node.path, symbol.parent)
    while owner.index != FILE and symbols[owner.index].flags & f.HIDDEN:
        owner = Node(node.path, symbols[owner.index].parent)
    if owner.index == FILE:
        return []
    kind = symbols[owner.index].kind
    if kind in f.CALLABLE_KINDS or kind in f.VALUE_KINDS:
        return [] if is_used else [owner]
    if kind in f.TYPE_KINDS and symbol.kind in f.CALLABLE_KINDS:
        # The language calls operators, and a library calls the methods that replace its own.
        is_special = symbol.short.startswith("__") and symbol.short.endswith("__")
        if is_special and symbol.kind != "constructor":
            return [owner]
        if not is_used and (
            (in_tests and _tests_within(owner, symbols)) or has_foreign_base(view, owner)
        ):
            return [owner]
    return []


def _tests_within(scope: Node, symbols: list[Symbol]) -> list[Node]:
    return [
        Node(scope.path, index)
        for index, symbol in enumerate(symbols)
        if symbol.flags & f.TEST and scope.index in (FILE, symbol.parent)
    ]


def _fixture_users(view: "View", node: Node, fixture: Symbol) -> list[Node]:
    """A pytest fixture is asked for by a parameter's name, unless it applies to every test."""
    heading = view.source(node.path)[fixture.start : fixture.signature[0]]
    if b"fixture" not in heading:
        return []
    automatic = re.search(rb"autouse\s*=\s*True", heading)
    renamed = re.search(rb"""\bname\s*=\s*["'](\w+)""", heading)
    name = renamed[1].decode() if renamed else fixture.short
    paths = [node.path]
    if node.path.rpartition("/")[2] == _SHARED_FIXTURES:
        paths = [path for path in view.under(folder_of(node.path)) if view.role(path) == TEST]
    return [
        Node(path, index)
        for path in paths
        for index, symbol in enumerate(view.outline(path))
        if symbol.flags & (f.TEST if automatic else f.TEST | f.WRAPPED)
        and (fixture.parent in (FILE, symbol.parent))
        and (automatic or any(param[0] == name for param in symbol.params or ()))
    ]
