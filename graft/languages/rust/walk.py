"""Rust's items: types, traits, impls and functions."""

import re
from collections import Counter

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.rust.modules import Modules
from graft.languages.walker import child_of, line_of
from graft.model import facts as f
from graft.model import impls as i
from graft.model.facts import Parameter
from graft.model.records import RETURNED

_CLOSED = """
    AsMut AsRef Borrow Clone Copy Debug Default Deref DerefMut Display Drop Eq From FromStr Hash Ord
    PartialEq PartialOrd Send Sync TryFrom DoubleEndedIterator ExactSizeIterator FusedIterator
"""
_CLOSED_TRAITS = frozenset(_CLOSED.split())
"""Standard traits that give a type no methods but those of `Rules.builtins` or of `Iterator`."""
_ASSOCIATED = {"Iterator": "Item", "IntoIterator": "Item", "Future": "Output", "Stream": "Item"}
"""The associated type that stands as a standard trait's argument in `Rules.library`."""


class Rust(Modules):
    def walk(self, root: Node) -> None:
        super().walk(root)
        self._closed = _CLOSED_TRAITS.difference(re.findall(r"trait (\w+)", self.spell(root)))
        self._counts = Counter(re.findall(r"fn (\w+)", self.characters))
        with self.scope():
            self.items(root, may_define=True)

    # --- Types ---

    def on_struct_item(self, node: Node) -> int:
        body = node.child_by_field_name("body")
        is_braced = body is not None and body.type != "ordered_field_declaration_list"
        kind = "enum" if node.type == "enum_item" else "struct"
        with self.opened(node, kind, body if is_braced else None) as symbol:
            self.generics(node, symbol)
            outer, self.own_type, self.projections = self.own_type, self._own(symbol), {}
            if kind == "enum":
                self.items(body)
            else:
                self._fields(body, "", symbol.index)
            # Those that its fields name are as further parameters.
            symbol.type_params = [*symbol.type_params, *self.projections]
            self.own_type = outer
        return 0

    on_enum_item = on_union_item = on_struct_item

    def _own(self, symbol: Draft) -> int:
        variables = (self.local("type " + name) or 0 for name in symbol.type_params)
        return self.instance(self.definition(symbol), *variables)

    def _fields(self, body: Node | None, prefix: str, owner: int) -> None:
        if body is not None and body.type == "ordered_field_declaration_list":
            for position, each in enumerate(body.children_by_field_name("type")):
                self.bind(f"{prefix}{position}", self.visit(each), owner)
            return
        for each in self.parts(body):
            if each.type == "field_declaration":
                held = self.field(each, "type")
                symbol = self.declare_field(each, each.child_by_field_name("name"), held)
                if prefix:
                    self.bind(prefix + symbol.short, held, owner)

    def on_enum_variant(self, node: Node) -> int:
        with self.opened(node, "constant") as symbol:
            symbol.value = self.own_type
            self._fields(node.child_by_field_name("body"), symbol.short + ".", symbol.parent)
            self.field(node, "value")
        return 0

    def on_type_item(self, node: Node) -> int:
        is_associated = self.is_associated()
        with self.opened(node, "type") as symbol:
            symbol.flags |= f.HIDDEN * is_associated
            self.generics(node, symbol)
            symbol.value = self.field(node, "type") or self.expr(f.ALIAS, 0)
        if is_associated:
            self.let("type Self::" + symbol.short, symbol.value)
        return 0

    def on_associated_type(self, node: Node) -> int:
        name, bounds = self.spell_field(node, "name"), node.child_by_field_name("bounds")
        bound = self.union(self.bounds(bounds))
        symbol = self.opened(node, "type")
        symbol.flags, symbol.value = f.HIDDEN, self.expr(f.TYPEVAR, "Self::" + name, bound)
        self.let("type Self::" + name, symbol.value)
        return 0

    def on_trait_item(self, node: Node) -> int:
        body = node.child_by_field_name("body")
        with self.opened(node, "trait", body) as symbol:
            outer, self.own_type = self.own_type, self.this(self.definition(symbol))
            self.generics(node, symbol)
            self.own_type = self.expr(f.TYPEVAR, f.SELF, self._own(symbol))
            for base in self.bounds(node.child_by_field_name("bounds")):
                self._derive(base, line_of(node), f.EXTENDS)
            self.items(body, may_define=True)
            self.own_type = outer
        return 0

    def _derive(self, base: int, line: int, kind: int) -> None:
        named = f.type_named(self.exprs, base)
        expr = self.exprs[named]
        name = expr[1] if expr[0] == f.NAME else expr[2] if expr[0] == f.MEMBER else ""
        if name not in self._closed or (kind == f.EXTENDS and name.endswith(("Deref", "Iterator"))):
            self.base(base, line, kind)

    def on_impl_item(self, node: Node) -> int:
        kind, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
        body = node.child_by_field_name("body")
        outer, self.own_trait = (self.own_type, self.served_borrow, self.own_trait), 0
        with self.scope():
            self.projections = {}
            self.generics(node)
            self.own_type, self.served_borrow = self.visit(kind), self.borrow_of(kind)
            is_blanket = self.exprs[self.own_type][0] == f.TYPEVAR and not self.served_borrow
            named, arguments = self._served(is_blanket)
            words = re.findall(r"(?<!')\b\w+", self.spell(kind).partition("<")[0])
            with self.extension(node, words[-1] if words else "", named) as symbol:
                held = [self.exprs[each] for each in arguments]
                symbol.type_params = [each[1] if each[0] == f.TYPEVAR else "" for each in held]
                self.bind(i.FOR, self.own_type)
                self._takes(kind)
                self._associated_types(body)
                if trait is not None:
                    self._implements(trait, is_blanket)
                self.items(body, may_define=True)
                for each in self.projections.values():
                    self.bind(i.PROJECTS, each)
        self.own_type, self.served_borrow, self.own_trait = outer
        return 0

    def _served(self, is_blanket: bool) -> tuple[int, tuple[int, ...]]:
        """The names under which an `impl` is found, and the arguments of its type."""
        expr = self.exprs[self.own_type]
        if is_blanket:
            # Whatever has the bound gets the methods, as with `impl<T: Read> ReadExt for T`.
            bound = self.exprs[expr[2]]
            return self.union([self.outer(f.ANYTHING), *bound[1:2] * (bound[0] == f.INSTANCE)]), ()
        if expr[0] == f.FOREIGN:
            return self.outer(expr[1]), expr[2:]
        return (expr[1], expr[2:]) if expr[0] == f.INSTANCE else (0, ())

    def _takes(self, kind: Node | None) -> None:
        spelling = self.spell(kind)
        sequence = ("[;]" if ";" in spelling else "[]") * spelling.endswith("]")
        for mark in filter(None, (self.borrow_of(kind), sequence)):
            self.bind(i.TAKES, self.foreign(mark))

    def _associated_types(self, body: Node | None) -> None:
        """A block's methods may come before the types that they name."""
        for each in self.parts(body):
            if each.type == "type_item" and each.child_by_field_name("type_parameters") is None:
                self.let("type Self::" + self.spell_field(each, "name"), self.field(each, "type"))

    def _implements(self, trait: Node, is_blanket: bool) -> None:
        base = self.own_trait = self.visit(trait)
        self.bind(i.TRAIT, base)
        given = self.parts(trait.child_by_field_name("type_arguments"))
        if given and not self.served_borrow:
            self._takes(given[0])
        if associated := _ASSOCIATED.get(self.shape_of(base)[0]):
            held = self.local("type Self::" + associated) or 0
            base = self.instance(f.type_named(self.exprs, base), held)
        if is_blanket:
            self.bind(f.BASE, base)
        else:
            self._derive(base, line_of(trait), f.IMPLEMENTS)

    # --- Functions and values ---

    def on_function_item(self, node: Node) -> int:
        body, is_method = node.child_by_field_name("body"), self.is_associated()
        own_type = self.own_type
        with self.opened(node, "method" if is_method else "function", body) as symbol:
            symbol.flags |= 0 if body else f.ABSTRACT
            if "async" in self.spell(child_of(node, "function_modifiers")):
                symbol.flags |= f.ASYNC
            is_inherent = (
                is_method and self.symbols[symbol.parent].kind != "trait" and not self.own_trait
            )
            if is_inherent and self._counts[symbol.short] > 1 and not self.is_public(node):
                self.bind(i.PRIVATE, f.OPAQUE)
            self.generics(node, symbol)
            symbol.params = self._parameters(node.child_by_field_name("parameters"), symbol)
            symbol.value = self.field(node, "return_type")
            marks = self.marks
            outer, self.result = self.result, symbol.value
            self.expecting(symbol.value, body)
            self.result = outer
            if self.marks > marks:
                self._keep_result(body)
        self.own_type = own_type
        return f.NOTHING

    def _keep_result(self, body: Node | None) -> None:
        """A block's last expression is returned, perhaps in an `Ok`."""
        for last in self.parts(body)[-1:]:
            if self.spell_field(last, "function") == "Ok":
                self._keep_result(last.child_by_field_name("arguments"))
            elif last.type in ("call_expression", "identifier", "macro_invocation"):
                self.sites.constant(RETURNED, last)

    on_function_signature_item = on_function_item

    def _parameters(self, listed: Node | None, symbol: Draft) -> list[Parameter] | None:
        params: list[Parameter] = []
        is_exact = listed is not None and not listed.has_error
        for param in self.parts(listed):
            pattern = param.child_by_field_name("pattern")
            if param.type == "self_parameter" or self.spell(pattern) == "self":
                symbol.flags |= f.TAKES_SELF
                params.append(("self", 0, 0))
                borrow = self.borrow_of(param) or self.served_borrow
                self.let_borrowed("self", self.field(param, "type") or self.own_type, borrow)
            elif param.type == "parameter":
                declared = self.field(param, "type")
                name = self.spell(pattern)
                params.append((name if name.isidentifier() else "", 0, declared))
                self.unpack(pattern, declared, self.borrow_of(param.child_by_field_name("type")))
            else:
                is_exact = False
        return params if is_exact else None

    def on_const_item(self, node: Node) -> int:
        kind = "constant" if node.type == "const_item" else "variable"
        with self.opened(node, kind) as symbol:
            symbol.flags |= f.HIDDEN * (symbol.short == "_")
            symbol.value = self.field(node, "type")
            self.expecting(symbol.value, node.child_by_field_name("value"))
        return f.NOTHING

    on_static_item = on_const_item


WALKER = Rust
