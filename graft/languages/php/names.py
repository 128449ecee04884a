"""PHP's names and types. A file's `use` statements say in full what each name means."""

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.walker import Walker, child_of, line_of
from graft.model import facts as f
from graft.model.facts import FILE

SCALARS = frozenset(
    {"bool", "boolean", "callable", "false", "float", "int", "integer", "string", "true"}
)
NAMES = frozenset({"name", "qualified_name", "relative_name", "relative_scope"})
RELATIVE = ("self", "static", "parent")


class Names(Walker):
    def walk(self, root: Node) -> None:
        self.aliases: dict[tuple[str, str], list[str]] = {}
        """The full name behind each imported class, function or const."""
        self.classes: list[tuple[Draft, int]] = []
        """The classes around the code, each with what names its parent."""
        self.any_array = self.foreign("array", 0)

    def this(self, named: int, *arguments: int) -> int:
        """Whatever uses a trait may supply the members that the trait needs."""
        expr = self.exprs[named]
        if expr[0] == f.DEF and self.symbols[expr[1]].kind == "trait":
            return self.expr(f.TYPEVAR, f.SELF, self.union((self.instance(named), 0)))
        return super().this(named, *arguments)

    def qualified(self, parts: list[str]) -> int:
        if len(parts) == 1 and not self.namespace:
            return self.expr(f.NAME, parts[0], FILE)
        return self.member(self.expr(f.MODULE, ".".join(parts[:-1])), parts[-1])

    def named(self, spelling: str, sort: str = "") -> int:
        """What the name of a class, or of a function or const, refers to."""
        if spelling.lower() in RELATIVE:
            if not self.classes:
                return 0
            symbol, parent = self.classes[-1]
            return parent if spelling.lower() == "parent" else self.definition(symbol)
        head, *rest = spelling.split("\\")
        here = self.namespace.split(".") if self.namespace else []
        if not head or head == "namespace":
            return self.qualified([*(here if head else []), *rest]) if rest else 0
        if imported := self.aliases.get(_alias("" if rest else sort, head)):
            return self.qualified([*imported, *rest])
        near = self.qualified([*here, head, *rest])
        if sort and here and not rest:
            return self.expr(f.FIRST, near, self.expr(f.NAME, head, FILE))
        return near

    def on_namespace_definition(self, node: Node) -> int:
        self.namespace, self.aliases = self.spell_field(node, "name").replace("\\", "."), {}
        return self.field(node, "body")

    def on_namespace_use_declaration(self, node: Node) -> int:
        prefix = self.spell(child_of(node, "namespace_name"))
        sort = self.spell_field(node, "type")
        for clause in self.parts(node.child_by_field_name("body") or node):
            if clause.type == "namespace_use_clause":
                sort = self.spell_field(clause, "type") or (
                    "" if prefix and not node.child_by_field_name("type") else sort
                )
                parts = f"{prefix}\\{self.spell(clause.named_child(0))}".strip("\\").split("\\")
                self.aliases[_alias(sort, self.spell_field(clause, "alias") or parts[-1])] = parts
                self.imports(line_of(clause), self.qualified(parts))
        return 0

    # --- Types ---

    def of_class(self, spelling: str, line: int) -> int:
        named = self.named(spelling)
        if spelling in ("static", "self"):
            is_late = spelling == "static" or (self.classes and self.classes[-1][0].kind == "trait")
            return self.this(named) if is_late else self.instance(named)
        return self.read_type(named, line)

    def on_named_type(self, node: Node) -> int:
        return self.of_class(self.spell(node), line_of(node))

    def on_primitive_type(self, node: Node) -> int:
        name = self.spell(node).lower()
        if name in ("array", "iterable"):
            return self.any_array
        return f.NOTHING if name in ("null", "void") else f.OPAQUE * (name in SCALARS)

    def on_union_type(self, node: Node) -> int:
        return self.union([self.visit(part) for part in self.parts(node)])

    on_optional_type = on_type_list = on_disjunctive_normal_form_type = on_union_type

    def on_intersection_type(self, node: Node) -> int:
        return self.expr(f.TYPEVAR, "", self.on_union_type(node))

    def narrower(self, held: int, tested: int) -> int:
        """A value that is known to be of a second type as well."""
        if tested <= f.NOTHING or held == tested:
            return held
        return self.expr(f.NARROWED, held, tested) if held > f.NOTHING else tested


def _alias(sort: str, name: str) -> tuple[str, str]:
    """Only constants are told apart by case."""
    return sort, name if sort == "const" else name.lower()
