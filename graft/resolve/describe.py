"""What the outlines alone say about the nodes of a view."""

from typing import TYPE_CHECKING

from graft.languages import CASELESS_LANGUAGES, rules_of
from graft.model.facts import (
    CASELESS_KINDS,
    DEFINES,
    FIELD,
    FIELDS,
    FILE,
    HIDDEN,
    KEY_KINDS,
    LOCAL,
    REFERENCES,
    TENTATIVE,
    Symbol,
)
from graft.model.graph import Edge, Node, OpenUse, Site

if TYPE_CHECKING:
    from graft.languages.rules import Files

_LONGEST_SIGNATURE = 240
_DOC_MARKS = ('"""', "'''", "/**", "/*!", "/*", "*/", "(**", "(*", "*)")
# Comments that are addressed to a tool.
_DIRECTIVES = (
    *("eslint-", "@ts-", "prettier-ignore", "biome-ignore", "istanbul ignore", "c8 ignore"),
    *("go:", "nolint", "NOLINT", "rubocop:", "swiftlint:", "shellcheck ", "pylint:", "noqa"),
)


class Descriptions:
    def __init__(self, view: "Files", unlabelled: "Files | None" = None) -> None:
        """`unlabelled` spares loading a view's labels for a symbol that can have none."""
        self.view, self._unlabelled = view, unlabelled or view
        self._ids: dict[str, list[str]] = {}

    def outline(self, path: str) -> list[Symbol]:
        return self.view.outline(path)

    def symbol(self, node: Node) -> Symbol:
        """A node's symbol. A file has one too, of kind `file`, which costs reading its source."""
        if node.index != FILE:
            symbol = self._unlabelled.outline(node.path)[node.index]
            return self.outline(node.path)[node.index] if symbol.flags & TENTATIVE else symbol
        text = self.view.source(node.path)
        lines = max(text.count(b"\n") + (not text.endswith(b"\n")), 1)
        short = node.path.rpartition("/")[2]
        span = (1, 1, lines, 0, len(text))
        return Symbol(node.path, short, "file", *span, FILE, 0, (0, 0), (0, 0), None, 0, (), "")

    def name(self, node: Node) -> str:
        return node.path if node.index == FILE else self.symbol(node).name

    def nodes(self, path: str, fields: bool = False) -> list[Node]:
        """The symbols that answers may name, in source order, without the file itself."""
        outline = self.outline(path)
        shown = [
            index
            for index, symbol in enumerate(outline)
            if not symbol.flags & HIDDEN or (fields and symbol.kind == FIELD)
        ]
        shown.sort(key=lambda index: outline[index].start)
        return [Node(path, index) for index in shown]

    def is_field(self, node: Node) -> bool:
        """Whether it is a field that outlines leave out."""
        return node.index != FILE and bool(self.outline(node.path)[node.index].flags & HIDDEN)

    def row(self, node: Node) -> dict[str, str | int]:
        symbol = self.symbol(node)
        return {
            "path": node.path,
            "name": symbol.name,
            "line": symbol.line,
            "kind": symbol.kind,
            "end_line": symbol.end_line,
        }

    def id(self, node: Node) -> str:
        """`path:name`, with `#2` and so on for later namesakes. A file's is its path."""
        path = node.path
        if node.index == FILE:
            return path
        if path not in self._ids:
            outline = self.outline(path)
            ids = self._ids[path] = [f"{path}:{symbol.name}" for symbol in outline]
            seen: dict[str, int] = {}
            nodes = self.nodes(path, fields=True)
            for _, index in sorted(nodes, key=self.is_field):
                count = seen[ids[index]] = seen.get(ids[index], 0) + 1
                ids[index] += f"#{count}" if count > 1 else ""
        return self._ids[path][node.index]

    def at(self, path: str, line: int) -> Node:
        """The innermost symbol around a line, or the file."""
        best, size = FILE, None
        for index, symbol in enumerate(self.outline(path)):
            if symbol.start_line <= line <= symbol.end_line and not symbol.flags & HIDDEN:
                # Of symbols that share one line, the first to start is the one that it is about.
                span = (symbol.end_line - symbol.start_line, symbol.start)
                if size is None or span < size:
                    best, size = index, span
        return Node(path, best)

    def named(self, short: str) -> list[Node]:
        return [
            Node(path, index)
            for path in self.view.having(DEFINES + short)
            for index, symbol in enumerate(self.outline(path))
            if symbol.short == short and not symbol.flags & HIDDEN
        ]

    def fields_named(self, short: str) -> list[Node]:
        return [
            Node(path, index)
            for path in self.view.having(FIELDS + short)
            for index, symbol in enumerate(self.outline(path))
            if symbol.kind == FIELD and symbol.flags & HIDDEN
            if short in (symbol.short, symbol.short.lstrip("@"))
        ]

    def ignores_case(self, node: Node) -> bool:
        is_caseless = self.view.language(node.path) in CASELESS_LANGUAGES
        return is_caseless and self.symbol(node).kind in CASELESS_KINDS

    def may_mean(self, node: Node, uses: list[OpenUse], edges: list[Edge]) -> list[Site]:
        """Of some open uses, those that could be of a symbol and are not among its edges."""
        symbol, language = self.symbol(node), self.view.language
        is_key = symbol.kind in KEY_KINDS
        if symbol.flags & LOCAL and symbol.kind != "method" and not is_key:
            # A local that is passed on as a value may come back as a member of anything.
            escapes = any(edge.kind == REFERENCES for edge in edges)
            uses = [(site, bare) for site, bare in uses if escapes and not bare]
        if not uses:
            return []
        from graft.languages.rules import EVERY_FAMILY

        known = {(edge.source, edge.line) for edge in edges}
        family = rules_of(language(node.path)).family or language(node.path)
        is_caseless, lower = self.ignores_case(node), symbol.short.lower()
        # For each file that could mean it at all: whether a bare name there could.
        reach: dict[str, bool] = {}
        for path in {site.source.path for site, _ in uses}:
            rules = rules_of(language(path))
            if is_key or (rules.family or language(path)) in (family, EVERY_FAMILY):
                reach[path] = symbol.kind not in ("method", FIELD) or rules.implicit_self
        found = (
            site
            for site, bare in uses
            if site.name == symbol.short or (is_caseless and site.name.lower() == lower)
            if (site.source, site.line) not in known
            if site.source.path in reach and (not bare or reach[site.source.path])
        )
        return list(dict.fromkeys(found))

    def signature(self, node: Node) -> str:
        """A definition's heading, on one line."""
        if node.index == FILE:
            return ""
        symbol = self.symbol(node)
        if symbol.kind == "route":
            return symbol.name
        start, end = symbol.signature
        text = " ".join(
            self._text(node.path, start, min(end, start + 8 * _LONGEST_SIGNATURE)).split()
        )
        for wide, tight in (("( ", "("), (", )", ")"), (" )", ")"), ("[ ", "["), (", ]", "]")):
            text = text.replace(wide, tight)
        text = text.rstrip(" {;")
        return text if len(text) <= _LONGEST_SIGNATURE else text[: _LONGEST_SIGNATURE - 1] + "…"

    def doc(self, node: Node) -> str:
        """A definition's doc comment, without its quotes or comment marks."""
        if node.index == FILE:
            return ""
        text = self._text(node.path, *self.symbol(node).doc).strip()
        if text.lstrip("rRuU")[:1] in ('"', "'"):
            lines = [line.strip() for line in text.lstrip("rRuU").strip("\"'").split("\n")]
        else:
            for mark in _DOC_MARKS:
                text = text.removeprefix(mark).removesuffix(mark)
            lines = [line.strip().lstrip("/#*;-!'").strip() for line in text.split("\n")]
        return "\n".join(line for line in lines if not line.startswith(_DIRECTIVES)).strip()

    def _text(self, path: str, start: int, end: int) -> str:
        return self.view.shown(path)[start:end].decode(errors="replace") if end > start else ""
