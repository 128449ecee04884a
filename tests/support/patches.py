"""Comparing a patched snapshot with a fresh resolution."""

from collections import defaultdict

from graft.index.patching import update
from graft.model.facts import OVERRIDES


def patched(view):
    """A view's patch and edges. Raises `BeyondPatching` if there can be none."""
    base, patch = update.make(view)
    return patch, patch.over(view.snapshot.tables(base), view.files)


def differences(view, stored):
    """The edges and open uses that only one of the two has, or else a wrong order."""
    graph = view.new_graph()
    into, open_uses, overriding = defaultdict(list), defaultdict(list), set()
    for path in view.files:
        edges, uses = graph.examine(path)
        for edge in edges:
            if edge.kind == OVERRIDES:
                overriding.add(edge.source)
            else:
                into[edge.target.path].append(edge)
        for use in uses:
            open_uses[use[0].name].append(use)
    pairs = [(into[path], stored.into(path)) for path in view.files]
    names = {*open_uses, *(symbol.short for p in view.files for symbol in view.sources.outline(p))}
    pairs += [(open_uses[name], stored.open_uses(name)) for name in names]
    for method in overriding:
        bases = graph.overridden(method)
        calls = (edge for base in bases for edge in into[base.path] if edge.target == base)
        pairs.append((set(graph.dispatched(method, calls)), set(stored.dispatched(method))))
    return [set(fresh) ^ set(kept) or "order" for fresh, kept in pairs if fresh != kept]
