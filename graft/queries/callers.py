"""`graft callers`: what uses a symbol, or what it uses."""

import sys
from collections import Counter
from typing import Any

from graft.index.context import Context
from graft.index.mentions.search import MOST_ROWS
from graft.index.patching.ensure import ensure_edges
from graft.model.command import Command, Options, Param, Row, depth_param, limit_param, read_depth
from graft.model.errors import NotFound
from graft.model.facts import CALLS, EDGE_KINDS, FILE, IMPORTS, OVERRIDES
from graft.model.graph import Edge, Node, Site
from graft.model.roles import PRODUCTION
from graft.queries.entry import entry_field
from graft.queries.lookup import SYMBOL, choices_text, find_symbols, text_files
from graft.queries.mentions import lines_of, mention_fields, mention_lines, skipped_lines
from graft.queries.neighbours import file_users, is_run
from graft.render.text import count, marked_place, omitted, place, quoted

_MOST_MATCHES = 8
"""With more definitions of a name than this, the answer lists them instead."""
_DEFAULT_LIMIT = 50
_UNBOUND_IN_TEXT = 8
"""Of unresolved uses, and of mentions, unless a limit is given."""
_NARROW = "raise --limit or narrow with --in PATH"


def run(context: Context, symbol: str, depth: str, direction: str, limit: int) -> Row:
    steps = read_depth(depth)
    outlines, inward = context.view.outlines, direction == "in"
    key = "callers" if inward else "callees"
    try:
        nodes = find_symbols(context, symbol)
    except NotFound:
        nodes = [Node(path, FILE) for path in text_files(context, symbol)] if inward else []
        if not nodes:
            raise
    if len(nodes) > _MOST_MATCHES:
        nodes = [node for node in nodes if context.in_scope(node.path)] or nodes
    listing: Row = {}
    if len({(node.path, outlines.name(node)) for node in nodes}) > _MOST_MATCHES:
        choices = [outlines.row(node) for node in nodes[:limit]]
        listing, nodes = {"choices": choices, "omitted": len(nodes) - len(choices)}, []
    if inward and nodes:
        ensure_edges(context.view)
    found, sites, cut = _reach(context, nodes, inward, steps or sys.maxsize, limit)
    mentions: Row = {}
    if inward:
        listed = lines_of(edge for edge, depth in found if depth == 1) | lines_of(sites)
        most = MOST_ROWS if limit == _DEFAULT_LIMIT else limit
        mentions = mention_fields(context, nodes, listed, most, limit > _DEFAULT_LIMIT)
    # What runs a symbol costs more than the answer, and is news only if it could look unused.
    role = context.view.role
    used = {edge.target for edge, _ in found if role(edge.source.path) == PRODUCTION}
    counts = Counter(edge.target for edge, _ in found)
    used.update(node for node in nodes if counts[node] > _DEFAULT_LIMIT)
    entries = {node: entry_field(context, node) for node in nodes if inward and node not in used}
    return {
        "symbols": [outlines.row(node) | entries.get(node, {}) for node in nodes],
        key: [_row(context, *each, inward) for each in found[:limit]],
        "unresolved": [_site_row(context, site) for site in sites[:limit]],
        "omitted": max(len(found) - limit, 0),
        "unresolved_omitted": max(len(sites) - limit, 0),
        "stopped_at_depth": cut,
        **mentions,
        **listing,
    }


def _reach(
    context: Context, nodes: list[Node], inward: bool, deepest: int, limit: int
) -> tuple[list[tuple[Edge, int]], list[Site], int | None]:
    """Edges with their depth, nearest first; the unresolved uses; and where the limit cut in."""
    view = context.view
    seen, frontier = set(nodes), nodes
    by_file = not any(is_run(view, node) for node in nodes)
    found: list[tuple[Edge, int]] = []
    sites: list[Site] = []

    def order(use: Edge | Site) -> tuple[Any, ...]:
        is_direct = not (isinstance(use, Edge) and use.via)
        path = use.source.path
        return (view.role(path) != PRODUCTION, not is_direct, use.kind != CALLS, path, use.line)

    for depth in range(1, deepest + 1):
        if len(found) > limit:
            return found, sites, depth - 1
        edges, open_sites = _step(context, frontier, inward, depth == 1)
        if depth == 1:
            sites = sorted((s for s in open_sites if context.in_scope(s.source.path)), key=order)
        ends = [edge.source if inward else edge.target for edge in edges]
        shown = [edge for edge, end in zip(edges, ends, strict=True) if context.in_scope(end.path)]
        found += [(edge, depth) for edge in sorted(shown, key=order)]
        if by_file:
            ends = [Node(end.path, FILE) for end in ends]
        onward = (end for end in ends if by_file or is_run(view, end))
        frontier = [end for end in dict.fromkeys(onward) if end not in seen]
        if not frontier:
            break
        seen.update(frontier)
    return found, sites, None


def _step(
    context: Context, nodes: list[Node], inward: bool, first: bool
) -> tuple[list[Edge], list[Site]]:
    view = context.view
    edges: list[Edge] = []
    sites: list[Site] = []
    for node in nodes:
        if inward and node.index == FILE:
            edges += file_users(view, node.path) if node.path in view.files else []
        elif inward:
            found = view.snapshot.callers(node, unresolved=first)
            edges += found.edges
            sites += found.unresolved
        else:
            inside = _with_inner(context, node)
            edges += [
                edge
                for each in inside
                for edge in view.graph.callees(each)
                if edge.kind != OVERRIDES and (edge.kind != IMPORTS or node.index == FILE)
            ]
            if first:
                sites += [s for s in view.graph.unresolved(node.path) if s.source in inside]
    # A call that is direct needs no second row for the base that it could also go through.
    direct = {edge[:4] for edge in edges if not edge.via}
    unique = {edge[:4]: edge for edge in edges if not (edge.via and edge[:4] in direct)}
    return list(unique.values()), list(dict.fromkeys(sites))


def _with_inner(context: Context, node: Node) -> list[Node]:
    """A symbol and those inside it: what a class uses is what its methods use."""
    outlines = context.view.outlines
    if node.index == FILE:
        return [node]
    outer = outlines.symbol(node)
    return [
        each
        for each in outlines.nodes(node.path)
        if each == node or outer.start < outlines.symbol(each).start < outer.end
    ]


def _row(context: Context, edge: Edge, depth: int, inward: bool) -> Row:
    outlines = context.view.outlines
    if inward:
        row = {"path": edge.source.path, "name": outlines.name(edge.source), "line": edge.line}
        row["target"] = outlines.id(edge.target)
    else:
        row = {
            **outlines.row(edge.target),
            "source": outlines.id(edge.source),
            "use_line": edge.line,
        }
        row["use_path"] = edge.source.path
        del row["end_line"]
    row["text"] = quoted(context.view.lines(edge.source.path), edge.line)
    row.update(kind=EDGE_KINDS[edge.kind], confidence=edge.confidence, depth=depth)
    if edge.via:
        row["via"] = outlines.name(edge.via)
    return row


def _site_row(context: Context, site: Site) -> Row:
    path = site.source.path
    return {
        "path": path,
        "name": context.view.outlines.name(site.source),
        "line": site.line,
        "text": quoted(context.view.lines(path), site.line),
        "kind": EDGE_KINDS[site.kind],
    }


def render(result: Row, options: Options) -> str:
    if "choices" in result:
        return choices_text(result, _NARROW)
    inward = "callers" in result
    rows, symbols = result["callers" if inward else "callees"], result["symbols"]
    lines = []
    most = _UNBOUND_IN_TEXT if options["limit"] == _DEFAULT_LIMIT else None
    others = [*mention_lines(result, most), *skipped_lines(result)] if inward else []
    is_whole = not (result["unresolved"] or result["unresolved_omitted"] or others)
    none = "has no callers listed" if inward else "uses nothing listed"
    if result["omitted"] and all(row["depth"] == 1 for row in rows):
        none = "has no row within the limit"
    elif options.get("scope"):
        none += f" in {options['scope']}"
    elif inward and is_whole and not result["omitted"]:
        none = "has no uses by name; a computed name or a framework could still reach it"
    for name, group in _groups(rows, symbols, inward, none).items():
        lines.append(name)
        # Two uses on one line read the same.
        lines += dict.fromkeys(_line(row, inward) for row in group)
    if result["omitted"]:
        lines.append(omitted(result["omitted"], "use", _NARROW))
    if result["stopped_at_depth"]:
        lines.append(f"… stopped after depth {result['stopped_at_depth']}; raise --limit to go on")
    sites = result["unresolved"]
    total = len(sites) + result["unresolved_omitted"]
    if total:
        what = "same-name use" if inward else "call"
        lines.append(f"unresolved ({count(total, what)} that graft cannot bind):")
        shown = sites[:most]
        lines += [f"  {place(row)}  {row['text']}" for row in shown]
        if total > len(shown):
            lines.append("  " + omitted(total - len(shown), what, "raise --limit"))
    elif inward and is_whole and rows:
        lines.append("unresolved: none, mentions: none")
    return "\n".join(lines + others)


def _groups(rows: list[Row], symbols: list[Row], inward: bool, none: str) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    end = "target" if inward else "source"
    merged = {(s["path"], s["name"]): s for s in reversed(symbols)}
    for (path, name), symbol in reversed(merged.items()):
        is_file = symbol["kind"] == "file"
        own = path if is_file else f"{path}:{name}"
        # An id goes on with ":" into a file, "#" to a later namesake, and "." to a member.
        inner = tuple(own + mark for mark in (":" if is_file else "#" if inward else "#."))
        group = [
            row
            for row in rows
            if row["depth"] == 1
            and (len(merged) == 1 or row[end] == own or row[end].startswith(inner))
        ]
        verb = ("is used by:" if inward else "uses:") if group else none
        title = path if is_file else f"{name} ({path}:{symbol['line']})"
        if inward and "entry" in symbol:
            verb = verb.partition(";")[0] + f"\n  entry: {symbol['entry']}"
        groups[f"{title} {verb}"] = group
    for row in rows:
        if row["depth"] > 1:
            groups.setdefault(f"depth {row['depth']}:", []).append(row)
    return groups


def _line(row: Row, inward: bool) -> str:
    if inward:
        return f"  {marked_place(row)}  {row['text']}"
    origin = (
        f"line {row['use_line']}" if row["depth"] == 1 else f"{row['use_path']}:{row['use_line']}"
    )
    return f"  {marked_place(row)}  from {origin}: {row['text']}"


_LIMIT = limit_param(_DEFAULT_LIMIT, "rows")
COMMAND = Command(
    run,
    render,
    (
        SYMBOL,
        depth_param("Follow this many steps, or all.", "1"),
        Param("direction", str, "in: its users. out: what it uses.", "in", choices=("in", "out")),
        _LIMIT,
    ),
    "One row for each use, production code first. Calls that name a base or interface method are "
    "marked 'via'. Uses of the same name that could be bound to nothing are listed as "
    "unresolved. Every other line of any text file that holds the name as a whole word, and is "
    "not bound to another definition, is a mention; those in documents, translations and "
    "migrations are counted, and shown under a --limit above 50. A name that is computed at run "
    "time is in no list. For a file, there is one row for each other file that imports it or "
    "uses its definitions, and the mentions are of its path and name.",
    (
        "graft callers get_text_list -d 2",
        "graft callers Cart.total --in tests",
        "graft callers shop/cart.py:12 --direction out",
    ),
    query=True,
)
