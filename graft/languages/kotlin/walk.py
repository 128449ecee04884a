"""Kotlin's files and types."""

import re
from collections.abc import Callable
from functools import reduce

from tree_sitter import Node

from graft.languages.java.rules import JUNIT
from graft.languages.kotlin.members import Members
from graft.languages.kotlin.names import Receiver
from graft.languages.kotlin.repairs import is_delegate, is_inside_a_name, repaired
from graft.languages.kotlin.rules import KotlinRules
from graft.languages.walker import child_of, line_of
from graft.model import facts as f
from graft.model.facts import FILE, Parameter


class Kotlin(Members):
    test_annotations = JUNIT

    @classmethod
    def prepare(cls, text: bytes, grammar: str) -> tuple[bytes, str]:
        return repaired(text), grammar

    def program(self, root: Node) -> None:
        self.functions = KotlinRules.builtins.union(re.findall(r"\bfun (\w+)\(", self.characters))
        self.functions -= set(re.findall(r"\b(\w+):", self.characters))
        self.in_code, self.initialising = False, {}
        self.children(root)

    def on_package_header(self, node: Node) -> int:
        self.namespace = self.spell(child_of(node, "identifier")).replace("`", "")
        return 0

    def on_import_header(self, node: Node) -> int:
        dotted = self.spell(child_of(node, "identifier"))
        is_star = child_of(node, "wildcard_import") is not None
        alias = self.word(child_of(child_of(node, "import_alias"), "type_identifier"))
        name = f.STAR if is_star else alias or dotted.rpartition(".")[2].strip("`")
        self.imports(line_of(node), self.qualified(dotted, is_star), name)
        return 0

    def comments_before(self, node: Node) -> tuple[int, int]:
        # The grammar makes a comment after the header or the imports a part of them.
        found, end = super().comments_before(node), node.start_byte - node.start_point[1] - 1
        if found[1] or self.owner != FILE or not self.text.startswith(b"*/", max(end - 2, 0)):
            return found
        start = self.text.rfind(b"/*", 0, end)
        return (start, end) if self.text.startswith(b"/**", start) else found

    def on_constructor_invocation(self, node: Node) -> int:
        value = self.declared(node)
        self.given(0, node.named_children)
        return value

    # --- Types ---

    def on_class_declaration(self, node: Node) -> int:
        body = child_of(node, "class_body", "enum_class_body")
        keyword = child_of(node, "interface", "enum", "object")
        name = child_of(node, "type_identifier")
        with self._open(node, name, keyword.type if keyword else "class", body) as symbol:
            self.generic(symbol, self._variables(node))
            own, words = self.own_instance(symbol), self._modifiers(node)[0]
            around, params = self.implicit, None
            if "inner" not in words and not symbol.flags & f.LOCAL:
                symbol.flags |= 0 if symbol.parent == FILE else f.STATIC
                around = [each._replace(is_this=False) for each in around if each.is_static]
            this = Receiver(self.receiver(), symbol.short, is_static=symbol.kind == "object")
            if not this.is_static:
                around = [*around, Receiver(self.definition(symbol), "", True, is_this=False)]
            with self.receiving(around):
                if constructor := child_of(node, "primary_constructor"):
                    params = self._primary(constructor, "data" in words)
                    self.implied(constructor, symbol.short, "constructor", 0, params)
                    if "private" in self._modifiers(constructor)[0]:
                        self.symbols[-1].flags |= f.PRIVATE
                with self.heading(symbol):
                    self._bases(node)
            self.prefer_fields(symbol)
            # The other parameters of the primary constructor are for initialisers alone.
            plain = [name for name, _, _ in params or () if name in self.scopes[-1]]
            self.initialising[symbol.index] = {name: self.scopes[-1].pop(name) for name in plain}
            if symbol.kind == "enum":
                self.bind(f.BASE, self.foreign("Enum", own))
                self.bind("entries", self.foreign("List", own))
                self.implied(node, "values", "method", self.foreign("Array", own))
                self.implied(node, "valueOf", "method", own, None)
                for each in self.symbols[-2:]:
                    each.flags |= f.STATIC
            elif symbol.kind == "object":
                self.bind("INSTANCE", own)
            elif "data" in words:
                self.implied(node, "copy", "method", own, None)
            self._body(body, [*around, this])
        return 0

    on_object_declaration = on_class_declaration

    def _body(self, body: Node | None, receivers: list[Receiver]) -> None:
        outer, self.in_code = self.in_code, False
        with self.receiving(receivers):
            self.visit(body)
        self.in_code = outer

    def _primary(self, constructor: Node, is_data: bool) -> list[Parameter] | None:
        params: list[Parameter] = []
        for node in constructor.named_children:
            if node.type == "class_parameter":
                words, annotations = self._modifiers(node)
                for annotation in annotations.values():
                    self.visit(annotation)
                name = self._parameter(params, node, "vararg" in words)
                if child_of(node, "="):
                    self._default(params, node.named_children[-1])
                if child_of(node, "binding_pattern_kind"):
                    field = self.declare_field(node, name, self.name(name))
                    self._finish_field(field, node)
                    if is_data:
                        self.bind(f.selected(len(params) - 1), field.value)
                else:
                    self.report(self.symbols[self.owner], annotations, name)
        return None if constructor.has_error else params

    def _bases(self, node: Node, record: Callable[[int, Node, int], None] | None = None) -> None:
        for specifier in node.named_children:
            if specifier.type != "delegation_specifier":
                continue
            inner = specifier.named_children[0]
            if is_delegate(self.text, inner.start_byte):
                self._posing(inner)
                continue
            if is_inside_a_name(self.text, inner.start_byte):
                continue
            value, arguments = self.declared(inner), child_of(inner, "value_arguments")
            is_class = inner.type == "constructor_invocation"
            if is_class and arguments:
                callee = f.type_named(self.exprs, value)
                self.call(callee, self.given(callee, [arguments]), line_of(inner))
            elif inner.type == "explicit_delegation":
                self.visit(inner.named_children[-1])
            (record or self.supertype)(value, inner, f.EXTENDS)

    def _posing(self, node: Node) -> None:
        """A delegate that was parsed as a supertype."""
        first, *rest = self.spell(child_of(node, "user_type") or node).split(".")
        named = reduce(self.member, rest, self.name(first))
        if arguments := child_of(node, "value_arguments"):
            use = named if rest else self.outer(first)
            self.call(*self.with_arguments(use, [arguments], self.local(first) or 0), line_of(node))
        elif self.local(first) is None or rest:
            self.use(f.REFERENCES, named, line_of(node))

    def on_companion_object(self, node: Node) -> int:
        """Its members are its class's static members."""
        if self.owner == FILE:
            return self.children(node)
        owner, first = self.symbols[self.owner], len(self.symbols)
        name = self.word(child_of(node, "type_identifier")) or "Companion"
        self.bind(name, self.definition(owner))

        def mix_in(value: int, base: Node, kind: int) -> None:
            owner.flags |= f.WRAPPED
            self.bind(f.STAR, value)

        around = [each for each in self.implicit if each.is_static]
        with self.receiving(around):
            self._bases(node, mix_in)
        this = Receiver(self.definition(owner), name, is_static=True)
        around = [each for each in around if each.value != this.value]
        self._body(child_of(node, "class_body"), [*around, this])
        for symbol in self.symbols[first:]:
            symbol.flags |= f.STATIC if symbol.parent == owner.index else 0
        return 0

    def on_object_literal(self, node: Node) -> int:
        with self.define(node, "", "class", f.LOCAL) as symbol:
            with self.heading(symbol):
                self._bases(node)
            this = Receiver(self.receiver(), "")
            self._body(child_of(node, "class_body"), [*self.implicit, this])
        return self.instance(self.definition(symbol))

    def on_enum_entry(self, node: Node) -> int:
        enum, body = self.enclosing(), child_of(node, "class_body")
        with self._open(node, child_of(node, "simple_identifier"), "constant", body) as symbol:
            symbol.value = self.own_instance(enum) if enum else 0
            symbol.flags |= f.STATIC
            self.given(0, node.named_children)
            if body:
                with self.define(node, "", "class", f.LOCAL):
                    self.bind(f.BASE, symbol.value)
                    self._body(body, [*self.implicit, Receiver(self.receiver(), symbol.short)])
        return 0

    def on_type_alias(self, node: Node) -> int:
        with self._open(node, child_of(node, "type_identifier"), "type", None) as symbol:
            self.generic(symbol, self._variables(node))
            symbol.value = self.declared(node)
        return 0


WALKER = Kotlin
