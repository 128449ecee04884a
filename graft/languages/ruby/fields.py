"""Instance variables, and the attributes that read and write them. Each pair is one field."""

from typing import NamedTuple

from tree_sitter import Node

from graft.languages.ruby.flow import Flow
from graft.languages.ruby.names import RESULT
from graft.languages.walker import line_of
from graft.model import facts as f


class _Attribute(NamedTuple):
    node: Node
    line: int
    methods: dict[str, int]
    """Its reader, its writer or both, with their flags."""
    stated: int


class Fields(Flow):
    def walk(self, root: Node) -> None:
        super().walk(root)
        self.in_singleton = False
        self.signature: dict[str, int] = {}
        """The types that a `sig` gave to the method that follows it."""
        self._attributes: dict[tuple[int, str], _Attribute] = {}

    def attribute(self, node: Node, place: Node, name: str, endings: list[str]) -> None:
        """`attr_reader` and its kin. An ending is "" for the reader, and "=" for the writer."""
        owner = self.nesting[-1]
        if name:
            key = (owner.index, "@" + name)
            fresh = _Attribute(node, line_of(place), {}, self.signature.get(RESULT, 0))
            methods = self._attributes.setdefault(key, fresh).methods
            methods.update({name + ending: f.STATIC * self.in_singleton for ending in endings})
            self.fields.setdefault(key, [])
        else:
            owner.flags |= f.WRAPPED
        self.signature = {}

    def define_fields(self) -> None:
        """Last, because a field's accessors must follow it in the outline."""
        defined = {(each.parent, each.short, each.flags & f.STATIC) for each in self.symbols}
        for (owner, name), values in self.fields.items():
            values += self.filled(values, self.elements.get((owner, name), []))
            if attribute := self._attributes.get((owner, name)):
                self._define_attribute(owner, name, attribute, values, defined)
            else:
                self.assign_field(self.assignments[owner, name], name, self.union(values), owner)

    def _define_attribute(
        self,
        owner: int,
        name: str,
        attribute: _Attribute,
        values: list[int],
        defined: set[tuple[int, str, int]],
    ) -> None:
        methods = [each for each in attribute.methods.items() if (owner, *each) not in defined]
        # The accessors follow the field in the outline, and a writer may be given anything.
        for index, (method, _) in enumerate(methods, len(self.symbols) + 1):
            values = values + [self.expr(f.GIVEN, index, 0)] * method.endswith("=")
        held = self.union(values or [0])
        field = self.declare_field(attribute.node, name, held, f.ASSIGNED, owner)
        field.name, field.line = f"{self.symbols[owner].name}.{name[1:]}", attribute.line
        field.doc = self.comments_before(attribute.node)
        self.nesting, self.owner = [self.symbols[owner]], owner
        field.value = attribute.stated or self.documented(field).get(RESULT) or held
        for method, flags in methods:
            symbol = self.define(attribute.node, method, "method", flags | f.HIDDEN | f.ACCESSOR)
            symbol.params = [("", 0, 0)] * method.endswith("=")
            holder = self.definition(self.symbols[owner])
            symbol.value = self.member(holder if flags else self.this(holder), name)
        self.nesting, self.owner = [], f.FILE
