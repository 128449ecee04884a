"""Requests that still send a parameter which the handler of their route has renamed."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from graft.change.compare import BODY, SIGNATURE, Difference
from graft.change.data.fields import camel_case
from graft.change.data.lines import names_on
from graft.change.data.roles import LOOKUP, WRITES, role_of
from graft.change.data.sites import MARKUP, Search, Site, Sites
from graft.change.uses import Uses
from graft.model import facts as f
from graft.model.command import Row
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

if TYPE_CHECKING:
    from graft.index.view import View

_KEY = lazy_pattern(r"""(?<=["':])[A-Za-z_][\w-]{0,60}+|(?<=query\.)\w++|(?<=body\.)\w++""")
_IN_A_QUERY = ("?", "&", "&amp;")


class Requests:
    def __init__(self, difference: Difference, uses: Uses, sites: Sites) -> None:
        self._difference, self._uses, self._sites = difference, uses, sites

    def searches(self) -> Iterator[Search]:
        before, after = self._difference.before, self._difference.after
        for change in self._difference.changes if after.graph.has_frameworks else ():
            if change.old and change.new and change.change in (BODY, SIGNATURE):
                was, now = _inputs(before, change.old), _inputs(after, change.new)
                if (lost := was - now) and (gained := now - was):
                    yield partial(self._rows, change.new, sorted(lost), sorted(gained))

    def _rows(self, handler: Node, lost: list[str], gained: list[str]) -> Iterator[Row]:
        graph = self._difference.after.graph
        routes = [n for n in (handler, *self._users(handler)) if self._kind(n) == "route"]
        clients = sorted({user for route in routes for user in self._users(route)})
        for name in lost:
            sent = [site for client in clients for site in self._sending(client, name)]
            reason = f"sends {name}, but {graph.name(handler)} now takes {' and '.join(gained[:3])}"
            yield from self._sites.rows(sent, reason)

    def _users(self, node: Node) -> list[Node]:
        return [Node(*user) for group in self._uses.callers(node, False) for user, _, _ in group]

    def _kind(self, node: Node) -> str:
        return "" if node.index == f.FILE else self._difference.after.graph.symbol(node).kind

    def _sending(self, client: Node, name: str) -> Iterator[Site]:
        """In a function that makes the request, or anywhere in a template."""
        symbol = self._difference.after.graph.symbol(client)
        is_whole = self._sites.side(client.path) == MARKUP
        for spelling in dict.fromkeys((name, camel_case(name))):
            for site in self._sites.of(client.path, spelling):
                is_near = is_whole or symbol.start_line <= site.line <= symbol.end_line
                is_in_query = site.before.endswith(_IN_A_QUERY) and site.after.startswith("=")
                is_entry = site.role in WRITES and (site.is_an_input or not is_whole)
                if is_near and (is_in_query or is_entry):
                    yield site


def _inputs(view: "View", node: Node) -> set[str]:
    """A function's parameters, and the keys that it looks up."""
    symbol = None if node.index == f.FILE else view.graph.symbol(node)
    if symbol is None or symbol.kind not in (*f.CALLABLE_KINDS, "route"):
        return set()
    lines = view.lines(node.path)[symbol.start_line - 1 : symbol.end_line]
    keys = {
        key
        for line in lines
        for key, (before, after) in names_on(line, _KEY)
        if before.endswith(".") or role_of(before, after, is_code=False) == LOOKUP
    }
    keys = {key for key in keys if not key.startswith("HTTP_")}  # A server's name for a header.
    return keys | {name.lstrip("$") for name, _, _ in symbol.params or ()}
