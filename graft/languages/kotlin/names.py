"""Kotlin's types, and its names with the implicit receivers and smart casts around them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.typed import TypedWalker
from graft.languages.walker import child_of, line_of
from graft.model import facts as f

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type")
_MOST_RECEIVERS = 16
_LONGEST_PATH = 120

Casts = dict[str, int]
"""The types that some variables, properties or receivers are known to have, by `cast_key`."""


class Receiver(NamedTuple):
    """An object whose members need no qualifier."""

    value: int
    label: str
    """What follows `this@`."""
    is_static: bool = False
    """It is a class, for its nested types and its companion, or an object."""
    is_sure: bool = True
    """False for a lambda's, which it has only if its function type says so."""
    is_this: bool = True


class Names(TypedWalker):
    def walk(self, root: Node) -> None:
        self.implicit: list[Receiver] = []
        """Outermost first."""
        self._ever_cast: set[str] = set()
        super().walk(root)

    # --- Types ---

    def on_user_type(self, node: Node) -> int:
        named, arguments = 0, []
        for part in node.named_children:
            if part.type == "type_arguments":
                arguments = [self.visit(each) for each in self.parts(part)]
            elif named:
                named = self.read_member(named, self.word(part), line_of(part))
            else:
                named = self.type_name(self.word(part), line_of(part))
        return self.of_type(named, arguments)

    def on_function_type(self, node: Node) -> int:
        params = [
            self.declared(each) for each in self.parts(child_of(node, "function_type_parameters"))
        ]
        function = self.expr(f.FUNCTION, self.visit(node.named_children[-1]), *params)
        receiver = node.child_by_field_name("receiver")
        return self.foreign(f.THIS, self.visit(receiver), function) if receiver else function

    def on_not_nullable_type(self, node: Node) -> int:
        return self.visit(child_of(node, *TYPES))

    def declared(self, node: Node | None) -> int:
        """The type that a node is, or that it declares."""
        return self.visit(node if node and node.type in TYPES else child_of(node, *TYPES))

    def own_instance(self, symbol: Draft) -> int:
        """Its type arguments keep their bounds."""
        return self.instance(self.definition(symbol), *map(self.name, symbol.type_params))

    # --- Implicit receivers ---

    @contextmanager
    def receiving(self, receivers: Sequence[Receiver]) -> Iterator[None]:
        outer, self.implicit = self.implicit, list(receivers[-_MOST_RECEIVERS:])
        try:
            yield
        finally:
            self.implicit = outer

    def _held(self, receiver: Receiver) -> int:
        return self._as_cast(f"this {receiver.value}", receiver.value)

    def _meant(self, label: str) -> list[Receiver]:
        """What `this` may be, innermost first."""
        found = []
        for each in reversed(self.implicit):
            if each.is_this and label in ("", each.label):
                found.append(each)
                if each.is_sure:
                    break
        return found

    def this_value(self, label: str = "") -> int:
        values = [self._held(each) for each in self._meant(label)]
        return self.expr(f.IMPLICIT, "this", *values) if len(values) > 1 else sum(values)

    def on_this_expression(self, node: Node) -> int:
        return self.this_value(self.spell(node).partition("@")[2])

    def on_super_expression(self, node: Node) -> int:
        types = (each for each in self.around() if each.kind in f.TYPE_KINDS | {"object"})
        owner = next(types, None)
        return self.declared(node) or (self.expr(f.SUPER, owner.index) if owner else 0)

    def scoped(self, use: int, args: int = 0, local: int = 0) -> int:
        around = self.expr(f.FIRST, *map(self._held, reversed(self.implicit)))
        return self.expr(f.SCOPED, use, args, local, around)

    # --- Reading and writing ---

    def _read_property(self, receiver: int | None, name: str, line: int, is_written: bool) -> int:
        """A lower-case name. It may be a getter's or a setter's in a Java class."""
        stem = name[2:] if is_written and name[:2] == "is" and name[2:3].isupper() else name
        accessor = f"{'set' if is_written else 'get'}{stem[0].upper()}{stem[1:]}"
        if receiver is None:
            use = self.outer(name)
            if not (self.implicit and self._inherits()):
                accessor = ""
        else:
            use = self.member(receiver, name)
        if accessor:
            use = self.expr(f.FIRST, use, self.member(receiver or 0, accessor))
        value = self.scoped(use)
        self.use(f.REFERENCES, value, line, f.WRITTEN if is_written else 0)
        return value

    def _inherits(self) -> bool:
        """Whether an implicit receiver may have members from another file."""
        owner = self.enclosing()
        is_alone = (
            owner is not None and owner.kind != f.EXTENSION and owner.index not in self.supers
        )
        return not is_alone or sum(each.is_this for each in self.implicit) > 1

    def bare(self, name: str, line: int, is_written: bool = False) -> int:
        if self.local(name) is not None or not name:
            return self.read(name, line) if name else 0
        in_heading = self.implicit and not self.implicit[-1].is_this
        if name[0].isupper() and not (
            in_heading or any(map(self._is_foreign_scope, self.implicit))
        ):
            return self.read(name, line)
        if name[0].isupper():
            self.use(f.REFERENCES, value := self.scoped(self.outer(name)), line)
            return value
        return self._read_property(None, name, line, is_written)

    def _is_foreign_scope(self, receiver: Receiver) -> bool:
        """Whether the symbols around a name do not show that it can see a receiver."""
        return not receiver.is_static and self.exprs[receiver.value][:2] != (f.TYPEVAR, f.SELF)

    def on_simple_identifier(self, node: Node) -> int:
        name = self.word(node)
        return self.cast(node, self.bare(name, line_of(node)))

    def on_interpolated_identifier(self, node: Node) -> int:
        if self.text.endswith(b"\\$", 0, node.start_byte):
            return 0
        return self.this_value() if self.spell(node) == "this" else self.on_simple_identifier(node)

    def member_read(self, receiver: int, suffix: Node, is_written: bool = False) -> int:
        name, line = self.word(child_of(suffix, "simple_identifier")), suffix.end_point[0] + 1
        if not name or name == "class":
            return self.foreign("KClass", self.instance(receiver))
        if child_of(suffix, "::"):
            return self.expr(f.IMPLICIT, "reference", self.read_member(receiver, name, line))
        if not name[0].islower():
            return self.read_member(receiver, name, line)
        return self._read_property(receiver, name, line, is_written)

    def on_navigation_expression(self, node: Node) -> int:
        parts = node.named_children
        return self.cast(node, self.member_read(self.visit(parts[0]), parts[-1]))

    def _referenced(self, name: str, line: int) -> int:
        """`::name`, which has no arguments to choose by."""
        if self.local(name) is not None:
            return self.read(name, line)
        others = filter(self._is_foreign_scope, reversed(self.implicit))
        value = self.first([*[self.member(each.value, name) for each in others], self.outer(name)])
        self.use(f.REFERENCES, value, line)
        return value

    def on_callable_reference(self, node: Node) -> int:
        owner, name = child_of(node, "type_identifier"), child_of(node, "simple_identifier")
        if owner is None:
            held = self._referenced(self.word(name), line_of(node)) if name else 0
            return self.expr(f.IMPLICIT, "reference", held)
        named = self.read(self.word(owner), line_of(node))
        if name is None:
            return self.foreign("KClass", self.instance(named))
        held = self.read_member(named, self.word(name), line_of(node))
        return self.expr(f.IMPLICIT, "reference", held)

    # --- Smart casts ---

    def cast_key(self, node: Node) -> str:
        """What tells a chain of names from all others. Empty for what a test cannot narrow."""
        if node.type == "this_expression":
            meant = self._meant(self.spell(node).partition("@")[2])
            return f"this {meant[0].value}" if meant else ""
        if node.end_byte - node.start_byte > _LONGEST_PATH:
            return ""
        path = self.word(node).replace("?.", ".").removeprefix("this.")
        names = path.split(".")
        return f"{path} {self.local(names[0])}" if all(map(str.isidentifier, names)) else ""

    def _as_cast(self, key: str, value: int) -> int:
        tested = self.local(key) if key in self._ever_cast else None
        return self.expr(f.TYPEVAR, "", self.union((tested, value))) if tested else value

    def cast(self, node: Node, value: int) -> int:
        return self._as_cast(self.cast_key(node), value) if self._ever_cast else value

    def assume(self, casts: Casts) -> None:
        """In the innermost scope, some values also have the members of the types that they are."""
        for key, tested in casts.items() if self.scopes else ():
            self._ever_cast.add(key)
            earlier = self.local(key)
            self.let(key, self.union((tested, earlier)) if earlier else tested)

    def drop_cast(self, node: Node) -> None:
        if self._ever_cast and (key := self.cast_key(node)) in self._ever_cast:
            for scope in self.scopes:
                scope.pop(key, None)
