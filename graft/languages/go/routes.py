"""Routes of net/http, gin, echo, chi, fiber, gorilla/mux and routers like them."""

from itertools import islice

from tree_sitter import Node

from graft.languages.go.types import Types
from graft.languages.routes import ANY, VERBS, Routers, join_route

_GROUPS = frozenset({"Group", "PathPrefix", "Route", "Party"})
_HANDLES = frozenset({"Handle", "HandleFunc", "Handler", "HandlerFunc", "Method", "MethodFunc"})
_TITLED = frozenset(verb.title() for verb in VERBS)
_NAMES = VERBS | _TITLED | _HANDLES | {"Any", "All", "Route", "Mount"}
_HANDLERS = ("func_literal", "identifier", "selector_expression", "call_expression")
_ROUTERS = (b"/chi", b"/fiber", b"/iris", b"/beego", b"/martini", b"/macaron", b"/pat")
"""Their `Get` registers a handler. Elsewhere it is far more often a client's."""


class Routes(Types):
    prefixes: dict[str, str]
    """The path of each variable that holds a group of routes."""
    routers: Routers

    def call_method(self, function: Node, values: list[int]) -> int:
        raise NotImplementedError

    def string(self, node: Node | None) -> str | None:
        if node is None or not node.type.endswith("string_literal"):
            return None
        return self.spell(node)[1:-1]

    def prefix(self, node: Node | None) -> str:
        """The path that a router or group adds to the routes registered on it."""
        if node is None or node.type != "call_expression":
            return self.prefixes.get(self.spell(node), "") if self.prefixes else ""
        function = node.child_by_field_name("function") or node
        outer = self.prefix(function.child_by_field_name("operand"))
        if self.spell_field(function, "field") in _GROUPS:
            first = next(iter(self.parts(node.child_by_field_name("arguments"))), None)
            return join_route(outer, self.string(first) or "")
        return outer

    def declare_router(self, name: str, value: Node) -> None:
        if self.spell_field(value, "function").endswith(("NewRouter", "NewMux", "NewServeMux")):
            self.routers.declare(name)
            for function in islice(self.around(), 1):
                if b"return %b\n" % name.encode() in self.text[function.start : function.end]:
                    self.routers.mount(function.short + "()", "", name)

    def is_routing(self, name: str, nodes: list[Node]) -> bool:
        return name in _NAMES and len(nodes) > 1 and nodes[-1].type in _HANDLERS

    def routing(self, call: Node, name: str, nodes: list[Node]) -> int:
        """Record a call that registers routes, and give its result. 0 if it registers none."""
        function = call.child_by_field_name("function") or call
        prefix = self.prefix(function.child_by_field_name("operand"))
        method, rest = name.upper() if name.upper() in VERBS else ANY, nodes
        if name in _HANDLES and len(nodes) > 2 and (stated := self._verb(nodes[0])):
            method, rest = stated, nodes[1:]
        path = self.string(rest[0])
        if path is None:
            return 0
        if path.partition(" ")[0] in VERBS:
            method, path = path.partition(" ")[0], path.partition(" ")[2].strip()
        is_inline = nodes[-1].type == "func_literal"
        if name in _TITLED and not (is_inline or any(each in self.text for each in _ROUTERS)):
            return 0
        if not (path.startswith("/") or (prefix and not path)):
            return 0
        path = join_route(prefix, path)
        router = self.spell(function).partition(".")[0]
        if name == "Route":
            return self.call_method(function, self._group(router, nodes, path)) if is_inline else 0
        if name == "Mount":
            self.routers.mount(router, path, self._mounted(nodes[-1]))
            return 0
        stripping = self.parts(nodes[-1].child_by_field_name("arguments"))
        if self.spell_field(nodes[-1], "function") == "http.StripPrefix" and len(stripping) == 2:
            self.routers.mount(router, self.string(stripping[0]) or "", self._mounted(stripping[1]))
        values: list[int] = []
        for each in (method == ANY and self._chained_verbs(call)) or [method]:
            if values and is_inline:
                self.routers.add(router, self.route(call, each, path))
                continue
            with self.route(call, each, path) as route:
                self.routers.add(router, route)
                values = [self.visit(node) for node in nodes]
        return self.call_method(function, values)

    def _mounted(self, node: Node) -> str:
        """A router's variable, or `f()` for the one that a function of this file returns."""
        function = self.spell_field(node, "function")
        return function.rpartition(".")[2] + "()" if function else self.spell(node)

    def _group(self, router: str, nodes: list[Node], path: str) -> list[int]:
        """Visit `Route(path, func(r Router) {...})`, whose parameter is a group."""
        outer, named = self.prefixes, self.routers.named
        params = self.parts(nodes[-1].child_by_field_name("parameters"))
        names = [self.spell_field(param, "name") for param in params]
        self.prefixes = outer | dict.fromkeys(names, path)
        shadowed = {name: named[name] for name in names if name in named}
        named.update({name: named[router] for name in names if router in named})
        values = [self.visit(node) for node in nodes]
        self.prefixes = outer
        named.update(shadowed)
        return values

    def _verb(self, node: Node) -> str:
        word = (self.string(node) or self.spell(node).removeprefix("http.Method")).upper()
        return word if word in VERBS else ""

    def _chained_verbs(self, call: Node) -> list[str]:
        """The verbs of a `.Methods(...)` that follows."""
        while (selector := call.parent) and selector.type == "selector_expression":
            call = selector.parent or selector
            if self.spell_field(selector, "field") == "Methods":
                stated = map(self._verb, self.parts(call.child_by_field_name("arguments")))
                return [verb for verb in stated if verb]
        return []
