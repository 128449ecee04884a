"""Rust's patterns."""

from tree_sitter import Node

from graft.languages.rust.macros import Macros
from graft.languages.rust.types import segments
from graft.languages.walker import child_of, line_of
from graft.model import facts as f


class Patterns(Macros):
    def borrow_of(self, node: Node | None) -> str:
        """`&` or `&mut` if a type or an expression is plainly a reference."""
        if node is None:
            return ""
        if node.type in ("reference_type", "reference_expression", "self_parameter"):
            is_shared = child_of(node, "mutable_specifier") is None
            return "" if self.text[node.start_byte] != ord("&") else "&" if is_shared else "&mut"
        if node.type == "parenthesized_expression":
            return self.borrow_of(node.named_child(0))
        if node.type not in ("identifier", "self"):
            return ""
        name = self.spell(node)
        scope = next((each for each in reversed(self.scopes) if name in each), None)
        return next((mark for mark in ("&", "&mut") if scope and scope.get(mark + name)), "")

    def let_borrowed(self, name: str, value: int, borrow: str) -> None:
        self.let(name, value)
        if self.scopes:
            self.scopes[-1].pop("&" + name, None)
            self.scopes[-1].pop("&mut" + name, None)
            if borrow:
                self.scopes[-1][borrow + name] = f.OPAQUE

    def unpack(self, pattern: Node | None, value: int, borrow: str = "") -> None:
        """What is matched through a reference is bound as one."""
        if pattern is None:
            return
        kind = pattern.type
        if kind in ("identifier", "shorthand_field_identifier", "self"):
            name = self.spell(pattern)
            if name[:1].isupper():
                self.visit(pattern)
            else:
                self.let_borrowed(name, value, borrow)
        elif kind in ("tuple_struct_pattern", "struct_pattern"):
            self._unpack_fields(pattern, value, borrow)
        elif kind == "tuple_pattern":
            items, is_placed = items_of(pattern), True
            is_grouping = len(items) == 1 and child_of(pattern, ",") is None
            for position, part in enumerate(items):
                is_placed = is_placed and part.type != "remaining_field_pattern"
                held = value if is_grouping else self.part(value, position)
                self.unpack(part, held if is_placed else 0, borrow)
        elif kind.endswith("_pattern"):
            borrow = {"ref_pattern": "&", "reference_pattern": ""}.get(kind, borrow)
            for part in self.parts(pattern):
                is_item = kind == "slice_pattern" and not self.spell(part).endswith("..")
                self.unpack(part, self.part(value, f.ITEM) if is_item else value, borrow)
        elif kind == "scoped_identifier":
            self.visit(pattern)

    def _unpack_fields(self, pattern: Node, value: int, borrow: str) -> None:
        head, *parts = items_of(pattern)
        *owners, name = segments(self.spell(head))
        selector = _STANDARD.get((owners[-1] if owners else "", name))
        if selector:
            for part in parts:
                self.unpack(part, self.part(value, selector), borrow)
            return
        named = built = self.path(head)
        prefix = ""
        self.use(f.REFERENCES, named, line_of(head))
        if owners and owners[-1][:1].isupper() and self.exprs[named][0] == f.MEMBER:
            named, prefix = self.exprs[named][1], name + "."
        spelled = owners[-1] if prefix else name
        holder = self.own_type if spelled == "Self" else self.made(named)
        for position, part in enumerate(parts):
            field, inner = str(position), None
            if part.type == "remaining_field_pattern":
                holder = value = 0
            elif part.type == "field_pattern":
                field = self.spell_field(part, "name")
                self.initialise(built, field, line_of(part))
                inner = part.child_by_field_name("pattern") or part.child_by_field_name("name")
            # The matched value has the type's arguments, and says whose an imported variant is.
            keys = [
                (value, f"{name}.{field}"),
                (value * (not prefix), field),
                (holder, prefix + field),
            ]
            choices = [self.member(owner, key) for owner, key in keys if owner]
            self.unpack(inner or part, self.first(choices) if choices else 0, borrow)


_STANDARD = {
    **{(owner, "Some"): "<try>" for owner in ("", "Option")},
    **{(owner, "Ok"): "<try>" for owner in ("", "Result")},
    **{(owner, "Err"): "<error>" for owner in ("", "Result")},
    ("Cow", "Borrowed"): "<deref>",
    ("Cow", "Owned"): "<deref>",
    ("Poll", "Ready"): "<ready>",
}


def items_of(pattern: Node) -> list[Node]:
    """The parts of a pattern, wildcards included."""
    return [n for n in pattern.children if (n.is_named and not n.is_extra) or n.type == "_"]
