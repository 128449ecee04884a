"""Variables that a function or a template no longer passes to a template which still reads them.

Both sides are read as text, since engines and frameworks spell these in much the same ways.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graft.application.templates import home_of, is_template
from graft.change.compare import Difference
from graft.change.uses import Uses
from graft.model.command import Row
from graft.model.facts import CALLABLE_KINDS, FILE
from graft.model.graph import Node
from graft.model.records import HOLE

if TYPE_CHECKING:
    from graft.index.view import View

_PASSED = (
    r"""(?<!: )["'](\w+)["'](?=\s*+(?:[:,)]|=>|\]\s*=))"""  # "hen": x, put("hen", x)
    r"|[(,{]\s*+(\w+)(?=\s*+(?:=(?!=)|:))"  # hen=x, hen: x
    r"|[,{]\s*+(\w+)(?=(?:\s*+,\s*+\w+){0,20}+\s*+(?::|,?\s*+\}))"  # { hen, egg }
    r"|(@\w+)(?= *+(?:\|\|)?=(?!=))"
)
_CODE = r"\{[{%!][^\n]{0,400}?[}%!]\}|<%[^\n]{0,400}?%>|[$#]\{[^\n}]{0,400}\}|@\w+ ?\([^\n]{0,400}"
_COMMENT = r"<%-?\s*#|\{\{-? ?(?:--|!|/\*)"
_INCLUDES = r"\b(?:render|include|partial)\b"
_STRING = r"""'[^']*+'|"[^"]*+\""""
_READ = r"(?<!block )(?<![\w|>@-])(?<![\w)\]?]\.)\$?{0}\b(?![(-]|[:=][^=:])"
_DEFINED = (
    r"\b(?:for|each|let|const)\b[\w ,($]{{0,60}}\b{0}\b[\w ,]{{0,60}} (?:in|of)\b"
    r"|\b(?:as|set|let|const) \$?{0}\b|\bwith\b.* {0}=|\bmacro\b.*\b{0}\b"
)
_KINDS = ("template", "view", "partial", "include", "razor view")
_DEEPEST, _MOST_TEMPLATES = 3, 40


def unpassed_variables(difference: Difference, uses: Uses) -> Iterator[Row]:
    before, after = difference.before, difference.after
    if not after.graph.has_frameworks:
        return
    changes = [change for change in difference.changes if _may_render(after, change.new)]
    # A variable may have moved to another function, which the first one now calls.
    kept = {name for change in changes for name in _passed(after, change.node)}
    for change in changes:
        lost = _passed(before, change.old) - kept if change.old else ()
        if lost and not uses.is_late():
            texts = {path: after.lines(path) for path in _templates(after, change.node)}
            for name in sorted(lost):
                reason = f"reads {name}, which {after.graph.name(change.node)} no longer passes"
                for path, line in _first_reads(texts, name):
                    yield {"path": path, "name": path, "line": line, "reason": reason}


def _may_render(view: "View", node: Node | None) -> bool:
    if node is None or node.index == FILE:
        return node is not None and is_template(view, node.path)
    return view.graph.symbol(node).kind in (*CALLABLE_KINDS, "route")


def _passed(view: "View", renderer: Node) -> set[str]:
    lines = view.lines(renderer.path)
    if renderer.index == FILE:
        lines = [line for line in lines if re.search(_INCLUDES, line)]
    else:
        symbol = view.graph.symbol(renderer)
        lines = lines[symbol.start_line - 1 : symbol.end_line]
    return set(map("".join, re.findall(_PASSED, "\n".join(lines))))


def _templates(view: "View", renderer: Node) -> list[str]:
    """Those that it or its class renders, and what they include or extend."""
    graph, found = view.graph, dict[str, None]()
    owner = None if renderer.index == FILE else graph.owner(renderer)
    level = [renderer, owner] if owner else [renderer]
    for _ in range(_DEEPEST):
        targets = (edge.target for node in level for edge in graph.callees(node))
        paths = [each.path for each in targets if each.index == FILE]
        paths += _of_computed_names(view, level)
        paths = [path for path in dict.fromkeys(paths) if path not in found]
        paths = [path for path in paths if is_template(view, path)]
        found.update(dict.fromkeys(paths := paths[: _MOST_TEMPLATES - len(found)]))
        level = [node for path in paths for node in (Node(path, FILE), *graph.nodes(path))]
    return [path for path in found if path != renderer.path]


def _of_computed_names(view: "View", renderers: list[Node]) -> Iterator[str]:
    """The files that a name such as `hens/{kind}.html` may mean. It must spell a folder."""
    for path in dict.fromkeys(node.path for node in renderers):
        for use in view.graph.key_uses(path):
            parts = use.site.name.lstrip("/").split(HOLE)
            is_open = use.kind in _KINDS and 1 < len(parts) < 5 and re.search(r"\w[./]", parts[0])
            if is_open and use.site.source in renderers:
                # Some frameworks join folders with dots, and start a partial's name with `_`.
                pieces = (re.sub(r"\\\.|/", "[./]_?", re.escape(part)) for part in parts)
                pattern = re.compile(f"/{'[^/]*'.join(pieces)}[^/]*")
                yield from (p for p in view.files if pattern.fullmatch(p, len(home_of(p))))


def _first_reads(texts: dict[str, list[str]], name: str) -> list[tuple[str, int]]:
    """One for each template. None, if any of them gives the name a value of its own."""
    reads: dict[str, int] = {}
    for path, lines in texts.items():
        for number, line in enumerate(lines, 1):
            for code in re.findall(_CODE, line) if name in line else ():
                if re.match(_COMMENT, code):
                    continue
                if re.search(_DEFINED.format(name), code):
                    return []
                if re.search(_READ.format(name), re.sub(_STRING, "", code)):
                    reads.setdefault(path, number)
    return list(reads.items())
