"""One tiny, model-written repository for each kind of fault that such tools are known for."""

import json
from pathlib import Path

import pytest
from support.graphs import MemoryView, assert_lazy_equals_full

from graft.model.facts import CALLS
from graft.resolve.graph import Graph

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    view = MemoryView(case["files"])
    graph = Graph(view)

    def label(node):
        return f"{node.path}:{graph.name(node)}"

    symbols = {(label(n), graph.symbol(n).line) for path in view.files for n in graph.nodes(path)}
    edges = [edge for path in view.files for edge in graph.edges(path) if edge.kind == CALLS]
    calls = {(label(edge.source), label(edge.target)) for edge in edges}
    assert {(f"{s['path']}:{s['name']}", s["line"]) for s in case["symbols"]} <= symbols
    assert {(edge["from"], edge["to"]) for edge in case["edges"]} <= calls
    assert not {(edge["from"], edge["to"]) for edge in case["no_edges"]} & calls
    assert_lazy_equals_full(view)
