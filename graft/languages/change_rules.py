"""What the review of a change asks of a language, beyond its facts.

A language's folder may hold `change_rules.py` with `CHANGE_RULES`. The defaults here are the node
names that most tree-sitter grammars share. They are read at review time, so they have no version.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, ClassVar

from graft.languages import DIALECTS
from graft.model.facts import Links, Symbol
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node, Tree


class Access(IntEnum):
    """Which code may name a definition, narrowest first."""

    SELF = 0
    """Code that uses no receiver other than its own object."""
    TYPE = 1
    """The outermost type around it."""
    FILE = 2
    MODULE = 3
    """Its file, and the files of that module's submodules."""
    PACKAGE = 4
    """Its declared package."""
    SUBTYPES = 5
    """Its type, and the types that share an ancestry with that."""
    PROJECT = 6
    """What is built under the same manifest."""
    PUBLIC = 7


class Declaration(NamedTuple):
    symbol: Symbol
    owner: Symbol | None
    node: "Node"
    modifiers: list[bytes]
    """The words before its name. One that brackets follow directly includes them: `pub(crate)`."""


class Conversion(NamedTuple):
    """A value that is given where a type is expected. Both are expressions."""

    line: int
    owner: int
    value: int
    expected: int


class Conversions(NamedTuple):
    """Those of one file, with facts whose table of expressions includes theirs."""

    symbols: list[Symbol]
    links: Links
    found: list[Conversion]


class ChangeRules:
    # --- Layout, which is no part of a change ---

    optional_parentheses: ClassVar = frozenset({"parenthesized_expression", "parenthesized_type"})
    tuples: ClassVar[frozenset[str]] = frozenset()
    """Nodes that a comma makes different from their only child."""
    groups: ClassVar = frozenset({"expression_statement"})
    """Nodes that always differ from their only child."""
    significant_separators: ClassVar = frozenset({"for_statement"})
    significant_trailing_comma: ClassVar = frozenset({"tuple_expression", "tuple_type"})
    optional_leading_operator: ClassVar[frozenset[str]] = frozenset()
    optional_when_empty: ClassVar[frozenset[str]] = frozenset()
    directives: ClassVar[tuple[bytes, ...]] = ()
    """How the comments start that a compiler obeys."""
    function_literal: ClassVar[bytes | None] = None
    """The keyword of a function that is defined as `name = KEYWORD parameters: value`."""

    def is_comment(self, kind: str) -> bool:
        return "comment" in kind

    def is_docstring(self, node: "Node", kind: str) -> bool:
        return False

    def is_quoted(self, kind: str) -> bool:
        """Whether white space and punctuation inside a node are text."""
        return kind != "concatenated_string" and any(word in kind for word in _QUOTED)

    def is_token(self, kind: str) -> bool:
        """Whether a node is read whole, though it may have children."""
        return kind.endswith("_content")

    def is_prose(self, kind: str) -> bool:
        """Whether brackets inside a node need not pair up."""
        return any(word in kind for word in _PROSE)

    def is_literal(self, kind: str) -> bool:
        """Whether a node is a string, a symbol or markup, in which a name is only text."""
        return self.is_quoted(kind) or kind.endswith(
            ("text", "symbol", "atom", "_content", "str_lit")
        )

    def spelling(self, kind: str, text: bytes) -> bytes:
        """A token as it would be under any choice of quotes."""
        if kind in ("'", "string_start", "string_end"):
            return text.replace(b"'", b'"').lower()
        if kind in ("string_content", "escape_sequence"):
            return text.replace(b"\\'", b"'").replace(b'\\"', b'"')
        return text if self.is_quoted(kind) or "content" in kind else text.strip()

    def is_import(self, kind: str, words: Sequence[bytes]) -> bool:
        """Whether a top-level statement only binds names."""
        return any(word in kind for word in _IMPORTS)

    unbalanced_brackets: ClassVar[bytes] = b""
    """A pattern for code around which brackets need not pair up."""

    # --- Code that expects a use to fail ---

    inert_imports: ClassVar[bool] = False
    """The import of a name loads nothing, so only the code that uses the name can fail."""
    import_errors: ClassVar[tuple[bytes, ...]] = ()
    lookup_errors: ClassVar[tuple[bytes, ...]] = ()
    argument_errors: ClassVar[tuple[bytes, ...]] = ()
    try_statements: ClassVar[tuple[str, ...]] = ()
    handlers: ClassVar[tuple[str, ...]] = ()
    catch_all: ClassVar[bytes] = b""
    """A pattern for the start of a handler that catches a failed import without naming it."""
    error_scopes: ClassVar[tuple[str, ...]] = ()
    """Nodes whose heading may say that their body is meant to raise an error."""
    line_silencers: ClassVar[tuple[bytes, ...]] = ()
    """On the line before a use, these turn off the compiler's checks of it."""
    file_silencers: ClassVar[tuple[bytes, ...]] = ()

    def is_clause(self, kind: str) -> bool:
        """Whether a part of a try statement is outside the code that is tried."""
        return kind in self.handlers or kind.endswith("clause")

    def probes(self, line: bytes) -> tuple[bytes, ...]:
        """The words with which a line may ask whether a name exists."""
        return ()

    # --- Overrides and access ---

    override_marker: ClassVar[bytes] = rb"\boverride\s|@override\b"
    """A pattern for a method's heading that declares it to be an override."""
    access_keywords: ClassVar[Mapping[bytes, Access]] = {}
    """Empty unless the language enforces them."""
    declarators: ClassVar[tuple[str, ...]] = ()
    """The nodes between one name of a declaration and the whole."""
    access_sections: ClassVar[bool] = False
    """A member's access may be stated outside its own declaration."""
    overrides_keep_access: ClassVar[bool] = False
    """An override may not be less accessible than the method that it replaces."""
    protected_includes_package: ClassVar[bool] = False
    access_exemption: ClassVar[bytes] = b""
    """A pattern for code, in a definition's file, that may grant access to others."""
    friend_projects: ClassVar[bool] = True
    """Build settings may open one project's internal definitions to another."""

    def declaration_of(self, node: "Node") -> "Node":
        """The node that has a definition's modifiers, when several names share them."""
        while node.parent is not None and node.type in self.declarators:
            node = node.parent
        return node

    def access(self, declaration: Declaration) -> Access:
        stated = [
            self.access_keywords.get(word, Access.PUBLIC)
            for word in declaration.modifiers
            if word.partition(b"(")[0].partition(b"[")[0] in self.access_keywords
        ]
        return max(stated) if stated else self.default_access(declaration)

    def default_access(self, declaration: Declaration) -> Access:
        return Access.PUBLIC

    def bypasses_access(self, line: str, name: str, text: bytes) -> bool:
        """Whether a line of a file's text may look a name up in a way that is not checked."""
        return bool(re.search(rf"""(["'`]|(?<!:):){re.escape(name)}\b""", line))

    def is_in_module(self, path: str, home: str) -> bool:
        """Whether a file may belong to the module of the file `home`, or to one inside it."""
        return path == home

    def has_receiver(self, line: str, name: str) -> bool:
        """Whether a line calls a name on an object other than its own."""
        return False

    # --- Results and interfaces ---

    counts_results: ClassVar[bool] = False
    """A call must take exactly as many results as its function declares."""

    def result_count(self, function: "Node") -> int | None:
        """How many results a function declares, if that can be told."""
        return None

    def results_taken(self, root: "Node") -> Iterator[tuple[int, str, int | None]]:
        """Each call's line and name, and how many results it takes. None if any number may do."""
        return iter(())

    def conversions(self, text: bytes, tree: "Tree") -> Conversions:
        """Asked only of a language whose `Rules` are `structural`."""
        raise NotImplementedError


_QUOTED = ("string", "template_literal", "heredoc", "regex")
_PROSE = ("comment", "string", "char", "rune", "regex", "text", "heredoc", "content", "sigil")
_IMPORTS = ("import", "include", "use_declaration", "using_directive", "package")
PREPROCESSOR = rb"(?m)^[ \t]*#[ \t]*(if|define)"
"""As `unbalanced_brackets`, for a language with conditional compilation."""


@cache
def change_rules_of(language: str) -> ChangeRules:
    folder = next((each.folder for each in DIALECTS.values() if each.language == language), None)
    module = f"graft.languages.{folder}.change_rules"
    rules: ChangeRules = (
        import_module(module).CHANGE_RULES if folder and find_spec(module) else ChangeRules()
    )
    return rules
