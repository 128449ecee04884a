"""What surrounds a symbol in the graph, as `pack` and `symbol` list it."""

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from graft.application.templates import is_template
from graft.model.command import Row
from graft.model.facts import CALLS, CONTAINER_KINDS, FILE, HIDDEN, IMPORTS, OVERRIDES, TEST, USES
from graft.model.graph import Edge, Node
from graft.model.roles import PRODUCTION
from graft.model.roles import TEST as TEST_FILE
from graft.render.text import count, place

if TYPE_CHECKING:
    from graft.index.view import View

RELATIONS = {
    "callers": "used by",
    "callees": "uses",
    "overrides": "same method in related types",
    "tests": "tests",
}
_HUB = 150
"""A name that so many files use is too costly to resolve in passing."""
_TEST_DEPTH, _TEST_FRONTIER = 3, 4
_SIGNATURE_WIDTH = 110

Found = dict[Node, int]
"""Each neighbour, with the line to open."""


def is_hub(view: "View", node: Node) -> bool:
    if view.snapshot.exact:
        return False
    nodes = _outermost(view, node.path) if node.index == FILE else [node]
    return sum(len(view.having(USES + view.graph.symbol(each).short)) for each in nodes) > _HUB


def is_run(view: "View", node: Node) -> bool:
    """Whether its users run it. Those of a file of code only import it."""
    return node.index != FILE or is_template(view, node.path)


def file_users(view: "View", path: str) -> list[Edge]:
    """One edge from each other file that imports a file or uses its definitions: the first.

    A template has every use of its name as well, as a function does.
    """
    edges = [
        edge
        for node in (Node(path, FILE), *_outermost(view, path))
        for edge in view.snapshot.callers(node, imports=True, unresolved=False).edges
        if edge.source.path != path and not edge.via
    ]
    first: dict[str, Edge] = {}
    for edge in sorted(edges, key=lambda edge: (edge.line, edge.target, edge.kind)):
        first.setdefault(edge.source.path, edge)
    if not is_template(view, path):
        return list(first.values())
    named = [edge for edge in edges if edge.target.index == FILE]
    users = {edge.source.path for edge in named}
    return named + [edge for user, edge in first.items() if user not in users]


def _outermost(view: "View", path: str) -> list[Node]:
    """What another file can name without naming anything else of this one."""
    outline = view.outline(path)

    def is_outermost(index: int) -> bool:
        parent = outline[index].parent
        if parent <= FILE:
            return True
        is_wrapper = outline[parent].flags & HIDDEN or outline[parent].kind in CONTAINER_KINDS
        return bool(is_wrapper) and is_outermost(parent)

    return [node for node in view.outlines.nodes(path) if is_outermost(node.index)]


def neighbours(view: "View", node: Node, with_callers: bool = True) -> dict[str, Found]:
    """For each of the `RELATIONS`, the nearest first."""
    graph = view.graph
    users = _users(view, node) if with_callers else {}
    outward = [e for e in graph.callees(node) if e.kind not in (OVERRIDES, IMPORTS)]
    outward = [edge for edge in outward if not graph.is_field(edge.target)]
    # `Type.method()` also uses the type, which goes without saying.
    owners = {Node(e.target.path, graph.symbol(e.target).parent) for e in outward}
    outward = [edge for edge in outward if edge.kind == CALLS or edge.target not in owners]
    outward.sort(key=lambda edge: (edge.kind != CALLS, edge.line))
    bases = graph.overridden(node)
    related = [
        *bases,
        *graph.overriders(node),
        *(n for b in bases[:1] for n in graph.overriders(b)),
    ]
    related.sort(key=lambda each: view.role(each.path) != PRODUCTION)
    found = {
        "callers": {user: line for user, line in users.items() if not _is_test(view, user)},
        "callees": {edge.target: graph.symbol(edge.target).line for edge in outward},
        "overrides": {each: graph.symbol(each).line for each in related},
        "tests": _tests(view, users),
    }
    for group in found.values():
        group.pop(node, None)
    return found


def _is_test(view: "View", node: Node) -> bool:
    if view.role(node.path) == TEST_FILE:
        return True
    return node.index != FILE and bool(view.graph.symbol(node).flags & TEST)


def _users(view: "View", node: Node) -> Found:
    def order(edge: Edge) -> tuple[object, ...]:
        path = edge.source.path
        return view.role(path) != PRODUCTION, bool(edge.via), edge.kind != CALLS, path, edge.line

    found: Found = {}
    if node.index == FILE:
        edges = file_users(view, node.path)
    else:
        edges = view.snapshot.callers(node, unresolved=False).edges
    for edge in sorted(edges, key=order):
        found.setdefault(edge.source, edge.line)
    return found


def _tests(view: "View", users: Found) -> Found:
    """The tests that use a symbol, or else those that reach it in the fewest steps."""
    seen = set(users)
    for depth in range(1, _TEST_DEPTH + 1):
        tests = {user: line for user, line in users.items() if _is_test(view, user)}
        if tests or depth == _TEST_DEPTH:
            return tests
        frontier = [n for n in list(users)[:_TEST_FRONTIER] if is_run(view, n)]
        reached = (_users(view, node) for node in frontier if not is_hub(view, node))
        users = {n: line for found in reached for n, line in found.items() if n not in seen}
        seen.update(users)
    return {}


def listed(
    view: "View",
    found: dict[str, Found],
    most: int,
    admits: Callable[[str], bool] = lambda path: True,
) -> Row:
    """The fields that a row gains: the first few of each relation, and how many were left out."""
    graph = view.graph
    fields: Row = {
        relation: [
            {
                "path": node.path,
                "name": graph.name(node),
                "line": line,
                "kind": "file" if node.index == FILE else graph.symbol(node).kind,
                "signature": graph.signature(node),
            }
            for node, line in islice((each for each in group.items() if admits(each[0].path)), most)
        ]
        for relation, group in found.items()
    }
    fields["omitted"] = {name: len(group) - len(fields[name]) for name, group in found.items()}
    return fields


def neighbours_text(row: Row) -> list[str]:
    from graft.render.hits import headline  # `callers` needs this module, but not that one.

    lines = [f"entry: {row['entry']}"] if "entry" in row else []
    for relation, title in RELATIONS.items():
        rows, rest = row.get(relation, []), row.get("omitted", {}).get(relation, 0)
        if rows:
            lines.append(f"{title} ({len(rows)} of {len(rows) + rest:,}):" if rest else f"{title}:")
        elif rest:
            lines.append(f"{title}: {rest:,} left out")
        for each in rows:
            lines.append(
                "  " + (place(each) if relation == "tests" else headline(each, _SIGNATURE_WIDTH))
            )
    if row.get("unresolved"):
        lines.append(f"{count(row['unresolved'], 'more use')} of the name could not be bound")
    if row.get("mentions"):
        lines.append(
            f"at least {count(row['mentions'], 'other line')} may name it; see graft callers"
        )
    if row.get("skipped"):
        lines.append(f"{count(row['skipped'], 'skipped file')} may use it; see graft callers")
    if row.get("hub"):
        lines.append("used by: not looked up, as the name is common; see graft callers")
    return lines
