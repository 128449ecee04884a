"""Rust's expressions."""

import re
from typing import ClassVar

from tree_sitter import Node

from graft.languages.rust.calls import Calls
from graft.languages.rust.literals import RustSyntax
from graft.languages.rust.types import is_type_name
from graft.languages.walker import child_of
from graft.model import facts as f

_POINTERS = frozenset({"Box", "Rc", "Arc", "Pin"})
_OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "|": "bitor", "&": "bitand"}
_TESTS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})
_SUFFIX = re.compile(r"[iu](?:\d+|size)$")
_RANGES = {"..": "RangeFull", "x..": "RangeFrom", "..x": "RangeTo", "x..=x": "RangeInclusive"}
_INERT = "line_comment block_comment lifetime label attribute_item inner_attribute_item"


class Expressions(Calls):
    syntax = RustSyntax()
    typed_arguments = True
    literals: ClassVar[dict[str, str]] = {
        **dict.fromkeys(_INERT.split(), ""),
        **dict.fromkeys(("unit_expression", "unit_type"), "()"),
        "float_literal": "",
        "raw_string_literal": "str",
        "char_literal": "char",
        "boolean_literal": "bool",
    }
    blocks = frozenset({"while_expression"})
    comments = frozenset({"line_comment", "block_comment"})

    def walk(self, root: Node) -> None:
        super().walk(root)
        self._breaks: list[list[int]] = []
        """The values that leave each `loop` around the code."""

    # --- Names ---

    def on_identifier(self, node: Node) -> int:
        name = self.spell(node)
        if name in ("None", "_"):
            return f.NOTHING
        if name == "Self":
            return self.own_type
        value = self.read(name, node.start_point[0] + 1)
        # A unit struct, or a variant that was imported, is as if called.
        return self.expr(f.CALL, value, 0) if is_type_name(name) else value

    def on_integer_literal(self, node: Node) -> int:
        suffix = _SUFFIX.search(self.characters, node.start_byte, node.end_byte)
        return self.foreign(suffix[0]) if suffix else f.OPAQUE

    def on_string_literal(self, node: Node) -> int:
        is_bytes = self.characters[node.start_byte] == "b"
        return self.foreign("Vec", self.foreign("u8")) if is_bytes else self.foreign("str")

    def on_self(self, node: Node) -> int:
        return self.local("self") or 0

    def on_scoped_identifier(self, node: Node) -> int:
        named = self.path(node)
        self.use(f.REFERENCES, named, node.end_point[0] + 1)
        return named

    on_generic_function = on_scoped_identifier

    def on_field_expression(self, node: Node) -> int:
        receiver = self.receiver(node.child_by_field_name("value"))
        name = self.spell_field(node, "field")
        if name.isdigit():
            return self.member(receiver, name)
        return self.read_member(receiver, name, node.end_point[0] + 1)

    # --- Operators ---

    def on_parenthesized_expression(self, node: Node) -> int:
        parts = self.parts(node)
        return self.expecting(self.hint(node), parts[-1]) if parts else 0

    on_reference_expression = on_unsafe_block = on_else_clause = on_parenthesized_expression

    def on_async_block(self, node: Node) -> int:
        outer, self.result = self.result, 0
        value, self.result = self.last(node), outer
        return self.foreign("Future", value)

    def on_try_expression(self, node: Node) -> int:
        return self.part(self.last(node), "<try>")

    def on_await_expression(self, node: Node) -> int:
        return self.part(self.last(node), f.AWAIT)

    def on_range_expression(self, node: Node) -> int:
        bound = self.either([*map(self.visit, self.parts(node))])
        shape = "".join("x" if each.is_named else each.type for each in node.children)
        return self.foreign(_RANGES.get(shape, "Range"), bound)

    def on_binary_expression(self, node: Node) -> int:
        left, right = self.field(node, "left"), self.field(node, "right")
        method = _OPERATORS.get(operator := self.spell_field(node, "operator"))
        if method is None or left <= f.NOTHING:
            return self.foreign("bool") if operator in _TESTS else 0
        return self.expr(f.CALL, self.member(left, method), self.args([right]))

    def on_unary_expression(self, node: Node) -> int:
        """The first `*` may only undo a reference, but a second goes through a pointer."""
        value = self.last(node)
        name, held = self.shape_of(value)
        is_pointer = name in _POINTERS and held
        return held[0] if is_pointer and self.text.startswith(b"**", node.start_byte) else value

    def on_index_expression(self, node: Node) -> int:
        parts = self.parts(node)
        whole, *_ = map(self.visit, parts)
        return self.part(whole, "<slice>" if parts[-1].type == "range_expression" else f.ITEM)

    def on_assignment_expression(self, node: Node) -> int:
        """A bare name on the left may be a macro's named argument."""
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        name = self.spell(left) if left is not None and left.type == "identifier" else ""
        if name and not name.isupper():
            self.settle(name, self.expecting(self.local(name) or 0, right))
        else:
            self.expecting(self.visit(left), right)
        return f.NOTHING

    def on_type_cast_expression(self, node: Node) -> int:
        self.field(node, "value")
        return self.field(node, "type")

    def on_tuple_expression(self, node: Node) -> int:
        expected, parts = self.hint(node), enumerate(self.parts(node))
        return self.foreign(
            "tuple", *(self.expecting(self.part(expected, at), e) for at, e in parts)
        )

    def on_array_expression(self, node: Node) -> int:
        values = [*map(self.visit, self.parts(node))]
        values = values[:1] if node.child_by_field_name("length") else values
        return self.foreign("Vec", self.either(values) if values else self.hole())

    # --- Control flow ---

    def on_return_expression(self, node: Node) -> int:
        for part in self.parts(node):
            self.expecting(self.result, part)
        return f.NOTHING

    def on_break_expression(self, node: Node) -> int:
        value = self.last(node)
        if self._breaks and child_of(node, "label") is None:
            self._breaks[-1].append(value)
        return f.NOTHING

    def on_continue_expression(self, node: Node) -> int:
        return f.NOTHING

    def on_let_declaration(self, node: Node) -> int:
        annotation, source = node.child_by_field_name("type"), node.child_by_field_name("value")
        declared = self.visit(annotation)
        value = self.expecting(declared, source)
        self.field(node, "alternative")
        if value == f.NOTHING and self.spell(source) == "None":
            value = self.foreign("Option", self.hole())
        self.fill(declared, value)
        borrow = self.borrow_of(annotation or source)
        self.unpack(node.child_by_field_name("pattern"), declared or value, borrow)
        return f.NOTHING

    on_let_condition = on_let_declaration

    def on_expression_statement(self, node: Node) -> int:
        is_ended = self.text[node.end_byte - 1] == ord(";")
        value = self.expecting(self.hint(node) * (not is_ended), node.named_child(0))
        return f.NOTHING if is_ended else value

    def on_loop_expression(self, node: Node) -> int:
        self._breaks.append([])
        self.field(node, "body")
        return self.either(self._breaks.pop())

    def on_if_expression(self, node: Node) -> int:
        expected = self.hint(node)
        with self.scope():
            self.field(node, "condition")
            value = self.expecting(expected, node.child_by_field_name("consequence"))
        other = self.expecting(expected, node.child_by_field_name("alternative"))
        return self.either([value, other])

    def on_for_expression(self, node: Node) -> int:
        each = self.part(self.field(node, "value"), f.EACH)
        with self.scope():
            self.unpack(node.child_by_field_name("pattern"), each)
            self.field(node, "body")
        return f.NOTHING

    def on_match_expression(self, node: Node) -> int:
        expected, source, values = self.hint(node), node.child_by_field_name("value"), []
        subject, borrow = self.visit(source), self.borrow_of(source)
        for arm in self.parts(node.child_by_field_name("body")):
            pattern = arm.child_by_field_name("pattern")
            with self.scope():
                if pattern is not None:
                    self.unpack(pattern.child(0), subject, borrow)
                    self.field(pattern, "condition")
                values.append(self.expecting(expected, arm.child_by_field_name("value")))
        return self.either(values)
