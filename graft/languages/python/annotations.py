"""Python's type annotations, as values of the types that they name."""

from tree_sitter import Node

from graft.languages.walker import Walker, line_of
from graft.model import facts as f

_FIRST_ARGUMENT = frozenset(
    {"Optional", "Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar"}
)
TYPE_FORMS = frozenset(
    {"Union", "Optional", "Callable", "Annotated", "Literal", "Type", "type", "Tuple", "tuple"}
    | {"List", "list", "Dict", "dict", "Set", "set", "Mapping", "Sequence", "Iterable", "Iterator"}
)
"""Subscripting one of these outside an annotation makes a type alias."""
_ANYTHING = frozenset({"Any", "object", "Final", "ClassVar", "TypeAlias"})
_LONGEST_QUOTED = 300


class Annotations(Walker):
    def annotation(self, node: Node | None) -> int:
        if node is None:
            return 0
        kind = node.type
        if kind in ("type", "parenthesized_expression", "splat_type", "constrained_type"):
            return self.annotation(next(iter(self.parts(node)), None))
        if kind == "none":
            return f.NOTHING
        if kind in ("identifier", "attribute"):
            return self._applied(self.spell(node), self.visit(node), [])
        if kind == "member_type":
            owner, name = self.parts(node)[0], self.parts(node)[-1]
            named = f.type_named(self.exprs, self.annotation(owner))
            member = self.read_member(named, self.spell(name), line_of(name))
            return self._applied(self.spell(name), member, [])
        if kind in ("union_type", "binary_operator"):
            return self.union([self.annotation(part) for part in self.parts(node)])
        if kind in ("subscript", "generic_type"):
            head, *rest = self.parts(node)
            if kind == "generic_type" and rest:
                rest = self.parts(rest[0])
            spelling = self.spell(head)
            if spelling.endswith("Literal"):
                return f.OPAQUE
            if spelling.endswith("Annotated"):
                for extra in rest[1:]:
                    self.visit(extra)
                rest = rest[:1]
            return self._applied(
                spelling, self.visit(head), [self.annotation(part) for part in rest]
            )
        if kind == "list":
            return self.foreign("tuple", *[self.annotation(part) for part in self.parts(node)])
        if kind == "string":
            return self._quoted(self.spell(node).strip("\"'").strip(), line_of(node))
        return f.NOTHING if kind == "ellipsis" else self.visit(node) and 0

    def _applied(self, spelling: str, named: int, arguments: list[int]) -> int:
        name = spelling.rpartition(".")[2]
        if name == "Self":
            return self.receiver()
        if not arguments:
            return 0 if name in _ANYTHING else self.instance(named)
        if name in _FIRST_ARGUMENT:
            return arguments[0]
        if name == "Union":
            return self.union(arguments)
        if name in ("type", "Type"):
            return self.foreign("type", arguments[0])
        if name == "Callable":
            listed = self.exprs[arguments[0]]
            return self.expr(f.FUNCTION, arguments[-1], *listed[2:] * (listed[0] == f.FOREIGN))
        if name in ("tuple", "Tuple"):
            if arguments[1:] == [f.NOTHING]:
                return self.foreign("list", arguments[0])
            return self.foreign("tuple", *arguments)
        return self.instance(named, *arguments)

    def _quoted(self, text: str, line: int) -> int:
        """A forward reference, which the grammar leaves as a string."""
        if len(text) > _LONGEST_QUOTED:
            return 0
        options = _split(text, "|")
        if len(options) > 1:
            return self.union([self._quoted(option, line) for option in options])
        head, bracket, inner = text.partition("[")
        if head == "None" or head == "...":
            return f.NOTHING
        if head.endswith("Literal"):
            return f.OPAQUE
        arguments = (
            [self._quoted(part, line) for part in _split(inner[:-1], ",")] if bracket else []
        )
        if bracket and not head:
            return self.foreign("tuple", *arguments)
        first, *rest = head.split(".")
        if not all(name.isidentifier() for name in (first, *rest)):
            return 0
        named = self.read(first, line)
        for name in rest:
            named = self.read_member(named, name, line)
        return self._applied(head, named, arguments)

    def receiver(self) -> int:
        """`self`, in the class that is being read."""
        owner = next((symbol for symbol in self.around() if symbol.kind == "class"), None)
        return self.this(self.definition(owner)) if owner else 0


def _split(text: str, separator: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for position, character in enumerate(text):
        depth += (character == "[") - (character == "]")
        if character == separator and not depth:
            parts.append(text[start:position])
            start = position + 1
    return [part.strip(" \"'\n") for part in (*parts, text[start:])]
