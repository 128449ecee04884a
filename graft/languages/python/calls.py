"""Python's calls, and those that the language or a framework gives a meaning."""

from tree_sitter import Node

from graft.languages.python.expressions import Expressions
from graft.languages.walker import line_of
from graft.model import facts as f

_URL_FUNCTIONS = frozenset({"path", "re_path", "url"})
_SPECIAL_CALLS = frozenset(
    {"super", "type", "cast", "TypeVar", "getattr", "add_url_rule", "add_api_route"}
    | _URL_FUNCTIONS
)
_COLLECTING = frozenset({"append", "add"})
_CONTAINERS = frozenset({"list", "tuple", "set", "dictionary", "pair", "expression_statement"})


class Calls(Expressions):
    def on_block(self, node: Node) -> int:
        for child in node.named_children:
            self._discard(child, child.type)
        return 0

    def _discard(self, node: Node, kind: str) -> None:
        """Visit a node whose value nothing needs. Most calls are such, and are cheaper so."""
        if kind == "call":
            self.on_call(node, wanted=False)
        elif kind in _CONTAINERS:
            for child in node.named_children:
                self._discard(child, child.type)
        elif kind not in self.literals:
            self.visit(node)

    def on_call(self, node: Node, wanted: bool = True) -> int:
        function = node.child(0) or node
        kind = function.type
        if kind == "attribute":
            receiver, name, line = self.attribute(function)
            if name == "__class__":
                callee = self.class_of(receiver)
            else:
                callee = self.expr(f.MEMBER, receiver, name)
        elif kind == "identifier":
            name, line = self.spell(function), function.start_point[0] + 1
            callee = self.name(name)
        else:
            name, line = "", line_of(function)
            callee = self.visit(function)
            if kind == "subscript" and self.spell(function)[:1].isupper():
                generic = self.visit(function.child_by_field_name("value"))
                callee = generic if not self.spell_field(function, "value").isupper() else callee
        given = node.child_by_field_name("arguments")
        if name in _SPECIAL_CALLS and (special := self._special(node, name, callee, given)):
            return special
        args = self._arguments(callee, given, wanted or name in _COLLECTING)
        if name in _COLLECTING and len(self.exprs[args]) == 5:
            filled = self.foreign("list", self.exprs[args][4])
            self.collect(function.child_by_field_name("object"), filled)
        held = self.exprs[callee]
        if held[0] == f.FOREIGN and held[1] == "type":
            # A subclass may take other arguments, so none are recorded.
            self.use(f.CALLS, self._class_named(held[2]), line)
            return int(held[2])
        if wanted:
            return self.call(callee, args, line)
        self.use(f.CALLS, callee, line, self.shape(args))
        return 0

    def _class_named(self, value: int) -> int:
        if self.exprs[value][:2] != (f.TYPEVAR, f.SELF):
            return 0
        value = self.exprs[value][2]
        return int(self.exprs[value][1]) if self.exprs[value][0] == f.INSTANCE else 0

    def _arguments(self, callee: int, given: Node | None, wanted: bool = True) -> int:
        if given is None:
            return 0
        if given.type != "argument_list":
            return self.args([self.visit(given)])
        positional, named, keywords, splat = [], [], [], False
        for child in given.named_children:
            kind = child.type
            if kind == "keyword_argument":
                keywords.append(self.spell(child.child_by_field_name("name")))
                named.append(child.child_by_field_name("value") or child)
            elif kind in ("list_splat", "dictionary_splat"):
                splat = True
                self.children(child)
            elif kind != "comment":
                positional.append(child)
        nodes = positional + named if named else positional
        if wanted or self.text.find(b"lambda", given.start_byte, given.end_byte) >= 0:
            return self.arguments(callee, nodes, splat, keywords)
        for each in nodes:
            self._discard(each, each.type)
        return self.expr(f.ARGS, len(positional), splat, tuple(keywords))

    def _special(self, node: Node, name: str, callee: int, given: Node | None) -> int:
        """The value of a call that the language or a framework gives a meaning, or 0."""
        parts = self.parts(given)
        bare = self.exprs[callee][0] == f.NAME
        if name == "super" and bare:
            owner = next((symbol for symbol in self.around() if symbol.kind == "class"), None)
            return self.expr(f.SUPER, owner.index) if owner else 0
        if name == "type" and bare and len(parts) == 1:
            return self.foreign("type", self.visit(parts[0]))
        if name == "cast" and len(parts) == 2 and (bare or self.spell(node).startswith("t")):
            self.call(callee, self.args([0, self.visit(parts[1])]), line_of(node))
            return self.annotation(parts[0])
        text = self.string(parts[0]) if parts else None
        if name == "TypeVar" and text:
            bound = self.annotation(self.keyword(parts, "bound"))
            return self.expr(f.TYPEVAR, text, bound)
        if name == "getattr" and bare and len(parts) > 1:
            attribute = self.string(parts[1])
            if attribute and attribute.isidentifier():
                rest = [self.visit(part) for part in parts[2:]]
                # With a default, the attribute need not exist.
                receiver = self.union([self.visit(parts[0]), *[0] * len(rest)])
                return self.read_member(receiver, attribute, line_of(parts[1]))
        elif text is not None and len(parts) > 1 and self._declares_route(node, name, parts):
            path = text if text.startswith("/") else "/" + text.lstrip("^").rstrip("$")
            with self.route(node, "|".join(self.methods(parts)) or "ANY", path):
                self.call(callee, self._arguments(callee, given), line_of(node))
            return f.OPAQUE
        return 0

    def _declares_route(self, node: Node, name: str, parts: list[Node]) -> bool:
        if name not in _URL_FUNCTIONS:
            return name.startswith("add_")
        listed = node.parent is not None and node.parent.type in ("list", "argument_list")
        return listed and parts[1].type in ("identifier", "attribute", "call", "lambda")

    def string(self, node: Node | None) -> str | None:
        """The text of a plain string literal."""
        if node is None or node.type != "string":
            return None
        inner = node.named_children[1:-1]
        if any(part.type != "string_content" for part in inner):
            return None
        return "".join(self.spell(part) for part in inner)

    def keyword(self, parts: list[Node], name: str) -> Node | None:
        for part in parts:
            if part.type == "keyword_argument" and self.spell_field(part, "name") == name:
                return part.child_by_field_name("value")
        return None

    def methods(self, parts: list[Node]) -> list[str]:
        """The HTTP methods that a route's arguments list."""
        return [
            text
            for part in self.parts(self.keyword(parts, "methods"))
            if (text := self.string(part))
        ]
