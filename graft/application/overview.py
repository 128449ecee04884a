"""An application's routes, models, templates and jobs, with what joins them."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, cast

from graft.application.areas import areas_of
from graft.application.templates import is_template
from graft.frameworks import frameworks_of
from graft.frameworks.core.tree import Route, Table
from graft.frameworks.core.urls import RouteTable
from graft.frameworks.core.values import Definition, Instance, Typed, Values
from graft.frameworks.sql import RawSql
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Edge, Node
from graft.model.roles import GENERATED, PRODUCTION, TEST
from graft.model.text_files import MIGRATION, background_kind
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View

_DEEPEST, _MOST_VISITED = 6, 300


class Endpoint(NamedTuple):
    route: Route
    area: str
    handlers: list[Node]
    """What the route runs, with any middleware before it. A page is its own."""


class Reach(NamedTuple):
    """What a request may lead to, nearest first, and where it comes from."""

    templates: list[Node]
    models: list[Node]
    tables: list[Node]
    """Those that no model stands for."""
    clients: list[Edge]
    """Requests, links and uses of the route's name."""
    tests: list[Edge]


class Relation(NamedTuple):
    field: Node
    model: Node
    is_many: bool


class Overview:
    """Of production code. Each part is worked out when it is first asked for."""

    def __init__(self, view: "View") -> None:
        self._view, self._graph = view, view.graph
        self._callees, self._below = cache(self._graph.callees), cache(self._graph.overriders)
        self._is_template = cache(partial(is_template, view))
        self._inside = cache(self._symbols_in)

    def _is_own(self, node: Node) -> bool:
        return self._view.role(node.path) in (PRODUCTION, GENERATED)

    # --- Routes ---

    @cached_property
    def endpoints(self) -> list[Endpoint]:
        """In the order of their paths."""
        found = self._graph.tree.routes() if self._graph.has_frameworks else ()
        unique = {(r.path, r.method, r.node): r for r in found if self._is_own(r.node)}
        routes = [unique[key] for key in sorted(unique)]
        areas = areas_of([route.path for route in routes])
        return [Endpoint(r, area, self._handlers(r)) for r, area in zip(routes, areas, strict=True)]

    def _handlers(self, route: Route) -> list[Node]:
        if self._kind(route.node) != "route":
            return [route.node]
        used = dict.fromkeys(edge.target for edge in self._callees(route.node))
        code = [node for node in used if self._kind(node) in (*f.CALLABLE_KINDS, "class")]
        owners = {Node(node.path, self._graph.symbol(node).parent) for node in code}
        handlers = [node for node in code if node not in owners]
        return [each for node in handlers for each in (node, *self._servers(node))] or [route.node]

    def _servers(self, node: Node) -> list[Node]:
        """The methods that implement an rpc. Nothing else has any."""
        edges = self._callees(node) if node.path.endswith(".proto") else ()
        found = dict.fromkeys(edge.target for edge in edges if edge.target.path != node.path)
        return [each for each in found if self._kind(each) in f.CALLABLE_KINDS]

    def _kind(self, node: Node) -> str:
        return "file" if node.index == FILE else self._graph.symbol(node).kind

    def reach(self, endpoint: Endpoint) -> Reach:
        found = Reach([], [], [], [], [])
        tables: dict[str, Node] = {}
        for node in self._reached([endpoint.route.node, *endpoint.handlers]):
            if self._is_template(node.path):
                found.templates.append(Node(node.path, FILE))
            elif model := self._holders.get(node):
                found.models.append(model)
            elif table := self._table_around(node):
                name = self._graph.name(table)
                if model := self._by_table.get(name):
                    found.models.append(model)
                else:
                    found.tables.append(tables.setdefault(name, table))
        for edge in self._requests(endpoint):
            (found.tests if self._view.role(edge.source.path) == TEST else found.clients).append(
                edge
            )
        for nodes in (found.templates, found.models, found.tables):
            nodes[:] = dict.fromkeys(nodes)
        return found

    def _requests(self, endpoint: Endpoint) -> Iterator[Edge]:
        callers = partial(self._view.snapshot.callers, unresolved=False)
        route = endpoint.route
        yield from (edge for edge in callers(route.node).edges if self._may_ask_for(edge, route))
        for rpc in filter(self._servers, endpoint.handlers):
            yield from (edge for edge in callers(rpc).edges if edge.kind == f.CALLS)

    def _may_ask_for(self, edge: Edge, route: Route) -> bool:
        """A router that is mounted twice has one symbol for two paths. A URL means one of them."""
        mounted = self._mounted.get(route.node, ())
        if len(mounted) < 2:
            return True
        uses = self._graph.key_uses(edge.source.path)
        urls = [use.site.name for use in uses if use.kind == "url" and use.site.line == edge.line]
        meant = [each for url in urls for each in RouteTable(mounted).match("", url)]
        return not meant or route in meant

    @cached_property
    def _mounted(self) -> dict[Node, list[Route]]:
        found: dict[Node, list[Route]] = {}
        for endpoint in self.endpoints:
            found.setdefault(endpoint.route.node, []).append(endpoint.route)
        return found

    def _reached(self, starts: list[Node]) -> Iterator[Node]:
        """Through code and templates, but not into another route, nor from a type to its parts."""
        depths = dict.fromkeys(starts, 0)
        queue = list(depths)
        for node in queue:
            yield node
            kind = self._kind(node)
            is_code = kind in (*f.CALLABLE_KINDS, "block", "object") or node in starts
            if not is_code and not self._is_template(node.path):
                continue
            if depths[node] == _DEEPEST or len(queue) > _MOST_VISITED:
                continue
            onward = [*self._inside(node)] if kind in ("file", "class") else []
            for edge in self._callees(node):
                if edge.kind in (f.CALLS, f.REFERENCES):
                    onward += [edge.target, *(self._overriders(edge) if edge.receiver else ())]
            for other in onward:
                if other not in depths and other not in self._mounted:
                    depths[other] = depths[node] + 1
                    queue.append(other)

    def _overriders(self, edge: Edge) -> list[Node]:
        below = self._below(edge.target)
        return [node for node in below if self._graph.dispatched(node, [edge])]

    def _symbols_in(self, node: Node) -> list[Node]:
        nodes = self._graph.nodes(node.path)
        return [each for each in nodes if self._graph.symbol(each).parent == node.index]

    # --- Models ---

    @cached_property
    def models(self) -> dict[Node, Table]:
        tree = self._graph.tree if self._graph.has_frameworks else None
        found = (
            (m for name in tree.active for m in tree.framework(name).model_tables()) if tree else ()
        )
        return {model.node: model for model in found if self._is_own(model.node)}

    @cached_property
    def _holders(self) -> dict[Node, Node]:
        """The model behind each class, member and column."""
        found: dict[Node, Node] = {}
        for model, table in self.models.items():
            for node in (*table.columns.values(), *self._members(model)):
                found.setdefault(node, model)
        return found | {model: model for model in self.models}

    @cached_property
    def _by_table(self) -> dict[str, Node]:
        return {table.name: model for model, table in reversed(self.models.items())}

    def _members(self, owner: Node) -> list[Node]:
        nodes = self._graph.nodes(owner.path, fields=True)
        return [node for node in nodes if self._graph.symbol(node).parent == owner.index]

    def _table_around(self, node: Node) -> Node | None:
        if self._kind(node) == "column":
            node = Node(node.path, self._graph.symbol(node).parent)
        return node if self._kind(node) == "table" else None

    @cached_property
    def tables(self) -> dict[str, list[Node]]:
        """The definitions of each table that no model stands for, those in migrations last."""
        view, found = self._view, dict[str, list[Node]]()
        paths = view.files if self._graph.has_frameworks else ()
        for path in sorted(paths, key=lambda path: background_kind(path) == MIGRATION):
            for node in self._graph.nodes(path) if self._is_own(Node(path, FILE)) else ():
                if self._kind(node) == "table" and self._graph.name(node) not in self._by_table:
                    found.setdefault(self._graph.name(node), []).append(node)
        return found

    def foreign_keys(self, table: Node) -> list[Relation]:
        """The other tables that a table's definition names, each with its column on that line."""
        columns = self._members(table)
        edges = [edge for node in (table, *columns) for edge in self._callees(node)]
        by_line = {edge.line: edge.target for edge in reversed(edges) if edge.target in columns}
        by_line |= {self._graph.symbol(column).line: column for column in columns}
        own = self._graph.name(table)
        keys = [(by_line.get(edge.line, table), edge.target) for edge in edges]
        return [
            Relation(column, self._by_table.get(name, other), False)
            for column, other in (*keys, *self._added_keys.get(table, ()))
            if self._kind(other) == "table" and (name := self._graph.name(other)) != own
        ]

    @cached_property
    def _added_keys(self) -> dict[Node, list[tuple[Node, Node]]]:
        """For each table, the foreign keys that are stated apart from its definition."""
        sql = cast(RawSql, self._graph.tree.framework("sql"))
        found: dict[Node, list[tuple[Node, Node]]] = {}
        for table, column, other in sql.added_foreign_keys():
            found.setdefault(table, []).append((column, other))
        return found

    def relations(self, model: Node) -> list[Relation]:
        """Its members that hold other models, inherited ones included."""
        tree, path = self._graph.tree, model.path
        owners = tree.supertypes(model) if self._kind(model) in f.TYPE_KINDS else [model]
        found: dict[str, Relation] = {}
        for member in (each for owner in owners for each in self._members(owner)):
            symbol = self._graph.symbol(member)
            if symbol.flags & (f.ASSIGNED | f.STATIC) or symbol.kind not in (f.FIELD, "method"):
                continue
            if symbol.short == "objects" or "Manager(" in self._graph.signature(member):
                continue
            named = tree.member(path, Instance(model), symbol.short)
            values = tree.read(path, named or (Definition(member),))
            if symbol.kind == f.FIELD:
                values += tree.call(path, named)
            elif self._view.language(path) != "php":
                continue  # Only Eloquent reads a method as an attribute.
            for other, is_many in self._models_in(values, False):
                found.setdefault(symbol.short, Relation(member, other, is_many))
            for edge in self._callees(member) if symbol.kind == f.FIELD else ():
                if edge.target in self.models:
                    is_list = "[]" in self._graph.signature(member)
                    found.setdefault(symbol.short, Relation(member, edge.target, is_list))
        return list(found.values())

    def _models_in(self, values: Values, is_many: bool) -> Iterable[tuple[Node, bool]]:
        for value in values:
            if type(value) is Instance and value.node in self.models:
                yield value.node, is_many
            elif type(value) is Typed and value.args:
                yield from self._models_in(value.args[0], True)

    # --- Templates and jobs ---

    @cached_property
    def templates(self) -> list[str]:
        view = self._view
        return [p for p in view.files if is_template(view, p) and view.role(p) == PRODUCTION]

    @cached_property
    def jobs(self) -> dict[Node, str]:
        """What runs without a request, each with its framework's words for it."""
        view, graph = self._view, self._graph
        found: dict[Node, str] = {}
        frameworks = [*map(graph.tree.framework, graph.tree.active)] if graph.has_frameworks else []
        for path in view.files if frameworks else ():
            is_served = view.role(path) == PRODUCTION and frameworks_of(view.language(path))
            outline = view.sources.outline(path) if is_served else []
            for index, symbol in enumerate(outline):
                is_code = symbol.kind in ("class", "function", "method")
                if (
                    is_code
                    and Node(path, symbol.parent) not in found
                    and not symbol.flags & f.LOCAL
                ):
                    node = Node(path, index)
                    if reason := next(filter(None, (each.job(node) for each in frameworks)), ""):
                        found[node] = reason
        return found
