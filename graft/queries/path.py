"""`graft path`: the shortest chain of calls from one symbol to another."""

from typing import Any

from graft.index.context import Context
from graft.model.command import Command, Options, Param
from graft.model.facts import CALLS, EDGE_KINDS, FILE, REFERENCES, TYPE_KINDS
from graft.model.graph import INFERRED, Edge, Node
from graft.queries.lookup import find_symbols
from graft.render.text import count, marked_place, place, quoted


def run(context: Context, source: str, target: str) -> dict[str, Any]:
    graph = context.view.graph
    starts, ends = find_symbols(context, source), set(find_symbols(context, target))
    # A function that is only passed along is a weaker link, so it is tried second.
    chain = _shortest(context, starts, ends, {CALLS})
    if chain is None:
        chain = _shortest(context, starts, ends, {CALLS, REFERENCES})
    steps: list[dict[str, Any]] = []
    for edge in chain or ():
        text = quoted(context.view.lines(edge.source.path), edge.line)
        step = {"path": edge.source.path, "name": graph.name(edge.source), "line": edge.line}
        step.update(text=text, kind=EDGE_KINDS[edge.kind], confidence=edge.confidence)
        steps.append({**step, "via": graph.name(edge.via)} if edge.via else step)
    if chain is not None:
        steps.append(graph.row(chain[-1].target if chain else min(ends.intersection(starts))))
    return {"found": chain is not None, "steps": steps}


def _shortest(
    context: Context, starts: list[Node], ends: set[Node], kinds: set[int]
) -> list[Edge] | None:
    graph = context.view.graph
    # To start from a type is to start from any of its methods.
    for start in [node for node in starts if graph.symbol(node).kind in TYPE_KINDS]:
        starts = starts + [
            n for n in graph.nodes(start.path) if graph.symbol(n).parent == start.index
        ]
    came_by: dict[Node, Edge | None] = dict.fromkeys(starts)
    queue = list(came_by)
    for node in queue:
        if node in ends:
            chain: list[Edge] = []
            while edge := came_by[node]:
                chain.insert(0, edge)
                node = edge.source
            return chain
        for edge in _onward(context, node, kinds):
            passable = edge.target in ends or context.in_scope(edge.target.path)
            if passable and edge.target not in came_by and edge.target.index != FILE:
                came_by[edge.target] = edge
                queue.append(edge.target)
    return None


def _onward(context: Context, node: Node, kinds: set[int]) -> list[Edge]:
    graph = context.view.graph
    direct = [edge for edge in graph.callees(node) if edge.kind in kinds]
    dispatched = [
        each._replace(confidence=INFERRED)
        for edge in direct
        if edge.receiver
        for override in graph.overriders(edge.target)
        for each in graph.dispatched(override, [edge])
    ]
    return direct + dispatched


def render(result: dict[str, Any], options: Options) -> str:
    if not result["found"]:
        return (
            f"no chain of calls from {options['source']} to {options['target']}; calls on untyped "
            f"receivers are not followed, and graft callers {options['target']} lists those"
        )
    *calls, end = result["steps"]
    lines = [f"  {marked_place(step)}  {step['text']}" for step in calls]
    return "\n".join([f"{count(len(calls), 'step')}:", *lines, f"  {place(end)}"])


COMMAND = Command(
    run,
    render,
    (
        Param(
            "source", str, "The SYMBOL to start at.", positional=True, required=True, metavar="FROM"
        ),
        Param("target", str, "The SYMBOL to reach.", positional=True, required=True, metavar="TO"),
    ),
    "Calls are followed into overriding methods too. When no chain of calls exists, references "
    "count as steps, which finds callbacks and route handlers. Finding no chain is an answer: "
    "the exit status is 0, and JSON has found: false.",
    ("graft path checkout tax_rate", "graft path 'GET /login' Session.save"),
    query=True,
)
