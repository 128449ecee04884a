"""One side of a changed file, cut into the code that belongs to each symbol."""

import re
from bisect import bisect_right
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from graft.change.tokens import Reducer, Shape, Span, Tokens
from graft.languages import DIALECTS, dialect_of_text, walker_of
from graft.languages.change_rules import Access, ChangeRules, Declaration, change_rules_of
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

    from graft.index.view import View

_INTERFACE_FLAGS = f.PRIVATE | f.STATIC | f.ABSTRACT | f.PROPERTY


class Code(NamedTuple):
    """A symbol's own code, without that of the symbols nested in it."""

    head: tuple[object, ...]
    shape: Shape
    """All of it, the head included."""


class Statement(NamedTuple):
    """A piece of module-level code."""

    shape: Shape
    line: int
    words: list[bytes]
    is_import: bool


class Source:
    """The file is parsed only once a question cannot be answered from its bytes."""

    def __init__(self, view: "View", path: str, other_side: "Source | None" = None) -> None:
        """`other_side` is the file's other version, whose tree allows an incremental parse."""
        self.path, self.symbols = path, view.outline(path)
        self.visible = [n for n, symbol in enumerate(self.symbols) if not symbol.flags & f.HIDDEN]
        self._view, self._other_side = view, other_side

    @cached_property
    def rules(self) -> ChangeRules:
        return change_rules_of(self._view.language(self.path))

    @cached_property
    def text(self) -> bytes:
        return self._view.source(self.path)

    @cached_property
    def _prepared(self) -> tuple[bytes, str]:
        dialect = dialect_of_text(self._view.dialect(self.path), self.text)
        return walker_of(dialect).prepare(self.text, DIALECTS[dialect].grammar)

    @cached_property
    def tree(self) -> "Tree":
        from graft.change.reparse import reparse
        from graft.extract.parse import parse_with

        other_side = self._other_side
        if (
            other_side
            and other_side._prepared[1] == self._prepared[1]
            and not other_side.root.has_error
        ):
            return reparse(*self._prepared, other_side._prepared[0], other_side.tree)
        return parse_with(*self._prepared)

    @property
    def root(self) -> "Node":
        return self.tree.root_node

    def release(self) -> None:
        """Free the syntax tree, of which a long range would otherwise hold thousands."""
        vars(self).pop("tree", None)

    @cached_property
    def _pieces(self) -> dict[int, list[tuple[Span, list[Span]]]]:
        """Each symbol's spans, its main one first, and the spans of other symbols inside them.

        An overload's signature or an extension adds a span to the symbol that it is named for.
        """
        symbols = self.symbols
        by_name = {symbols[index].name: index for index in self.visible}
        pieces: dict[int, list[tuple[Span, list[Span]]]] = {FILE: [((0, len(self.text)), [])]}
        placed = []
        for index, symbol in enumerate(symbols):
            hidden = symbol.flags & f.HIDDEN
            owner = by_name.get(symbol.name) if hidden else index
            if owner is not None and not (hidden and symbol.kind in f.VALUE_KINDS):
                holes: list[Span] = []
                own = pieces.setdefault(owner, [])
                own.insert(len(own) if hidden else 0, ((symbol.start, symbol.end), holes))
                placed.append((symbol.start, -symbol.end, index, holes))
        open_spans = [(0, len(self.text) + 1, FILE, pieces[FILE][0][1])]
        for start, negated_end, index, holes in sorted(placed):
            span = (start, -negated_end)
            while (
                len(open_spans) > 1
                and (
                    open_spans[-1][1] < span[1]
                    # The names of `a, b = pair` share a span, and neither holds the other.
                    or (open_spans[-1][:2] == span and open_spans[-1][2] != symbols[index].parent)
                )
            ):
                open_spans.pop()
            open_spans[-1][3].append(span)
            open_spans.append((*span, index, holes))
        return pieces

    def _own(self, index: int, text: bytes) -> list[bytes]:
        parts = []
        for (position, end), holes in self._pieces[index]:
            for hole_start, hole_end in holes:
                parts.append(text[position:hole_start])
                position = max(position, hole_end)
            parts.append(text[position:end])
        return parts

    def raw(self, index: int) -> list[bytes]:
        """A symbol's own bytes. When they are equal, so is its code."""
        return [part for part in self._own(index, self.text) if part.strip()]

    def _unparsed(self, index: int) -> bytes:
        """What the language blanked out before parsing, such as a component's markup."""
        prepared = self._prepared[0]
        if prepared == self.text:
            return b""
        written, parsed = (b"".join(self._own(index, text)) for text in (self.text, prepared))
        blanked = bytes(
            ours for ours, theirs in zip(written, parsed, strict=False) if ours != theirs
        )
        return b"".join(re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", blanked).split())

    def _reduce(self, span: Span, holes: list[Span]) -> Tokens:
        node = self.root.descendant_for_byte_range(*span) or self.root
        return Reducer(self.rules, self._prepared[0], span, holes).reduce(node)

    def code(self, index: int) -> Code:
        symbol = self.symbols[index]
        (span, holes), *others = self._pieces[index]
        main = self._reduce(span, [*holes, symbol.doc] if symbol.doc[1] > span[0] else holes)
        head = [
            w for w, at in zip(main.words, main.starts, strict=True) if at < symbol.signature[1]
        ]
        if symbol.signature[1] >= symbol.end or symbol.kind in f.VALUE_KINDS:
            head = _before_value(head, symbol.kind, self.rules)
        extra = tuple(shape for piece in others if (shape := self._reduce(*piece).shape))
        overloads = extra if symbol.kind in f.CALLABLE_KINDS else ()
        parameters = symbol.params and [param[:2] for param in symbol.params]
        interface = (symbol.kind, symbol.flags & _INTERFACE_FLAGS, parameters, overloads)
        return Code((*head, interface), (main.shape, extra, interface, self._unparsed(index)))

    def words_without(self, index: int, members: list[int]) -> list[bytes]:
        """The names and literals of a symbol's own code, but for those of some hidden members."""
        (span, holes), *_ = self._pieces[index]
        spans = [(self.symbols[member].start, self.symbols[member].end) for member in members]
        words = self._reduce(span, [*holes, *spans, self.symbols[index].doc]).words
        return [word for word in words if re.search(rb"\w", word)]

    def node(self, index: int) -> "Node":
        symbol = self.symbols[index]
        return self.root.descendant_for_byte_range(symbol.signature[0], symbol.end) or self.root

    def access(self, index: int) -> Access:
        symbol = self.symbols[index]
        owner = None if symbol.parent == FILE else self.symbols[symbol.parent]
        node = self.rules.declaration_of(self.node(index))
        heading = self._reduce((min(node.start_byte, symbol.start), symbol.signature[1]), [])
        modifiers = _modifiers(heading, symbol.short.encode())
        return self.rules.access(Declaration(symbol, owner, node, modifiers))

    @cached_property
    def _docs(self) -> list[Span]:
        return sorted((symbol.doc for symbol in self.symbols), key=lambda doc: doc[1])

    def words(self, index: int) -> Counter[bytes]:
        """The names, keywords and literals in all of a symbol, but for its own name."""
        symbol = self.symbols[index]
        span = (symbol.start, symbol.end)
        low, high = (bisect_right(self._docs, at, key=lambda doc: doc[1]) for at in span)
        docs = self._docs[low:high]
        words = Counter(
            word for word in self._reduce(span, docs).words if len(word) > 3 or word.isalnum()
        )
        del words[symbol.short.encode()]
        return words

    @cached_property
    def vocabulary(self) -> set[bytes]:
        """Every word outside the comments."""
        code = b" ".join(self._reduce((0, len(self.text)), []).words)
        return set(re.findall(rb"[\w$\x80-\xff]+", code))

    def statements(self) -> list[Statement]:
        span, holes = self._pieces[FILE][0]
        reducer, found = Reducer(self.rules, self._prepared[0], span, holes), []
        line, position = 1, 0
        for node in self.root.children:
            tokens = reducer.reduce(node)
            if tokens.words and tokens.words != [b";"]:
                is_import = self.rules.is_import(node.type, tokens.words)
                line += self.text.count(b"\n", position, tokens.starts[0])
                position = tokens.starts[0]
                found.append(Statement(tokens.shape, line, tokens.words, is_import))
        if unparsed := self._unparsed(FILE):
            found.append(Statement(unparsed, 1, [], False))
        return found


def _modifiers(heading: Tokens, name: bytes) -> list[bytes]:
    """The words before a declaration's name, but for those in brackets of their own."""
    found: list[bytes] = []
    depth, end, is_attached = 0, -1, False
    for word, start in zip(heading.words, heading.starts, strict=True):
        if not depth and word in (b"(", b"[", b"{"):
            is_attached = start == end and bool(found)
        depth += word in (b"(", b"[", b"{")
        if not depth and word == name and found[-1:] not in ([b"@"], [b"."]):
            break
        if not depth:
            found.append(word)
        elif is_attached:
            found[-1] += word
        depth -= bool(depth) and word in (b")", b"]", b"}")
        end = start + len(word)
    return found


def _before_value(head: list[bytes], kind: str, rules: ChangeRules) -> list[bytes]:
    """Of a definition that has no body of its own, what comes before `= value`."""
    if kind in f.CALLABLE_KINDS and rules.function_literal not in head:
        return head
    return head[: head.index(b"=")] if b"=" in head else head
