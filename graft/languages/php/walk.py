"""PHP's definitions: classes and their kin, properties and constants."""

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.php.functions import Functions
from graft.languages.walker import child_of, line_of
from graft.model import facts as f
from graft.model.facts import FILE

_KINDS = {
    "interface_declaration": "interface",
    "trait_declaration": "trait",
    "enum_declaration": "enum",
}


class Php(Functions):
    def walk(self, root: Node) -> None:
        super().walk(root)
        with self.function() as frame:
            self.statements(root.named_children)
        # The templates that a template includes see its variables.
        for name, value in frame.variables.items() if self.is_template else ():
            if name.startswith("$"):
                self.bind(f.selected(name), value)

    def on_class_declaration(self, node: Node) -> int:
        kind = _KINDS.get(node.type, "class")
        self.visit(child_of(node, "arguments"))
        symbol = self.opened(node, kind, f.GLOBAL)
        if node.type == "anonymous_class":
            symbol.flags = f.HIDDEN | f.LOCAL
        doc, body = self.doc_of(node), node.child_by_field_name("body")
        parents = self.parts(child_of(node, "base_clause"))
        self.classes.append((symbol, self.named(self.spell(parents[0])) if parents else 0))
        with self.generic(symbol, doc), symbol, self.function():
            self._documented_members(symbol, doc)
            interfaces = self.parts(child_of(node, "class_interface_clause"))
            self._bases(symbol, body, [*parents, *interfaces], doc)
            if kind == "enum":
                self._enum_members(node, self.instance(self.definition(symbol)))
            self.visit(body)
        self.classes.pop()
        return self.instance(self.definition(symbol))

    on_interface_declaration = on_trait_declaration = on_class_declaration
    on_enum_declaration = on_anonymous_class = on_class_declaration

    def _documented_members(self, symbol: Draft, doc: str) -> None:
        for name, value in self.documented(doc).items():
            if name[0] == "$":
                self.bind(name[1:], value)
                self.magic.add((symbol.index, name[1:]))
        if "@method" in doc or "@mixin" in doc:
            symbol.flags |= f.WRAPPED
            for name, value in self.documented_members(doc):
                self.bind(name, value)

    def _bases(self, symbol: Draft, body: Node | None, others: list[Node], doc: str) -> None:
        uses = [each for each in self.parts(body) if each.type == "use_declaration"]
        traits = [name for use in uses for name in self.parts(use) if name.type != "use_list"]
        comments = [doc, *(self.doc_of(use) for use in uses)]
        stated = self.documented_bases("\n".join(comments))
        for base in (*traits, *others):
            named = self.named(self.spell(base))
            self.base(stated.get(named) or self.instance(named), line_of(base))
        if others:
            self.with_supertypes.add(symbol.index)
        if traits:
            self.with_traits.add(symbol.index)

    def on_use_declaration(self, node: Node) -> int:
        """`A::run as start` and `A::run insteadof B` say which method a name means."""
        traits = [each for each in self.parts(node) if each.type != "use_list"]
        for clause in self.parts(child_of(node, "use_list")):
            source, *rest = (e for e in self.parts(clause) if e.type != "visibility_modifier")
            *holders, name = self.parts(source) or [source]
            members = [
                self.member(self.instance(self.named(self.spell(each))), self.spell(name))
                for each in holders or traits
            ]
            self.use(f.REFERENCES, method := self.first(members), line_of(clause))
            if rest:
                given = rest[0] if clause.type == "use_as_clause" else name
                self.bind(f.folded(self.spell(given)), method)
        return 0

    def _enum_members(self, node: Node, case: int) -> None:
        """Those that the language supplies."""
        results = {"from": case, "tryFrom": case, "cases": self.foreign("array", case)}
        for name, result in results.items():
            self.define(node, name, "method", f.HIDDEN | f.STATIC).value = result
        self.bind("name", f.OPAQUE)
        self.bind("value", f.OPAQUE)

    def on_property_declaration(self, node: Node) -> int:
        documented = self.documented(self.doc_of(node))
        declared = self.declared(
            node.child_by_field_name("type"), next(iter(documented.values()), 0)
        )
        is_open = not declared or self.has_bare_array(declared)
        for each in self.parts(node):
            if each.type == "property_element":
                self.define_property(node, self.spell_field(each, "name"), declared, self.owner)
                if (default := self.field(each, "default_value")) > f.NOTHING and is_open:
                    self.assign_field(node, self.spell_field(each, "name")[1:], default, self.owner)
            elif each.type in ("attribute_list", "property_hook_list"):
                self.visit(each)
        return 0

    def on_const_declaration(self, node: Node) -> int:
        for each in self.parts(node):
            if each.type == "const_element":
                name, *value = self.parts(each)
                with self.define(node, name, "constant") as symbol:
                    symbol.value = self.visit(value[0] if value else None)
        return 0

    def on_function_call_expression(self, node: Node) -> int:
        given = self.listed(node)
        is_define = self.spell_field(node, "function").lstrip("\\") == "define" and len(given) > 1
        if not (is_define and (name := self.quoted(given[0]))):
            return super().on_function_call_expression(node)
        with self.define(node, name, "constant", f.GLOBAL) as symbol:
            symbol.name, symbol.namespace, symbol.value = name, "", self.visit(given[1])
        return 0

    def on_enum_case(self, node: Node) -> int:
        owner = self.instance(self.expr(f.DEF, self.owner)) if self.owner != FILE else 0
        self.opened(node, "constant").value = owner
        return 0


WALKER = Php
