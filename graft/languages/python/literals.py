"""How Python spells calls and literals."""

import re
from collections.abc import Iterator
from typing import ClassVar

from tree_sitter import Node

from graft.languages.literals import Given, Syntax, code_in, kinds


class PythonSyntax(Syntax):
    calls = kinds("call")
    reports_calls = True
    assignments = kinds("assignment augmented_assignment")
    additions = kinds("augmented_assignment")
    returns = kinds("return_statement")
    members: ClassVar = {"attribute": ("object", "attribute")}
    strings = kinds("string concatenated_string")
    quotes = kinds("string_start string_end")
    sums = kinds("binary_operator")
    formatters = kinds("format")
    builders = re.compile(r"(?:^|_)(?:url|endpoint)$")
    trimmers = kinds("strip lstrip rstrip")
    lists = kinds("list tuple set dictionary expression_list")
    keyed = kinds("pair keyword_argument")
    spreads = kinds("list_splat dictionary_splat")
    functions = kinds("lambda")
    choices = kinds("conditional_expression")
    blocks = kinds("block")

    def arguments(self, call: Node) -> list[Given]:
        given = call.child_by_field_name("arguments")
        return self.elements(given) if given and given.type == "argument_list" else []

    def assigned(self, statement: Node) -> Iterator[tuple[Node, Node]]:
        value = statement.child_by_field_name("right")
        if value and (target := statement.child_by_field_name("left")):
            yield target, value

    def is_bare(self, key: Node) -> bool:
        return (
            key.type == "identifier"
            and (after := key.next_sibling) is not None
            and after.type == "="
        )

    def branches(self, choice: Node) -> list[Node]:
        return code_in(choice)[::2]
