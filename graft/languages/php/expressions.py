"""PHP's variables, members, arrays and assignments."""

from typing import ClassVar

from tree_sitter import Node

from graft.languages import DIALECTS
from graft.languages.php.flow import Flow
from graft.languages.php.literals import PhpSyntax
from graft.languages.php.names import NAMES
from graft.languages.php.variables import State
from graft.languages.walker import child_of, line_of
from graft.model import facts as f

_PROPERTIES = ("member_access_expression", "scoped_property_access_expression")
_INERT = "string nowdoc integer float boolean text goto_statement"
_LONGEST_KEY = 60


class Expressions(Flow):
    syntax = PhpSyntax()
    literals: ClassVar[dict[str, str]] = {**dict.fromkeys(_INERT.split(), ""), "null": "null"}
    transparent = frozenset(
        {"parenthesized_expression", "clone_expression", "error_suppression_expression", "argument"}
    )
    lambdas = frozenset({"anonymous_function", "arrow_function"})

    def walk(self, root: Node) -> None:
        super().walk(root)
        self.magic: set[tuple[int, str]] = set()
        """The properties that only a class's doc comment declares."""
        self.with_traits: set[int] = set()
        self.is_template = bool(DIALECTS[self.dialect].formats)
        """Whoever renders it gives it the variables that it does not set."""

    def on_variable_name(self, node: Node) -> int:
        name = self.spell(node)
        if name in self.frame.variables:
            return self.variable(name)
        if name == "$this" and self.classes:
            return self.this(self.definition(self.classes[-1][0]))
        is_given = self.is_template and self.owner == f.FILE and name.startswith("$")
        return self.read(name, line_of(node)) if is_given else 0

    def proving(self, node: Node | None, value: int, instance: int) -> State:
        """A directive's condition is a statement of its own, so it may hold anywhere after."""
        proven = super().proving(node, value, instance)
        for name, narrowed in proven.items() if self.is_template else ():
            if name.startswith("$"):
                self.add_to_variable(name, self.union((value, narrowed)))
        return proven

    def on_name(self, node: Node) -> int:
        if self.text.startswith(b"::", node.end_byte):
            return self.before_colons(node)
        if self.spell(node) == "__CLASS__":
            return self.named("self")
        named = self.named(self.spell(node), "const")
        self.use(f.REFERENCES, named, line_of(node))
        return named

    on_qualified_name = on_relative_name = on_relative_scope = on_name

    # --- Members ---

    def member_named(self, receiver: int, name: Node | None) -> int:
        if name is not None and name.type == "name":
            return self.member(receiver, self.spell(name))
        self.visit(name)
        return 0

    def before_colons(self, node: Node | None) -> int:
        if node is None or node.type not in NAMES:
            return self.visit(node)
        named, spelling = self.named(self.spell(node)), self.spell(node).lower()
        if spelling == "parent" and self.classes:
            index = self.classes[-1][0].index
            # A class's traits are among its bases, but `parent` passes over them.
            return named if index in self.with_traits else self.expr(f.SUPER, index)
        is_mixin = spelling == "self" and self.classes and self.classes[-1][0].kind == "trait"
        if spelling == "static" or is_mixin:
            return self.this(named)
        if spelling != "self":
            self.read_type(named, line_of(node))
        return named

    def _property(self, node: Node, args: int) -> int:
        scope, name = node.child_by_field_name("scope"), node.child_by_field_name("name")
        if scope is None:
            named = self.member_named(self.field(node, "object"), name)
        else:
            named = self.member(self.before_colons(scope), self.spell(name).removeprefix("$"))
        self.use(f.REFERENCES, named, line_of(name or node), args)
        return named

    def on_member_access_expression(self, node: Node) -> int:
        return self.tested(node, self._property(node, 0))

    on_nullsafe_member_access_expression = on_member_access_expression
    on_scoped_property_access_expression = on_member_access_expression

    def on_class_constant_access_expression(self, node: Node) -> int:
        parts = self.parts(node)
        scope, name = self.before_colons(parts[0]), self.spell(parts[-1])
        return scope if name == "class" else self.read_member(scope, name, line_of(node))

    def quoted(self, node: Node | None) -> str:
        """The name that a string holds, if it holds only that."""
        text = self.spell(node)
        return text[1:-1] if text.startswith(("'", '"')) and text[1:-1].isidentifier() else ""

    # --- Arrays ---

    def _key(self, node: Node | None) -> str:
        if node is None or node.end_byte - node.start_byte > _LONGEST_KEY:
            return ""
        return self.spell(node) if node.type == "integer" else self.quoted(node)

    def _element(self, whole: int, key: str) -> int:
        return self.expr(f.KEYED, whole, key) if whole and key else self.part(whole, f.ITEM)

    def on_subscript_expression(self, node: Node) -> int:
        whole, *index = self.parts(node)
        value = self.visit(whole)
        for each in index:
            self.visit(each)
        return self.tested(node, self._element(value, self._key(index[0] if index else None)))

    def on_variadic_unpacking(self, node: Node) -> int:
        return self.part(self.last(node), f.EACH)

    def on_array_creation_expression(self, node: Node) -> int:
        """`[$this, 'run']` and `[Job::class, 'run']` name a method."""
        parts, entries, is_list = self.parts(node), [], True
        for position, element in enumerate(parts):
            *key, value = self.parts(element) or [element]
            is_list &= not key and value.type != "variadic_unpacking"
            if key:
                self.visit(key[0])
            name = str(position) if is_list else self._key(key[0] if key else None)
            entries.append((name, self.visit(value)))
        is_pair = len(parts) == 2 and is_list
        is_own = is_pair and self.spell(parts[0]).endswith(("$this", "::class", "__CLASS__"))
        if is_own and (name := self.quoted(parts[1])):
            self.read_member(entries[0][1], name, line_of(parts[1]))
        return self.shaped(entries)

    def on_cast_expression(self, node: Node) -> int:
        value = self.field(node, "value")
        is_array = self.spell_field(node, "type") == "array"
        return self.foreign("array", self.part(value, f.EACH)) if is_array else 0

    def on_yield_expression(self, node: Node) -> int:
        for given in self.parts(node):
            is_one = given.type == "array_element_initializer"
            value = self.last(given) if is_one else self.part(self.visit(given), f.EACH)
            self.frame.yielded.append(value)
        return 0

    # --- Assignments ---

    def on_assignment_expression(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        is_variable = left is not None and left.type == "variable_name"
        while right and right.type == "parenthesized_expression" and len(self.parts(right)) == 1:
            (right,) = self.parts(right)
        if is_variable and self.spell_field(right or node, "operator") in (
            "instanceof",
            "&&",
            "||",
        ):
            self.name_condition(self.spell(left), right)
            return f.OPAQUE
        about, self.about = self.about, {}
        value, self.about = self.visit(right), about
        self.store(left, value)
        return self.frame.variables.get(self.spell(left), 0) if is_variable else value

    on_reference_assignment_expression = on_assignment_expression

    def on_augmented_assignment_expression(self, node: Node) -> int:
        if self.spell_field(node, "operator") != "??=":
            return self.children(node)
        left = node.child_by_field_name("left")
        if left is not None and left.type == "variable_name":
            value = self.or_else(self.visit(left), node.child_by_field_name("right"))
        else:
            value = self.or_else(f.NOTHING, node.child_by_field_name("right"))
        self.store(left, value)
        return value

    def on_static_variable_declaration(self, node: Node) -> int:
        self.set_variable(self.spell_field(node, "name"), self.field(node, "value"))
        return 0

    def store(self, target: Node | None, value: int) -> None:
        if target is None:
            return
        if target.type == "variable_name":
            self.set_variable(self.spell(target), value)
        elif target.type == "subscript_expression":
            self._store_element(target, value)
        elif target.type == "list_literal":
            self._unpack(target, value)
        elif target.type == "by_ref":
            self.store(self.parts(target)[-1], value)
        elif target.type in _PROPERTIES:
            self._store_property(target, value)
        else:
            self.visit(target)

    def _store_element(self, target: Node, value: int) -> None:
        whole, *keys = self.parts(target)
        for key in keys:
            self.visit(key)
        if value <= f.NOTHING:
            self.visit(whole)
        elif whole.type == "variable_name":
            self.add_elements(whole, value)
        else:
            self.store(whole, self.foreign("array", value))

    def add_elements(self, variable: Node, value: int) -> None:
        grown = self.union((self.visit(variable), self.foreign("array", value)))
        self.add_to_variable(self.spell(variable), grown)

    def _unpack(self, target: Node, value: int) -> None:
        position, key, children = 0, "", target.children
        for child, following in zip(children, [*children[1:], None], strict=True):
            if child.type == ",":
                position, key = position + 1, ""
            elif following is not None and following.type == "=>":
                self.visit(child)
                key = self._key(child) or "?"
            elif child.is_named and not child.is_extra:
                self.store(child, self._element(value, key or str(position)))

    def _store_property(self, target: Node, value: int) -> None:
        named = self._property(target, f.WRITTEN)
        if self.frame.has_places and (place := self.place(target, named)):
            self.hold(place, named)
        expr = self.exprs[named]
        if expr[0] == f.MEMBER and self.classes:
            holder = self.classes[-1][0]
            own = self.definition(holder)
            if expr[1] in (own, self.this(own)) and (holder.index, expr[2]) not in self.magic:
                self.assign_field(target, expr[2], value, holder.index)

    def on_foreach_statement(self, node: Node) -> int:
        whole, target, *body = self.parts(node)
        each = self.part(self.visit(whole), f.EACH)
        with self.loop():
            if pair := target.type == "pair" and self.parts(target):
                self.store(pair[-1], each)
                self.store(pair[0], 0)
            else:
                self.store(target, each)
            self.statements(body)
        return 0

    def listed(self, call: Node) -> list[Node]:
        return self.parts(child_of(call, "arguments"))
