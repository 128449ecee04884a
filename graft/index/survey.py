"""The full pass that makes a snapshot."""

import marshal
from array import array
from collections import defaultdict
from math import log1p
from typing import TYPE_CHECKING

from graft.index.implied import implied
from graft.index.usage import Tally
from graft.model.facts import DEFINES, FILE, IMPORTS, OVERRIDES
from graft.model.graph import EXACT, Node
from graft.model.roles import PRODUCTION
from graft.resolve.graph import Graph

if TYPE_CHECKING:
    from graft.index.view import View

_FILES_PER_GRAPH = 4000
"""What a graph has worked out is dropped after this many files, which bounds memory."""
_FROM_PRODUCTION, _FROM_ELSEWHERE, _FROM_ITSELF = 1.0, 0.1, 0.2
"""What one using file adds to a rank."""

Packed = dict[str, bytes]


def survey(view: "View") -> tuple[Packed, ...]:
    """Ranks by path, edges by target path, unresolved uses by name, dispatch, what is implied."""
    numbers = {path: number for number, path in enumerate(view.files)}
    edges: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
    sites: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
    scores: defaultdict[str, dict[int, float]] = defaultdict(dict)
    receivers: defaultdict[Node, set[Node]] = defaultdict(set)
    overriding: set[Node] = set()
    unspoken: Packed = {}
    tally, graph = Tally(view), Graph(view, view.answers.of)
    for number, path in enumerate(view.files):
        if number and number % _FILES_PER_GRAPH == 0:
            graph = Graph(view, view.answers.of)
        used = set()
        for source, target, kind, line, confidence, _, receiver in graph.edges(path):
            if kind == OVERRIDES:
                overriding.add(source)
                continue
            if receiver:
                receivers[target].add(receiver)
            held = (numbers[receiver.path], receiver.index) if receiver else (-1, -1)
            row = (target.index, number, source.index, kind, line, confidence == EXACT, *held)
            edges[target.path].extend(row)
            if kind != IMPORTS:
                used.add(target)
        unspoken[path] = marshal.dumps(tuple(implied(view, graph, path)))
        for site, bare in graph.open_uses(path):
            sites[site.name].extend((number, site.source.index, site.line, site.kind, bare))
        if view.role(path) == PRODUCTION:
            tally.add(path, used)
        weight = _FROM_PRODUCTION if view.role(path) == PRODUCTION else _FROM_ELSEWHERE
        for other, index in sorted(used | {(p, FILE) for p, _ in used if p != path}):
            gain = weight * _FROM_ITSELF if other == path else weight
            scores[other][index] = scores[other].get(index, 0) + gain
        view.index.progress("Linking", number + 1, len(numbers))
    tally.keep()
    return (
        _ranks(view, scores),
        {path: rows.tobytes() for path, rows in edges.items()},
        {name: rows.tobytes() for name, rows in sites.items() if view.having(DEFINES + name)},
        _dispatch(graph, numbers, overriding, receivers),
        unspoken,
    )


def _dispatch(
    graph: Graph, numbers: dict[str, int], overriding: set[Node], receivers: dict[Node, set[Node]]
) -> Packed:
    """For each overriding method, the calls of its bases that may run it, by their receivers."""
    found: dict[str, dict[int, list[object]]] = {}
    for node in sorted(overriding):
        for base in graph.overridden(node):
            possible = [
                each for each in sorted(receivers.get(base, ())) if graph.may_run(node, each)
            ]
            if possible:
                row = (numbers[base.path], base.index, [(numbers[p], i) for p, i in possible])
                found.setdefault(node.path, {}).setdefault(node.index, []).append(row)
    return {path: marshal.dumps(rows) for path, rows in found.items()}


def _ranks(view: "View", scores: dict[str, dict[int, float]]) -> Packed:
    scale = 255 / log1p(max((max(each.values()) for each in scores.values()), default=1))
    ranks = {}
    for path, by_index in scores.items():
        scaled = {index: max(round(log1p(score) * scale), 1) for index, score in by_index.items()}
        own, outline = scaled.pop(FILE, 0), view.outline(path)
        by_name = {
            outline[index].name: scaled[index] for index in sorted(scaled, key=scaled.__getitem__)
        }
        ranks[path] = bytes([own]) + marshal.dumps(by_name)
    return ranks
