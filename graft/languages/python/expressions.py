"""Python's expressions."""

from typing import ClassVar

from tree_sitter import Node

from graft.languages.python.annotations import Annotations
from graft.languages.walker import line_of
from graft.model import facts as f

_URL_FUNCTIONS = frozenset({"path", "re_path", "url"})
_SPECIAL_CALLS = frozenset(
    {"super", "type", "cast", "TypeVar", "getattr", "add_url_rule", "add_api_route"}
    | _URL_FUNCTIONS
)
_COLLECTING = frozenset({"append", "add"})
_SEQUENCES = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})
_LONGEST_TUPLE = 6


class Expressions(Annotations):
    contextual = False
    literals: ClassVar = {
        **dict.fromkeys(("integer", "float", "true", "false", "ellipsis", "comment"), ""),
        "none": "null",
    }
    transparent = frozenset({"parenthesized_expression"})
    lambdas = frozenset({"lambda"})

    def on_identifier(self, node: Node) -> int:
        return self.read(self.spell(node), node.start_point[0] + 1)

    def on_string(self, node: Node) -> int:
        if self.text[node.start_byte] not in b"\"'":
            for child in node.named_children:
                if child.type == "interpolation":
                    self.field(child, "expression")
        return f.OPAQUE

    def on_concatenated_string(self, node: Node) -> int:
        self.children(node)
        return f.OPAQUE

    on_comparison_operator = on_not_operator = on_concatenated_string

    def on_attribute(self, node: Node) -> int:
        receiver = self.visit(node.child_by_field_name("object"))
        attribute = node.child_by_field_name("attribute") or node
        name = self.spell(attribute)
        if name == "__class__":
            return self._class_of(receiver)
        return self.read_member(receiver, name, attribute.start_point[0] + 1)

    def _class_of(self, value: int) -> int:
        return self.foreign("type", value) if value else 0

    def on_subscript(self, node: Node) -> int:
        whole, *indexes = node.named_children
        value = self.visit(whole)
        for index in indexes:
            self.visit(index)
        if indexes and indexes[0].type == "slice":
            return value
        position = self.spell(indexes[0]) if indexes and indexes[0].type == "integer" else ""
        return self.part(value, int(position) if len(position) == 1 else f.ITEM)

    def on_await(self, node: Node) -> int:
        return self.part(self.last(node), f.AWAIT)

    def on_boolean_operator(self, node: Node) -> int:
        left = node.child_by_field_name("left")
        first = self.visit(left)
        conjunction = self.spell_field(node, "operator") == "and"
        with self.scope() as narrowed:
            tested = self.narrowing(left, conjunction)
            narrowed.update(tested)
            second = self.field(node, "right")
        self._keep({name: value for name, value in narrowed.items() if name not in tested})
        return second if conjunction else self.union((first, second))

    def on_conditional_expression(self, node: Node) -> int:
        parts = self.parts(node)
        if len(parts) != 3:
            return self.children(node)
        self.visit(parts[1])
        values = []
        for branch, holds in ((parts[0], True), (parts[2], False)):
            with self.scope() as narrowed:
                narrowed.update(self.narrowing(parts[1], holds))
                values.append(self.visit(branch))
        return self.union(values)

    def _keep(self, assigned: dict[str, int]) -> None:
        for name, value in assigned.items():
            self.let(name, value)

    def narrowing(self, test: Node | None, holds: bool) -> dict[str, int]:
        """The types that `isinstance` gives to names where a test holds, or does not."""
        if test is None or self.text.find(b"isinstance(", test.start_byte, test.end_byte) < 0:
            return {}
        kind, parts = test.type, self.parts(test)
        if kind in ("not_operator", "parenthesized_expression") and parts:
            return self.narrowing(parts[0], holds == (kind != "not_operator"))
        if kind == "boolean_operator" and (self.spell_field(test, "operator") == "and") == holds:
            return {**self.narrowing(parts[0], holds), **self.narrowing(parts[-1], holds)}
        if kind == "call" and self.spell(parts[0]) == "isinstance":
            given = self.parts(parts[-1])
            if len(given) == 2 and given[0].type == "identifier":
                return self.narrowed(self.spell(given[0]), self.instances(given[1]), holds)
        return {}

    def instances(self, classes: Node) -> int:
        """A value of a class, or of one in a tuple."""
        if classes.type in ("tuple", "binary_operator", "parenthesized_expression"):
            return self.union([self.instances(part) for part in self.parts(classes)])
        return self.instance(self.visit(classes))

    def on_named_expression(self, node: Node) -> int:
        value = self.field(node, "value")
        self.let(self.spell_field(node, "name"), value)
        return value

    def on_binary_operator(self, node: Node) -> int:
        left = self.field(node, "left")
        self.field(node, "right")
        return left if self.exprs[left][0] == f.FOREIGN else 0

    def on_list(self, node: Node) -> int:
        values = [self.visit(child) for child in node.named_children if not child.is_extra]
        return self.foreign("list", self.union(values))

    on_set = on_list

    def on_list_splat(self, node: Node) -> int:
        return self.part(self.last(node), f.EACH)

    def on_tuple(self, node: Node) -> int:
        values = [self.visit(child) for child in node.named_children if not child.is_extra]
        if len(values) > _LONGEST_TUPLE:
            return self.foreign("list", self.union(values))
        return self.foreign("tuple", *values)

    on_expression_list = on_tuple

    def on_dictionary(self, node: Node) -> int:
        values = [self.visit(child) for child in node.named_children if not child.is_extra]
        return self.foreign("dict", 0, self.union(values))

    def on_pair(self, node: Node) -> int:
        self.field(node, "key")
        return self.field(node, "value")

    def on_list_comprehension(self, node: Node) -> int:
        with self.scope() as scope:
            for clause in node.named_children[1:]:
                if clause.type == "for_in_clause":
                    each = self.part(self.field(clause, "right"), f.EACH)
                    self.unpack(clause.child_by_field_name("left"), each)
                elif not clause.is_extra and clause != node.child_by_field_name("body"):
                    self.visit(clause)
                    scope.update(self.narrowing(clause.named_child(0), True))
            value = self.field(node, "body")
        if node.type == "dictionary_comprehension":
            return self.foreign("dict", 0, value)
        return self.foreign("list", value)

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    def on_lambda(self, node: Node) -> int:
        expected, self.expected = self.expected, 0
        params = self.parts(node.child_by_field_name("parameters"))
        for param in params:
            self.field(param, "value")
        with self.scope():
            for position, param in enumerate(params):
                name = self.spell(param.child_by_field_name("name") or param).lstrip("*")
                self.let(name, self.received(expected, position))
            return self.expr(f.FUNCTION, self.field(node, "body"))

    # --- Assignment targets ---

    def unpack(self, target: Node | None, value: int) -> None:
        if target is None:
            return
        kind = target.type
        if kind == "identifier":
            self.store(self.spell(target), value)
        elif kind in _SEQUENCES:
            for position, part in enumerate(self.parts(target)):
                self.unpack(part, self.part(value, position))
        elif kind in ("as_pattern_target", "parenthesized_expression"):
            self.unpack(target.named_child(0) if target.named_child_count else None, value)
        elif kind in ("list_splat_pattern", "list_splat"):
            self.unpack(target.named_child(0), self.foreign("list", 0))
        elif kind == "attribute":
            self.store_field(self.written(target), value, declared=False)
        else:
            self.visit(target)
            if kind == "subscript":
                self._collect(target.child_by_field_name("value"), self.foreign("dict", 0, value))

    def written(self, attribute: Node) -> int:
        name = attribute.child_by_field_name("attribute") or attribute
        return self.write_member(self.field(attribute, "object"), self.spell(name), line_of(name))

    def store(self, name: str, value: int) -> None:
        if not self.scopes or name not in self.scopes[-1].declared:
            self.let(name, value)

    def store_field(self, member: int, value: int, declared: bool) -> None:
        """Record an assignment to an attribute, if it is one of `self` or `cls`."""
        raise NotImplementedError

    def _collect(self, container: Node | None, filled: int) -> None:
        """Learn what an empty local or field holds from what is put into it."""
        if container is None or self.exprs[filled][-1] <= f.NOTHING:
            return
        if container.type == "identifier":
            held = self.local(self.spell(container))
            if held and self.exprs[held] == (*self.exprs[filled][:-1], f.NOTHING):
                self.assign(self.spell(container), filled)

    # --- Calls ---

    def on_call(self, node: Node) -> int:
        function = node.child_by_field_name("function") or node.children[0]
        kind, line = function.type, 0
        if kind == "attribute":
            receiver = self.visit(function.child_by_field_name("object"))
            attribute = function.child_by_field_name("attribute") or function
            name, line = self.spell(attribute), attribute.start_point[0] + 1
            if name == "__class__":
                callee = self._class_of(receiver)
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
        args = self._arguments(callee, given)
        if name in _COLLECTING and len(self.exprs[args]) == 5:
            filled = self.foreign("list", self.exprs[args][4])
            self._collect(function.child_by_field_name("object"), filled)
        held = self.exprs[callee]
        if held[0] == f.FOREIGN and held[1] == "type":
            # A subclass may take other arguments, so none are recorded.
            self.use(f.CALLS, self._class_named(held[2]), line)
            return int(held[2])
        return self.call(callee, args, line)

    def _class_named(self, value: int) -> int:
        if self.exprs[value][:2] != (f.TYPEVAR, f.SELF):
            return 0
        value = self.exprs[value][2]
        return int(self.exprs[value][1]) if self.exprs[value][0] == f.INSTANCE else 0

    def _arguments(self, callee: int, given: Node | None) -> int:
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
        return self.arguments(callee, positional + named, splat, keywords)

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
