"""Code without its comments and layout: a syntax tree reduced to nested tuples of tokens."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from graft.languages.change_rules import ChangeRules
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

Span = tuple[int, int]
Shape = Any
"""A token, or a tuple of shapes. Nesting carries what indentation and parentheses mean."""

_ELIDED = object()


class Tokens(NamedTuple):
    shape: Shape
    words: list[bytes]
    """The tokens in order, without their nesting."""
    starts: list[int]


class Reducer:
    """Reduces the part of a tree that lies in one span, leaving out the holes in it."""

    def __init__(self, rules: ChangeRules, text: bytes, span: Span, holes: Sequence[Span]) -> None:
        self._rules = rules
        self._text, (self._low, self._high) = text, span
        self._holes = sorted(holes)
        self._hole_starts = [start for start, _ in self._holes]
        self._words: list[bytes] = []
        self._starts: list[int] = []

    def reduce(self, node: "Node") -> Tokens:
        self._words, self._starts = [], []
        try:
            shape = self._visit(node)
        except RecursionError:
            words = self._text[node.start_byte : node.end_byte].split()
            return Tokens(tuple(words), words, [node.end_byte] * len(words))
        while isinstance(shape, tuple) and len(shape) == 1:
            shape = shape[0]
        return Tokens(None if shape is _ELIDED else shape, self._words, self._starts)

    def _word(self, word: bytes, start: int) -> bytes:
        self._words.append(word)
        self._starts.append(start)
        return word

    def _visit(self, node: "Node") -> Shape:
        start, end = node.byte_range
        if end <= self._low or start >= self._high or start == end:
            return None
        kind, rules = node.type, self._rules
        if rules.is_comment(kind):
            is_directive = self._text.startswith(rules.directives, start)
            return self._word(self._text[start:end].rstrip(), start) if is_directive else None
        nearest = bisect_right(self._hole_starts, start)
        if nearest and end <= self._holes[nearest - 1][1]:
            return _ELIDED
        if rules.is_docstring(node, kind):
            return None
        if node.child_count == 0 or rules.is_token(kind):
            word = rules.spelling(kind, self._text[start:end])
            return self._word(word, start) if word else None
        return self._join(node, kind)

    def _join(self, node: "Node", kind: str) -> Shape:
        parts: list[Shape] = []
        first_word, has_named, has_elided = len(self._words), False, False
        rules = self._rules
        quoted = rules.is_quoted(kind)
        position, previous = node.start_byte, ""
        for child in node.children:
            if child.start_byte > position:
                parts += self._gap(position, child.start_byte, quoted)
            position, named = child.end_byte, child.is_named
            is_layout = not named and not quoted and _is_layout(rules, child, kind, previous)
            previous = child.type
            shape = None if is_layout else self._visit(child)
            if shape is _ELIDED:
                has_elided = True
            elif shape is not None:
                parts.append(shape)
                has_named |= named
        if node.end_byte > position:
            parts += self._gap(position, node.end_byte, quoted)
        if not has_named and (has_elided or kind in rules.optional_when_empty):
            # The keywords and brackets around other symbols come and go with them.
            del self._words[first_word:], self._starts[first_word:]
            return _ELIDED if has_elided else None
        if len(parts) > 1 or _is_group(rules, node, kind):
            return tuple(parts)
        return parts[0] if parts else None

    def _gap(self, start: int, end: int, quoted: bool) -> list[bytes]:
        """Some grammars leave text, such as the middle of a string, out of every child."""
        text = self._text[max(start, self._low) : max(min(end, self._high), 0)]
        if not quoted:
            text = text.replace(b"\\\n", b"").strip()
        return [self._word(text, start)] if text else []


def _is_group(rules: ChangeRules, node: "Node", kind: str) -> bool:
    """Whether a node differs from its only child: `(a,)` is not `a`, nor in Rust is `a;`."""
    if kind in rules.tuples:
        return not node.named_child_count or any(child.type == "," for child in node.children)
    return kind in rules.groups


def _is_layout(rules: ChangeRules, token: "Node", parent: str, previous: str) -> bool:
    """Whether a formatter may add or drop this punctuation."""
    kind = token.type
    if kind == ",":
        following = token.next_sibling if parent in rules.significant_trailing_comma else None
        if following is not None and following.type in (")", "]"):
            around = token.parent
            return around is not None and sum(c.type == "," for c in around.children) > 1
        return previous not in (",", "[") and parent not in rules.significant_separators
    if kind == ";":
        return parent not in rules.significant_separators
    if kind in ("(", ")"):
        return parent in rules.optional_parentheses
    return kind in ("|", "&") and not previous and parent in rules.optional_leading_operator
