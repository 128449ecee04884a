"""Ruby's variables, literals and operators."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.ruby.literals import RubySyntax
from graft.languages.ruby.names import Names
from graft.languages.walker import line_of
from graft.model import facts as f
from graft.model.facts import FILE

BLOCK = "&"
"""The parameter that stands for a method's block."""
_INERT = "comment integer float simple_symbol hash_key_symbol true false"
_LONGEST_TUPLE = 4


class Expressions(Names):
    typed_arguments = True
    syntax = RubySyntax()
    literals: ClassVar[dict[str, str]] = {**dict.fromkeys(_INERT.split(), ""), "nil": "null"}
    transparent = frozenset({"parenthesized_statements"})

    def walk(self, root: Node) -> None:
        super().walk(root)
        self.receivers: list[int] = []
        """What `self` may be, likeliest first."""
        self.borrowers: list[int] = []
        """What the methods that are given the blocks around the code may run them on."""
        self.method: Draft | None = None
        self.fields: dict[tuple[int, str], list[int]] = {}
        self.assignments: dict[tuple[int, str], Node] = {}
        """Where each instance variable is set: in the constructor, or else first."""
        self.elements: dict[tuple[int, str], list[int]] = {}
        """What is put into each instance variable, which may be set further down."""
        self._root = root
        self._containers: dict[int, str] = {}
        """The expressions of array and hash literals, with their class."""
        self._plain = {self.core("String")}
        """The literals that hold nothing of the repository's."""

    # --- Variables ---

    def on_self(self, node: Node) -> int:
        return self.receivers[0] if self.receivers else 0

    def implicit(self, name: str) -> int:
        """A method that is called without a receiver."""
        choices = [self.member(each, name) for each in (*self.receivers, *self.borrowers)]
        return self.first([*choices, self.expr(f.NAME, name, FILE)])

    def on_global_variable(self, node: Node) -> int:
        return 0

    def on_instance_variable(self, node: Node) -> int:
        name = self.spell(node)
        if self.nesting:
            return self.read_member(self.on_self(node), name, line_of(node))
        if self.dialect != "ruby" and self.local(name) is None:
            return self.read(name, line_of(node))  # A template is given its variables.
        return self.local(name) or 0

    on_class_variable = on_instance_variable

    def keep(self, node: Node, value: int) -> None:
        """Add to what an instance variable may hold. Outside a class, nearby blocks share it."""
        name = self.spell(node)
        if self.nesting:
            key = (self.nesting[-1].index, name)
            self.fields.setdefault(key, []).append(value)
            if key not in self.assignments or (self.method and self.method.kind == "constructor"):
                self.assignments[key] = node.parent or node
            self.write_member(self.on_self(node), name, line_of(node))
            return
        if self.dialect != "ruby":
            self.use(f.REFERENCES, self.outer(name), line_of(node), f.WRITTEN)
        if not self.assign(name, value):
            self.scopes[max(len(self.scopes) - 2, 0)][name] = value

    # --- Collections ---

    def collection(self, kind: str, elements: Sequence[int]) -> int:
        """A new array or hash. A short array also has each element's own type, by position."""
        is_tuple = kind == "Array" and len(elements) <= _LONGEST_TUPLE and len(set(elements)) > 1
        held = self.union(elements or [0])
        value = self.core(kind, *[0] * (kind == "Hash"), held, *(elements if is_tuple else ()))
        self._containers[value] = kind
        if all(map(self._is_plain, elements)):
            self._plain.add(value)
        return value

    def _is_plain(self, value: int) -> bool:
        return value <= f.NOTHING or value in self._plain

    def fill(self, holder: Node | None, element: int) -> None:
        """Note what is put into a variable that was set to an array or a hash."""
        name = self.spell(holder).removeprefix("self.")
        if element <= f.NOTHING:
            return
        if (local := self.local(name)) is not None:
            for filled in self.filled([local], [element]):
                self.assign(name, filled)
        elif self.nesting:
            key = (self.nesting[-1].index, name if name.startswith("@") else "@" + name)
            self.elements.setdefault(key, []).append(element)

    def filled(self, held: list[int], elements: list[int]) -> list[int]:
        """For each element, a collection of the kind that a variable was set to."""
        parts = (
            part
            for each in held
            for part in (self.exprs[each][1:] if self.exprs[each][f.OP] == f.UNION else [each])
        )
        kind = next(filter(None, map(self._containers.get, parts)), "")
        return [self.collection(kind, [each]) for each in elements if kind]

    def on_array(self, node: Node) -> int:
        kind = "Hash" if node.type == "hash" else "Array"
        return self.collection(kind, [self.element(each) for each in self.parts(node)])

    on_hash = on_right_assignment_list = on_array

    def element(self, node: Node) -> int:
        if node.type != "splat_argument":
            return self.visit(node)
        return self.part(self.last(node), f.EACH)

    def unpacked(self, whole: int, position: int) -> int:
        """What one of several variables takes from an array. Its first argument is all of them."""
        return self.union((self.part(whole, position + 1), 0))

    def on_string(self, node: Node) -> int:
        self.children(node)
        return self.core("String")

    def on_regex(self, node: Node) -> int:
        self.children(node)
        return f.OPAQUE

    def on_heredoc_beginning(self, node: Node) -> int:
        """The text may hang anywhere in the tree, so it is found by its place."""
        start = self.text.find(b"\n", node.end_byte) + 1
        body = self._root.descendant_for_byte_range(start, start + 1)
        while body is not None and body.type != "heredoc_body":
            body = body.parent
        if body is not None and body.start_byte >= node.end_byte:
            self.children(body)
        return f.OPAQUE

    # --- Operators ---

    def on_element_reference(self, node: Node) -> int:
        _, *keys = parts = self.parts(node)
        whole, *values = map(self.visit, parts)
        result = self.operate(whole, "[]", node, values)
        if keys and keys[0].type == "range":
            return self.sliced(whole)
        return self.option(whole, keys, result)

    def sliced(self, whole: int) -> int:
        """Some of a collection's elements."""
        return whole and self.expr(f.CALL, self.member(whole, "drop"), 0)

    def option(self, whole: int, keys: list[Node], result: int) -> int:
        """`options[:name]` of a parameter is what callers pass as `name:`."""
        if not keys or keys[0].type != "simple_symbol":
            return result
        expr = self.exprs[whole]
        for op, *fields in map(self.exprs.__getitem__, expr[1:]) if expr[0] == f.UNION else [expr]:
            if op == f.GIVEN:
                return self.union((result, self.expr(op, fields[0], self.symbol_name(keys[0]))))
        return result

    def operate(self, value: int, operator: str, node: Node, operands: Sequence[int] = ()) -> int:
        """An operator is a call where its receiver is known to define it."""
        if value in (f.OPAQUE, f.NOTHING):
            return 0
        method = self.member(value, operator)
        self.use(f.CALLS, method, line_of(node), f.IF_FUNCTION)
        if value:
            self.hand_over(method, operands, {})
        return value and self.expr(f.CALL, method, 0)

    def passing(self, positional: Sequence[int], splat: bool, keywords: Mapping[str, int]) -> int:
        """Arguments, with their values if one of them may be an object of the repository's."""
        values = [*positional, *keywords.values()]
        values = [] if all(map(self._is_plain, values)) else values
        return self.expr(f.ARGS, len(positional), splat, tuple(keywords), *values)

    def hand_over(
        self, callee: int, positional: Sequence[int], keywords: Mapping[str, int]
    ) -> None:
        """Keep a call's values, from which the callee's parameters are inferred."""
        if callee and not all(map(self._is_plain, [*positional, *keywords.values()])):
            self.needed.add(self.expr(f.CALL, callee, self.passing(positional, False, keywords)))
