"""How a grammar spells calls, literals and assignments. `Sites` reads any language through this."""

import re
from collections.abc import Iterator
from typing import ClassVar

from tree_sitter import Node

Given = tuple[Node | None, Node]
"""An argument or an element, after its keyword or key if it has one."""


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


def code_in(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def fields(node: Node, *names: str) -> Node | None:
    """The first of these fields that a node has."""
    for name in names:
        if child := node.child_by_field_name(name):
            return child
    return None


class Syntax:
    """The sets hold node types. The methods' defaults suit the field names that are usual."""

    calls: ClassVar[frozenset[str]] = frozenset()
    reports_calls: ClassVar[bool] = False
    """The walker tells `Sites.called` of them itself, which is quicker."""
    assignments: ClassVar[frozenset[str]] = frozenset()
    """Statements that the walker dispatches, and that give values to names."""
    additions: ClassVar[frozenset[str]] = frozenset()
    """Those of them, such as `+=`, whose value is only part of what the name then holds."""
    returns: ClassVar[frozenset[str]] = frozenset()
    names: ClassVar[frozenset[str]] = kinds("identifier")
    """Variables."""
    members: ClassVar[dict[str, tuple[str, str]]] = {}
    """Member accesses, with the fields for the receiver and the name."""
    strings: ClassVar[frozenset[str]] = frozenset()
    """Their named children are `contents`, `quotes`, other strings, or interpolated code."""
    contents: ClassVar[frozenset[str]] = kinds("string_content string_fragment escape_sequence")
    quotes: ClassVar[frozenset[str]] = frozenset()
    words: ClassVar[frozenset[str]] = frozenset()
    """Leaves that are their own text, but for colons and quotes, such as Ruby's symbols."""
    sums: ClassVar[frozenset[str]] = kinds("binary_expression")
    joiner: ClassVar[str] = "+"
    formatters: ClassVar[frozenset[str]] = frozenset()
    """Functions and methods that fill the `%s` or `{}` of a pattern."""
    conversions: ClassVar[frozenset[str]] = frozenset()
    """Functions and methods whose result spells what their first argument, or receiver, does."""
    trimmers: ClassVar[frozenset[str]] = frozenset()
    """Methods whose result spells what their receiver does, but for its ends."""
    path_joiners: ClassVar[frozenset[str]] = frozenset()
    """Functions that take a separator and a list. A choice among words is spelled `(a|b)`."""
    builders: ClassVar[re.Pattern[str]] = re.compile("(?!)")
    """Found in the name of a function whose result is followed as a string, such as `apiUrl`."""
    passed: ClassVar[int] = 3
    """How many of a call's first arguments are followed into a wrapper."""
    options: ClassVar[frozenset[str]] = frozenset()
    """Entries of a dictionary of options that are followed into a wrapper."""
    lists: ClassVar[frozenset[str]] = frozenset()
    """Lists and dictionaries alike."""
    keyed: ClassVar[frozenset[str]] = kinds("pair")
    """Elements and arguments whose first child, if they have two, is a key or a keyword."""
    bare_keys: ClassVar[frozenset[str]] = frozenset()
    """Keys that are names, and stand for their spelling."""
    spreads: ClassVar[frozenset[str]] = frozenset()
    functions: ClassVar[frozenset[str]] = frozenset()
    wrappers: ClassVar[frozenset[str]] = kinds("parenthesized_expression")
    """They have the value of their first child."""
    choices: ClassVar[frozenset[str]] = frozenset()
    """Conditional expressions."""
    blocks: ClassVar[frozenset[str]] = frozenset()
    """Statement lists, which may or may not run."""

    def callee(self, call: Node) -> tuple[Node | None, Node | None]:
        """A call's receiver and its name. A decorator or a member access will do for the call."""
        named: Node | None = call
        if call.type in self.calls:
            named = call.child_by_field_name("function") or fields(call, "constructor", "name")
        if named is not None and (parts := self.members.get(named.type)):
            return named.child_by_field_name(parts[0]), named.child_by_field_name(parts[1])
        return None, named

    def title(self, call: Node, name: str) -> str:
        """What `Call.name` is, given how the name is spelled."""
        return name

    def arguments(self, call: Node) -> list[Given]:
        return self.elements(call.child_by_field_name("arguments"))

    def block(self, call: Node) -> Node | None:
        return None

    def elements(self, node: Node | None) -> list[Given]:
        """Of a list, a dictionary or a list of arguments."""
        found: list[Given] = []
        for child in node.named_children if node else ():
            if child.is_extra:
                continue
            if child.type not in self.keyed:
                found.append((None, child))
            elif inner := code_in(child):
                found.append((inner[0] if len(inner) > 1 else None, inner[-1]))
        return found

    def leaves(self, statement: Node) -> bool:
        """Whether a return gives the result of the symbol around it, not that of a lambda."""
        return True

    def is_bare(self, key: Node) -> bool:
        return key.type in self.bare_keys

    def branches(self, choice: Node) -> list[Node]:
        return code_in(choice)[1:]

    def assigned(self, statement: Node) -> Iterator[tuple[Node, Node]]:
        """Each target, with its value."""
        target = fields(statement, "left", "name", "pattern")
        if target and (value := fields(statement, "right", "value")):
            yield target, value
        else:
            for part in code_in(statement):
                if part.type.endswith(("_declarator", "variable_declaration", "_element")):
                    yield from self.declared(part)

    def declared(self, part: Node) -> Iterator[tuple[Node, Node]]:
        """The same for one part of a declaration."""
        inner = code_in(part)
        if part.type.endswith("declaration"):
            yield from self.assigned(part)
        elif len(inner) > 1 and (before := inner[-1].prev_sibling) and before.type == "=":
            yield inner[0], inner[-1]

    def subscript(self, target: Node) -> tuple[Node, Node] | None:
        """The two parts of `table[key]`."""
        parts = code_in(target) if target.type.startswith(("subscript", "index_")) else []
        return (parts[0], parts[1]) if len(parts) == 2 else None
