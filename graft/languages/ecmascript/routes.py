"""Routes of Express and routers like it, and of NestJS."""

import re

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.ecmascript.types import FUNCTIONS, Types
from graft.languages.routes import Routers, join_route
from graft.languages.walker import line_of
from graft.model import facts as f

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "all"})
_HANDLERS = FUNCTIONS | {"identifier", "member_expression", "call_expression"}
_ROUTER = r"(?i)(app|router|routes?|server|fastify|hono|\br)$"
_MAKES_ROUTER = (b"Router", b"express(", b"Hono", b"astify(")
_NEW_ROUTER = r"(?:new )?(?:require\(.express.\)|\w+)??\.?(?:Router|express|Hono|[Ff]astify)[<(]"
_OWN_PREFIX = r"""(?:prefix: *|\.basePath\()["']([^"']*)"""
_DECORATOR = r"""@(\w+)\(\s*(?:\{[^}]*?path: *)?(?:["']([^"']*)|(?=[){]))"""


class Routes(Types):
    def start_routes(self) -> None:
        self.routers = Routers()
        self._makes_routers = any(word in self.text for word in _MAKES_ROUTER)
        self._declared_routers: set[str] = set()

    def declare_router(self, name: Node | None, value: Node | None) -> None:
        if self._makes_routers and value and value.type in ("call_expression", "new_expression"):
            text = self.spell(value)[:200]
            if re.match(_NEW_ROUTER, text):
                prefix = re.search(_OWN_PREFIX, text)
                self.routers.declare(self.spell(name), prefix[1] if prefix else "")
                self._declared_routers.add(self.spell(name))

    def routing(self, call: Node, name: str, nodes: list[Node]) -> Draft | None:
        """The route that a method's call declares, if it does. A call may also mount a router."""
        if not nodes or (name not in _VERBS and name not in ("use", "route")):
            return None
        function = call.child_by_field_name("function") or call
        path = self._string(nodes[0]) if len(nodes) > 1 else ""
        holder, path = self._start_of_chain(function.child_by_field_name("object"), path)
        if name not in _VERBS:
            if (
                mounted := self.spell(nodes[-1]).removesuffix(".routes()")
            ) in self._declared_routers:
                self.routers.mount(holder, path, mounted)
            return None
        if not holder or nodes[-1].type not in _HANDLERS or path[:1] not in ("/", "*"):
            return None
        takes_request = nodes[-1].type in FUNCTIONS and "req" in self.spell(nodes[-1])[:40]
        if not (takes_request or holder in self._declared_routers or re.search(_ROUTER, holder)):
            return None
        route = self.route(function.child_by_field_name("property") or call, name, path)
        route.end, route.end_line = call.end_byte, call.end_point[0] + 1
        self.routers.add(holder, route)
        return route

    def _string(self, node: Node) -> str:
        return self.key(node) if node.type == "string" else ""

    def _start_of_chain(self, holder: Node | None, path: str) -> tuple[str, str]:
        """The router and path in `app.route("/a").get(f).post(g)` or `app.get("/a", f).use(g)`."""
        while holder is not None and holder.type == "call_expression":
            inner, given = (holder.child_by_field_name(each) for each in ("function", "arguments"))
            verb = self.spell_field(inner, "property") if inner else ""
            if verb == "route" and not path and (first := self.parts(given)[:1]):
                path = self._string(first[0])
            elif verb not in _VERBS and verb != "use":
                return "", ""
            holder = inner.child_by_field_name("object") if inner else None
        return self.spell(holder and (holder.child_by_field_name("constructor") or holder)), path

    def decorated_routes(self, handler: Draft, decorators: list[Node]) -> None:
        """`@Get(":id")` on a method of a `@Controller("items")`."""
        owner = self.symbols[handler.parent]
        heading = self.text[owner.start : owner.signature[1]].decode(errors="replace")
        prefixes = [path for name, path in re.findall(_DECORATOR, heading) if name == "Controller"]
        for decorator in decorators if prefixes else ():
            match = re.match(_DECORATOR, self.spell(decorator))
            if match and match[1].lower() in _VERBS:
                path = "/" + join_route(prefixes[0], match[2] or "").lstrip("/")
                with self.route(decorator, match[1], path):
                    self.use(f.REFERENCES, self.definition(handler), line_of(decorator))
