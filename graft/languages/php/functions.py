"""PHP's functions, methods and closures: their parameters and what they return."""

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.php.calls import Calls
from graft.languages.php.variables import Frame
from graft.languages.walker import child_of
from graft.model import facts as f
from graft.model.facts import Parameter

_ITERATORS = ("Generator", "Iterator", "Traversable")


class Functions(Calls):
    def walk(self, root: Node) -> None:
        super().walk(root)
        self.with_supertypes: set[int] = set()

    def opened(self, node: Node, kind: str, flags: int = 0) -> Draft:
        body, attributes = node.child_by_field_name("body"), node.child_by_field_name("attributes")
        symbol = self.define(node, node.child_by_field_name("name"), kind, flags, body)
        if attributes:
            symbol.signature = (attributes.end_byte, symbol.signature[1])
            with symbol:
                self.visit(attributes)
                for group in self.parts(attributes):
                    for attribute in self.parts(group):
                        self.sites.decorated(symbol, attribute)
        return symbol

    def define_property(self, node: Node, name: str, declared: int, owner: int) -> None:
        """One with no type, or a bare `array`, holds what is assigned to it."""
        self.declare_field(node, name[1:], declared or f.NOTHING, owner=owner)
        if declared and not self.has_bare_array(declared):
            self.assign_field(node, name[1:], declared, owner, is_typed=True)

    def on_function_definition(self, node: Node) -> int:
        body, is_method = node.child_by_field_name("body"), node.type == "method_declaration"
        kind, flags = ("method", 0) if is_method else ("function", f.GLOBAL)
        symbol = self.opened(node, kind, flags)
        symbol.flags |= f.STATIC * bool(child_of(node, "static_modifier")) | f.ABSTRACT * (not body)
        doc = self.doc_of(node)
        if is_method and symbol.short.lower() == "__construct":
            symbol.kind = "constructor"
        elif is_method and symbol.short == "__get":
            self.bind(f.ANY_MEMBER, 0)
        elif is_method:
            attributes = self.spell_field(node, "attributes")
            is_test = symbol.short.startswith("test") or "@test" in doc or "Test]" in attributes
            symbol.flags |= f.TEST * is_test
        may_override = symbol.kind == "method" and not symbol.flags & f.TEST
        overridden = 0
        if may_override and symbol.parent in self.with_supertypes:
            overridden = self.member(self.expr(f.SUPER, symbol.parent), symbol.short)
        with self.generic(symbol, doc), symbol, self.function() as frame:
            documented = self.documented(doc)
            symbol.params = self._parameters(node, documented, overridden)
            returned = node.child_by_field_name("return_type")
            stated = self.declared(returned, documented.get("return", 0))
            self.visit(body)
        symbol.results = frame.returned
        symbol.value = self._result(stated, self.spell(returned), frame)
        inherits = "inheritdoc" in doc.lower() or self.has_bare_array(stated)
        if overridden and inherits and self.is_vague(documented.get("return", 0)):
            symbol.value = self.narrower(symbol.value, self.expr(f.CALL, overridden, 0))
        return 0

    on_method_declaration = on_function_definition

    def _result(self, stated: int, spelling: str, frame: Frame) -> int:
        """What the body gives stands in for a type that is absent, or that omits its elements."""
        if frame.yielded:
            given = self.foreign("Generator", 0, self.union(frame.yielded))
        elif frame.returned:
            given = self.union(frame.returned)
        else:
            return stated
        if not stated or given <= f.NOTHING:
            return stated or given
        is_iterator = spelling.lstrip("\\") in _ITERATORS and len(self.exprs[stated]) == 2
        if not (is_iterator or self.has_bare_array(stated)) or self.is_vague(given):
            return stated
        elements = self.union((self.part(given, f.EACH), 0))
        if is_iterator:
            return self.instance(f.type_named(self.exprs, stated), 0, elements)
        return self.union((given, self.any_array))

    def _parameters(
        self, node: Node, documented: dict[str, int], overridden: int = 0
    ) -> list[Parameter]:
        params: list[Parameter] = []
        for param in self.parts(node.child_by_field_name("parameters")):
            name = self.spell_field(param, "name").lstrip("& ")
            stated = documented.get(name, 0)
            if param.type == "property_promotion_parameter" and not stated:
                own = self.documented(self.doc_of(param))
                stated = next(iter(own.values()), 0)
            declared = self.declared(param.child_by_field_name("type"), stated)
            default = param.child_by_field_name("default_value")
            self.visit(default)
            self.field(param, "attributes")
            if param.type == "variadic_parameter":
                self.hold(name, self.foreign("array", declared))
                return [*params, (name[1:], f.VARIADIC, declared), ("", f.KEYWORDS, 0)]
            if (
                overridden
                and self.is_vague(stated)
                and (not declared or self.has_bare_array(declared))
            ):
                inherited = self.expr(f.ARGUMENT, overridden, 0, len(params))
                declared = self.narrower(declared, inherited)
            if param.type == "property_promotion_parameter" and self.classes:
                self.define_property(param, name, declared, self.classes[-1][0].index)
            self.hold(name, declared)
            params.append((name[1:], f.OPTIONAL * (default is not None), declared))
        # Extra arguments are no error.
        return [*params, ("", f.VARIADIC, 0)]

    def on_anonymous_function(self, node: Node) -> int:
        expected, self.expected = self.expected, 0
        if node.type == "anonymous_function":
            used = self.parts(child_of(node, "anonymous_function_use_clause"))
            names = [self.spell(each).lstrip("& ") for each in used]
            shared = [name for name, each in zip(names, used, strict=True) if each.type == "by_ref"]
            captured = {name: self.variable(name) for name in names}
        else:
            shared, captured = [], self.frame.variables
        has_places = self.frame.has_places
        with self.function() as frame:
            frame.variables.update(captured)
            frame.has_places, frame.is_closure = has_places, True
            for position, (name, _, declared) in enumerate(self._parameters(node, {})):
                if name and self.is_vague(declared) and expected:
                    received = self.received(expected, position)
                    self.hold("$" + name, self.narrower(declared, received))
            returned = node.child_by_field_name("return_type")
            stated, last = self.visit(returned), self.field(node, "body")
        if node.type == "arrow_function":
            frame.returned.append(last)
        for name in shared:
            self.add_to_variable(
                name, self.union((captured[name] or f.NOTHING, frame.variables[name]))
            )
        return self.expr(f.FUNCTION, self._result(stated, self.spell(returned), frame))

    on_arrow_function = on_anonymous_function

    def on_property_hook(self, node: Node) -> int:
        with self.function() as frame:
            frame.is_closure = True
            self._parameters(node, {})
            return self.field(node, "body")

    def on_return_statement(self, node: Node) -> int:
        if given := self.parts(node):
            value = self.visit(given[0])
            self.frame.returned.append(self.about.get("var", value))
            if not self.frame.is_closure:
                self.sites.gives(given[0])
        self.leave()
        return 0
