"""Kotlin's functions and properties, and what all declarations share."""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.kotlin.expressions import Expressions
from graft.languages.kotlin.library import SCALARS
from graft.languages.kotlin.names import TYPES, Receiver
from graft.languages.kotlin.repairs import is_inside_a_name
from graft.languages.typed import Annotations
from graft.languages.walker import child_of, last_line_of, line_of
from graft.model import facts as f
from graft.model.facts import FILE, Parameter

_ACCESSORS = ("getter", "setter")


class Members(Expressions):
    in_code: bool
    """Whether declarations are local, as they are in an initialiser's block or lambda too."""
    initialising: dict[int, dict[str, int]]
    """For each class, the parameters that its initialisers see."""

    def on_anonymous_initializer(self, node: Node) -> int:
        with self.scope() as scope:
            scope.update(self.initialising.get(self.owner, {}))
            return self.children(node)

    def on_statements(self, node: Node) -> int:
        outer, self.in_code = self.in_code, True
        try:
            return self.last(node)
        finally:
            self.in_code = outer

    def is_member(self) -> bool:
        return not self.in_code and super().is_member()

    def nesting(self) -> int:
        return f.LOCAL if self.in_code else super().nesting()

    def _modifiers(self, node: Node) -> tuple[set[str], Annotations]:
        words, annotations = set(), {}
        for child in self.parts(child_of(node, "modifiers")):
            if child.type == "annotation":
                name = self.spell(child).partition("(")[0].replace(":", ".").rpartition(".")[2]
                annotations[name.lstrip("@")] = child
            else:
                words.add(self.spell(child))
        return words, annotations

    def _open(self, node: Node, name: Node | None, kind: str, body: Node | None) -> Draft:
        words, annotations = self._modifiers(node)
        flags = f.PRIVATE if "private" in words else 0
        if kind in ("class", "interface", "object") and not words.isdisjoint(("expect", "actual")):
            flags |= f.PARTIAL
        short = self.word(name)
        if name and is_inside_a_name(self.text, name.end_byte + 1):
            short = self.text[name.start_byte : name.end_byte + 2].decode(errors="replace")
        return self.opened(self.define(node, short, kind, flags, body), name, annotations)

    def _variables(self, node: Node) -> list[tuple[str, list[Node]]]:
        bounds: dict[str, list[Node]] = {}
        for holder in ("type_parameters", "type_constraints"):
            for each in self.parts(child_of(node, holder)):
                name = self.word(child_of(each, "type_identifier"))
                bounds.setdefault(name, []).extend(t for t in each.children if t.type in TYPES)
        return list(bounds.items())

    def generic(self, symbol: Draft, variables: Sequence[tuple[str, Sequence[Node]]]) -> None:
        """Those of the extension around it leave a gap, so that the others keep their places."""
        super().generic(symbol, variables)
        symbol.type_params = [name if name in symbol.type_params else "_" for name, _ in variables]

    # --- Functions ---

    def _extending(self, node: Node, read: Callable[[Node], Draft]) -> Draft:
        """Read a function or property, inside an extension if it has a receiver."""
        receiver, variables = node.child_by_field_name("receiver"), self._variables(node)
        if receiver is None:
            return read(node)
        name = self.spell(receiver).partition("<")[0].rstrip("?").removesuffix(".Companion")
        with self.scope():
            self.declare_variables(variables)
            value = self.visit(receiver)
            if self.spell(receiver).endswith(".Companion"):
                owner = self.exprs[f.type_named(self.exprs, value)][1]
                value = self.foreign("type", self.instance(owner))
            name = name if name.replace(".", "").isidentifier() else ""
            with self.extend(node, name, value, line_of(receiver)) as extension:
                # The receiver settles every type parameter that it mentions.
                mentioned = set(re.findall(r"\w+", self.spell(receiver)))
                rest = (mentioned & dict(variables).keys()) - set(extension.type_params)
                extension.type_params = [*extension.type_params, *sorted(rest)]
                own = child_of(node, "variable_declaration") or node
                this = Receiver(self.receiver(), self.word(child_of(own, "simple_identifier")))
                with self.receiving([*self.implicit, this]):
                    symbol = read(node)
        symbol.flags |= f.STATIC
        return symbol

    def on_function_declaration(self, node: Node) -> int:
        name = self.word(child_of(node, "simple_identifier"))
        earlier = self.local(name) if self.in_code else None
        symbol = self._extending(node, self._function)
        if self.in_code:
            # Local functions may be overloads.
            others = [earlier] if earlier and self.exprs[earlier][0] in (f.DEF, f.UNION) else []
            self.let(name, self.union([self.definition(symbol), *others]))
        return 0

    def _function(self, node: Node) -> Draft:
        body, words = child_of(node, "function_body"), self._modifiers(node)[0]
        kind = "method" if self.is_member() else "function"
        with self._open(node, child_of(node, "simple_identifier"), kind, body) as symbol:
            self.generic(symbol, self._variables(node))
            self.field(node, "receiver")
            heading = child_of(node, "function_value_parameters")
            params = self._parameters(heading)
            if "override" in words or "actual" in words:
                # The defaults are those of the declaration that it implements.
                params = [(name, flags | f.OPTIONAL, held) for name, flags, held in params]
            self.signed(symbol, params, heading)
            symbol.value = self.declared(node)
            symbol.flags |= 0 if body or "external" in words else f.ABSTRACT
            self.visit(body)
        return symbol

    def on_function_body(self, node: Node) -> int:
        if self.text.startswith(b" {", node.start_byte):
            # A block that was reworded as a lambda.
            self.visit(child_of(child_of(node, "lambda_literal"), "statements"))
            return 0
        is_expression = self.text.startswith(b"=", node.start_byte)
        self.body_result(next(iter(self.parts(node)), None), is_expression)
        return self.sites.returned(node, 0) if is_expression else 0

    def on_anonymous_function(self, node: Node) -> int:
        receiver = self.word(child_of(node, "type_identifier"))
        this = (
            [Receiver(self.of_type(self.type_name(receiver, line_of(node))), "")]
            if receiver
            else []
        )
        with self.scope(), self.receiving([*self.implicit, *this]):
            params = self._parameters(child_of(node, "function_value_parameters"))
            self.children(child_of(node, "function_body") or node)
        return self.expr(f.FUNCTION, self.declared(node), *[param[2] for param in params])

    def on_secondary_constructor(self, node: Node) -> int:
        owner, (words, annotations) = self.enclosing(), self._modifiers(node)
        name, flags = owner.short if owner else "", f.PRIVATE if "private" in words else 0
        symbol = self.define(node, name, "constructor", flags, child_of(node, "{"))
        symbol.line = line_of(child_of(node, "constructor") or node)
        self.sign_from(symbol, annotations)
        with symbol:
            heading = child_of(node, "function_value_parameters")
            self.signed(symbol, self._parameters(heading), heading)
            if call := child_of(node, "constructor_delegation_call"):
                to_base, nodes = child_of(call, "super") is not None, call.named_children
                self.delegate(to_base, lambda callee: self.given(callee, nodes), line_of(call))
            self.visit(child_of(node, "statements"))
        return 0

    def _parameters(self, heading: Node | None) -> list[Parameter]:
        params: list[Parameter] = []
        modifiers: list[Node] = []
        for node in self.parts(heading):
            if node.type == "parameter_modifiers":
                modifiers = self.parts(node)
                self.children(node)
            elif node.type == "parameter":
                name = self._parameter(params, node, "vararg" in map(self.spell, modifiers))
                for each in modifiers if self.owner != FILE else ():
                    if each.type == "annotation":
                        self.sites.decorated(self.symbols[self.owner], each, name)
                modifiers = []
            elif params:
                self._default(params, node)
        return params

    def _parameter(self, params: list[Parameter], node: Node, is_vararg: bool) -> str:
        name, declared = self.word(child_of(node, "simple_identifier")), self.declared(node)
        follows_vararg = any(param[1] & f.VARIADIC for param in params)
        flags = f.VARIADIC if is_vararg else f.KEYWORD_ONLY if follows_vararg else 0
        params.append((name, flags | (f.KEYWORDS if is_vararg else 0), declared))
        if is_vararg:
            element = self.spell(child_of(node, *TYPES))
            is_scalar = element in SCALARS
            declared = (
                self.foreign(f"{element}Array") if is_scalar else self.foreign("Array", declared)
            )
        self.let(name, declared)
        return name

    def _default(self, params: list[Parameter], value: Node) -> None:
        name, flags, declared = params[-1]
        params[-1] = (name, flags | f.OPTIONAL, declared)
        self.expecting(declared, value)

    # --- Properties ---

    def on_property_declaration(self, node: Node) -> int:
        variable = child_of(node, "variable_declaration", "multi_variable_declaration")
        if self.nesting() or variable is None or variable.type != "variable_declaration":
            self.declare(variable, self._initial(node, self.declared(variable)))
        elif (
            self.owner == FILE
            or "const" in self._modifiers(node)[0]
            or node.child_by_field_name("receiver")
            or any(child_of(each, "function_body") for each in self._accessors(node))
        ):
            self._extending(node, self._property)
        else:
            self.visit(child_of(node, "modifiers"))
            value = self._initial(node, self.declared(variable))
            symbol = self.declare_field(
                node, self.word(child_of(variable, "simple_identifier")), value
            )
            symbol.line = line_of(variable)
            self._finish_field(symbol, node)
        return 0

    def _finish_field(self, field: Draft, node: Node) -> None:
        words, annotations = self._modifiers(node)
        field.flags |= f.PRIVATE if "private" in words else 0
        self._show_to_java(field, node)
        self.sign_from(field, annotations)
        self.report(field, annotations)

    def _show_to_java(self, symbol: Draft, node: Node) -> None:
        """The getter and the setter of the property that was just defined."""
        keyword, name = child_of(node, "binding_pattern_kind"), symbol.short
        if symbol.flags & f.PRIVATE or symbol is not self.symbols[-1] or not (keyword and name):
            return
        is_flag = name[:2] == "is" and name[2:3].isupper()
        stem = name[2:] if is_flag else name[0].upper() + name[1:]
        inside, self.owner = self.owner, symbol.parent
        self.accessor(keyword, name if is_flag else f"get{stem}", self.definition(symbol))
        if self.spell(keyword) == "var":
            self.accessor(keyword, f"set{stem}", 0, [(name, 0, 0)])
        self.owner = inside

    def _accessors(self, node: Node) -> list[Node]:
        """Those on later lines are the declaration's siblings."""
        found = [child for child in node.named_children if child.type in _ACCESSORS]
        after = node.next_named_sibling
        while after is not None and (after.type in _ACCESSORS or after.is_extra):
            found += [] if after.is_extra else [after]
            after = after.next_named_sibling
        return found

    def on_getter(self, node: Node) -> int:
        return 0

    on_setter = on_getter

    def _initial(self, node: Node, declared: int) -> int:
        last = next(part for part in reversed(self.parts(node)) if part.type not in _ACCESSORS)
        owner = self.enclosing()
        is_member = owner and not self.in_code and owner.index in self.initialising
        with self.scope() if is_member else nullcontext() as scope:
            if owner and scope is not None:
                scope.update(self.initialising[owner.index])
            if last.type == "property_delegate":
                value = self.last(last)
                for method in ("provideDelegate", "getValue"):
                    value = self.operate(value, method, [0, 0], line_of(last))
            else:
                value = self.expecting(declared, last) if child_of(node, "=") else 0
        return declared or value

    def _property(self, node: Node) -> Draft:
        variable, accessors = child_of(node, "variable_declaration"), self._accessors(node)
        name = child_of(variable, "simple_identifier")
        bodies = [body for each in accessors if (body := child_of(each, "function_body"))]
        is_constant = "const" in self._modifiers(node)[0] or self.word(name).isupper()
        kind = "constant" if is_constant else "variable"
        if bodies:
            kind = "method" if self.is_member() else "function"
        with self._open(node, name, kind, None) as symbol:
            if bodies and self.symbols[symbol.parent].kind != f.EXTENSION and symbol.parent != FILE:
                self._show_to_java(symbol, node)
            self.field(node, "receiver")
            symbol.value = self._initial(node, self.declared(variable))
            if bodies and variable:
                symbol.flags, symbol.params = symbol.flags | f.PROPERTY, ()
                symbol.signature = (symbol.signature[0], variable.end_byte)
                symbol.end = max(symbol.end, accessors[-1].end_byte)
                symbol.end_line = max(symbol.end_line, last_line_of(accessors[-1]))
            self.let("field", symbol.value)
            for accessor in accessors:
                self.declare(child_of(accessor, "parameter_with_optional_type"), symbol.value)
                self.visit(child_of(accessor, "function_body"))
        return symbol
